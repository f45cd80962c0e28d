// The two tables, and their filters. All that a reader chooses is kept in the address, so that it can be sent on.
"use strict";
const PAGE_ROWS = { attention: 50, fleet: 100 };
const STATES = ["failed", "held", "missing", "reprofile", "repaired", "fresh"];
const SHOWS = [...STATES, "sampled", "thin", "wrong_binary", "worse"];
const collator = new Intl.Collator("en", { numeric: true });

const isShown = (target, show) => target.state === show || target.verdict === show || (show === "worse" && target.worse);
const errorsOf = (target) => (target.problems ?? []).filter(([isError]) => isError);
const needsAttention = (target) => target.since !== null || errorsOf(target).length > 0;
const labelsOf = (target) => Object.entries(target.labels ?? {});

function stateCell(target) {
  const verdict = target.verdict && target.verdict !== target.state ? `: ${target.verdict}` : "";
  const warnings = (target.problems ?? []).length - errorsOf(target).length;
  return [html("span", { class: `state ${target.state}` }, target.state + verdict), warnings ? hint(counted(warnings, "warning")) : null];
}

function changeCell(target) {
  const points = (100 * Math.abs(target.change ?? 0)).toFixed(1);
  const moved = target.change ? `${target.change > 0 ? "+" : "−"}${points} pt` : null;
  const was = target.was && target.was !== target.state ? html("div", {}, `was ${target.was}`) : null;
  return moved || was ? html("div", { class: target.worse ? "error" : "" }, moved, was) : null;
}

const figure = (id, title, key, format) => ({ id, title, key, cell: (target) => format(key(target)), kind: "number" });
const nameCell = (target) => [html("button", {}, text(target.name)), hint(labelsOf(target).map((pair) => pair.join("=")).join(" "))];
const priorityCell = (target) => (target.loss == null ? null : (target.weight * target.loss).toFixed(2));
const COLUMNS = [
  { id: "target", title: "Target", key: (t) => text(t.name), cell: nameCell, rising: true },
  { id: "state", title: "State", key: (t) => SHOWS.indexOf(t.state), cell: stateCell, rising: true },
  { id: "priority", title: "Priority", key: (t) => (t.loss == null ? null : -t.rank), cell: priorityCell, kind: "number" },
  figure("weight", "Service weight", (t) => t.weight, number),
  figure("loss", "Expected loss", (t) => t.loss, percent),
  { id: "dropped", title: "Where the weight went", key: (t) => (total(t) ? t.buckets[3] / total(t) : null), cell: bar },
  { id: "trend", title: "Trend", key: (t) => t.change, cell: sparkline },
  { id: "change", title: "Change", key: (t) => (t.worse ? (t.change ?? 1) : t.change), cell: changeCell, kind: "number" },
  figure("age", "Profile age", (t) => t.age, (age) => (age == null ? null : `${age} d`)),
];
const ATTENTION = ["Target", "State", "Since", "Input", "Cause", "Remedy"].map((title) => ({ title }));

let choices = new URLSearchParams(location.hash.slice(1));
let limits = { ...PAGE_ROWS };

function remember(change) {
  change(choices);
  history.replaceState(null, "", "#" + choices);
}

function choose(change) {
  remember(change);
  show();
}

function order() {
  const [id, direction] = (choices.get("sort") ?? "").split(".");
  const column = COLUMNS.find((column) => column.id === id) ?? COLUMNS[2];
  return { column, rising: direction ? direction === "up" : !!column.rising };
}

// Targets without a value come last in either direction.
function sorted(targets, { column, rising }) {
  const keyed = targets.map((target) => [column.key(target) ?? null, target]);
  keyed.sort(([a], [b]) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (rising ? 1 : -1) * (typeof a === "string" ? collator.compare(a, b) : a - b);
  });
  return keyed.map(([, target]) => target);
}

let lowerTexts;
function chosenTargets() {
  const [query, shown] = [(choices.get("q") ?? "").trim().toLowerCase(), choices.get("show")];
  const labels = [...choices].filter(([key]) => key.startsWith("label.")).map(([key, value]) => [key.slice(6), value]);
  const has = (place) => (lowerTexts ??= fleet.texts.map((text) => text.toLowerCase()))[place].includes(query);
  const names = (list) => list?.shown.some(([name]) => has(name));
  return fleet.targets.filter(
    (target) =>
      (!shown || isShown(target, shown)) &&
      labels.every(([key, value]) => target.labels?.[key] === value) &&
      (!query || has(target.name) || names(target.lost) || names(target.weak)),
  );
}

function targetRows(target, open) {
  const name = text(target.name);
  const row = html("tr", { class: "target" }, COLUMNS.map((column) => cell(column, column.cell(target))));
  const detailsRow = () => html("tr", { class: "details" }, html("td", { colspan: COLUMNS.length }, details(target)));
  const setOpen = (isOpen) => (row.querySelector("button").ariaExpanded = row.classList.toggle("open", isOpen));
  row.onclick = () => {
    const opens = setOpen(!row.classList.contains("open"));
    remember((choices) => (opens ? choices.append("open", name) : choices.delete("open", name)));
    if (opens) row.after(detailsRow());
    else row.nextSibling.remove();
  };
  return setOpen(open.has(name)) ? [row, detailsRow()] : row;
}

