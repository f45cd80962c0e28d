//! The flame graph of `profmatch stacks`.

use serde_json::json;

use super::browser::{Browser, browse};
use crate::batch::fleet::Fleet;
use crate::stacks::program::{self, Program};
use crate::support::Expect;

/// Under `main`, `chain_a` is inferred twice and seen once.
fn flame_graph() -> Fleet {
    let fleet = Fleet::demo();
    fleet.write("tails", std::fs::read(program::path()).unwrap());
    let stacks = ["libc main:2 leaf:2", "libc main:2 leaf:3", "libc main:2 chain_a:0", "main:3 leaf:2"];
    fleet.write("perf.txt", Program::open().text(&stacks));
    fleet.command(&["stacks", "--binary", "tails", "--samples", "perf.txt", "--output", "flame.svg"]).succeeds();
    fleet
}

#[test]
fn a_function_is_one_box_that_says_how_much_of_it_is_inferred() {
    let svg = String::from_utf8(flame_graph().read("flame.svg")).unwrap();
    let boxes: Vec<_> = svg.lines().filter(|line| line.contains("<title>chain_a ")).collect();
    assert_eq!(boxes.len(), 1);
    assert!(boxes[0].contains("<title>chain_a (3 samples, 75.00%), 2 inferred</title>"), "{}", boxes[0]);
    assert!(boxes[0].contains(r#"width="66.67%" height="100%" fill="url(#inferred)""#));
    assert!(svg.lines().filter(|line| line.contains("<title>leaf ")).all(|line| !line.contains("inferred")));
}

#[test]
#[ignore = "needs chromium and firefox-esr"]
fn it_searches_and_zooms() {
    let script = "
        for (const typed of ['CHAIN_', 'chain_b(', '*[(', '']) { enter('q', typed); note([texts('#status')[0], all('.found').length]); }
        const box = (name) => all('.frame').find((node) => node.querySelector('text').textContent === name);
        const press = (name) => box(name).dispatchEvent(new Event('click'));
        press('chain_a'); note([box('chain_b').getAttribute('width').slice(0, 4), texts('.outside text').includes('join')]);
        press('all'); note([box('chain_b').getAttribute('width'), all('.outside').length]);";
    let searches = [("3 samples, 75.00%", 2), ("2 samples, 50.00%", 1), ("Nothing matches", 0), ("", 0)];
    let expected = json!([searches[0], searches[1], searches[2], searches[3], ["66.6", true], ["50%", 0]]);
    for browser in [Browser::Chromium, Browser::Firefox] {
        assert_eq!(browse(browser, &flame_graph(), "flame.svg", script), expected, "{browser:?}");
    }
}
