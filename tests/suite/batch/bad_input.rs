//! A bad input costs its own target and nothing else.

use std::os::unix::process::CommandExt;

use profmatch::lake::Table;

use super::fleet::{DATE, Fleet, files_under, target};
use crate::support::Expect;

#[test]
fn each_bad_file_fails_its_target_with_a_diagnostic() {
    let cases = [
        ("absent", "nowhere/binary", "router/old/profile.yaml", "nowhere/binary"),
        ("cut_binary", "cut/binary", "router/old/profile.yaml", "cut/binary"),
        ("cut_profile", "router/new/binary", "cut/profile.yaml", "cut/profile.yaml"),
        ("folder", "router/new", "router/old/profile.yaml", "router/new"),
        ("foreign", "router/new/router.cpp", "router/old/profile.yaml", "router/new/router.cpp"),
        ("no_match", "router/new/binary", "router/*.fdata", "router/*.fdata"),
        ("unrelated", "router/new/binary", "stackvm/old/profile.yaml", "stackvm/old/profile.yaml"),
    ];
    let entries = cases
        .map(|(name, binary, profile, _)| format!("  - {{ name: {name}, binary: {binary}, profile: '{profile}' }}\n"));
    let fleet = Fleet::of(&[&entries[..], &[target("good", "router")]].concat());
    fleet.write("cut/binary", &fleet.read("router/new/binary")[..3000]);
    let profile = String::from_utf8(fleet.read("router/old/profile.yaml")).unwrap();
    let cut = &profile[..profile.rfind("{ bid").unwrap() + 4];
    fleet.write("cut/profile.yaml", cut);

    let messages = fleet.run(&[]).fails();
    for (name, _, _, input) in cases {
        assert_eq!(fleet.row(name)["status"], "failed");
        let diagnostic = &fleet.rows_of(name, Table::Diagnostics)[0];
        assert_eq!((&diagnostic["severity"], &diagnostic["input"]), (&"error".into(), &input.into()), "{diagnostic}");
        assert!(diagnostic["message"].as_str().unwrap().ends_with(diagnostic["remedy"].as_str().unwrap()));
        assert!(messages.contains(&format!("error: {name}: {input}")), "{messages}");
    }
    assert_eq!(fleet.rows_of("cut_profile", Table::Diagnostics)[0]["line"], cut.lines().count());
    assert_eq!(fleet.row("unrelated")["verdict"], "wrong_binary");
    assert!(fleet.row("unrelated")["output"].is_null());
    assert_eq!(fleet.row("good")["status"], "ok");
    assert!(files_under(&fleet.path("lake/outputs")).keys().all(|file| file.contains("/good/")));
}

#[test]
fn a_failed_target_keeps_its_last_good_files_and_loses_its_rows() {
    let fleet = Fleet::of(&[target("a", "router"), target("b", "stackvm")]);
    fleet.run(&[]).succeeds();
    let good = files_under(&fleet.path("lake/outputs/latest"));
    fleet.write("router/new/binary", "not a binary");
    fleet.run(&[]).fails();
    assert!(files_under(&fleet.path("lake/outputs/latest")) == good);
    assert!(!fleet.path(&format!("lake/outputs/dt={DATE}/a")).exists());
    assert_eq!((&fleet.row("a")["kept_last_good"], &fleet.row("b")["kept_last_good"]), (&true.into(), &false.into()));
    assert_eq!(fleet.targets_in(Table::FunctionMatches), ["b"]);
}

#[test]
fn a_worker_that_dies_costs_one_target() {
    let fleet = Fleet::of(&[target("crash", "stackvm"), target("good", "router"), target("killed", "wordfreq")]);
    fleet.run_with_workers_that("*stackvm*) kill -ABRT $$;; *wordfreq*) kill -KILL $$;;");
    assert_eq!(fleet.rows_of("crash", Table::Diagnostics)[0]["code"], "worker_crashed");
    assert_eq!(fleet.rows_of("killed", Table::Diagnostics)[0]["code"], "worker_killed");
    assert_eq!(fleet.row("good")["status"], "ok");
}

/// A limit on file sizes fails writes as a full disk does, each limit at a later step.
#[test]
fn after_writes_fail_the_lake_is_readable_and_a_rerun_completes_it() {
    let fleet = Fleet::of_size(3);
    let expected = fleet.undisturbed();
    fleet.run(&["--only", "t1"]).succeeds();
    let latest = files_under(&fleet.path("lake/outputs/latest/t1"));
    for limit in [200, 2000, 9000, 16000] {
        let mut run = fleet.run(&["--no-cache"]);
        // SAFETY: both calls are safe between fork and exec.
        unsafe {
            run.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: limit, rlim_max: limit });
                Ok(())
            });
        }
        assert!(run.fails().contains("File too large"));
        assert!(!fleet.content().tables[0].1.is_empty());
        assert!(files_under(&fleet.path("lake/outputs/latest/t1")) == latest);
    }
    fleet.run(&[]).succeeds();
    fleet.content().assert_equals(&expected);
}

#[test]
fn control_characters_reach_no_terminal_and_no_table() {
    let fleet = Fleet::of(&[
        r#"  - { name: a, binary: "x\e]0;title\a\nerror: forged", profile: p }"#.to_owned() + "\n",
        r#"  - { name: b, "\e[2Jkey": 1 }"#.to_owned() + "\n",
        r#"  - { name: "c\u009b\u202e", binary: b, profile: p }"#.to_owned() + "\n",
        r#"  - { name: d, binary: b, profile: p, labels: { team: "\r" } }"#.to_owned() + "\n",
    ]);
    let output = fleet.run(&[]).exits_with(1);
    let usage = fleet.run(&["--only", "\x1b[2J"]).exits_with(2);
    let mut said = String::from_utf8([output.stdout, output.stderr, usage.stderr].concat()).unwrap();
    assert!(said.contains(r"x\u{1b}]0;title\u{7}\nerror: forged") && !said.contains("\nerror: forged"));
    said.retain(|letter| letter != '\n');
    for row in [fleet.rows(Table::Targets), fleet.rows(Table::Diagnostics)].concat() {
        said.extend(row.as_object().unwrap().values().filter_map(|cell| cell.as_str()));
    }
    assert!(!said.contains(|letter: char| letter.is_control() || letter == '\u{202e}'), "{said:?}");
}
