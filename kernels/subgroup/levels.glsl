// A workgroup scan built from subgroup scans. Level 0 scans the data, level 1 the subgroups' totals, and level 2, where
// one subgroup cannot hold those, the totals of level 1.
#include "config.glsl"
#include "lanes.glsl"

struct Items { Element item[ITEMS]; };

// The caller's data: the items of virtual_id(share), in the tile from index `first`. `scanned` reads back what data_set
// wrote, instead of the input.
Items data_get(uint first, uint share, bool scanned);
void data_set(uint first, uint share, Items items);

// The caller's scratch, of SCRATCH_SLOTS elements. One level needs none.
const uint SCRATCH_SLOTS = LEVEL1_TOTALS + LEVEL2_TOTALS + 1;
Element scratch_get(uint slot);
void scratch_set(uint slot, Element value);

uint virtual_id(uint share) { return share * WORKGROUP_SIZE + invocation(); }

Element reduce_items(Items items) {
  Element total = items.item[0];
  [[unroll]] for (uint i = 1; i < ITEMS; ++i) total = combine(total, items.item[i]);
  return total;
}

Items prepend_items(Element prefix, Items items) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) items.item[i] = combine(prefix, items.item[i]);
  return items;
}

// Scans across the subgroup. The last lane gets the subgroup's total.
Element scan_level0(inout Items items) {
  Element running = lanes_exclusive(reduce_items(items));
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    Element before = running;
    running = combine(running, items.item[i]);
    items.item[i] = MODE_EXCLUSIVE != 0 ? before : running;
  }
  return running;
}

#if LEVELS == 1

// Scans the TILE elements from index `first`, after the carry. The last lane gets the running total at their end.
Element scan_workgroup(uint first, Element carry) {
  Items items = data_get(first, 0, false);
  Element total = MODE_REDUCE != 0 ? lanes_reduce(reduce_items(items)) : scan_level0(items);
  data_set(first, 0, prepend_items(carry, items));
  return combine(carry, total);
}

#else

// Totals lie in scratch by component: item i of every lane together, so that lanes read consecutive addresses.
const uint TOTAL_SLOT = LEVEL1_TOTALS + LEVEL2_TOTALS;

uint slot(uint level, uint index) {
  if (level == 1) return index % LEVEL1_ITEMS * (LEVEL1_TOTALS / LEVEL1_ITEMS) + index / LEVEL1_ITEMS;
  return LEVEL1_TOTALS + index % LEVEL2_ITEMS * SHUFFLE_WIDTH + index / LEVEL2_ITEMS;
}

// Turns a level's totals into prefixes within their subgroups, and hands each subgroup's total up.
void scan_level(uint level, uint items) {
  uint first = invocation() * items;
  Element running = scratch_get(slot(level, first));
  [[unroll]] for (uint i = 1; i < items; ++i) running = combine(running, scratch_get(slot(level, first + i)));
  if (MODE_REDUCE != 0) {
    running = lanes_reduce(running);
  } else {
    running = lanes_exclusive(running);
    [[unroll]] for (uint i = 0; i < items; ++i) {
      Element total = scratch_get(slot(level, first + i));
      scratch_set(slot(level, first + i), running);
      running = combine(running, total);
    }
  }
  if (is_last_lane()) scratch_set(level == LEVELS - 1 ? TOTAL_SLOT : slot(2, invocation() / SHUFFLE_WIDTH), running);
}

Element subgroup_prefix(uint subgroup) {
  Element prefix = scratch_get(slot(1, subgroup));
  if (LEVELS == 3) prefix = combine(scratch_get(slot(2, subgroup / (SHUFFLE_WIDTH * LEVEL1_ITEMS))), prefix);
  return prefix;
}

// Scans the TILE elements from index `first`, after the carry, and returns the running total at their end.
Element scan_workgroup(uint first, Element carry) {
  // Level 0. A reduction keeps nothing per item.
  Items kept[VIRTUAL_SHARE];
  [[unroll]] for (uint share = 0; share < VIRTUAL_SHARE; ++share) {
    Items items = data_get(first, share, false);
    Element total = MODE_REDUCE != 0 ? lanes_reduce(reduce_items(items)) : scan_level0(items);
    if (IN_REGISTERS != 0 || MODE_REDUCE != 0) kept[share] = items;
    else data_set(first, share, items);
    if (is_last_lane()) scratch_set(slot(1, virtual_id(share) / SHUFFLE_WIDTH), total);
  }

  // The upper levels. After them every invocation can read the total.
  barrier();
  if (invocation() < LEVEL1_TOTALS / LEVEL1_ITEMS) scan_level(1, LEVEL1_ITEMS);
  if (LEVELS == 3) {
    barrier();
    if (invocation() < SHUFFLE_WIDTH) scan_level(2, LEVEL2_ITEMS);
  }
  barrier();

  // Back down to level 0.
  if (MODE_REDUCE == 0) {
    [[unroll]] for (uint share = 0; share < VIRTUAL_SHARE; ++share) {
      Element prefix = combine(carry, subgroup_prefix(virtual_id(share) / SHUFFLE_WIDTH));
      data_set(first, share, prepend_items(prefix, IN_REGISTERS != 0 ? kept[share] : data_get(first, share, true)));
    }
  }
  return combine(carry, scratch_get(TOTAL_SLOT));
}

#endif
