//! A program in two versions, and what a repair makes of it.

use profmatch::binary::{Binary, OpenOptions};
use profmatch::matching::MatchOptions;
use profmatch::profile::{BlockProfile, FunctionProfile};
use profmatch::repair::{FunctionMatch, Inputs, ProfileFiles, Repair};
use tempfile::TempDir;

use super::program::{Build, Program};

pub const RUNS: u64 = 1000;

pub struct Edit {
    pub folder: TempDir,
    pub old: Build,
    pub new: Build,
    program: Program,
    binary: Binary,
}

pub struct Outcome<'a> {
    edit: &'a Edit,
    pub repair: Repair,
}

impl Edit {
    pub fn new(old: &str, new: &str) -> Self {
        Self::with_runs(old, new, RUNS)
    }

    pub fn with_runs(old: &str, new: &str, runs: u64) -> Self {
        let (folder, program) = (TempDir::new().unwrap(), Program::parse(new));
        let old = Program::parse(old).build(&folder.path().join("old"), runs);
        let new = program.build(&folder.path().join("new"), runs);
        let binary = Binary::open(&new.binary, &OpenOptions::default()).unwrap();
        Self { folder, old, new, program, binary }
    }

    pub fn repair_from(&self, profile: &std::path::Path, with_old_binary: bool, options: &MatchOptions) -> Outcome<'_> {
        let old_binary = with_old_binary.then(|| self.old.binary.clone());
        let recording = ProfileFiles { profiles: vec![profile.to_owned()], old_binary, ..ProfileFiles::default() };
        let inputs = Inputs::open(&self.new.binary, &[recording], &OpenOptions::default()).unwrap();
        let (outcome, source) = (Outcome { edit: self, repair: inputs.repair(options).unwrap() }, &inputs.sources[0]);
        let unplaced: u64 = source.loaded.unplaced.iter().map(|(_, weight)| weight).sum();
        assert_eq!(outcome.repair.ledger.totals().total(), source.loaded.profile.weight() + unplaced);
        outcome
    }

    pub fn repair_with(&self, options: &MatchOptions) -> Outcome<'_> {
        self.repair_from(&self.old.yaml, false, options)
    }

    /// From the profile alone, and with the old binary.
    pub fn repairs(&self) -> [Outcome<'_>; 2] {
        [false, true].map(|with_old_binary| self.repair_from(&self.old.yaml, with_old_binary, &MatchOptions::default()))
    }

    /// Asserts that both repairs give the counts that running the new version gives, but for rounding.
    #[track_caller]
    pub fn assert_repaired_exactly(&self) {
        let truth = self.repair_from(&self.new.yaml, false, &MatchOptions::default()).counts();
        for ours in self.repairs().map(|outcome| outcome.counts()) {
            let is_equal = |(a, b): (&(String, u64), &(String, u64))| a.0 == b.0 && a.1.abs_diff(b.1) <= b.1 / 1000;
            assert!(ours.len() == truth.len() && ours.iter().zip(&truth).all(is_equal), "{ours:?}\n{truth:?}");
        }
    }
}

impl Outcome<'_> {
    pub fn function(&self, name: &str) -> Option<&FunctionProfile> {
        self.repair.profile.functions.iter().find(|function| function.name == name)
    }

    pub fn entries(&self, name: &str) -> u64 {
        self.function(name).map_or(0, |function| function.entries)
    }

    pub fn block(&self, function: &str, label: &str) -> Option<&BlockProfile> {
        let cfg = self.edit.binary.cfg(self.edit.binary.find(function)?)?;
        let index = cfg.block_at(self.edit.program.offset_of(function, label))?;
        self.function(function)?.blocks.iter().find(|block| block.index == index)
    }

    /// How often the edges into a labelled block are taken.
    pub fn arrivals(&self, function: &str, label: &str) -> u64 {
        let Some(target) = self.block(function, label) else { return 0 };
        let edges =
            self.function(function).into_iter().flat_map(|each| &each.blocks).flat_map(|block| &block.successors);
        edges.filter(|edge| edge.target == target.index).map(|edge| edge.count).sum()
    }

    /// Every count that is not 0, with its place.
    pub fn counts(&self) -> Vec<(String, u64)> {
        let mut counts = Vec::new();
        for FunctionProfile { name, entries, blocks, .. } in &self.repair.profile.functions {
            counts.push((name.clone(), *entries));
            for BlockProfile { index, successors, calls, .. } in blocks {
                counts.extend(successors.iter().map(|edge| (format!("{name} {index}->{}", edge.target), edge.count)));
                counts.extend(
                    calls.iter().map(|call| (format!("{name} {index}+{} #{}", call.offset, call.callee), call.count)),
                );
            }
        }
        counts.retain(|&(_, count)| count > 0);
        counts
    }

    /// The row that holds most of an old function's weight.
    pub fn row(&self, old: &str) -> &FunctionMatch {
        let rows = self.repair.ledger.functions.iter().filter(|row| row.old_name.as_deref() == Some(old));
        rows.max_by_key(|row| row.weight.total()).unwrap_or_else(|| panic!("no row for {old}"))
    }

    /// The new name of an old function, and the method that found it.
    pub fn match_of(&self, old: &str) -> Option<(&str, &str)> {
        let row = self.row(old);
        row.new.map(|new| (self.edit.binary.function(new).name.as_str(), row.method))
    }

    pub fn new_name(&self, old: &str) -> Option<&str> {
        self.match_of(old).map(|(name, _)| name)
    }
}
