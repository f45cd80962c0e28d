//! `profmatch report`

pub mod browser;
mod flame;
mod numbers;
mod page;

use serde_json::{Value, json};

use crate::batch::fleet::{Fleet, target};
use crate::lake::views::three_nights;
use crate::support::Expect;

const MARKUP: &str = "operator<</script><img/src=x/onerror=document.title=1><!--&amp;";

fn write_page(fleet: &Fleet) -> String {
    fleet.command(&["report", "lake", "--output", "report.html"]).succeeds();
    String::from_utf8(fleet.read("report.html")).unwrap()
}

fn data(page: &str) -> Value {
    let json = page.split_once("type=\"application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(json).unwrap()
}

/// One target loses a function whose name is markup, and 299 fail, one of them with markup as its name.
fn marked_fleet() -> Fleet {
    let absent = |name: String| format!("  - {{ name: '{name}', binary: nowhere, profile: \"no\\e[2Jwhere\" }}\n");
    let mut targets: Vec<_> = (0..298).map(|n| format!("t{n}")).chain([MARKUP.to_owned()]).map(absent).collect();
    targets.push(target("marked", "stackvm"));
    let fleet = Fleet::of(&targets);
    let profile = String::from_utf8(fleet.read("stackvm/old/profile.yaml")).unwrap();
    fleet.write("stackvm/old/profile.yaml", profile.replace("native_checksum/1", MARKUP));
    fleet.run(&["--skip-stage=call_graph", "--skip-stage=content"]).fails();
    fleet
}

#[test]
fn the_page_has_every_target_and_fetches_nothing() {
    let page = write_page(&three_nights());
    assert!(["src=", "href=", "url(", "@import"].iter().all(|link| !page.contains(link)));
    let data = data(&page);
    let name = |target: &Value| data["texts"][target["name"].as_u64().unwrap() as usize].clone();
    let targets = data["targets"].as_array().unwrap().iter().map(|it| json!([name(it), it["since"]]));
    let expected = json!([
        ["thin", "2027-01-01"],
        ["steady", null],
        ["worse", null],
        ["checked", null],
        ["broken", "2027-01-02"],
        ["retired", "2027-01-02"],
    ]);
    assert_eq!(Value::from_iter(targets), expected);
    let losses: Vec<_> =
        data["nights"].as_array().unwrap().iter().map(|night| night["loss"].as_f64().unwrap()).collect();
    assert!(losses[0] < losses[1] && losses[1] < losses[2], "a target that is held makes the fleet worse: {losses:?}");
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
    let page = write_page(&marked_fleet());
    assert!(!page.contains("<img") && !page.contains("<!--"));
    assert!(data(&page)["texts"].as_array().unwrap().contains(&MARKUP.into()));
}
