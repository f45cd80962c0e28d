//! `profmatch report`

use std::process::Command;

use profmatch::lake::Table;
use serde_json::{Value, json};

use crate::batch::fleet::{Fleet, target};
use crate::lake::views::three_nights;
use crate::support::Expect;

const MARKUP: &str = "operator<</script><img/src=x/onerror=document.title=1><!--&amp;";

fn page(fleet: &Fleet) -> String {
    fleet.command(&["report", "lake", "--output", "report.html"]).succeeds();
    String::from_utf8(fleet.read("report.html")).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn data(page: &str) -> Value {
    serde_json::from_str(between(page, "type=\"application/json\">", "</script>")).unwrap()
}

/// One target loses a function whose name is markup, and 1,999 fail, one of them with markup as its name.
fn large_fleet() -> Fleet {
    let absent = |name: String| format!("  - {{ name: '{name}', binary: nowhere, profile: nowhere }}\n");
    let mut targets: Vec<_> = (0..1998).map(|n| format!("t{n}")).chain([MARKUP.to_owned()]).map(absent).collect();
    targets.push(target("marked", "stackvm"));
    let fleet = Fleet::of(&targets);
    let profile = String::from_utf8(fleet.read("stackvm/old/profile.yaml")).unwrap();
    fleet.write("stackvm/old/profile.yaml", profile.replace("native_checksum/1", MARKUP));
    fleet.run(&["--skip-stage=call_graph", "--skip-stage=content"]).fails();
    fleet
}

#[test]
fn the_page_holds_the_lakes_figures_and_fetches_nothing() {
    let fleet = three_nights();
    let page = page(&fleet);
    assert!(["src=", "href=", "url(", "@import"].iter().all(|link| !page.contains(link)));
    let data = data(&page);
    assert_eq!((data["nights"].as_array().unwrap().len(), &data["missing"]), (3, &json!(["retired"])));
    let [broken, checked, steady, worse] = &data["targets"].as_array().unwrap()[..] else { panic!("{data}") };
    assert_eq!(broken["diagnostics"][0]["input"], "nowhere/binary");
    assert_eq!(checked["evaluations"][0]["repair_date"], "2027-01-01");
    assert_eq!((&worse["trend"][1], &broken["trend"][2]), (&json!(0.0), &Value::Null));
    let dropped = fleet.rows_of("steady", Table::FunctionMatches).into_iter();
    let hottest = dropped.max_by_key(|row| row["weight_dropped"].as_u64()).unwrap();
    assert_eq!(
        (&steady["lost"][0]["name"], &steady["lost"][0]["weight"]),
        (&hottest["demangled_name"], &hottest["weight_dropped"])
    );
}

#[test]
fn a_lake_or_date_without_rows_is_an_error() {
    let fleet = Fleet::of(&[target("a", "router")]);
    let report = || fleet.command(&["report", "lake", "--output", "report.html"]);
    assert!(report().fails().contains("has no published date"));
    fleet.run(&[]).succeeds();
    assert!(report().args(["--date", "2030-01-01"]).fails().contains("has no rows for 2030-01-01"));
    assert!(!fleet.path("report.html").exists());
}

#[test]
fn names_cannot_leave_the_data() {
    let page = page(&large_fleet());
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert!(data(&page)["targets"][0]["lost"].as_array().unwrap().iter().any(|function| function["name"] == MARKUP));
}

/// Opens the page with `script` after it, and returns what that passes to `note`.
fn browse(fleet: &Fleet, script: &str) -> Value {
    let helpers = "const notes = [], note = (value) => notes.push(value);
        const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
        const names = () => texts('tr.target button');
        const press = (text) => [...document.querySelectorAll('button')].find((it) => it.textContent.startsWith(text)).click();
        const enter = (id, value, event) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event(event));";
    let report = "document.body.innerHTML = '<template id=notes></template>';
        document.getElementById('notes').innerHTML = JSON.stringify(notes).replace(/[<>&]/g, (c) => '\\\\u00' + c.charCodeAt().toString(16));";
    fleet.write("driven.html", format!("{}<script>{{ {helpers}\n{script}\n{report} }}</script>", page(fleet)));
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--dump-dom",
    ]);
    // SAFETY: geteuid has no preconditions.
    chromium.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    let dom = chromium
        .arg(format!("--user-data-dir={}", fleet.path("browser").display()))
        .arg(fleet.path("driven.html"))
        .succeeds();
    serde_json::from_str(between(&dom, "<template id=\"notes\">", "</template>")).unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn the_fleet_is_ranked_and_can_be_sorted_filtered_and_opened() {
    let notes = browse(
        &three_nights(),
        "note(names()); press('Target'); note(names()); press('Target'); note(names());
        enter('verdict', 'fresh', 'change'); note(names()); enter('verdict', '', 'change');
        enter('search', 'TABLE_GET', 'input'); note(names().includes('steady') && !names().includes('checked'));
        press('steady'); note(texts('.details td td').includes('table_get')); press('steady'); note(texts('.details'));
        note(texts('#failures td').slice(1, 4).map((text) => text.slice(0, 14))); note(texts('#trend circle').length);",
    );
    let expected = json!([
        ["steady", "worse", "checked", "broken"],
        ["broken", "checked", "steady", "worse"],
        ["worse", "steady", "checked", "broken"],
        ["checked"],
        true,
        true,
        [],
        ["nowhere/binary", "cannot be read", "check the path"],
        3
    ]);
    assert_eq!(notes, expected);
}

#[test]
#[ignore = "needs chromium"]
fn two_thousand_targets_are_paged_and_their_names_are_text() {
    let notes = browse(
        &large_fleet(),
        "note(names().length); press('Show the other'); note(names().length); press('marked');
        note(texts('.details td td').find((text) => text.startsWith('operator'))); note(names()[1]); note(document.images.length);",
    );
    assert_eq!(notes, json!([200, 2000, MARKUP, MARKUP, 0]));
}
