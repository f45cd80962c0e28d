"use strict";
const fleet = JSON.parse(document.getElementById("data").textContent);
const BUCKETS = ["exact", "matched", "weak", "dropped"];
const VERDICTS = ["failed", "wrong_binary", "thin", "reprofile", "repaired", "fresh"];
const PAGE_ROWS = 200;

const find = (selector) => document.querySelector(selector);
const verdictOf = (target) => target.verdict ?? (target.status === "ok" ? "" : "failed");
const number = (value) => value?.toLocaleString("en", { maximumFractionDigits: 2 }) ?? "";
const placeOf = (problem) => [problem.input, problem.line].filter((part) => part !== null).join(":");

function percent(share) {
  if (share === null) return "";
  return share > 0 && share < 0.0005 ? "<0.1%" : (100 * share).toFixed(1) + "%";
}

// Strings among the children become text nodes, so no name is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Each night's share as a point in a box, placed by its date. Nights without a value have none.
function plot(shares, top, { left, right, high, low }) {
  const days = fleet.nights.map((night) => Date.parse(night.date));
  const across = (day) => (days.length > 1 ? (day - days[0]) / (days.at(-1) - days[0]) : 1);
  const point = (share, night) => ({ x: left + across(days[night]) * (right - left), y: low - (share / top) * (low - high), night });
  return shares.flatMap((share, night) => (share === null ? [] : [point(share, night)]));
}
const line = (points) => svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") });

function fleetTrend() {
  const shares = fleet.nights.map((night) => night.share_lost);
  const top = Math.ceil(Math.max(0.01, ...shares) * 50) / 50;
  const box = { left: 48, right: 590, high: 10, low: 108 };
  const points = plot(shares, top, box);
  const grid = [0, 0.5, 1].flatMap((part) => {
    const y = box.low - part * (box.low - box.high);
    const label = svg("text", { x: box.left - 8, y: y + 4, "text-anchor": "end" }, percent(part * top));
    return [svg("line", { x1: box.left, x2: box.right, y1: y, y2: y }), label];
  });
  const dots = points.map(({ x, y, night }) => {
    const { date, targets, failed } = fleet.nights[night];
    const tip = `${date}: ${percent(shares[night])} lost, ${failed} of ${targets} failed`;
    return svg("circle", { cx: x, cy: y, r: 3 }, svg("title", {}, tip));
  });
  const first = fleet.nights.length > 1 ? svg("text", { x: box.left, y: 126 }, fleet.nights[0].date) : null;
  const last = svg("text", { x: box.right, y: 126, "text-anchor": "end" }, fleet.date);
  return svg("svg", { viewBox: "0 0 600 130", role: "img" }, grid, line(points), dots, first, last);
}

function sparkline(target) {
  const points = plot(target.trend, Math.max(0.01, ...target.trend), { left: 2, right: 87, high: 3, low: 17 });
  const end = points.slice(-1).map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 2 }));
  return svg("svg", { viewBox: "0 0 90 20" }, line(points), end);
}

function bar(target) {
  if (!target.weight_total) return "";
  const share = (bucket) => target["weight_" + bucket] / target.weight_total;
  const title = BUCKETS.map((bucket) => `${percent(share(bucket))} ${bucket}`).join(", ");
  const parts = BUCKETS.map((bucket) => html("span", { class: bucket, style: `width:${100 * share(bucket)}%` }));
  return html("div", { class: "bar", role: "img", title }, parts);
}

function change(target) {
  const before = target.trend.slice(0, -1).findLast((share) => share !== null);
  return before === undefined || target.share_lost === null ? null : target.trend.at(-1) - before;
}

function age(target) {
  return target.profile_date && (Date.parse(fleet.date) - Date.parse(target.profile_date)) / 86400000;
}

const signed = (share) => (share ? (share > 0 ? "+" : "−") + (100 * Math.abs(share)).toFixed(1) + " pt" : "");
const figure = (title, key, format) => ({ title, key, cell: (target) => format(key(target)), kind: "number" });
const COLUMNS = [
  { title: "Target", key: (t) => t.target, cell: (t) => html("button", {}, t.target), rising: true },
  {
    title: "Verdict",
    key: (t) => VERDICTS.indexOf(verdictOf(t)),
    cell: (t) => html("span", { class: verdictOf(t) }, verdictOf(t)),
    rising: true,
  },
  figure("Priority", (t) => (t.share_lost === null ? null : t.priority), (value) => value?.toFixed(2) ?? ""),
  figure("Service weight", (t) => t.service_weight, number),
  figure("Lost", (t) => t.share_lost, percent),
  { title: "Where the weight went", key: (t) => (t.weight_total ? t.weight_dropped / t.weight_total : null), cell: bar },
  { title: "Trend", key: change, cell: sparkline },
  figure("Change", change, signed),
  figure("Profile age", age, (days) => (days === null ? "" : `${days} d`)),
];

function functionTable(title, functions, target) {
  if (!functions.length) return [];
  const rows = functions.map(({ name, file, note, weight }) => {
    const share = html("td", { class: "number", title: number(weight) }, percent(weight / target.weight_total));
    return html("tr", {}, [name, file ?? "", note].map((text) => html("td", {}, text)), share);
  });
  return [html("h3", {}, title), html("table", {}, rows)];
}

