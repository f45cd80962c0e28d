//! Data flows one way through the folders of `src`.

use std::collections::BTreeSet;

use crate::support::repo;

/// These meet only in `tables`.
const STEPS: [&str; 6] = ["matching", "align", "evidence", "infer", "output", "ledger"];

/// The folders that a folder's code names after `crate::`.
fn imports(folder: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for file in glob::glob(repo(&format!("src/{folder}/**/*.rs")).to_str().unwrap()).unwrap() {
        let text = std::fs::read_to_string(file.unwrap()).unwrap();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for path in code.split("crate::").skip(1) {
            let group = path.strip_prefix('{').map(|group| group.split('}').next().unwrap().split(',').collect());
            for path in group.unwrap_or(vec![path]) {
                found.insert(path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect());
            }
        }
    }
    found
}

#[test]
fn each_folder_uses_only_those_declared_before_it() {
    let root = std::fs::read_to_string(repo("src/lib.rs")).unwrap();
    let folders: Vec<_> = root.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';')).collect();
    assert!(STEPS.iter().all(|step| folders.contains(step) && imports(step).contains("tables")));
    for (at, folder) in folders.iter().enumerate() {
        let is_forbidden =
            |other: &&str| folders[at + 1..].contains(other) || (STEPS.contains(folder) && STEPS.contains(other));
        let used = imports(folder);
        let forbidden: Vec<_> =
            used.iter().map(String::as_str).filter(|other| other != folder).filter(is_forbidden).collect();
        assert_eq!(forbidden, [""; 0], "{folder} uses them");
    }
}
