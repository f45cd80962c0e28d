use super::{Scratch, clusters_of, fixture};
use crate::support::{Expect, repo};

fn sorted_blocks(cluster: &str) -> Vec<u32> {
    let mut blocks: Vec<_> = cluster.split(' ').map(|block| block.parse().unwrap()).collect();
    blocks.sort_unstable();
    blocks
}

#[test]
fn blocks_that_ran_are_listed_with_the_likely_arm_falling_through() {
    let scratch = Scratch::with(&[]);
    let file = scratch.build(&fixture("old"), &fixture("old.yaml"));
    let scan = clusters_of(&file, "scan");
    assert_eq!(sorted_blocks(&scan), [0, 1, 2, 3, 4, 5, 8]);
    assert!(scan.starts_with("0 1 ") && scan.contains("5 8 3"), "{scan}");
    let counts = &file.lookup(None).entry("scan").unwrap().counts;
    let header = counts.iter().find(|value| value.block == 3.into()).unwrap();
    assert_eq!((header.count, header.successors.iter().map(|&(_, count)| count).min()), (21225, Some(2675)));
    assert!(!file.lookup(None).is_hot("on_overflow"));
    assert_eq!(scratch.clusters(&["check", "cc", "--binary"]).arg(fixture("old")).exits_with(0).stderr, b"");
}

#[test]
fn namesakes_get_their_modules_and_aliases_share_an_entry() {
    let file = Scratch::with(&[]).build(&fixture("old"), &fixture("old.yaml"));
    assert_eq!(file.lookup(Some("scan.c")).clusters("weigh").unwrap()[0].len(), 2);
    assert_eq!(file.lookup(Some("tally.c")).clusters("weigh").unwrap()[0].len(), 6);
    assert_eq!(file.lookup(None).entry("tally").unwrap().names.len(), 2);
}

#[test]
fn the_symbol_order_has_cold_pieces_last_and_only_those_that_will_exist() {
    let scratch = Scratch::with(&[]);
    scratch.build(&fixture("old"), &fixture("old.yaml"));
    let order = scratch.text("ld");
    let mut cold: Vec<_> = order.lines().skip_while(|line| !line.ends_with(".cold")).collect();
    cold.sort_unstable();
    assert_eq!(cold, ["main.cold", "scan.cold", "weigh.cold"], "{order}");
}

#[test]
fn a_stale_profile_is_repaired_first() {
    let file = Scratch::with(&[]).build(&fixture("new"), &fixture("old.yaml"));
    let scan = sorted_blocks(&clusters_of(&file, "scan"));
    assert!([0, 2, 3, 4, 5, 6, 7, 10].iter().all(|block| scan.contains(block)) && !scan.contains(&9), "{scan:?}");
    assert!(file.lookup(None).is_hot("settle_up"));
}

#[test]
fn a_binary_without_an_address_map_is_refused_with_the_flag_that_it_needs() {
    let (scratch, demo) = (Scratch::with(&[]), repo("datasets/demo/router/new"));
    let mut command = scratch.clusters(&["build", "--output", "cc"]);
    command.arg("--binary").arg(demo.join("binary")).arg("--profile").arg(demo.join("profile.yaml"));
    assert!(command.fails().contains("-fbasic-block-address-map"));
    assert!(!scratch.path("cc").exists());
}
