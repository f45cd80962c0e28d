//! After any sequence of runs, back-fills, shards, prunes, gates and kills, the lake equals a simple model's.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Stdio;
use std::time::Duration;

use profmatch::lake::Table;
use serde_json::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::batch::fleet::{Fleet, entry, files_under, sum};
use crate::support::Expect;

const DATES: [&str; 3] = ["2026-12-29", "2026-12-30", "2026-12-31"];
const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// A build and a profile.
type Inputs = (&'static str, &'static str);
const FRESH: Inputs = ("stackvm/old", "stackvm/old");
const STALE: Inputs = ("stackvm/new", "stackvm/old");
const OTHER: Inputs = ("router/old", "router/old");
const THIN: Inputs = ("router/new", "thin");
const BROKEN: Inputs = ("nowhere", "stackvm/old");

#[derive(Clone, Copy, Debug, PartialEq)]
struct Outcome {
    inputs: Inputs,
    is_held: bool,
}

type Key = (&'static str, &'static str);

/// Keys are a date and a target.
#[derive(Default)]
struct Model {
    rows: BTreeMap<Key, Outcome>,
    waiting: BTreeMap<Key, Outcome>,
    pruned: BTreeSet<Key>,
    /// By target: a date and its inputs.
    latest: BTreeMap<&'static str, (&'static str, Inputs)>,
}

impl Model {
    fn is_pruned_between(&self, name: &str, after: &str, until: &str) -> bool {
        self.pruned.iter().any(|&(date, pruned)| pruned == name && after < date && date <= until)
    }

    fn publish(&mut self, key @ (date, name): Key, outcome: Outcome) {
        self.waiting.remove(&key);
        self.rows.insert(key, outcome);
        let is_newest = self.latest.get(name).is_none_or(|(known, _)| *known <= date);
        if !outcome.is_held && is_newest && !self.is_pruned_between(name, date, "9") {
            self.latest.insert(name, (date, outcome.inputs));
        }
    }

    fn prune(&mut self, date: &'static str, name: &'static str) {
        let stands = |&(seen, of): &Key| of == name && seen <= date && !self.is_pruned_between(name, seen, date);
        if self.latest.contains_key(name) || self.rows.keys().any(stands) {
            self.pruned.insert((date, name));
        }
        self.rows.remove(&(date, name));
        self.latest.retain(|other, (known, _)| *other != name || *known > date);
    }
}

/// What each pair of inputs gives in a lake of its own: its row, and its profile if it has one.
type Expected = BTreeMap<Inputs, (Value, Option<Vec<u8>>)>;

fn expected() -> Expected {
    let all = [FRESH, STALE, OTHER, THIN, BROKEN];
    let entries: Vec<_> = all.iter().enumerate().map(|(n, it)| entry(&format!("t{n}"), it.0, it.1)).collect();
    let fleet = Fleet::of(&entries);
    fleet.run(&[]).fails();
    let of = |(n, inputs)| {
        let row = fleet.row(&format!("t{n}"));
        let profile = row["output"].as_str().map(|file| fleet.read(&format!("lake/{file}")));
        (inputs, (row, profile))
    };
    all.into_iter().enumerate().map(of).collect()
}

/// Each folder's date and profile, by target. Fails unless every folder is whole.
fn outputs(fleet: &Fleet, folder: &str) -> BTreeMap<String, (String, Vec<u8>)> {
    let files = files_under(&fleet.path("lake/outputs").join(folder));
    let names = BTreeSet::from_iter(files.keys().map(|file| file.split('/').next().unwrap()));
    let read = |name: &str| {
        let date = fleet.result(&format!("{folder}/{name}"))["date"].as_str().unwrap().to_owned();
        (name.to_owned(), (date, files[&format!("{name}/profile.yaml")].clone()))
    };
    assert_eq!(files.len(), 4 * names.len());
    names.into_iter().map(read).collect()
}

