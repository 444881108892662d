// One tile, with no optional feature. Each invocation holds ROWS vectors in registers, and their totals are scanned in
// workgroup memory. The calls for the vectors are written out, because a loop would move them from registers to memory.

const WATCHERS = 32u;

var<private> invocation: u32;
var<private> held: array<Vector, MOST_ROWS>;
var<private> running: Value;  // Of the cells so far.

// A cell for each vector of the tile. A run is ROWS neighbouring cells.
var<workgroup> cells: array<Value, TILE_VECTORS>;
var<workgroup> run_totals: array<Value, 2u * WORKGROUP_SIZE>;
var<workgroup> best_bid: atomic<u32>;
var<workgroup> winning_bid: u32;  // The same, in a form that every compiler can load as uniform.

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) me: u32) {
  if (me == 0u) { atomicStore(&best_bid, 0u); }  // WebGPU promises zeroes, but not every implementation keeps to that.
  invocation = me;
  scan_one_tile(group.y * grid.x + group.x, me);
}

fn load_tile(tile: u32) {
  let at = tile * TILE_VECTORS;
  load_row(at, 0u); load_row(at, 1u); load_row(at, 2u); load_row(at, 3u); load_row(at, 4u); load_row(at, 5u);
  load_row(at, 6u); load_row(at, 7u); load_row(at, 8u); load_row(at, 9u); load_row(at, 10u); load_row(at, 11u);
}

fn reduce_tile() -> Value {
  fill_cell(0u); fill_cell(1u); fill_cell(2u); fill_cell(3u); fill_cell(4u); fill_cell(5u);
  fill_cell(6u); fill_cell(7u); fill_cell(8u); fill_cell(9u); fill_cell(10u); fill_cell(11u);
  workgroupBarrier();

  // Each invocation reduces one run.
  running = identity();
  add_cell(0u); add_cell(1u); add_cell(2u); add_cell(3u); add_cell(4u); add_cell(5u);
  add_cell(6u); add_cell(7u); add_cell(8u); add_cell(9u); add_cell(10u); add_cell(11u);

  // Kogge and Stone's network, in radix 4, gives the runs' totals an inclusive scan.
  join_runs(1u, 0u); join_runs(4u, WORKGROUP_SIZE); join_runs(16u, 0u); join_runs(64u, WORKGROUP_SIZE);
  run_totals[invocation] = running;
  workgroupBarrier();
  return run_totals[WORKGROUP_SIZE - 1u];
}

// Each cell gets all that comes before it in the tile. The look-back's barriers show that to the other invocations.
fn scan_tile() {
  running = run_before(1u, 0u);
  scan_cell(0u); scan_cell(1u); scan_cell(2u); scan_cell(3u); scan_cell(4u); scan_cell(5u);
  scan_cell(6u); scan_cell(7u); scan_cell(8u); scan_cell(9u); scan_cell(10u); scan_cell(11u);
}

fn look_back(tile: u32, own: u32, total: Value, patience: u32) -> Stop {
  let stop = walk_back(tile, invocation, WATCHERS, patience);
  if (!IS_ORDERED && invocation < WATCHERS) { trail[invocation] = share; }  // A shorter trail, of the same total.
  workgroupBarrier();
  fold_and_announce(Stop(select(WATCHERS - 1u, stop.distance, IS_ORDERED), stop.kind), tile, own, total, invocation == 0u);
  return stop;
}

// The nearer a watcher is, the higher its bid.
fn first_without_total(kind: u32) -> Stop {
  if (kind != TOTAL) { atomicMax(&best_bid, ((WATCHERS - invocation) << 2u) | kind); }
  workgroupBarrier();
  if (invocation == 0u) { winning_bid = atomicExchange(&best_bid, 0u); }
  let best = workgroupUniformLoad(&winning_bid);
  return Stop(WATCHERS - (best >> 2u), select(best & 3u, TOTAL, best == 0u));
}

fn store_tile(tile: u32) {
  let at = tile * TILE_VECTORS;
  store_row(at, 0u); store_row(at, 1u); store_row(at, 2u); store_row(at, 3u); store_row(at, 4u); store_row(at, 5u);
  store_row(at, 6u); store_row(at, 7u); store_row(at, 8u); store_row(at, 9u); store_row(at, 10u); store_row(at, 11u);
}

fn cell_of(row: u32) -> u32 { return row * WORKGROUP_SIZE + invocation; }

fn load_row(at: u32, row: u32) {
  if (row < ROWS) { held[row] = load_vector(at + cell_of(row)); }
}

fn fill_cell(row: u32) {
  if (row < ROWS) { cells[cell_of(row)] = running_totals(held[row]).w; }
}

fn add_cell(place: u32) {
  if (place < ROWS) { running = combine(running, cells[invocation * ROWS + place]); }
}

fn scan_cell(place: u32) {
  if (place >= ROWS) { return; }
  let value = cells[invocation * ROWS + place];
  cells[invocation * ROWS + place] = running;
  running = combine(running, value);
}

// Steps take turns with the two halves of run_totals, which begin at `side`, so that one barrier is enough for each.
fn join_runs(stride: u32, side: u32) {
  run_totals[side + invocation] = running;
  workgroupBarrier();
  let far = combine(run_before(3u * stride, side), run_before(2u * stride, side));
  running = combine(far, combine(run_before(stride, side), running));
}

fn run_before(distance: u32, side: u32) -> Value {
  return select(identity(), run_totals[side + (invocation - distance) % WORKGROUP_SIZE], invocation >= distance);
}

fn store_row(at: u32, row: u32) {
  let cell = cell_of(row);
  if (row < ROWS && at + cell < vector_count()) { store_vector(at + cell, scan_vector(held[row], cells[cell]), prefix); }
}
