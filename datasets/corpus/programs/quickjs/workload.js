let seed = 7;
const random = (n) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 1) % n;
const tree = (depth) => (depth ? { left: tree(depth - 1), right: tree(depth - 1) } : null);
const size = (node) => (node ? 1 + size(node.left) + size(node.right) : 0);
class Vector {
  constructor(x, y) { this.x = x; this.y = y; }
  plus({ x, y }) { return new Vector(this.x + x, this.y + y); }
  get length() { return Math.hypot(this.x, this.y); }
}
function* numbers(n) { for (let i = 0; i < n; i++) yield i & 15; }

let total = 0;
for (let round = 0; round < 8; round++) {
  total += size(tree(11));
  const words = Array.from({ length: 2000 }, () => `${"ab".repeat(1 + random(4))}${random(300)}`);
  const text = words.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).join(" ");
  const counts = new Map();
  for (const [, letters, digits] of text.matchAll(/([a-z]+)(\d+)/g)) counts.set(letters, (counts.get(letters) ?? 0) + +digits);
  total += text.replace(/b(\d)/g, "$1_").toUpperCase().split("_").length + counts.size;
  total += JSON.parse(JSON.stringify(words.map((word, i) => ({ word, i, half: i / 2 })))).filter((row) => row.i % 3).length;
  let sum = new Vector(0, 0);
  for (const n of numbers(4000)) sum = sum.plus(new Vector(n / 3, -n));
  total += Math.floor(sum.length) + new Float64Array(3000).map((_, i) => Math.sin(i)).reduce((a, b) => a + (b > 0), 0);
  for (let i = 0; i < 150; i++) {
    total += new Function("t", `for (let i = 1; i < 6; i++) { if (i % 2 == 0 && t.n > ${i}) t.n *= i; } return t.n;`)({ n: 40 });
    try { throw new RangeError(`number ${i}`); } catch (error) { total += error.message.length; }
  }
}
total;
