class Tree {
  construct new(depth) {
    _children = depth == 0 ? [] : [Tree.new(depth - 1), Tree.new(depth - 1)]
  }
  size { _children.reduce(1) {|sum, child| sum + child.size } }
}

var counts = {}
for (i in 0...3000) {
  var word = "w%((i * 7919) % 311)"
  counts[word] = (counts[word] || 0) + 1
}
var text = counts.keys.where {|word| word.endsWith("1") || word.contains("2") }.join(",")
var squares = Fiber.new {
  for (i in 1..2000) Fiber.yield((i * i).sqrt.floor)
  return 0
}
var total = Tree.new(10).size + text.split(",").count + text.replace("w", "word").count
while (!squares.isDone) total = total + squares.call()
System.print(total)