function attentionRow(target) {
  const absent = ["", "has no result for this date", "run it, or remove it with --prune if it is retired"];
  const errors = target.state === "missing" ? [absent] : errorsOf(target).map(([, parts]) => parts.map(text));
  const kept = target.kept_last_good ? "last good files kept" : "builds have no files";
  const outcome = target.since === null ? "one input left out" : target.state === "missing" ? null : kept;
  const cells = [
    html("a", { href: "#" + new URLSearchParams({ open: text(target.name) }) }, text(target.name)),
    [stateCell(target)[0], hint(outcome)],
    [target.since, target.since && target.last_good ? hint(`last good ${target.last_good}`) : null],
    ...[0, 1, 2].map((part) => errors.filter((error) => error[part]).map((error) => html("div", {}, error[part]))),
  ];
  return html("tr", {}, ATTENTION.map((column, index) => cell(column, cells[index])));
}

// Shows the first page of a section's targets, and any later one that is open.
function showRows(section, targets, rowsOf, open = new Set()) {
  const shown = targets.filter((target, rank) => rank < limits[section] || open.has(text(target.name)));
  find(`#${section} > table > tbody`).replaceChildren(...shown.flatMap((target) => rowsOf(target, open)));
  const [more, rest] = [find(`#${section} .more`), targets.length - shown.length];
  more.hidden = !rest;
  more.textContent = `Show ${number(Math.min(rest, PAGE_ROWS[section]))} more of the other ${number(rest)}`;
}

function show() {
  const targets = chosenTargets();
  const byName = (one, other) => (text(one.name) < text(other.name) ? -1 : 1);
  const attention = targets.filter(needsAttention).sort((one, other) => other.weight - one.weight || byName(one, other));
  find("#attention").hidden = !attention.length;
  find("#attention h2 span").textContent = counted(attention.length, "target");
  showRows("attention", attention, attentionRow);
  const sort = order();
  showRows("fleet", sorted(targets, sort), targetRows, new Set(choices.getAll("open")));
  for (const column of COLUMNS) column.heading.ariaSort = null;
  sort.column.heading.ariaSort = sort.rising ? "ascending" : "descending";
  find("#count").textContent = `${number(targets.length)} of ${counted(fleet.targets.length, "target")}`;
  for (const control of document.querySelectorAll("#controls [name]")) control.value = choices.get(control.name) ?? "";
}

function buildControls() {
  const count = (show) => fleet.targets.filter((target) => isShown(target, show)).length;
  const tile = (state) =>
    html("a", { href: `#show=${state}` }, html("b", { class: count(state) ? state : "" }, number(count(state))), state);
  find("#tiles").append(...STATES.map(tile));
  const option = (show) => html("option", { value: show }, `${show === "worse" ? "got worse" : show} (${number(count(show))})`);
  find("[name=show]").append(...SHOWS.map(option));
  const labels = new Map();
  for (const [key, value] of fleet.targets.flatMap(labelsOf)) labels.set(key, (labels.get(key) ?? new Set()).add(value));
  for (const key of [...labels.keys()].sort(collator.compare)) {
    const options = [...labels.get(key)].sort(collator.compare).map((value) => html("option", { value }, `${key}: ${value}`));
    const any = html("option", { value: "" }, `Any ${key}`);
    find("#count").before(html("select", { name: `label.${key}`, "aria-label": key }, any, options));
  }
  find("#controls").oninput = ({ target: { name, value } }) => {
    limits = { ...PAGE_ROWS };
    choose((choices) => (value ? choices.set(name, value) : choices.delete(name)));
  };
}

function buildTables() {
  for (const column of COLUMNS) {
    column.heading = heading(column, html("button", {}, column.title));
    column.heading.onclick = () => {
      const rising = order().column === column ? !order().rising : !!column.rising;
      choose((choices) => choices.set("sort", `${column.id}.${rising ? "up" : "down"}`));
    };
  }
  find("#fleet thead tr").append(...COLUMNS.map((column) => column.heading));
  find("#attention thead tr").append(...ATTENTION.map((column) => heading(column)));
  find("#legend").append(...BUCKETS.flatMap((bucket) => [html("i", { class: bucket }), bucket]));
  for (const section in PAGE_ROWS) {
    find(`#${section} .more`).onclick = () => {
      limits[section] += PAGE_ROWS[section];
      show();
    };
  }
}

function followAddress() {
  choices = new URLSearchParams(location.hash.slice(1));
  show();
  find("tr.open")?.scrollIntoView({ block: "center" });
}

document.title = `profmatch ${fleet.date}`;
find("#date").textContent = fleet.date;
find("#loss").textContent = percent(fleet.nights.at(-1).loss);
buildControls();
buildTables();
find("#trend").append(fleetTrend(Math.max(find("#trend").clientWidth, 280)));
addEventListener("hashchange", followAddress);
followAddress();
