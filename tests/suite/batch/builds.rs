//! `--builds` finds what `--old-binary` and `--debug-dir` would name.

use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};

use profmatch::binary::{Binary, OpenOptions};
use profmatch::lake::Table;

use super::fleet::{DATE, Fleet, target, target_with};
use super::http::{self, response};
use super::s3::Server;
use crate::support::Expect;

fn build_id(fleet: &Fleet, build: &str) -> String {
    Binary::open(&fleet.path(&format!("{build}/binary")), &OpenOptions::default()).unwrap().build_id().unwrap()
}

fn repair(fleet: &Fleet, options: &[&str]) -> Command {
    let mut command = fleet.command(&["repair", "--binary", "stackvm/new/binary", "--output", "-"]);
    command.args(["--profile", "stackvm/old/profile.yaml"]).args(options);
    command
}

/// The output with the old binary, which is not that without it.
fn best(fleet: &Fleet) -> String {
    let best = repair(fleet, &["--old-binary", "stackvm/old/binary"]).succeeds();
    assert_ne!(best, repair(fleet, &[]).succeeds());
    best
}

/// Strips a build in place, and leaves its debug file in `store`.
fn strip(fleet: &Fleet, build: &str, debug_file: &str) {
    let (binary, debug_file) = (fleet.path(&format!("{build}/binary")), fleet.path("store").join(debug_file));
    fs::create_dir_all(debug_file.parent().unwrap()).unwrap();
    Command::new("objcopy").arg("--only-keep-debug").args([&binary, &debug_file]).succeeds();
    Command::new("objcopy").arg("--strip-all").arg(&binary).succeeds();
}

#[test]
fn a_folder_gives_the_build_whatever_its_name_and_its_neighbours() {
    let fleet = Fleet::demo();
    let (best, old) = (best(&fleet), fleet.read("stackvm/old/binary"));
    fleet.write("store/a/cut-short", &old[..old.len() / 2]);
    fleet.write("store/a/empty", "");
    fleet.write("store/z/.hidden/artefact 7", fleet.read("router/old/binary"));
    std::os::unix::fs::symlink("..", fleet.path("store/a/loop")).unwrap();
    let output = repair(&fleet, &["--builds", "store"]).exits_with(0);
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains(&format!("the build {}, which", build_id(&fleet, "stackvm/old")))
    );

    // The index notices that a file has been replaced.
    fleet.write("store/z/.hidden/artefact 7", &old);
    for _ in 0..2 {
        assert_eq!(repair(&fleet, &["--builds", "router", "--builds", "store"]).succeeds(), best);
    }
    let order = [
        "order",
        "--binary",
        "stackvm/new/binary",
        "--profile",
        "stackvm/old/profile.yaml",
        "--format=lld-graph",
        "--output=-",
    ];
    let order = |option: &str| fleet.command(&order).arg(option).succeeds();
    assert_eq!(order("--builds=store"), order("--old-binary=stackvm/old/binary"));

    assert!(repair(&fleet, &["--builds", "nowhere"]).fails().contains("nowhere: cannot be read"));
    for url in ["ftp://127.0.0.1/builds", "http://me:hush@127.0.0.1", "http://", ""] {
        assert!(!String::from_utf8_lossy(&repair(&fleet, &["--builds", url]).exits_with(2).stderr).contains("hush"));
    }
}

#[test]
fn the_id_of_bolts_output_leads_to_its_input() {
    let fleet = Fleet::demo();
    let (best, id) = (best(&fleet), build_id(&fleet, "stackvm/old"));
    let (stem, last) = id.split_at(id.len() - 1);
    let marked = format!("{stem}{:X}", u8::from_str_radix(last, 16).unwrap() ^ 1);
    let profile = String::from_utf8(fleet.read("stackvm/old/profile.yaml")).unwrap();
    fleet.write("stackvm/old/profile.yaml", profile.replace(&id, &marked));
    assert_eq!(repair(&fleet, &["--builds", "."]).succeeds().replace(&marked.to_lowercase(), &id), best);
}

