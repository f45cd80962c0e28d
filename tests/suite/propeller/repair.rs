use profmatch::binary::{Binary, OpenOptions};
use profmatch::matching::MatchOptions;
use profmatch::propeller::{ClusterFile, Version, repair_clusters};

use super::{Scratch, clusters_of, fixture};
use crate::support::{Expect, repo};

fn repaired(scratch: &Scratch, old: &str, new: &str) -> ClusterFile {
    scratch.repair(&fixture(old), &fixture(new)).succeeds();
    ClusterFile::read(&scratch.path("cc2")).unwrap()
}

fn old_clusters() -> String {
    std::fs::read_to_string(fixture("old.clusters")).unwrap()
}

/// Without new block 1, which is a guess either way.
pub fn scan_clusters(file: &ClusterFile) -> String {
    format!("{} ", clusters_of(file, "scan")).replace(" 1 ", " ").trim_end().to_owned()
}

#[test]
fn a_file_that_is_still_fresh_comes_out_as_it_went_in() {
    let order = "scan\nscan.__part.1\nweigh\nsettle\nmain\nscan.cold\n";
    let scratch = Scratch::with(&[("cc", &old_clusters()), ("ld", order)]);
    assert_eq!(repaired(&scratch, "old", "old").to_string(), old_clusters());
    assert_eq!(scratch.text("ld2"), order);
}

#[test]
fn swapped_binaries_and_an_empty_order_write_nothing() {
    for (order, [old, new], words) in
        [("scan\n", ["new", "old"], "was not made for"), ("", ["old", "new"], "names nothing")]
    {
        let scratch = Scratch::with(&[("cc", &old_clusters()), ("ld", order)]);
        assert!(scratch.repair(&fixture(old), &fixture(new)).fails().contains(words));
        assert!(!scratch.path("cc2").exists());
    }
}

#[test]
fn blocks_get_their_new_ids_and_a_new_block_goes_between_its_neighbours() {
    let scratch = Scratch::with(&[("cc", "!scan\n!!0 1 3 5 8 2\n!!4\n!settle\n!!0 1 2 3\n!main\n")]);
    let file = repaired(&scratch, "old", "new");
    assert_eq!(scan_clusters(&file), "0 2 3 5 7 10 4 | 6");
    assert_eq!(["settle_up", "audit", "main"].map(|name| clusters_of(&file, name)), ["0 1 2 3", "0", ""]);
    assert_eq!(file.version, Version::V0);
}

#[test]
fn clone_paths_counts_and_prefetch_targets_follow_their_blocks() {
    let file = repaired(&Scratch::with(&[("cc", &old_clusters())]), "old", "new");
    let scan = file.lookup(None).entry("scan").unwrap();
    assert_eq!(scan_clusters(&file), "0 2 3 5 7.1 10.1 4 | 6 10 7");
    assert_eq!((&scan.clone_paths[..], &scan.prefetch_targets[..]), (&[vec![5, 7, 10]][..], &[(7.into(), 1)][..]));
    let count = scan.counts.iter().find(|value| value.block == 7.into()).unwrap().count;
    assert!(count.abs_diff(18550) < 200, "{count}");
    assert!(file.lookup(Some("tally.c")).is_hot("weigh") && !file.lookup(Some("scan.c")).is_hot("weigh"));
}

#[test]
fn a_path_that_is_cut_is_dropped_and_later_clones_are_renumbered() {
    // Going back in time, block 1 no longer leads to block 3. Its call is then in block 7, which may be listed.
    let scratch = Scratch::with(&[("cc", "v1\nf scan\np 1 3 5\np 10 5\nc 0 2 3 5 7 10 5.2 6 4 1 3.1 5.1\n")]);
    let warnings = scratch.repair(&fixture("new"), &fixture("old")).exits_with(0).stderr;
    let file = ClusterFile::read(&scratch.path("cc2")).unwrap();
    assert_eq!(file.lookup(None).clone_paths("scan"), [[8, 3]]);
    assert_eq!(clusters_of(&file, "scan").replacen(" 7", "", 1), "0 1 3 5 8 3.1 4 2");
    assert!(String::from_utf8_lossy(&warnings).contains("1 of its clone paths"));
}