function details(target) {
  const problems = target.diagnostics.map((problem) => {
    const text = [placeOf(problem), problem.message].filter(Boolean).join(": ");
    return html("p", {}, html("b", { class: problem.severity }, problem.severity + " "), text);
  });
  const backtests = target.evaluations.map(({ repair_date, overlap, gain_kept }) => {
    const gain = gain_kept === null ? "" : ` and kept ${percent(gain_kept)} of its layout gain`;
    return html("p", {}, `The repair of ${repair_date} overlaps the fresh profile by ${percent(overlap)}${gain}.`);
  });
  const facts = [target.verdict_reason, target.output, target.compiler].filter(Boolean).join(" · ");
  const lost = functionTable("Hottest lost functions", target.lost, target);
  const weak = functionTable("Hottest weakly matched functions", target.weak, target);
  const cell = html("td", { colspan: COLUMNS.length }, html("p", { class: "hint" }, facts), problems, backtests, lost, weak);
  return html("tr", { class: "details" }, cell);
}

const view = { column: COLUMNS[2], rising: false, limit: PAGE_ROWS, open: new Set() };

function targetRows(target) {
  const cells = COLUMNS.map((column) => html("td", { class: column.kind ?? "" }, column.cell(target)));
  const row = html("tr", { class: view.open.has(target) ? "target open" : "target" }, cells);
  row.onclick = () => {
    const opens = row.classList.toggle("open");
    view.open[opens ? "add" : "delete"](target);
    opens ? row.after(details(target)) : row.nextSibling.remove();
  };
  return view.open.has(target) ? [row, details(target)] : [row];
}

// Targets without a value come last in either direction.
function compare(one, other) {
  const [a, b] = [view.column.key(one), view.column.key(other)];
  if (a === null || b === null) return (a === null) - (b === null);
  return (view.rising ? 1 : -1) * (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
}

function showFleet() {
  const [text, verdict] = [find("#search").value.trim().toLowerCase(), find("#verdict").value];
  const names = (target) => [target.target, ...[...target.lost, ...target.weak].map(({ name }) => name)];
  const fits = (target) => names(target).some((name) => name.toLowerCase().includes(text));
  const chosen = fleet.targets.filter((target) => (!verdict || verdictOf(target) === verdict) && fits(target));
  find("#fleet tbody").replaceChildren(...chosen.sort(compare).slice(0, view.limit).flatMap(targetRows));
  find("#count").textContent = `${number(chosen.length)} of ${number(fleet.targets.length)} targets`;
  find("#more").hidden = chosen.length <= view.limit;
  find("#more").textContent = `Show the other ${number(chosen.length - view.limit)}`;
  for (const column of COLUMNS) column.heading.ariaSort = null;
  view.column.heading.ariaSort = view.rising ? "ascending" : "descending";
}

function showOverview() {
  const count = (verdict) => fleet.targets.filter((target) => verdictOf(target) === verdict).length;
  const tile = (verdict) => html("div", {}, html("b", { class: count(verdict) ? verdict : "" }, number(count(verdict))), verdict);
  document.title = `profmatch ${fleet.date}`;
  find("#date").textContent = fleet.date;
  find("#tiles").append(...VERDICTS.map(tile));
  find("#trend").append(fleetTrend());
  find("#verdict").append(...VERDICTS.filter(count).map((verdict) => html("option", {}, verdict)));
  find("#legend").append(...BUCKETS.flatMap((bucket) => [html("i", { class: bucket }), bucket]));
  const others = fleet.missing.length > 20 ? ` and ${number(fleet.missing.length - 20)} more` : "";
  find("#missing").textContent = `No result since the date before: ${fleet.missing.slice(0, 20).join(", ")}${others}`;
  find("#missing").hidden = !fleet.missing.length;
}

function showFailures() {
  const failed = fleet.targets.filter((target) => target.status === "failed");
  for (const target of failed.sort((one, other) => other.service_weight - one.service_weight)) {
    for (const problem of target.diagnostics.filter(({ severity }) => severity === "error")) {
      const kept = target.kept_last_good ? html("div", { class: "hint" }, "last good files kept") : null;
      const cause = problem.message.slice(0, -`; ${problem.remedy}`.length);
      const cells = [placeOf(problem), cause, problem.remedy].map((text) => html("td", {}, text));
      find("#failures tbody").append(html("tr", {}, html("td", {}, html("b", {}, target.target), kept), cells));
    }
  }
  find("#failures").hidden = !failed.length;
}

function update(changes) {
  Object.assign(view, changes);
  showFleet();
}

for (const column of COLUMNS) {
  column.heading = html("th", { class: column.kind ?? "" }, html("button", {}, column.title));
  column.heading.onclick = () => update({ column, rising: view.column === column ? !view.rising : !!column.rising });
  find("#fleet thead tr").append(column.heading);
}
find("#search").oninput = find("#verdict").onchange = () => update({ limit: PAGE_ROWS });
find("#more").onclick = () => update({ limit: Infinity });
showOverview();
showFailures();
showFleet();
