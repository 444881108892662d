-- Two levels span the square of the scan's width, and each invocation holds its share of that. So in wide subgroups, or
-- with wide elements, the manifest's first values would fill hundreds of registers. AMD's compiler then never finishes.
local lanes = device.subgroup_size
if lanes > 16 and device.min_subgroup_size <= 16 then return { SUBGROUP_SIZE = 16 } end  -- Intel's spills at 32.
if case.element_bytes > 16 and lanes >= 32 then return { ITEMS = 1, WIDTH = 16 } end
if lanes > 32 then return { WORKGROUP_SIZE = 1024, ITEMS = lanes > 64 and 1 or 4 } end
