use std::fs;

use profmatch::lake::Table;

use super::{Folder, agreement, counts};
use crate::batch::fleet::{Fleet, target_with};
use crate::support::{Expect, repo};

#[test]
fn a_fresh_profile_is_written_by_line_with_its_calls() {
    let text = Folder::new().fresh("new");
    assert!(
        text.contains("\ntable_lookup:3331066:107502\n 1: 107502\n 3: 107499 find:107499\n 4: 107499\n 4.1: 106778\n")
    );
    let counts = counts(&text);
    assert_eq!((counts["table_put 2"], counts["main 1.1 atol 2"], counts["grow 9 rehash"]), (0, 0, 6));
}

#[test]
fn a_function_that_was_not_counted_has_no_cold_lines() {
    let counts = counts(&Folder::new().fresh("new"));
    let own: Vec<_> = counts.iter().filter(|(place, _)| place.starts_with("vm_run ")).collect();
    assert!(own.len() > 1 && own.iter().all(|&(_, &count)| count == 1), "{own:?}");
}

#[test]
fn a_stale_profile_comes_near_the_fresh_one() {
    let folder = Folder::new();
    let fresh = folder.fresh("new");
    assert!(agreement(&folder.fresh("old"), &fresh) < 0.2);
    for old_binary in ["", " --old-binary old"] {
        let (text, summary) = folder.pgo(&format!("--binary new --profile old.yaml{old_binary}"));
        assert!(agreement(&text, &fresh) > 0.95 && summary["verdict"] == "repaired", "{text}");
    }
}

#[test]
fn counts_are_scaled_to_fit_the_compilers_weights() {
    let folder = Folder::new();
    folder.write("large.prof", "mix:1:900000000000\n 0: 900000000000\nmain:1:1\n 0: 1\n");
    let counts = counts(&folder.pgo("--binary new --profile large.prof").0);
    assert!((1 << 28..1 << 30).contains(counts.values().max().unwrap()) && counts["main 0"] == 1, "{counts:?}");
}

#[test]
fn clock_samples_give_counts_and_leave_thin_functions_unknown() {
    let folder = Folder::new();
    folder.write("clock.fdata", "no_lbr cpu-clock\n1 table_put 0 5000\n1 table_lookup 0 2\n");
    let counts = counts(&folder.pgo("--binary new --profile clock.fdata").0);
    assert!(counts["table_put 0"] > 100 * counts["table_lookup 1"] && counts["table_lookup 1"] > 0, "{counts:?}");
    assert!(!counts.iter().any(|(place, &count)| place.starts_with("table_lookup") && count == 0), "{counts:?}");
}

#[test]
fn a_binary_without_first_lines_is_refused_and_nothing_is_written() {
    let (folder, demo) = (Folder::new(), repo("datasets/demo/router/new"));
    let mut command = folder.profmatch("pgo --output out.prof --binary");
    let message = command.arg(demo.join("binary")).arg("--profile").arg(demo.join("profile.yaml")).fails();
    assert!(message.contains("-fdebug-info-for-profiling") && !folder.path("out.prof").exists(), "{message}");
}

#[test]
fn another_compilers_binary_gets_a_warning() {
    let (folder, demo) = (Folder::new(), repo("datasets/demo/stackvm/new"));
    let mut command = folder.profmatch("pgo --output out.prof --binary");
    let output = command.arg(demo.join("binary")).arg("--profile").arg(demo.join("profile.yaml")).exits_with(0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("was not built by LLVM"));
}

#[test]
fn the_nightly_run_writes_the_same_file_and_a_fault_costs_only_that() {
    let keys = "binary: new, old_binary: old, profile: old.yaml";
    let fleet = Fleet::of(&[
        format!("  - {{ name: asked, {keys}, pgo: true }}\n  - {{ name: plain, {keys} }}\n"),
        target_with("unfit", "router", "pgo: true"),
    ]);
    for file in ["old", "new", "old.yaml"] {
        fleet.write(file, fs::read(repo("tests/fixtures/pgo").join(file)).unwrap());
    }
    fleet.run(&[]).exits_with(1);
    let expected = Folder::new().pgo("--binary new --old-binary old --profile old.yaml").0;
    assert_eq!(fleet.read("lake/outputs/latest/asked/profile.prof"), expected.as_bytes());
    assert!(fleet.result("latest/asked")["files"].to_string().contains("profile.prof"));
    for name in ["plain", "unfit"] {
        let file = |file| fleet.path(&format!("lake/outputs/latest/{name}/{file}"));
        assert!(file("profile.yaml").exists() && !file("profile.prof").exists());
    }
    assert!(fleet.rows_of("unfit", Table::Diagnostics).iter().any(|row| row["code"] == "no_debug_data"));
}
