local seed = 7
local function random(n) seed = (seed * 1103515245 + 12345) % 2147483648; return seed // 65536 % n + 1 end

local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end

local Vector = {}
Vector.__index = Vector
Vector.__add = function(a, b) return setmetatable({ x = a.x + b.x, y = a.y + b.y }, Vector) end
function Vector:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end

local total = 0
for round = 1, 12 do
  total = total + size(tree(11))
  local words, counts = {}, {}
  for i = 1, 3000 do words[i] = string.format("%s%d", ("ab"):rep(random(4)), random(300)) end
  table.sort(words, function(a, b) return #a < #b or #a == #b and a < b end)
  local text = table.concat(words, " ")
  for letters, digits in text:gmatch("(%a+)(%d+)") do counts[letters] = (counts[letters] or 0) + tonumber(digits) end
  for _, count in pairs(counts) do total = total + count % 7 end
  total = total + #text:gsub("b(%d)", "%1_"):upper()
  local sum = setmetatable({ x = 0, y = 0 }, Vector)
  for i = 1, 4000 do sum = sum + setmetatable({ x = i / 3, y = -i }, Vector) end
  total = total + math.floor(sum:length())
  local numbers = coroutine.wrap(function() for i = 1, 2000 do coroutine.yield(i & 15, i >> 2) end end)
  for _ = 1, 2000 do total = total + select(2, numbers()) end
  for i = 1, 150 do
    local chunk = ("local t = {n = %d} for i = 1, 5 do if i %% 2 == 0 and t.n > 3 then t.n = t.n * i end end return t.n"):format(i)
    total = total + load(chunk)() + (pcall(error, i) and 1 or 0)
  end
  local queue = {}
  for i = 1, 1500 do table.insert(queue, random(#queue + 1), i) end
  while #queue > round do total = total + table.remove(queue) end
end
print(total)
