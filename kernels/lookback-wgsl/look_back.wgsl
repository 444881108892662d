// The look-back. A tile's distance counts from 0, for the tile just before this one.
//
// Floats are combined in one order, which IS_ORDERED asks for. Integers take short cuts, since later tiles are waiting.

const DEPTH = 256u;

// Where a look-back stopped: at the nearest tile that has not just a TOTAL, or else at the farthest within DEPTH.
struct Stop {
  distance: u32,
  kind: u32,
}

var<private> share: Value;   // Of the prefix: what this watcher has read, in any order.
var<private> prefix: Value;  // What a look-back that stops at a PREFIX leaves to each invocation.

var<workgroup> trail: array<Value, DEPTH>;  // The values of earlier tiles, by distance.
var<workgroup> folded: Value;               // The prefix that they give.
var<workgroup> through_tile: Value;         // The prefix and the tile's total.

// A team of `watchers` polls a tile each, and moves back over those that have a TOTAL. It ends at a PREFIX, or gives up
// when `patience` polls have been held up.
fn walk_back(tile: u32, watcher: u32, watchers: u32, patience: u32) -> Stop {
  var stop: Stop;
  var depth = 0u;
  var failures = 0u;
  share = identity();
  loop {
    var seen = Status(TOTAL, identity());
    if (watcher < watchers) { seen = poll(tile, depth + watcher); }
    let nearest = first_without_total(seen.kind);
    let totals = min(nearest.distance, watchers);
    stop = Stop(depth + min(totals, watchers - 1u), nearest.kind);

    let taken = select(min(totals, DEPTH - watchers - depth), totals + 1u, stop.kind == PREFIX);
    if (watcher < taken) {
      if (IS_ORDERED) { trail[depth + watcher] = seen.value; } else { share = combine(seen.value, share); }
    }
    depth += taken;
    failures += u32(taken < watchers);
    if (stop.kind == PREFIX || failures >= max(patience, 1u)) { break; }
  }
  return stop;
}

// Before tile 0 lies a PREFIX.
fn poll(tile: u32, distance: u32) -> Status {
  let is_real = distance < tile;
  let read = read_status(select(0u, tile - 1u - distance, is_real));
  return Status(select(PREFIX, read.kind, is_real), select(identity(), read.value, is_real));
}

// One invocation calls this, once it knows what comes before the tile.
fn announce(tile: u32, own: u32, before: Value, total: Value) {
  let through = combine(before, total);
  publish(tile, own, PREFIX, through);
  through_tile = through;
}

// For the workgroup, after a walk and a barrier. One invocation leads.
fn fold_and_announce(stop: Stop, tile: u32, own: u32, total: Value, leads: bool) {
  if (leads && stop.kind == PREFIX) {
    let before = fold_trail(stop.distance);
    announce(tile, own, before, total);
    folded = before;
  }
  workgroupBarrier();
  prefix = folded;
}

// Combines the trail strictly from left to right, starting at the PREFIX at `distance`. So prefix(t + 1) is
// combine(prefix(t), total(t)) bit for bit, wherever a look-back ends, and floats are the same on every run.
fn fold_trail(distance: u32) -> Value {
  var so_far = identity();
  for (var end = distance / 8u * 8u + 8u; end > 0u; end -= 8u) {
    so_far = fold_four(fold_four(so_far, end - 4u, distance), end - 8u, distance);
  }
  return so_far;
}

fn fold_four(so_far: Value, nearest: u32, distance: u32) -> Value {
  let two = fold_one(fold_one(so_far, nearest + 3u, distance), nearest + 2u, distance);
  return fold_one(fold_one(two, nearest + 1u, distance), nearest, distance);
}

// The select drops what lies beyond the PREFIX. It also keeps compilers from regrouping floats, which WGSL allows.
fn fold_one(so_far: Value, at: u32, distance: u32) -> Value {
  return select(trail[at], combine(so_far, trail[at]), at < distance);
}
