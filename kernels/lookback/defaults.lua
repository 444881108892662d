-- Where the manifest's first values, which are for long arrays, do not suit the case. A profile takes the place of this
-- rule, and --param overrides both.
local KiB, MiB = 1 << 10, 1 << 20
local bytes = n * case.out_element_bytes
local vector = 16 // case.out_element_bytes  -- The elements in a vector.
local is_short = bytes <= 128 * KiB
local is_bulky = case.op == "own" or case.element_bytes >= 64
local is_costly = is_bulky or case.op == "logaddexp"
local is_scan = case.mode == "inclusive" or case.mode == "exclusive"
local by_component = case.element_bytes == 64 and case.op ~= "own" and is_scan

-- A ticket only keeps the fallback away where workgroups may start out of order.
local function tile(workgroup_size, rows, more)
  local chosen = more or {}
  chosen.WORKGROUP_SIZE, chosen.ROWS, chosen.TICKET = workgroup_size, rows, 1 - device.starts_in_order
  return chosen
end

-- Scans down columns; include/detail/column_grid.glsl has the arithmetic.
-- The share of a workgroup's invocations that have a column of their own.
local function share_used(choice)
  local columns, strip = case.columns, choice.STRIP
  if columns <= strip and choice.WALK == 0 then return 1 - choice.WORKGROUP_SIZE % columns / choice.WORKGROUP_SIZE end
  local width = columns % (2 * vector) == 0 and strip or strip + 2 - 3 * vector
  return columns / (math.ceil(columns / width) * strip)
end

-- The bytes of a tile's statuses, over those of its output.
local function share_of_state(choice)
  local statuses = math.ceil(math.min(case.columns, choice.STRIP) / 16) * 16 * (1 - choice.WALK)
  return statuses * 2 * math.max(case.out_element_bytes, 4) / (share_used(choice) * choice.WORKGROUP_SIZE * choice.ROWS * 16)
end

-- Each candidate is a workgroup's size, ROWS, a strip's size, and its speed when all the invocations are used.
local function best_for_columns(walk, candidates)
  local best, best_speed = nil, 0
  for _, each in ipairs(candidates) do
    local choice = tile(each[1], each[2], { STRIP = each[3], WALK = walk, SUBGROUP_SIZE = device.min_subgroup_size })
    local speed = each[4] * share_used(choice) / (share_of_state(choice) < 0.049 and 1 or 100 * share_of_state(choice))
    if each[1] % choice.SUBGROUP_SIZE == 0 and speed > best_speed then best, best_speed = choice, speed end
  end
  return best
end

if case.segments == "columns" and vector > 0 then
  -- Walks must be many enough to fill the device several times, unless they are short, or tiles would be short of time
  -- for the arithmetic of eight elements in a vector. Narrow subgroups may be a CPU driver's, which limits loops.
  local rows = math.min(2 * math.ceil(math.max(case.batch, 1) * case.row_length / (2 * vector)), math.max(vector, 4))
  local all_columns = case.batch * case.columns
  local walk = best_for_columns(1, { { 128, rows, 128, 1 }, { 256, rows, 256, all_columns >= 1e5 and 1 or 0.5 },
                                     { 96, rows, 96, 0.95 }, { 64, rows, 64, 0.9 } })
  local least_columns = vector > 4 and 5e4 or case.row_length <= 256 and 1e5 or 5e5
  if device.subgroup_size >= 32 and share_used(walk) > 0.55 and all_columns >= least_columns then return walk end

  if device.min_subgroup_size ~= 32 or is_costly or bytes <= 8 * MiB then return best_for_columns(0, { { 128, 4, 64, 1 } }) end
  if vector > 4 then
    local small = case.columns <= 32 and 1.02 or 0.5  -- More such tiles run at once, but each has its statuses.
    return best_for_columns(0, { { 128, 12, 128, 1 }, { 128, 8, 128, small }, { 256, 8, 128, 0.93 }, { 160, 12, 160, 0.93 },
                                 { 256, 16, 256, 0.86 }, { 256, 12, 128, 0.8 } })
  end

  -- A tile of 256 invocations halves the look-backs, if two such workgroups still fit the registers.
  local has_room = vector == 4 and case.placement == "separate"
  local large = has_room and case.columns > 32 and 1.05 or 0.5
  rows = has_room and 20 or 16
  return best_for_columns(0, { { 256, rows, 64, large }, { 256, rows, 128, 0.93 * large }, { 128, rows, 64, 1 }, { 128, rows, 128, 0.9 },
                               { 160, rows, 80, 0.93 }, { 96, rows, 96, 0.85 }, { 160, rows, 160, 0.85 }, { 128, rows, 32, 0.8 } })
