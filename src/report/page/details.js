// What a target shows when it is opened.
"use strict";
const FIRST_PROBLEMS = 10;
const WORDS = new Map(Object.entries({
  no_matching_function: "No function of the new binary resembles it",
  override: "An override says so",
  no_matching_block: "Some of its blocks have no counterpart",
  records_fit_no_block: "Its counts fit no block of the profiled build",
  no_new_entry: "The new cluster file has no entry for it",
  block_alignment: "Blocks that moved between functions",
  call_sites: "The calls that reach it",
  name_and_hash: "Same name and body",
  stable_name_and_hash: "Same body, and a name with another suffix",
  name: "Same name, changed body",
  hash: "Same body, another name",
  call_graph: "Its callers and callees",
  similar_name: "A similar name",
  content: "Similar blocks",
}));
const inWords = (code) => WORDS.get(code) ?? code.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

function functionTable(title, note, { shown, others }, target) {
  if (!shown.length) return null;
  const columns = [{ title: "Function" }, { title: "Source file" }, { title: note }, { title: "Share", kind: "number" }];
  const rows = shown.map(([name, file, code, weight]) => {
    const texts = [text(name), text(file), inWords(text(code)), percent(weight / total(target))];
    return html("tr", {}, columns.map((column, index) => cell(column, texts[index])));
  });
  const head = html("thead", {}, html("tr", {}, columns.map((column) => heading(column))));
  const rest = others ? hint(`And ${number(others)} more, in the table function_matches.`) : null;
  return [html("h3", {}, title), html("table", { class: "functions" }, head, html("tbody", {}, rows)), rest];
}

function problemList(problems) {
  const lines = problems.map(([isError, [place, cause, remedy]]) => {
    const severity = isError ? "error" : "warning";
    const message = [text(place), `${text(cause)}; ${text(remedy)}`].filter(Boolean).join(": ");
    return html("p", { class: "problem" }, html("b", { class: severity }, severity + " "), message);
  });
  const rest = lines.splice(FIRST_PROBLEMS);
  return [lines, rest.length ? html("details", {}, html("summary", {}, counted(rest.length, "more problem")), rest) : null];
}

function details(target) {
  const link = html("a", { href: "#" + new URLSearchParams({ open: text(target.name) }) }, "Link to this target");
  if (target.state === "missing") return html("p", {}, `No result since ${target.since}. `, link);
  const backtests = target.backtests.map(({ repair_date, overlap, gain_kept }) => {
    const gain = gain_kept === null ? "" : ` and kept ${percent(gain_kept)} of its layout gain`;
    return html("p", {}, `The repair of ${repair_date} overlaps the fresh profile by ${percent(overlap)}${gain}.`);
  });
  const lacksFiles = !target.has_old_binary && target.lost.shown.some(([, file]) => file === null);
  return [
    html("p", { class: "hint" }, target.facts.map((fact) => text(fact) + " · "), link),
    problemList(target.problems),
    backtests,
    functionTable("Hottest lost functions", "Why", target.lost, target),
    lacksFiles ? hint("The old binary would supply the missing source files: add old_binary or builds to the manifest.") : null,
    functionTable("Hottest weakly matched functions", "Matched by", target.weak, target),
  ];
}
