local groups = ceil_div(n, params.GROUP)
local sums = buffer(groups * case.element_bytes)
dispatch { "block.comp", groups = groups, bind = { input, output, sums }, push = { n } }
dispatch { "sums.comp", groups = 1, bind = { sums }, push = { groups } }
dispatch { "add.comp", groups = groups, bind = { output, sums }, push = { n } }
