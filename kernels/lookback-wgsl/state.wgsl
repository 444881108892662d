// The tile state: what workgroups tell each other. The host zeroes it once, and it then serves any sequence of counts.
//
// A tile's status is NOTHING yet, the TOTAL of this tile alone, or a PREFIX: the total of everything through its end.
// WebGPU's atomics are relaxed and have 32 bits. So a status is two words, each with half of the value and a tag, and it
// counts only when both tags agree. That needs no fence, and keeps every bit of the value.

const NOTHING = 0u;
const TOTAL = 1u;
const PREFIX = 2u;

// Each status has a cache line to itself, or polling would delay the writes to its neighbours.
struct StatusWords {
  low: atomic<u32>,
  @size(124) high: atomic<u32>,
}

struct State {
  counter: atomic<u32>,                // The scan's epoch in the top two bits, and below them how many workgroups have arrived.
  @size(124) last_tiles: atomic<u32>,  // How many tiles the last scan had.
  statuses: array<StatusWords>,
}

@group(0) @binding(3) var<storage, read_write> state: State;

struct Status {
  kind: u32,
  value: Value,
}

const EPOCH_STEP = 1u << 30u;

var<workgroup> arrival: u32;     // The counter, as this workgroup found it.
var<workgroup> last_tiles: u32;  // For the workgroup that wipes.

// One invocation of each workgroup calls this. The last to arrive leaves the next epoch, with nobody arrived.
// It also brings a status into the cache before anyone polls it. The bits that it takes of that are always 0.
fn check_in(group: u32) {
  let touched = atomicLoad(&state.statuses[group].low) >> 20u;
  let counter = atomicAdd(&state.counter, 1u);
  if (counter % EPOCH_STEP == tile_count() - 1u) { atomicAdd(&state.counter, EPOCH_STEP - tile_count()); }
  arrival = counter | touched;
}

// The epoch tells this scan's statuses from the last one's.
fn epoch() -> u32 { return arrival / EPOCH_STEP; }

fn write_status(tile: u32, kind: u32, value: Value) {
  let tag = ((epoch() << 2u) | kind) << 16u;
  atomicStore(&state.statuses[tile].low, tag | (bitcast<u32>(value) & 0xffffu));
  atomicStore(&state.statuses[tile].high, tag | (bitcast<u32>(value) >> 16u));
}

// A status of another epoch, or one that is being rewritten, is NOTHING.
fn read_status(tile: u32) -> Status {
  let low = atomicLoad(&state.statuses[tile].low);
  let high = atomicLoad(&state.statuses[tile].high);
  let is_whole = ((low >> 16u) == (high >> 16u)) & ((low >> 18u) == epoch());
  return Status(select(NOTHING, (low >> 16u) & 3u, is_whole), bitcast<Value>((low & 0xffffu) | (high << 16u)));
}

// To test the fallback, WITHHOLD makes the owner of every so many tiles publish NOTHING, as if it were late.
fn publish(tile: u32, own: u32, kind: u32, value: Value) {
  let is_withheld = WITHHOLD > 0u && tile == own && (tile + 1u) % max(WITHHOLD, 1u) == 0u;
  if (!is_withheld || kind == TOTAL) { write_status(tile, select(kind, NOTHING, is_withheld), value); }
}

// The epoch wraps, so no status may be more than one scan old. One workgroup therefore wipes those that the last scan
// left beyond this one's tiles.
fn wipe_unused_statuses(me: u32) {
  if (me == 0u) { last_tiles = atomicExchange(&state.last_tiles, tile_count()); }
  workgroupBarrier();
  for (var tile = tile_count() + me; tile < last_tiles; tile += WORKGROUP_SIZE) { write_status(tile, NOTHING, identity()); }
}
