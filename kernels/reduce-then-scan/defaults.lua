-- Where subgroups can be narrowed below 32, as on Intel, their lanes share one small set of registers.
if device.subgroup_size > 16 and device.min_subgroup_size <= 16 then return { SUBGROUP_SIZE = 16 } end
