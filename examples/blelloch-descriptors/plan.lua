local function scan(source, target, count)
  local tiles = ceil_div(count, 1024)
  local totals = buffer(tiles * 4)
  dispatch { "scan.comp", groups = tiles, bind = { source, target, totals }, push = { count } }
  if tiles > 1 then
    local scanned = buffer(tiles * 4)
    scan(totals, scanned, tiles)
    dispatch { "propagate.comp", groups = tiles, bind = { target, scanned }, push = { count } }
  end
end

scan(input, output, n)
