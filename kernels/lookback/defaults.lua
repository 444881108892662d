-- Where the manifest's first values do not suit the case. A profile overrides these, and --param overrides both.

-- With a costly operator the scan waits for arithmetic, not for memory, and more rows would only add code.
if case.op == "own" then return { ROWS = 1, WORKGROUP_SIZE = math.min(256, 8 * device.subgroup_size) } end
if case.op == "logaddexp" then return { ROWS = case.element_bytes == 2 and 1 or 2 } end
