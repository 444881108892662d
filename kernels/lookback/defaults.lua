-- Where the manifest's first values, which are for long arrays, do not suit the case. A profile takes the place of this
-- rule, and --param overrides both.
local KiB, MiB = 1 << 10, 1 << 20
local bytes = n * case.element_bytes
local is_short = bytes <= 128 * KiB
local is_bulky = case.op == "own" or case.element_bytes >= 64
local is_costly = is_bulky or case.op == "logaddexp"

-- Where subgroups can be narrowed below 32, as on Intel, their lanes share one small set of registers. At the widest,
-- even a single row spills.
local narrowest = device.min_subgroup_size
if narrowest < math.min(32, device.subgroup_size) then
  return { SUBGROUP_SIZE = narrowest, ROWS = (is_bulky or is_short) and 1 or 5 }
end

-- Narrow subgroups mean a CPU driver or few registers, and there the code must stay small.
if device.subgroup_size < 32 then
  if is_bulky then return { ROWS = 1, WORKGROUP_SIZE = 8 * device.subgroup_size } end
  if is_costly or is_short then return { ROWS = 1, WINDOWS = 1 } end
  return (case.segments ~= "none" or case.element_bytes == 2) and { ROWS = 8 } or {}  -- Heads and conversions take some.
end

-- Wide elements: 128 bytes for each lane, moved by the largest team that divides them. Subgroups over 32 see
-- enough tiles in one poll, and the registers that windows take would crash Mesa's compiler for Adreno.
if case.element_bytes > 16 then
  local rows = math.max(1, 128 // case.element_bytes)
  local quads = rows * case.element_bytes // 16
  local chosen = { ROWS = rows, WINDOWS = device.subgroup_size == 32 and 1 or 0, BLOCK_LANES = math.min(quads & -quads, 8) }
  local is_plain = case.segments == "none" and case.direction == "forward" and case.mode ~= "select"
  if is_plain and case.op ~= "own" then chosen.WORKGROUP_SIZE, chosen.LOOKOUT = 512, 1 end
  return chosen
end

if case.mode == "reduce" and case.segments == "none" then
  return bytes <= 16 * KiB and { ROWS = 4 } or { ROWS = 8, WORKGROUP_SIZE = 512 }
end

-- While the tiles can all run at once, small ones finish soonest, and two levels of look-back join them best. But a
-- segment's head ends the look-back of one level at once.
local windows = (is_costly or case.segments == "none") and 1 or 0
if is_short then return { ROWS = 1, WINDOWS = windows } end
if bytes <= 4 * MiB then return { ROWS = 2, WINDOWS = windows } end
if bytes <= 16 * MiB or is_costly then return { ROWS = 4, WINDOWS = windows } end
if bytes <= 32 * MiB or case.segments ~= "none" then return { ROWS = 8, WINDOWS = windows } end
if case.element_bytes == 2 or case.mode == "select" then return { ROWS = 8, WORKGROUP_SIZE = 512 } end
