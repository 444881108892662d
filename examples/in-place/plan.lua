local block = 2 * params.THREADS
local constants = { [0] = params.THREADS }
in_place()
pad(block)

local function scan(data, count)
  local blocks = ceil_div(count, block)
  local totals = buffer(ceil_div(blocks, block) * block * 4)
  dispatch { "sweep.comp", groups = blocks, bind = { data, totals }, constants = constants }
  if blocks > 1 then
    scan(totals, blocks)
    dispatch { "spread.comp", groups = blocks, bind = { data, totals }, constants = constants }
  end
end

scan(input, n)
