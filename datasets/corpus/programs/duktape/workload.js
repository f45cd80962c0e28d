var seed = 3, total = 0;
function random(n) { return (seed = (seed * 16807) % 2147483647) % n; }
function Account(name) { this.name = name; this.entries = []; }
Account.prototype.balance = function () { return this.entries.reduce(function (sum, entry) { return sum + entry.amount; }, 0); };

for (var round = 0; round < 5; round++) {
  var accounts = {}, log = [];
  for (var i = 0; i < 2500; i++) {
    var name = "user" + random(200);
    (accounts[name] = accounts[name] || new Account(name)).entries.push({ amount: random(900) / 4, at: i });
    log.push(name.toUpperCase() + ":" + i.toString(16));
  }
  var ranked = Object.keys(accounts).sort(function (a, b) { return accounts[a].balance() - accounts[b].balance(); });
  total += JSON.parse(JSON.stringify(accounts))[ranked[0]].entries.length;
  total += log.join(" ").replace(/USER(\d+):([a-f]\w*)/g, "$2=$1").split(" ").indexOf(log[7]);
  for (i = 0; i < 200; i++) {
    total += eval("(function (n) { var s = 0; while (n-- > 0) s += n & " + i + "; return s; })")(12);
    try { null.field; } catch (error) { total += error.message.length; }
  }
}
total;
