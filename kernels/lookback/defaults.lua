-- Where the manifest's first values, which are for long arrays, do not suit the case. A profile takes the place of this
-- rule, and --param overrides both.
local KiB, MiB = 1 << 10, 1 << 20
local bytes = n * case.element_bytes
local is_short = bytes <= 128 * KiB
local is_bulky = case.op == "own" or case.element_bytes >= 64
local is_costly = is_bulky or case.op == "logaddexp"
local is_plain = case.segments == "none" and case.direction == "forward" and case.placement == "separate"
local is_scan = case.mode == "inclusive" or case.mode == "exclusive"
local has_columns = case.type == "u32x16" and case.op ~= "own" and is_plain and is_scan

-- Where subgroups can be narrowed below 32, as on Intel, their lanes share one small set of registers. At the widest,
-- even a single vector spills.
local narrowest = device.min_subgroup_size
if narrowest < math.min(32, device.subgroup_size) then
  if has_columns then return { SUBGROUP_SIZE = narrowest, ROWS = 8, COLUMNS = 1, LOOKOUT = 1 } end
  return { SUBGROUP_SIZE = narrowest, ROWS = (is_bulky or is_short) and 1 or 5 }
end

-- Narrow subgroups mean a CPU driver or few registers, and there the code must stay small.
if device.subgroup_size < 32 then
  if is_bulky then return { ROWS = 1, WORKGROUP_SIZE = 8 * device.subgroup_size } end
  if is_costly or is_short then return { ROWS = 1, WINDOWS = 1 } end
  return (case.segments ~= "none" or case.element_bytes == 2) and { ROWS = 8 } or {}  -- Heads and conversions take some.
end

-- A ticket only keeps the fallback away where workgroups may start out of order.
local function tile(workgroup_size, rows, more)
  local chosen = more or {}
  chosen.WORKGROUP_SIZE, chosen.ROWS, chosen.TICKET = workgroup_size, rows, 1 - device.starts_in_order
  return chosen
end

if has_columns then return tile(384, 14, { COLUMNS = 1, LOOKOUT = 1 }) end

-- Other wide elements: 128 bytes for each lane, moved by the largest team that divides them. Subgroups over 32 see
-- enough tiles in one poll, and the registers that windows take would crash Mesa's compiler for Adreno.
if case.element_bytes > 16 then
  local rows = math.max(1, 128 // case.element_bytes)
  local quads = rows * case.element_bytes // 16
  return tile(256, rows, { WINDOWS = device.subgroup_size == 32 and 1 or 0, BLOCK_LANES = math.min(quads & -quads, 8) })
end

if case.mode == "reduce" and case.segments == "none" then return tile(bytes <= 32 * MiB and 256 or 512, 4) end

-- While the tiles can all run at once, small ones finish soonest, and two levels of look-back join them best. But a
-- segment's head ends the look-back of one level at once.
local levels = { WINDOWS = (is_costly or case.segments == "none") and 1 or 0 }
if is_short then return tile(256, 1, levels) end
if bytes <= 4 * MiB then return tile(256, 2, levels) end
if bytes <= (case.element_bytes < 8 and 16 or 24) * MiB or is_costly then return tile(256, 4, levels) end
if bytes <= 32 * MiB then return tile(256, 8, levels) end

-- Long arrays: as many vectors as fit 64 to 80 registers. More would leave too few workgroups running at once.
if case.segments ~= "none" or case.mode == "select" then return tile(256, 8) end
if case.element_bytes == 2 then return tile(512, 8) end
if not is_plain then return tile(256, 11) end
if case.type == "u32x4" then return tile(256, 12) end

-- The ordered fold needs a few more registers, which one subgroup less leaves it. An export never comes here, and so
-- still suits subgroups of 64.
if case.type == "f32" and device.subgroup_size == 32 and device.starts_in_order == 1 then return tile(224, 12) end
return tile(256, 11)