fn assert_agrees(fleet: &Fleet, model: &Model, expected: &Expected) {
    let folder =
        |name: &str, date: &str, inputs| Some((name.to_owned(), (date.to_owned(), expected[&inputs].1.clone()?)));
    let latest = model.latest.iter().filter_map(|(name, (date, inputs))| folder(name, date, *inputs));
    assert!(outputs(fleet, "latest") == latest.collect(), "latest should be {:?}", model.latest);
    for date in DATES {
        let rows = || model.rows.iter().filter(|((of, _), _)| *of == date).map(|((_, name), outcome)| (*name, outcome));
        let dated = rows().filter_map(|(name, outcome)| folder(name, date, outcome.inputs));
        assert!(outputs(fleet, &format!("dt={date}")) == dated.collect(), "the outputs of {date}");
        let [targets, matches, diagnostics] =
            [Table::Targets, Table::FunctionMatches, Table::Diagnostics].map(|table| fleet.rows_on(date, table));
        assert_eq!(targets.len(), rows().count());
        for (row, (name, outcome)) in targets.iter().zip(rows()) {
            assert_eq!((&row["target"], &row["held"]), (&name.into(), &outcome.is_held.into()));
            for column in ["status", "verdict", "binary_digest", "profile_digest", "weight_total"] {
                assert_eq!(row[column], expected[&outcome.inputs].0[column], "{column} of {name} on {date}");
            }
            let own: Vec<_> =
                matches.iter().filter(|it| it["run_id"] == row["run_id"] && it["target"] == name).cloned().collect();
            assert_eq!(row["weight_total"], sum(&own, "weight"));
        }
        assert_eq!(sum(&matches, "weight"), sum(&targets, "weight_total"));
        let errors = diagnostics.iter().filter(|row| row["severity"] == "error").map(|row| &row["target"]);
        assert!(errors.eq(rows().filter(|(_, outcome)| outcome.is_held).map(|(name, _)| name)));
    }
}

fn follows_the_model(seeds: std::ops::Range<u64>, steps: usize) {
    let expected = expected();
    for seed in seeds {
        let (fleet, mut model, mut draws) = (Fleet::demo(), Model::default(), 0u64..);
        let mut below = |limit: u64| xxh3_64_with_seed(&draws.next().unwrap().to_le_bytes(), seed) % limit;
        for step in 0..steps {
            let date = DATES[below(3) as usize];
            let waiting: Vec<_> = model.waiting.clone().into_iter().filter(|((of, _), _)| *of == date).collect();
            let (mut command, status) = if !waiting.is_empty() && below(2) == 0 {
                waiting.into_iter().for_each(|(key, outcome)| model.publish(key, outcome));
                (fleet.command(&["publish", "lake", "--date", date]), 0)
            } else {
                let mask = 1 + below(15);
                let names = NAMES.into_iter().enumerate().filter(|(n, _)| mask >> n & 1 == 1);
                let listed: BTreeMap<_, _> = names
                    .map(|(_, name)| (name, [FRESH, STALE, OTHER, STALE, THIN, BROKEN][below(6) as usize]))
                    .collect();
                fleet.list(&listed.iter().map(|(name, it)| entry(name, it.0, it.1)).collect::<Vec<_>>());
                let (is_gated, shard) = (below(4) == 0, (below(3) == 0).then(|| below(2)));
                let (prunes, mut command, mut status) = (shard.is_none() && below(4) == 0, fleet.run_on(date, &[]), 0);
                command.args(is_gated.then_some("--fail-on=repaired")).args(prunes.then_some("--prune"));
                command.args(shard.map(|index| format!("--shard={index}/2")));
                for (&name, &inputs) in &listed {
                    let is_held = [THIN, BROKEN].contains(&inputs) || (is_gated && inputs == STALE);
                    match shard {
                        Some(index) if xxh3_64(name.as_bytes()) % 2 != index => continue,
                        Some(_) => drop(model.waiting.insert((date, name), Outcome { inputs, is_held })),
                        None => model.publish((date, name), Outcome { inputs, is_held }),
                    }
                    status |= i32::from(is_held);
                }
                for name in NAMES.into_iter().filter(|name| prunes && !listed.contains_key(name)) {
                    model.prune(date, name);
                }
                (command, status)
            };
            println!("seed {seed}, step {step}: {command:?}\n{}", String::from_utf8_lossy(&fleet.read("fleet.yaml")));
            if below(3) == 0 {
                let mut victim = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
                std::thread::sleep(Duration::from_millis(below(300)));
                victim.kill().and_then(|()| victim.wait()).unwrap();
                outputs(&fleet, "latest");
            }
            command.exits_with(status);
            assert_agrees(&fleet, &model, &expected);
        }
    }
}

#[test]
fn one_history() {
    follows_the_model(0..1, 20);
}

#[test]
#[ignore = "slow"]
fn many_histories() {
    follows_the_model(1..9, 30);
}
