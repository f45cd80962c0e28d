use super::{Folder, agreement, counts};
use crate::support::{Expect, repo};

/// With the old build's sample profile in `old.prof`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("old.prof", folder.fresh("old"));
    folder
}

#[test]
fn a_builds_own_sample_profile_comes_back() {
    let folder = folder();
    let (text, _) = folder.pgo("--binary old --profile old.prof");
    assert!(agreement(&text, &folder.read("old.prof")) > 0.97, "{text}");
}

#[test]
fn with_the_old_binary_it_is_repaired_like_any_profile() {
    let folder = folder();
    let (text, _) = folder.pgo("--binary new --old-binary old --profile old.prof");
    assert!(agreement(&text, &folder.fresh("new")) > 0.9, "{text}");
}

#[test]
fn alone_it_follows_moved_lines_and_renamed_callees() {
    let folder = folder();
    let (text, summary) = folder.pgo("--binary new --profile old.prof");
    let counts = counts(&text);
    // `table_put` gained four lines at its start, and `table_get` became `table_lookup`.
    assert_eq!((counts["table_put 6 grow"], counts["table_put 7 find"]), (6, 45000), "{text}");
    assert_eq!(counts["table_lookup 3 find"], 107499, "{text}");
    // Only a table of pointers leads to this one.
    assert_eq!(counts["native_collatz_steps 3"], 1834604, "{text}");
    assert!(summary["verdict"] != "fresh" && summary["weight_matched"].as_u64() > Some(0), "{summary}");
}

#[test]
fn it_feeds_repair_and_order() {
    let folder = folder();
    folder.profmatch("repair --binary new --old-binary old --profile old.prof --output out.yaml").succeeds();
    let scores = folder.profmatch("evaluate --binary new --truth new.yaml --profile out.yaml --format json").succeeds();
    let scores: serde_json::Value = serde_json::from_str(&scores).unwrap();
    assert!(scores["overlap"].as_f64() > Some(0.8) && scores["rejected"] == 0, "{scores}");
    folder.profmatch("order --binary new --profile old.prof --format lld --output order.txt").succeeds();
    assert!(folder.read("order.txt").lines().any(|name| name == "table_lookup"));
}

#[test]
fn several_files_are_summed() {
    let folder = folder();
    folder.write("again.prof", folder.read("old.prof").replace('\n', "\r\n"));
    assert_eq!(counts(&folder.pgo("--binary old --profile old.prof again.prof").0)["table_put 3 find"], 90000);
}

#[test]
fn another_programs_profile_is_refused() {
    let folder = Folder::new();
    folder.write("other.prof", "main:10:1\n 0: 1\nparse:90000:9000\n 1: 9000 lex:9000\nlex:90000:9000\n 1: 9000\n");
    let message = folder.profmatch("pgo --binary new --profile other.prof --output out.prof").fails();
    assert!(message.contains("is not a profile of") && !folder.path("out.prof").exists(), "{message}");
}

#[test]
fn a_binary_without_first_lines_is_named() {
    let folder = Folder::new();
    folder.write("main.prof", "main:10:1\n 0: 1\n");
    let mut command = folder.profmatch("repair --profile main.prof --output out.yaml --binary");
    assert!(command.arg(repo("datasets/demo/router/new/binary")).fails().contains("binary: has no debug data"));
}

#[test]
fn evaluate_asks_for_a_repair() {
    let message = folder().profmatch("evaluate --binary old --truth old.yaml --profile old.prof").fails();
    assert!(message.contains("old.prof: is a sample profile"), "{message}");
}
