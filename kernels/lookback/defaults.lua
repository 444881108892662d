-- Where the manifest's first values do not suit the case. A profile overrides these, and --param overrides both.

-- Where subgroups can be narrowed below 32, as on Intel, their lanes share one small set of registers. At the widest,
-- even a single row spills.
local is_large = case.op == "own" or case.element_bytes >= 64
local narrowest = device.min_subgroup_size
if narrowest < math.min(32, device.subgroup_size) then
  return { SUBGROUP_SIZE = narrowest, ROWS = is_large and 1 or 5 }
end

-- Totals are folded from tile to tile, one after another, so a costly operator wants few and large tiles. Narrow
-- subgroups mean a CPU driver or few registers, and there the code must stay small.
local is_wide = device.subgroup_size >= 32
if is_large and not is_wide then return { ROWS = 1, WORKGROUP_SIZE = 8 * device.subgroup_size } end
if case.op == "logaddexp" then
  return is_wide and { ROWS = case.element_bytes == 2 and 4 or 8, WORKGROUP_SIZE = 512 } or { ROWS = 1 }
end

-- Heads and conversions take registers of their own.
if case.segments ~= "none" or case.element_bytes == 2 then return { ROWS = 8 } end
