//! Where results go: what every command does with its outputs.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use profmatch::Binary;
use tempfile::TempDir;

use crate::support::{Expect, profmatch, repo};

/// A folder with two builds, a profile and clusters of the old one, and a manifest.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["new", "old", "old.yaml", "old.clusters"] {
            fs::copy(repo("tests/fixtures/propeller").join(name), folder.path().join(name)).unwrap();
        }
        fs::write(folder.path().join("fleet"), "targets: [{ name: a, binary: new, profile: old.yaml }]").unwrap();
        symlink("new", folder.path().join("link")).unwrap();
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = profmatch();
        command.current_dir(&self.0).args(line.split(' '));
        command
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

const REPAIR: &str = "repair --binary new --profile old.yaml";
const ORDER: &str = "order --binary new --profile old.yaml";
const CLUSTERS: &str = "clusters repair --binary new --old-binary old --clusters old.clusters";

#[test]
fn an_output_never_replaces_another_kind_of_file() {
    let folder = Folder::new();
    let contents = || ["new", "old", "old.yaml", "old.clusters"].map(|name| folder.read(name));
    let before = contents();
    for (command, outputs, named) in [
        (REPAIR, "./new", "--output and --binary"),
        (REPAIR, "link", "--output and --binary"),
        ("merge --binary new --profile old.yaml --old-binary old", "old", "--output and --old-binary"),
        ("pgo --binary new --profile old.yaml", "old.yaml", "--output and --profile"),
        ("repair --binary new --profile old.clusters", "old.clusters", "--output and --profile"),
        (REPAIR, "- --summary json", "both write to standard output"),
        (ORDER, "old.yaml", "--output and --profile"),
        ("stacks --binary new --samples old.yaml", "old.yaml", "--output and --samples"),
        ("clusters build --binary new --profile old.yaml", "old.yaml", "--output and --profile"),
        (CLUSTERS, "cc --output-order old.clusters", "--output-order and --clusters"),
        (CLUSTERS, "cc --output-order ./cc", "--output and --output-order"),
        (REPAIR, "new.yaml.zst", "not compressed"),
    ] {
        let message = folder.command(&format!("{command} --output {outputs}")).exits_with(2).stderr;
        assert!(String::from_utf8(message).unwrap().contains(named), "{command} --output {outputs}");
    }
    assert!(contents() == before);
}

#[test]
fn a_file_updated_in_place_stays_private() {
    let folder = Folder::new();
    for (command, input) in [(REPAIR, "old.yaml"), (CLUSTERS, "old.clusters")] {
        let path = folder.0.path().join(input);
        fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
        folder.command(&format!("{command} --output apart")).succeeds();
        folder.command(&format!("{command} --output {input}")).succeeds();
        assert_eq!(folder.read(input), folder.read("apart"));
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn standard_output_gets_the_result_alone_after_what_it_held() {
    let folder = Folder::new();
    for (command, name) in [(REPAIR, "-"), (ORDER, "/dev/stdout"), (CLUSTERS, "/dev/stdout")] {
        let log = folder.0.path().join("log");
        fs::write(&log, "before\n").unwrap();
        let log = File::options().append(true).open(log).unwrap();
        folder.command(&format!("{command} --output {name}")).stdout(log).succeeds();
        folder.command(&format!("{command} --output apart")).succeeds();
        assert_eq!(folder.read("log"), [b"before\n", &folder.read("apart")[..]].concat(), "{command}");
    }
}

#[test]
fn closed_pipes_change_no_exit_status() {
    let folder = Folder::new();
    let binary = Binary::open(&folder.0.path().join("old"), &Default::default()).unwrap();
    let main = binary.function(binary.find("main").unwrap()).address;
    fs::write(folder.0.path().join("samples"), format!("\t{main:x}\n")).unwrap();
    for (line, status) in [
        ("run fleet --out lake --date 2027-01-02", 0),
        ("run fleet --out lake --date 2027-01-02 --fail-on repaired", 1),
        ("publish lake --date 2027-01-02", 0),
        ("report lake --output -", 0),
        ("functions new --format csv", 0),
        ("functions missing", 1),
        ("evaluate --binary old --truth old.yaml --profile old.yaml --format json", 0),
        ("completions bash", 0),
        ("--help", 0),
        ("clusters check old.clusters --binary old", 0),
        ("clusters build --binary old --profile old.yaml --output -", 0),
        ("merge --binary new --profile old.yaml --output -", 0),
        ("stacks --binary old --samples samples", 0),
        (&format!("{REPAIR} --output apart --summary json --fail-on repaired"), 1),
        (&format!("{ORDER} --output /dev/stdout"), 0),
        (&format!("{CLUSTERS} --output /dev/stdout"), 0),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        folder.command(line).stdout(closed()).stderr(closed()).exits_with(status);
    }
}

#[test]
fn clusters_are_not_written_without_their_order() {
    let folder = Folder::new();
    let message = folder.command(&format!("{CLUSTERS} --output cc --output-order new/ld")).fails();
    assert!(message.starts_with("error: new/ld: cannot be written"), "{message}");
    assert!(!folder.0.path().join("cc").exists());
}
