-- Runs the reference of an operator folder. Elements come and go as the bytes that the device sees.
local SAMPLES, TRIALS = 251, 200
local WRAPS = { I4 = "%s = %s & 0xFFFFFFFF", i4 = "%s = ((%s + 0x80000000) & 0xFFFFFFFF) - 0x80000000", f = "%s = %s + 0.0" }

local function fail(format, ...) error(format:format(...), 0) end

-- Writes the code that turns an element into bytes and back. `fields` has a line such as "m I4 4 4" for each field.
local function compile_codec(fields, bytes)
  local format, paths, wraps, members = "<", {}, {}, {}
  local function walk(path, kind, sizes, depth)
    if depth > #sizes then
      format, paths[#paths + 1], wraps[#wraps + 1] = format .. kind, path, WRAPS[kind]:format(path, path)
      return "v" .. #paths
    end
    local parts = {}
    for i = 1, sizes[depth] do parts[i] = walk(("%s[%d]"):format(path, i), kind, sizes, depth + 1) end
    return "{ " .. table.concat(parts, ", ") .. " }"
  end
  for name, kind, rest in string.gmatch(fields, "(%S+) (%S+)([^\n]*)") do
    local sizes = {}
    for size in string.gmatch(rest, "%d+") do sizes[#sizes + 1] = tonumber(size) end
    members[#members + 1] = ("[%q] = %s"):format(name, walk(("element[%q]"):format(name), kind, sizes, 1))
  end
  local values = {}
  for i = 1, #paths do values[i] = "v" .. i end
  local code = ([[
    local format, pack, unpack = ...
    return function(text, at) local %s = unpack(format, text, at); return { %s } end,
           function(element) return pack(format, %s) end,
           function(element) %s; return element end,
           function(element) return { %s } end]]):format(table.concat(values, ", "), table.concat(members, ", "),
    table.concat(paths, ", "), table.concat(wraps, "; "), table.concat(paths, ", "))
  return load(code, "=an element that is not as operator.glsl declares it")(
    format .. string.rep("x", bytes - 4 * #paths), string.pack, string.unpack)
end

local own, decode, encode, wrap, lanes_of

local function combine(left, right) return wrap(own.combine(left, right)) end

-- Any seed gives its own stream (Steele, Lea and Flood's SplitMix64).
local function random_words(state)
  return function()
    state = state + 0x9E3779B97F4A7C15
    local z = (state ~ state >> 30) * 0xBF58476D1CE4E5B9
    z = (z ~ z >> 27) * 0x94D049BB133111EB
    return (z ~ z >> 31) >> 32
  end
end

local function samples(seed)
  local random, all = random_words(seed), {}
  for i = 1, SAMPLES do all[i] = encode(wrap(own.sample(random))) end
  return all
end

local function shown(bytes) return "(" .. table.concat(lanes_of(decode(bytes, 1)), ", ") .. ")" end

local function differ(one, other, tolerance)
  local others = lanes_of(decode(other, 1))
  for i, value in ipairs(lanes_of(decode(one, 1))) do
    local allowed = math.type(value) == "float" and tolerance * math.max(1, math.abs(value)) or 0
    if value ~= others[i] and not (math.abs(value - others[i]) <= allowed) then return true end
  end
  return false
end

local tasks = {}

function tasks.laws()
  local tolerance = own.tolerance or 0
  if type(tolerance) ~= "number" or not (tolerance >= 0 and tolerance < 1) then fail("tolerance must be from 0 to below 1") end
  local function apply(left, right) return encode(combine(decode(left, 1), decode(right, 1))) end
  local pool, identity = samples(1), encode(wrap(own.identity()))
  for i = 1, TRIALS do
    local a, b, c = pool[i], pool[i + 1], pool[i + 2]
    for _, result in ipairs({ apply(identity, a), apply(a, identity) }) do
      if differ(a, result, tolerance) then fail("identity() is no identity: combined with %s it gives %s", shown(a), shown(result)) end
    end
    local early, late = apply(apply(a, b), c), apply(a, apply(b, c))
    if differ(early, late, tolerance) then
      fail("combine is not associative, beyond its tolerance of %g: with a = %s, b = %s and c = %s, (ab)c is %s and a(bc) is %s",
           tolerance, shown(a), shown(b), shown(c), shown(early), shown(late))
    end
  end
  return { identity = identity, tolerance = tolerance + 0.0 }
end

function tasks.samples(given) return { elements = table.concat(samples(given.seed)) } end

-- An inclusive scan from `carry`. Where `heads` has a byte that is not 0, it starts again from `init`.
function tasks.scan(given)
  local input, heads, bytes, keeps = given.input, given.heads, given.bytes, given.keeps == 1
  local running, outputs, byte = decode(given.carry, 1), {}, string.byte
  for i = 1, #input // bytes do
    if byte(heads, i) ~= 0 then running = decode(given.init, 1) end
    running = combine(running, decode(input, (i - 1) * bytes + 1))
    if keeps then outputs[i] = encode(running) end
  end
  return { elements = keeps and table.concat(outputs) or encode(running) }
end

return function(source, given)
  decode, encode, wrap, lanes_of = compile_codec(given.fields, given.bytes)
  own = safe_globals()
  local ran, result = pcall(function()
    assert(load(source, "=operator.lua", "t", own))()
    for _, name in ipairs({ "identity", "combine", "sample" }) do
      if type(own[name]) ~= "function" then fail("operator.lua must define the function %s", name) end
    end
    return tasks[given.task](given)
  end)
  return ran and result or { error = tostring(result) }
end
