//! The page as a reader uses it.

use serde_json::{Value, json};

use super::browser::{Browser, browse};
use super::{MARKUP, marked_fleet, write_page};
use crate::batch::fleet::{Fleet, entry};
use crate::batch::other_inputs;
use crate::lake::views::three_nights;
use crate::support::Expect;

fn read(browser: Browser, fleet: &Fleet, script: &str) -> Value {
    write_page(fleet);
    browse(browser, fleet, "report.html", script)
}

fn leads_to_an_action(browser: Browser) {
    let script = "
        note(rows('#attention tbody tr').map((cells) => cells.slice(0, 4)));
        note(texts('#tiles b').slice(0, 3)); note(names());
        note(rows('tr.target').filter((cells) => cells[7].includes('was')).map((cells) => cells[7].split('was ')[1]));
        press('Target'); note(names()[0]); press('Target'); note(names()[0]);
        enter('show', 'worse'); note(names()); enter('show', '');
        enter('label.team', 'search'); note([names(), texts('#attention a')]);
        enter('q', 'TABLE_GET'); press('steady'); note(address());
        await visit(address());
        note([names(), all('[name=q]')[0].value, texts('.functions th').slice(0, 4)]);
        note(rows('.functions tbody tr').filter(([name]) => name === 'table_get').map((cells) => cells.slice(1, 3)));
        note(texts('.details .hint').some((text) => text.startsWith('The old binary would')));
        press('steady'); note(texts('.details'));
        await follow(all('#tiles a')[0]); note(names());
        await follow(all('#attention a')[0]); note([texts('tr.open button'), names().length]);
        await visit('#open=checked&sort=nonsense'); note(texts('.details p').some((text) => text.startsWith('The repair of 2027-01-01')));
        await visit('#open=steady&open=broken', 390);
        note(all('body *').filter((node) => node.getBoundingClientRect().right > 390).length);";
    let expected = json!([
        [
            ["thin", "held: thinlast good files kept", "2027-01-01last good 2026-12-28", "thin/profile.yaml"],
            ["broken", "failedlast good files kept", "2027-01-02last good 2027-01-01", "nowhere/binary"],
            ["retired", "missing", "2027-01-02last good 2027-01-01", ""],
        ],
        ["1", "1", "1"],
        ["thin", "steady", "worse", "checked", "broken", "retired"],
        ["fresh", "repaired", "repaired"],
        "broken",
        "worse",
        ["worse", "broken"],
        [["steady", "broken"], ["broken"]],
        "#sort=target.down&label.team=search&q=TABLE_GET&open=steady",
        [["steady"], "TABLE_GET", ["Function", "Source file", "Why", "Share"]],
        [["", "No function of the new binary resembles it"]],
        true,
        [],
        ["broken"],
        [["broken"], 6],
        true,
        0,
    ]);
    assert_eq!(read(browser, &three_nights(), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn in_chromium() {
    leads_to_an_action(Browser::Chromium);
}

#[test]
#[ignore = "needs firefox-esr"]
fn in_firefox() {
    leads_to_an_action(Browser::Firefox);
}

#[test]
#[ignore = "needs chromium"]
fn long_tables_are_paged_and_names_are_text() {
    let script = "
        note([names().length, texts('#attention h2 span'), texts('.more')]); press('Show 100 more'); note(names().length);
        press('marked'); note(texts('.functions td').find((text) => text.startsWith('operator'))); note(names()[1]);
        note(all('img').length); await visit('#open=t99'); note(texts('tr.open button'));";
    let more = ["Show 50 more of the other 249", "Show 100 more of the other 200"];
    let expected = json!([[100, ["299 targets"], more], 200, MARKUP, MARKUP, 0, ["t99"]]);
    assert_eq!(read(Browser::Chromium, &marked_fleet(), script), expected);
}

#[test]
#[ignore = "needs chromium"]
fn every_kind_of_target_and_every_problem_is_shown() {
    let fleet = other_inputs::fleet();
    let profiles = ["{ profile: stackvm/old/profile.yaml }"; 12].join(", ");
    fleet.list(&[
        entry("foreign", "router/new", "stackvm/old"),
        format!("  - {{ name: warned, binary: stackvm/new/binary, builds: router, profiles: [{profiles}] }}\n"),
    ]);
    fleet.run(&[]).fails();
    let script = "
        note([texts('#tiles b')[0], texts('#attention a')]); enter('show', 'wrong_binary'); note(names());
        enter('show', 'sampled'); note(names());
        await visit('#open=warned'); note([texts('.problem').length, texts('summary')]);
        await visit('#open=clusters&open=sampled'); note(texts('.details').map((text) => /clusters.txt|stacks.folded/.test(text)));";
    let expected = json!([["1", ["foreign"]], ["foreign"], ["sampled"], [12, ["2 more problems"]], [true, true]]);
    assert_eq!(read(Browser::Chromium, &fleet, script), expected);
}
