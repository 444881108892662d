local steps = 1
while 1 << steps < n do steps = steps + 1 end

local groups = ceil_div(n, 256)
local rows = ceil_div(groups, device.workgroups)
local spare = buffer(n * case.element_bytes)

-- The two buffers take turns, so that the last step writes the output.
local before = input
for step = 1, steps do
  local after = (steps - step) % 2 == 0 and output or spare
  dispatch {
    "step.comp",
    defines = { VALUE = case.type == "f32" and "float" or "uint" },
    groups = { ceil_div(groups, rows), rows },
    bind = { step = { count = n, distance = 1 << (step - 1) }, before = before, after = after },
  }
  before = after
end
