local groups = math.min(ceil_div(n, 128), 128)
local span = ceil_div(n, groups * 128) * 128
local job = { source = input, target = output, totals = buffer(groups * 4), count = n, span = span }

dispatch { "scan.spv", entry = "sumSpans", groups = groups, push = job }
dispatch { "scan.spv", entry = "scanSpans", groups = groups, push = job }
