// A prefix scan in one pass: Merrill and Garland's decoupled look-back, with a fallback after Smith, Levien and Owens.
//
// Each workgroup loads one tile and publishes its total. It then looks back at what earlier tiles have published, until it
// knows its prefix: the total of everything before it. It publishes the total through its own end, and stores the tile.
// WebGPU does not promise that one workgroup runs while another waits. So if an earlier tile is late, the workgroup stops
// waiting and works out that tile's status itself.
//
// A tile is scanned in four steps, which each build has its own code for: load_tile; reduce_tile, which returns the total
// and has a barrier; scan_tile, which does the rest that needs no prefix; and after the build's look_back, store_tile.
//
// There are two entry points. `scan` takes the input in vectors of four elements, and `tail` takes the up to three
// elements that are left. A binding of vectors cannot reach those, and no buffer may be bound twice for writing.

struct Job {
  count: u32,            // The elements to scan.
  capacity: u32,         // The most that the input and the output hold. A larger count is cut down to it.
  items_per_group: u32,  // For result.groups. At least 1.
}

struct Result {
  total: Value,
  was_clamped: u32,       // 1 if the count was above the capacity.
  groups: array<u32, 3>,  // Arguments for an indirect dispatch of one invocation for each of `total` items.
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> input_vectors: array<Vector>;
@group(0) @binding(1) var<storage, read> input: array<Element>;
@group(0) @binding(4) var<storage, read_write> result: Result;

alias Vector = vec4<Element>;

const MOST_ROWS = 12u;  // The calls for the rows are written out this far.
const_assert ROWS <= MOST_ROWS;

const WORKGROUP_SIZE = 256u;
const TILE_VECTORS = WORKGROUP_SIZE * ROWS;
const MOST_GROUPS = 65535u;  // Along one axis of a dispatch.

fn element_count() -> u32 { return min(job.count, job.capacity); }
fn vector_count() -> u32 { return element_count() / 4u; }
fn tile_count() -> u32 { return (vector_count() + TILE_VECTORS - 1u) / TILE_VECTORS; }

fn load_vector(index: u32) -> Vector {
  if (index < vector_count()) { return input_vectors[index]; }
  return Vector(identity());
}

fn running_totals(vector: Vector) -> vec4<Value> {
  let x = value_of(vector.x);
  let y = combine(x, value_of(vector.y));
  let z = combine(y, value_of(vector.z));
  return vec4(x, y, z, combine(z, value_of(vector.w)));
}

// The body of the entry point `scan`. `group` numbers the workgroup, and `me` the invocation within it.
fn scan_one_tile(group: u32, me: u32) {
  if (group >= tile_count()) { return; }  // The dispatch may be as large as the capacity needs.

  // Tickets ensure that all earlier tiles have started, so that few are ever late. But the loads must wait for them.
  var own = group;
  if (TICKET != 0u) {
    if (me == 0u) { check_in(group); }
    own = workgroupUniformLoad(&arrival) % EPOCH_STEP;
  }

  // This loop runs once, unless a tile is late. The workgroup then drops its own tile, does the late one's work except
  // for the store, and starts again. Each such turn goes to an earlier tile or publishes a new prefix, so the loop ends
  // whatever other workgroups do. The owner of a tile and its helpers run the same code, and so get the same bits.
  var tile = own;
  var has_waited = false;
  loop {
    load_tile(tile);
    if (TICKET == 0u && me == 0u && !has_waited) { check_in(group); }
    let total = reduce_tile();
    if (me == 0u && !has_waited) { publish(tile, own, TOTAL, total); }
    scan_tile();

    let stop = look_back(tile, own, total, select(POLLS, 1u, has_waited));
    if (stop.kind == PREFIX && tile == own) { break; }

    tile = select(tile - 1u - stop.distance, own, stop.kind == PREFIX);
    has_waited = true;
    storageBarrier();  // So that the next look-back sees what this one has published.
  }

  store_tile(own);
  if (me == 0u && own == tile_count() - 1u) { write_result(through_tile); }
  if (own == 0u) { wipe_unused_statuses(me); }
}

// Runs after `scan`. It is not needed if the count is 4, 8, 12 and so on.
@compute @workgroup_size(1)
fn tail() {
  var so_far = select(identity(), result.total, vector_count() > 0u);
  for (var index = vector_count() * 4u; index < element_count(); index++) {
    let through = combine(so_far, value_of(input[index]));
    store_element(index, input[index], so_far, through);
    so_far = through;
  }
  write_result(so_far);
}

fn write_result(total: Value) {
  let groups = divide_up(bitcast<u32>(total), job.items_per_group);
  let was_clamped = u32(job.count > job.capacity);
  result = Result(total, was_clamped, array(min(groups, MOST_GROUPS), max(divide_up(groups, MOST_GROUPS), 1u), 1u));
}

fn divide_up(a: u32, b: u32) -> u32 { return a / b + u32(a % b != 0u); }
