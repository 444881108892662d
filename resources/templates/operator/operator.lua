-- The same operator for the CPU reference. An element is a table with the fields of operator.glsl's struct, and its
-- arrays count from 1. Integers are wrapped to 32 bits for you.

-- Where floats round, say by how much a result may be off, relative to the largest result so far, or to 1:
-- tolerance = 1e-4

function identity() return { m = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 } } end

function combine(left, right)
  local a, b, m = left.m, right.m, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }
  for row = 0, 12, 4 do
    local p, q, r, s = a[row + 1], a[row + 2], a[row + 3], a[row + 4]
    for column = 1, 4 do m[row + column] = p * b[column] + q * b[column + 4] + r * b[column + 8] + s * b[column + 12] end
  end
  return { m = m }
end

-- An element to test with; random() gives 32 random bits. A scan can show a fault only while its result keeps
-- changing. Products of any matrices would soon be 0, so these have an odd diagonal and are even below it.
function sample(random)
  local m = {}
  for i = 0, 15 do
    local row, column = i // 4, i % 4
    m[i + 1] = row == column and random() | 1 or row > column and random() & ~1 or random()
  end
  return { m = m }
end
