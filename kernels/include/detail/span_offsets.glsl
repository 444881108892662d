// Where ragged rows end, for row_spans.glsl. An empty row goes with the row before it. Offsets that do not rise give wrong
// totals, but every loop still ends, and every access stays inside its array.
uint offset_at(uint row) { return MEMORY_KEYS_WORD(min(row, pass.rows)); }

// For the subgroup. Each lane probes one offset, so a few loads in a row find it among millions.
uint row_at(uint position) {
  uint low = 0, count = pass.rows;
  [[dont_unroll]] while (count > 0) {
    uint stride = count / SUBGROUP_SIZE + 1, probe = offset_at(low + min((lane() + 1) * stride, count));
    uint passed = min(subgroupBallotBitCount(subgroupBallot(probe <= pass.first_element + position)) * stride, count);
    low += passed;
    count = min(stride - 1, count - passed);
  }
  return low;
}

// Of the first row that does not end in this piece.
bool is_begun(uint row) { return row < pass.rows && offset_at(row) != pass.first_element + pass.stored_count; }

// Millions of empty rows may lie at one position, which would hold up one span. So a walk passes over each block of this
// many rows that are all empty, and write_unwalked_rows shares such blocks out by their numbers.
const uint BLOCK_ROWS = 1024;

bool is_empty_block(uint block) {
  return block < pass.rows / BLOCK_ROWS && offset_at(block * BLOCK_ROWS) == offset_at((block + 1) * BLOCK_ROWS);
}

uint past_empty_blocks(uint row) {
  if (row % BLOCK_ROWS != 0 || !is_empty_block(row / BLOCK_ROWS)) return row;
  uint low = row / BLOCK_ROWS + 1, high = pass.rows / BLOCK_ROWS;
  [[dont_unroll]] while (low < high) {
    uint middle = (low + high + 1) / 2;
    bool is_past = offset_at(middle * BLOCK_ROWS) != offset_at(low * BLOCK_ROWS);
    low = is_past ? low : middle, high = is_past ? middle - 1 : high;
  }
  return low * BLOCK_ROWS;
}

void write_empty_totals(uint row, uint end_row) {
  [[dont_unroll]] for (row += owner(); row < end_row; row += OWNERS) write_total(row, no_slice());
}

// For each span of the piece that begins the array. `row` is that of the span's first item.
void write_unwalked_rows(uint span, uint spans, uint row) {
  if (pass.first_element != 0) return;
  if (span == 0) write_empty_totals(row - row % BLOCK_ROWS, row);
  [[dont_unroll]] for (uint block = span; block < pass.rows / BLOCK_ROWS; block += spans) {
    if (is_empty_block(block)) write_empty_totals(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS);
  }
}

// A chunk's rows are taken in turns, a row for each lane. A load in the middle of a chunk waits behind the chunks in flight,
// even if it hits the cache. So the first turns read a window of offsets, which was loaded a chunk ahead. Any further
// turns have loops of their own: NVIDIA's compiler would make every turn wait for loads that only some perform.
const uint WINDOW_LOADS = 4;

// Each subgroup writes its own of these, and reads them back.
shared uint windows[SUBGROUPS][WINDOW_LOADS * SUBGROUP_SIZE];
shared uint marked_ends[SUBGROUPS][SUBGROUP_SIZE];

struct Cursor {
  uint row;  // Of the chunk's first item.
  uint window[WINDOW_LOADS];
};

// The rows whose offsets the window has, and the next one's too. It never reaches into another block.
uint window_start(uint row) { return row - row % SUBGROUP_SIZE; }
uint window_end(uint row) { return min(window_start(row) + (WINDOW_LOADS - 1) * SUBGROUP_SIZE, (row | BLOCK_ROWS - 1) + 1); }
uint windowed_offset(Cursor at, uint row) { return windows[gl_SubgroupID][row - window_start(at.row)]; }

Cursor cursor_in(uint row) {
  Cursor cursor;
  cursor.row = row;
  [[unroll]] for (uint i = 0; i < WINDOW_LOADS; ++i) cursor.window[i] = offset_at(window_start(row) + i * SUBGROUP_SIZE + lane());
  return cursor;
}

Cursor cursor_at(uint position) { return cursor_in(row_at(position)); }

// Each lane gives the offset at which its row ends. Returns how many of those rows have ended by the end of the chunk.
uint mark_turn(uint turn, uint offset, uint first, uint items) {
  uint item = offset - pass.first_element - first - 1;
  atomicOr(marked_ends[gl_SubgroupID][mix(lane(), item / OWN_ITEMS, item < items)], uint(item < items) << item % OWN_ITEMS);
  return min(subgroupBallotBitCount(subgroupBallot(offset <= pass.first_element + first + items)), pass.rows - turn);
}

uint find_ends(inout Cursor cursor, uint first, uint items) {
  [[unroll]] for (uint i = 0; i < WINDOW_LOADS; ++i) windows[gl_SubgroupID][i * SUBGROUP_SIZE + lane()] = cursor.window[i];
  marked_ends[gl_SubgroupID][lane()] = 0;
  wait_for_lanes();

  uint row = window_start(cursor.row), ended;
  [[dont_unroll]] do row += ended = mark_turn(row, windowed_offset(cursor, row + lane() + 1), first, items);
  while (ended == SUBGROUP_SIZE && row < window_end(cursor.row));
  [[dont_unroll]] while (ended == SUBGROUP_SIZE) {
    row = past_empty_blocks(row);
    row += ended = mark_turn(row, offset_at(row + lane() + 1), first, items);
  }
  if (window_start(row) != window_start(cursor.row)) cursor = cursor_in(row);
  cursor.row = max(cursor.row, row);
  wait_for_lanes();
  return marked_ends[gl_SubgroupID][owner()];
}

Slice total_before(uint offset, uint first) { return folded_at((offset - pass.first_element - first - 1) % CHUNK_ITEMS); }
Slice total_between(uint begin, uint end, uint first) { return choose(begin == end, no_slice(), total_before(end, first)); }

Slice first_total(Cursor at, uint first) { return total_before(windowed_offset(at, at.row + 1), first); }

void write_totals(Cursor at, uint first, uint row, uint end_row) {
  uint turn = window_end(at.row);
  [[dont_unroll]] for (row += owner(); row < min(turn, end_row); row += OWNERS + unknown_zero()) {
    write_total(row, total_between(windowed_offset(at, row), windowed_offset(at, row + 1), first));
  }
  [[dont_unroll]] for (; turn < end_row; turn += OWNERS) {
    turn = past_empty_blocks(turn), row = turn + owner();
    if (row < end_row) write_total(row, total_between(offset_at(row), offset_at(row + 1), first));
  }
}