end

-- Totals of rows. A lane folds 64 bytes of values at a time, or four slices of a wider built-in one; halves count as floats.
-- Spans grow until a few thousand of them cover the array. Offsets take longer ones, since each begins with a search.
if case.mode == "reduce" and (case.segments == "rows" or case.segments == "offsets") then
  local rows = case.op == "own" and math.max(64 // math.max(case.element_bytes, 16), 1) or math.min(case.out_element_bytes, 4)
  local chunks, most = 1, (case.segments == "offsets" or vector > 4) and 16 or 8
  while chunks < most and bytes >= 2 * MiB * rows * chunks do chunks = 2 * chunks end
  local least_bytes = case.out_element_bytes * math.max(16 // case.element_bytes, 1)  -- Of shared memory, for each lane.
  return tile(least_bytes > 96 and math.max(device.min_subgroup_size, 32) or 128, rows,
              { SPAN_CHUNKS = chunks, SUBGROUP_SIZE = device.min_subgroup_size })
end

-- Heads, conversions and compaction each take registers beside the tile's.
local has_heads = case.segments ~= "none"
local is_busy = has_heads or vector > 4 or case.mode == "select"

-- Where subgroups can be narrowed below 32, as on Intel, their lanes share one small set of registers. At the widest,
-- even a single vector spills.
local narrowest = device.min_subgroup_size
if narrowest < math.min(32, device.subgroup_size) then
  if by_component then return { SUBGROUP_SIZE = narrowest, ROWS = 8, COLUMNS = 1, LOOKOUT = 1 } end
  return { SUBGROUP_SIZE = narrowest, ROWS = (is_bulky or is_short) and 1 or is_busy and 4 or 5 }
end

-- Narrow subgroups mean a CPU driver or few registers, and there the code must stay small.
if device.subgroup_size < 32 then
  if is_bulky then return { ROWS = 1, WORKGROUP_SIZE = 8 * device.subgroup_size } end
  if is_costly or is_short then return { ROWS = 1, WINDOWS = 1 } end
  return is_busy and { ROWS = 4 } or {}
end

if by_component then
  local has_room = not is_busy and case.placement == "separate"
  return tile(has_room and 384 or 256, has_room and 14 or 8, { COLUMNS = 1, LOOKOUT = 1 })
end

-- Other wide elements: 128 bytes for each lane. Blocks keep the operands in order. Subgroups over 32 see enough tiles in one
-- poll, and the registers that windows take would crash Mesa's compiler for Adreno.
if case.element_bytes > 16 then
  local windows = device.subgroup_size == 32 and is_scan
  return tile(256, math.max(1, 128 // case.element_bytes), { WINDOWS = windows and 1 or 0, BLOCK_LANES = case.op == "own" and 8 or 0 })
end

-- A reduction that meets a barrier after each tile takes larger ones.
if case.mode == "reduce" then
  if bytes <= 32 * MiB then return tile(256, 4) end
  return tile(512, (is_busy or case.op == "affine") and 8 or 4)
end

-- While the tiles can all run at once, small ones finish soonest, and two levels of look-back join them best.
if is_short then return tile(256, 1, { WINDOWS = 1 }) end
if bytes <= 4 * MiB then return tile(256, 2, { WINDOWS = 1 }) end
if bytes <= 24 * MiB then return tile(256, 4, { WINDOWS = 1 }) end

-- With much to do for each byte, smaller workgroups overlap it better with each other's loads. Blocks apply a costly
-- operator least often, and two levels keep its serial fold short.
if is_costly then return tile(128, 8, { WINDOWS = 1, BLOCK_LANES = 8 }) end
if has_heads and vector > 4 or case.segments == "offsets" then return tile(128, 8) end
if is_scan and vector > 4 and device.subgroup_size <= 64 then return tile(192, 8) end

-- Otherwise, as many vectors as fit 64 to 80 registers. More would leave too few workgroups running at once.
if case.mode == "select" and vector <= 4 and bytes > 64 * MiB then return tile(256, 12) end
local widens = vector <= 2 and case.element_bytes < case.out_element_bytes
return tile(256, (is_busy or widens or bytes <= 64 * MiB) and 8 or 11)
