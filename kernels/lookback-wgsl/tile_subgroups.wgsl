// One tile, with subgroups. Each subgroup holds a run, a contiguous share of the tile, in registers: ROWS vectors for each
// lane. The calls for the vectors are written out, because a loop would move them from registers to memory.
//
// WebGPU ties neither subgroups nor lanes to local_invocation_index, so runs go by subgroup_id and vectors by lane.
//
// All lanes of a subgroup make each subgroup call together, which a compiler cannot see. So its analysis is turned off.
// There is no subgroupAdd or the like, since NVIDIA's driver 580 can miscompile one where it cannot see that either.

struct Seat {
  run: u32,
  runs: u32,
  lane: u32,
  lanes: u32,
  size: u32,  // A driver may run fewer lanes than this subgroup_size.
}

// What the subgroup that looks back tells the others.
struct Report {
  stop: Stop,
  prefix: Value,
}

var<private> seat: Seat;
var<private> held: array<Vector, MOST_ROWS>;
var<private> scanned: array<ScannedVector, MOST_ROWS>;  // Within the run.
var<private> running: Value;                            // Of the rows so far.
var<private> before_run: Value;                         // Within the tile.

var<workgroup> run_totals: array<Value, WORKGROUP_SIZE / 4u>;
var<workgroup> report: Report;

@compute @workgroup_size(WORKGROUP_SIZE)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) grid: vec3u,
        @builtin(subgroup_id) run: u32, @builtin(num_subgroups) runs: u32,
        @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) size: u32) {
  seat = Seat(run, runs, lane, WORKGROUP_SIZE / runs, size);
  scan_one_tile(group.y * grid.x + group.x, run * seat.lanes + lane);
}

fn load_tile(tile: u32) {
  let at = first_vector(tile);
  load_row(at, 0u); load_row(at, 1u); load_row(at, 2u); load_row(at, 3u); load_row(at, 4u); load_row(at, 5u);
  load_row(at, 6u); load_row(at, 7u); load_row(at, 8u); load_row(at, 9u); load_row(at, 10u); load_row(at, 11u);
}

fn is_last_lane() -> bool { return seat.lane == seat.lanes - 1u; }

fn reduce_tile() -> Value {
  if (IS_ORDERED) { scan_rows(); } else { reduce_rows(); }
  if (is_last_lane()) { run_totals[seat.run] = running; }
  workgroupBarrier();

  running = identity();
  for (var run = 0u; run < seat.runs; run += 8u) {
    add_run(run); add_run(run + 1u); add_run(run + 2u); add_run(run + 3u);
    add_run(run + 4u); add_run(run + 5u); add_run(run + 6u); add_run(run + 7u);
  }
  return running;
}

fn scan_tile() {
  if (!IS_ORDERED) { scan_rows(); }
}

// The first run's subgroup looks back, with no barrier between its polls.
fn look_back(tile: u32, own: u32, total: Value, patience: u32) -> Stop {
  if (seat.run == 0u) {
    let stop = walk_back(tile, seat.lane, min(seat.lanes, 32u), patience);
    let before = scan_lanes(share);
    if (is_last_lane()) {
      if (!IS_ORDERED && stop.kind == PREFIX) { announce(tile, own, before, total); }
      report = Report(stop, before);
    }
  }
  let told = workgroupUniformLoad(&report);
  prefix = told.prefix;
  if (IS_ORDERED) { fold_and_announce(told.stop, tile, own, total, seat.run == 0u && seat.lane == 0u); }
  return told.stop;
}

fn first_without_total(kind: u32) -> Stop {
  let lane = countTrailingZeros(subgroupBallot(kind != TOTAL).x);
  return Stop(lane, subgroupShuffle(kind, min(lane, seat.lanes - 1u)));
}

fn store_tile(tile: u32) {
  let at = first_vector(tile);
  before_run = combine(prefix, before_run);
  store_row(at, 0u); store_row(at, 1u); store_row(at, 2u); store_row(at, 3u); store_row(at, 4u); store_row(at, 5u);
  store_row(at, 6u); store_row(at, 7u); store_row(at, 8u); store_row(at, 9u); store_row(at, 10u); store_row(at, 11u);
}

fn reduce_rows() {
  running = identity();
  add_row(0u); add_row(1u); add_row(2u); add_row(3u); add_row(4u); add_row(5u);
  add_row(6u); add_row(7u); add_row(8u); add_row(9u); add_row(10u); add_row(11u);
  running = scan_lanes(running);  // The last lane gets the run's total.
}

fn scan_rows() {
  running = identity();
  scan_row(0u); scan_row(1u); scan_row(2u); scan_row(3u); scan_row(4u); scan_row(5u);
  scan_row(6u); scan_row(7u); scan_row(8u); scan_row(9u); scan_row(10u); scan_row(11u);
}

fn first_vector(tile: u32) -> u32 { return tile * TILE_VECTORS + seat.run * seat.lanes * ROWS + seat.lane; }

fn load_row(at: u32, row: u32) {
  if (row < ROWS) { held[row] = load_vector(at + row * seat.lanes); }
}

fn add_row(row: u32) {
  if (row < ROWS) { running = combine(running, running_totals(held[row]).w); }
}

fn add_run(run: u32) {
  before_run = select(before_run, running, run == seat.run);
  running = select(running, combine(running, run_totals[run]), run < seat.runs);
}

fn scan_row(row: u32) {
  if (row >= ROWS) { return; }
  let through = combine(running, scan_lanes(running_totals(held[row]).w));
  scanned[row] = scan_vector(held[row], select(running, from_below(through, 1u), seat.lane > 0u));
  running = subgroupShuffle(through, seat.lanes - 1u);
}

fn store_row(at: u32, row: u32) {
  let index = at + row * seat.lanes;
  if (row < ROWS && index < vector_count()) { store_vector(index, scanned[row], before_run); }
}

// An inclusive scan across the subgroup, whose size in WebGPU is 4 to 128.
fn scan_lanes(value: Value) -> Value {
  var through = join_lanes(join_lanes(value, 1u), 2u);
  if (seat.size > 4u) { through = join_lanes(through, 4u); }
  if (seat.size > 8u) { through = join_lanes(through, 8u); }
  if (seat.size > 16u) { through = join_lanes(through, 16u); }
  if (seat.size > 32u) { through = join_lanes(through, 32u); }
  if (seat.size > 64u) { through = join_lanes(through, 64u); }
  return through;
}

fn join_lanes(value: Value, distance: u32) -> Value {
  return select(value, combine(from_below(value, distance), value), seat.lane >= distance);
}

// In subgroups of 16, the undefined lanes of subgroupShuffleUp crash some versions of lavapipe.
fn from_below(value: Value, distance: u32) -> Value {
  if (seat.size == 16u) { return subgroupShuffle(value, (seat.lane - distance) % 16u); }
  return subgroupShuffleUp(value, distance);
}