#[test]
fn stripped_builds_get_their_debug_files_and_a_manifest_may_say_where() {
    let fleet = Fleet::of(&[target_with("a", "stackvm", "builds: [store, stackvm]")]);
    let best = best(&fleet);
    strip(&fleet, "stackvm/old", "one");
    strip(&fleet, "stackvm/new", "other");
    assert_eq!(repair(&fleet, &["--builds", "."]).succeeds(), best);
    fleet.run(&[]).succeeds();
    assert!(fleet.read("lake/outputs/latest/a/profile.yaml") == best.as_bytes());

    fs::remove_file(fleet.path("store/one")).unwrap();
    fleet.run(&[]).succeeds();
    assert!(fleet.row("a")["old_binary_digest"].is_null());
    assert_eq!(fleet.rows(Table::Diagnostics)[0]["code"], "build_not_found");
}

#[test]
fn a_debuginfod_server_is_asked_once_and_no_other_is() {
    let fleet = Fleet::demo();
    let (best, id) = (best(&fleet), build_id(&fleet, "stackvm/old"));
    strip(&fleet, "stackvm/old", "debug");
    let [executable, debug, foreign] =
        ["stackvm/old/binary", "store/debug", "router/old/binary"].map(|it| fleet.read(it));
    let asked = Arc::new(Mutex::new(Vec::new()));
    let (seen, seen_elsewhere) = (asked.clone(), asked.clone());
    let elsewhere = http::serve(move |_| {
        seen_elsewhere.lock().unwrap().push("elsewhere".to_owned());
        None
    });
    let infix = format!("/buildid/{id}/");
    let url = http::serve(move |request| {
        seen.lock().unwrap().push(request.path.clone());
        match request.path.split_once(&infix) {
            Some(("/good", "executable")) => response(200, "", &executable),
            Some(("/good", "debuginfo")) => response(200, "", &debug),
            Some(("/wrong", _)) => response(200, "", &foreign),
            Some(("/moved", _)) => response(302, &format!("Location: {elsewhere}/\r\n"), b""),
            Some(("/down", _)) => None,
            _ => response(404, "", b""),
        }
    });
    let count = |part: &str| asked.lock().unwrap().iter().filter(|path| path.contains(part)).count();
    for _ in 0..2 {
        assert_eq!(repair(&fleet, &["--builds", &url, "--builds", &format!("{url}/good/")]).succeeds(), best);
    }
    assert_eq!(count(&format!("/good/buildid/{id}")), 2);
    assert!(repair(&fleet, &["--builds", &format!("{url}/wrong")]).fails().contains("another file than this build"));
    assert!(repair(&fleet, &["--builds", &format!("{url}/moved")]).fails().contains("redirects"));
    assert_eq!(count("elsewhere"), 0);

    let down = format!("builds: '{url}/down'");
    fleet.list(&[target_with("a", "stackvm", &down), target_with("b", "stackvm", &down), target("c", "stackvm")]);
    fleet.run(&["--jobs", "1"]).fails();
    assert_eq!(
        (count("/down"), &fleet.row("b")["held_reason"], &fleet.row("c")["held"]),
        (1, &"debuginfod".into(), &false.into())
    );
}

#[test]
#[ignore = "needs seaweedfs"]
fn builds_may_be_in_s3_and_a_debug_file_that_changes_redoes_its_target() {
    let (server, fleet) = (Server::start(), Fleet::demo());
    let (best, id) = (best(&fleet), build_id(&fleet, "stackvm/new"));
    let debug_file = format!("{}/{}.debug", &id[..2], &id[2..]);
    strip(&fleet, "stackvm/old", "old");
    server.put("builds/x/y/7", fleet.read("stackvm/old/binary")).unwrap();
    server.put("builds/symbols", fleet.read("store/old")).unwrap();
    let mut command = super::s3::client_of(&server.endpoint, repair(&fleet, &["--builds", "s3://fleet/builds"]));
    assert_eq!(command.succeeds(), best);

    strip(&fleet, "stackvm/new", &debug_file);
    server.put("today/binary", fleet.read("stackvm/new/binary")).unwrap();
    let keys = "profile: stackvm/old/profile.yaml, builds: 's3://fleet/builds', debug_dir: store";
    fleet.list(&[format!("  - {{ name: a, binary: 's3://fleet/today/binary', {keys} }}\n")]);
    let run = || server.command(&fleet, &["run", "fleet.yaml", "--out", "lake", "--date", DATE]).succeeds();
    assert!(!run().contains("unchanged") && run().contains("1 unchanged"));
    assert!(fleet.read("lake/outputs/latest/a/profile.yaml") == best.as_bytes());
    Command::new("objcopy").arg("--remove-section=.comment").arg(fleet.path("store").join(debug_file)).succeeds();
    assert!(!run().contains("unchanged"));
}
