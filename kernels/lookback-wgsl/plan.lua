-- Joins the shader from its files and a few lines for the case, and dispatches it. Start reading at scan.wgsl.
local has_subgroups = params.SUBGROUPS == 1
if has_subgroups and device.subgroups == 0 then unsupported("the device has no subgroups") end
if params.ROWS < 1 or params.ROWS > 12 then unsupported("ROWS is 1 to 12") end

-- Compaction moves bits, and counts in u32.
local selects = case.mode == "select"
local element = selects and "u32" or case.type

-- WGSL has no constant for an infinity, so the identity is made from its bits at run time.
local lowest = { u32 = 0, i32 = 0x80000000, f32 = 0xff800000 }
local highest = { u32 = 0xffffffff, i32 = 0x7fffffff, f32 = 0x7f800000 }
-- How each combines two values, and its identity.
local operators = {
  add = { "a + b", 0 },
  mul = { "a * b", element == "f32" and 0x3f800000 or 1 },
  min = { "min(a, b)", highest[element] },
  max = { "max(a, b)", lowest[element] },
  ["and"] = { "a & b", 0xffffffff },
  ["or"] = { "a | b", 0 },
  xor = { "a ^ b", 0 },
  logaddexp = { "log_add_exp(a, b)", lowest.f32 },
}

local lines = {
  has_subgroups and "enable subgroups;\nrequires subgroup_id;\ndiagnostic(off, subgroup_uniformity);\n" or "// This build needs no optional feature.\n",
  ("alias Element = %s;"):format(element),
  ("fn combine(a: Value, b: Value) -> Value { return %s; }"):format(operators[case.op][1]),
  ("fn identity() -> Value { let bits = 0x%xu; return bitcast<Value>(bits); }"):format(operators[case.op][2]),
  "",
  ("const ROWS = %du;  // The vectors that each invocation holds."):format(params.ROWS),
  ("override TICKET: u32 = %d;  // 0 is faster on a GPU that starts workgroups in order, and slow on others."):format(params.TICKET),
  ("override POLLS: u32 = %d;  // A tile is late if it has no status after so many polls."):format(params.POLLS),
  ("override WITHHOLD: u32 = %d;  // For tests; see publish."):format(params.WITHHOLD),
}
local function declare(name, value) table.insert(lines, ("const %s = %s;"):format(name, value)) end
declare("IS_ORDERED", element == "f32")
if selects then
  declare("NONZERO_BITS", case.type == "f32" and "0x7fffffffu" or "0xffffffffu")
elseif case.mode ~= "reduce" then
  declare("IS_EXCLUSIVE", case.mode == "exclusive")
end

local result = buffer(20)
local tiles = ceil_div(n // 4, 256 * params.ROWS)
local bind = {
  job = { count = n, capacity = n, items_per_group = 1 },
  input = input, input_vectors = input, output = output, output_vectors = output,
  state = buffer(128 * (1 + math.max(tiles, 1)), { keep = true }),
  result = result,
}

local function run(entry, groups)
  local step = {
    wgsl(table.concat(lines, "\n") .. "\n"),
    "scan.wgsl", "look_back.wgsl", "state.wgsl",
    has_subgroups and "tile_subgroups.wgsl" or "tile_core.wgsl",
    ({ reduce = "output_reduce.wgsl", select = "output_select.wgsl" })[case.mode] or "output_scan.wgsl",
    entry = entry, groups = groups, bind = bind,
  }
  if case.op == "logaddexp" then table.insert(step, "log_add_exp.wgsl") end
  dispatch(step)
end

if tiles > 0 then run("scan", { math.min(tiles, 65535), ceil_div(tiles, 65535) }) end
if n == 0 or n % 4 ~= 0 then run("tail", 1) end
if selects then copy(part(result, 0, 4), selected) end
if case.mode == "reduce" then result_in(result) end
