//! A run may be killed at any moment.

use std::collections::BTreeSet;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::fleet::{Content, DATE, Fleet, PROGRAMS, files_under, target};
use crate::support::Expect;

/// Each target's rows in each table, and its folder in `latest`, are wholly the earlier or wholly the later ones.
fn assert_whole(fleet: &Fleet, choices: [&Content; 2]) {
    let found = fleet.content();
    for name in ["a", "b", "c"] {
        for (index, (table, _)) in found.tables.iter().enumerate() {
            let rows = |content: &Content| -> Vec<_> {
                content.tables[index].1.iter().filter(|row| row["target"] == name).cloned().collect()
            };
            assert!(choices.iter().any(|choice| rows(choice) == rows(&found)), "{name} in {table:?}");
        }
        for folder in [format!("latest/{name}/"), format!("dt={DATE}/{name}/")] {
            let files = |content: &Content| -> BTreeSet<_> {
                content.outputs.clone().into_iter().filter(|(file, _)| file.starts_with(&folder)).collect()
            };
            assert!(choices.iter().any(|choice| files(choice) == files(&found)), "{folder}");
        }
    }
}

/// Switches between two fleets whose every row differs, and kills each switch at a seeded share of its length.
fn survives_kills(kills: usize) {
    let fleet = Fleet::demo();
    let list = |turn: usize| fleet.list(&[0, 1, 2].map(|n| target(["a", "b", "c"][n], PROGRAMS[(n + turn % 2) % 3])));
    let contents = [0, 1].map(|turn| {
        list(turn);
        fleet.undisturbed()
    });
    fleet.run(&[]).succeeds();
    let (mut killed, mut lengths) = (0, [None::<Duration>; 2]);
    for turn in 0..20 * kills {
        list(turn);
        // Half the kills aim at publishing, which is short and has the most to lose.
        let only_publishes = turn % 4 >= 2;
        if only_publishes {
            fleet.run(&["--shard", "0/1"]).succeeds();
        }
        let mut command = if only_publishes { fleet.publish() } else { fleet.run(&["--no-cache"]) };
        let (started, mut victim) = (Instant::now(), command.stdout(Stdio::null()).spawn().unwrap());
        let length = &mut lengths[usize::from(only_publishes)];
        if let Some(length) = length {
            std::thread::sleep(length.mul_f64(xxh3_64(&turn.to_le_bytes()) as f64 / u64::MAX as f64));
            victim.kill().unwrap();
        }
        match victim.wait().unwrap().signal() {
            Some(_) => killed += 1,
            // Measure anew after a miss, as the machine's load has changed.
            None => *length = length.is_none().then(|| started.elapsed()),
        }
        assert_whole(&fleet, [&contents[0], &contents[1]]);
        fleet.run(&[]).succeeds();
        fleet.content().assert_equals(&contents[turn % 2]);
        let mut left = files_under(&fleet.path("lake/_work")).into_keys();
        assert_eq!(left.find(|file| file.starts_with("pending") || file.starts_with("scratch")), None);
        if killed == kills {
            return;
        }
    }
    panic!("only {killed} runs were still going when they were killed");
}

#[test]
fn a_few_kills() {
    survives_kills(6);
}

#[test]
#[ignore = "slow"]
fn fifty_kills() {
    survives_kills(50);
}
