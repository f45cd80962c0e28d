//! What the program says of itself, and what it keeps for a terminal.

use std::fs::File;
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::Command;
use std::ptr::null_mut;

use crate::support::{Expect, profmatch, repo};

/// On a narrow terminal, where a long example would be broken in two.
fn help(command: &str) -> String {
    profmatch().env("COLUMNS", "80").args(command.split_whitespace()).arg("--help").succeeds()
}

/// Every command below `parent`, as its help lists them.
fn commands(parent: &str) -> Vec<String> {
    let help = help(parent);
    let listed = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let own =
        names.filter(|name| !["", "help"].contains(name)).map(|name| format!("{parent} {name}").trim().to_owned());
    own.flat_map(|command| [vec![command.clone()], commands(&command)].concat()).collect()
}

#[test]
fn every_command_has_an_example_that_is_good_usage() {
    let (commands, empty) = (commands(""), tempfile::tempdir().unwrap());
    assert!(commands.len() >= 14 && commands.contains(&"clusters build".into()), "{commands:?}");
    for command in commands {
        let examples = help(&command).split_once("\nExample").expect(&command).1.replace("\\\n", "");
        let lines: Vec<_> = examples.lines().filter_map(|line| line.trim().strip_prefix("profmatch ")).collect();
        assert!(lines.iter().any(|line| line.starts_with(&command)), "{command}");
        assert!(examples.lines().skip(1).all(|line| line.starts_with("  ") && !line.starts_with("  -")), "{examples}");
        for line in lines {
            let arguments = line.split_whitespace().take_while(|word| *word != ">");
            // The files that it names are not there.
            let status = if command == "completions" { 0 } else { 1 };
            profmatch().current_dir(&empty).args(arguments).exits_with(status);
        }
    }
}

#[test]
fn completions_know_every_command() {
    let commands = commands("");
    for shell in ["bash", "zsh", "fish"] {
        let script = profmatch().args(["completions", shell]).succeeds();
        let mut words = commands.iter().flat_map(|command| command.split(' ')).chain(["old-binary", "fail-on"]);
        assert_eq!(words.find(|word| !script.contains(word)), None, "{shell}");
    }
}

#[test]
fn every_command_has_a_man_page() {
    let folder = tempfile::tempdir().unwrap();
    profmatch().arg("man-pages").arg(folder.path()).succeeds();
    for command in commands("") {
        let page = folder.path().join(format!("profmatch-{}.1", command.trim().replace(' ', "-")));
        assert!(std::fs::read_to_string(page).unwrap().contains(".SH SYNOPSIS"), "{command}");
    }
}

#[test]
fn the_version_is_the_crates() {
    assert_eq!(profmatch().arg("--version").succeeds(), format!("profmatch {}\n", env!("CARGO_PKG_VERSION")));
}

/// All that a command prints to a terminal.
fn on_terminal(mut command: Command) -> String {
    let (mut screen, mut device) = (0, 0);
    // SAFETY: the call fills in two new descriptors, which nothing else owns.
    let (mut screen, device) = unsafe {
        assert_eq!(libc::openpty(&mut screen, &mut device, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(screen), OwnedFd::from_raw_fd(device))
    };
    let mut child = command.stdout(device.try_clone().unwrap()).stderr(device).spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // A terminal ends in an error.
    drop(screen.read_to_end(&mut shown));
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn colour_and_progress_appear_only_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let (fleet, lake) = (repo("datasets/demo/fleet.yaml"), folder.path().to_str().unwrap());
    let run = ["run", fleet.to_str().unwrap(), "--out", lake];
    for (arguments, mark) in [(&["--help"][..], "\x1b[1m"), (&["repair"], "\x1b[31m"), (&run, "0/3 targets")] {
        let command = || {
            let mut command = profmatch();
            command.args(arguments).env_clear().env("TERM", "xterm");
            command
        };
        let (shown, piped) = (on_terminal(command()), command().output().unwrap());
        assert!(shown.contains(mark), "{shown:?}");
        let piped = String::from_utf8([piped.stdout, piped.stderr].concat()).unwrap();
        assert!(!piped.is_empty() && !piped.contains(mark) && !piped.contains(['\x1b', '\r']), "{piped:?}");
    }
}
