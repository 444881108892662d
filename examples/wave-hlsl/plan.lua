local partitions = ceil_div(n, 1024)
local totals = buffer(partitions * 4)
local bind = { Constants = { n, partitions }, Source = input, Dest = output, Totals = totals }

fill(totals, 0)
dispatch { "scan.hlsl", entry = "Reduce", groups = partitions, bind = bind }
dispatch { "scan.hlsl", entry = "ScanTotals", groups = 1, bind = bind }
dispatch { "scan.hlsl", entry = "Scan", groups = partitions, bind = bind }