#[test]
fn the_symbol_order_follows_names_and_cluster_numbers() {
    // The second cluster has no block left, so the third takes its number.
    let clusters = "v1\nf scan\nc 0 1 3 5 8 2\nc 5.1\nc 4\nf settle\nc 0 1 2 3\n";
    let scratch =
        Scratch::with(&[("cc", clusters), ("ld", "settle\nscan.__part.2\nscan\non_odd\ngone\ngone.cold\nscan.cold\n")]);
    repaired(&scratch, "old", "new");
    assert_eq!(scratch.text("ld2"), "settle_up\nscan.__part.1\nscan\naudit\non_odd\nscan.cold\n");
}

#[test]
fn an_old_binary_that_was_built_from_several_clusters_is_refused() {
    let error = Scratch::with(&[("cc", &old_clusters())]).repair(&fixture("split"), &fixture("new")).fails();
    assert!(error.contains("`scan` is already laid out in clusters"), "{error}");
}

#[test]
fn the_ledger_adds_up_to_the_listed_blocks() {
    let scratch = Scratch::with(&[("cc", "v1\nf scan\nc 0 1 3 5 8 2 4\nf gone\nc 0 1\nf on_odd\nc 0\n")]);
    let [old, new] = ["old", "new"].map(|name| Binary::open(&fixture(name), &OpenOptions::default()).unwrap());
    let repair = repair_clusters(&new, old, &scratch.path("cc"), None, &MatchOptions::default()).unwrap();
    let totals = repair.ledger.totals();
    assert_eq!((totals.total(), totals.dropped, totals.exact), (10, 2, 1));
    assert!(repair.ledger.blocks.iter().any(|block| (block.old_block, block.new_block) == (8, Some(10))));
    assert_eq!(repair.layout.rows().count() as u64, repair.ledger.weight_written);
}

#[test]
fn an_empty_result_is_a_failure_and_writes_nothing() {
    for (text, expected) in [
        ("v1\nf gone\nc 0\n", "no clusters for any function"),
        ("f scan\nc 0\n", "make `v1` its first line"),
        ("", "no clusters"),
    ] {
        let scratch = Scratch::with(&[("cc", text)]);
        let error = scratch.repair(&fixture("old"), &fixture("new")).fails();
        assert!(error.contains(expected), "{error}");
        assert!(!scratch.path("cc2").exists() && !scratch.path("ld2").exists());
    }
    let scratch = Scratch::with(&[("cc", &old_clusters())]);
    assert!(
        scratch
            .repair(&fixture("old"), &repo("datasets/demo/router/new/binary"))
            .fails()
            .contains("no block address map")
    );
}

#[test]
fn counts_past_64_bits_are_refused() {
    let scratch = Scratch::with(&[("cc", &format!("v1\nf scan\nc 0 1\ng 0:{0},1:{0} 1:{0},3:{0}\n", u64::MAX))]);
    assert!(scratch.repair(&fixture("old"), &fixture("new")).fails().contains("cc: its counts add up to"));
}

#[test]
fn clusters_that_name_blocks_which_the_old_binary_lacks_are_not_carried() {
    let scratch = Scratch::with(&[("cc", "v1\nf scan\nc 0 1 40\nf settle\nc 0 1 2 3\n")]);
    let warnings = scratch.repair(&fixture("old"), &fixture("old")).exits_with(0).stderr;
    let warnings = String::from_utf8(warnings).unwrap();
    assert!(warnings.contains("`scan`, have blocks that"), "{warnings}");
    assert_eq!(scratch.text("cc2"), "v1\nf settle\nc 0 1 2 3\n");

    let scratch = Scratch::with(&[("cc", "v1\nf scan\nc 0 1 40\nf settle\nc 0 1 2 30\nf main\nc 0\n")]);
    assert!(scratch.repair(&fixture("old"), &fixture("old")).fails().contains("2 of its 3 functions"));
}

#[test]
fn prefetch_hints_are_read_and_dropped_with_a_warning() {
    let text = "v1\nf scan\nc 0 1\ni 1,0 settle,2.1,3\n";
    let scratch = Scratch::with(&[("cc", text)]);
    assert_eq!(ClusterFile::read(&scratch.path("cc")).unwrap().to_string(), text);
    let warnings = scratch.repair(&fixture("old"), &fixture("old")).exits_with(0).stderr;
    assert!(String::from_utf8(warnings).unwrap().contains("`i` lines were dropped"));
}
