//! One pair of builds, repaired in one way, and what its fresh profile says of the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::descent::Example;
use super::disguise::disguise;
use crate::evaluate::{self, Tally};
use crate::evidence::Combiner;
use crate::layout;
use crate::ledger::Rows;
use crate::model::Model;
use crate::output::{Forecast, Outlook};
use crate::profile::{self, Builds, Profile};
use crate::repair::{self, Inputs, ProfileFiles, Repair, Settings};
use crate::tables::Odds;

/// The hottest of each trial.
const MOST_BRANCHES: usize = 2500;
const MOST_FUNCTIONS: usize = 300;
/// An example weighs this power of its share of the true counts. At 1, a few hot loops would be all that is learnt.
const HEAT: f64 = 0.3;

/// A row of the list of pairs.
#[derive(Clone, Deserialize)]
pub struct Pair {
    pub pair: String,
    old: PathBuf,
    new: PathBuf,
    pub set: String,
    pub program: String,
}

pub struct Trial {
    pub pair: Pair,
    pub way: Way,
    /// From the new build to the old one. Such a trial only teaches, and is not scored.
    pub is_reversed: bool,
    pub is_clock: bool,
}

/// What a repair is given.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Way {
    Alone,
    OldBinary,
    FdataAlone,
    /// The old binary, and a part of the clock samples.
    Tenth,
    Hundredth,
}

pub struct Outcome {
    /// Each forecast with what came of its function's counts.
    pub functions: Vec<(Forecast, Tally)>,
    pub total: Tally,
    pub aligned: f32,
    pub dropped: f64,
}

impl Trial {
    /// Each pair whose builds are in the corpus, in each way that suits it.
    pub fn list(corpus: &Path, pairs: &Path) -> Result<Vec<Self>> {
        let mut trials = Vec::new();
        for row in csv::ReaderBuilder::new().delimiter(b'\t').from_path(pairs)?.deserialize() {
            let row: Pair = row?;
            let pair = Pair { old: corpus.join(&row.old), new: corpus.join(&row.new), ..row };
            if !pair.old.is_dir() || !pair.new.is_dir() {
                continue;
            }
            let is_clock = pair.set.ends_with("clock");
            let is_exact = !is_clock && !pair.set.ends_with("sampled");
            let mut add = |pair: &Pair, is_reversed, ways: &[Way]| {
                trials.extend(ways.iter().map(|&way| Self { pair: pair.clone(), way, is_reversed, is_clock }));
            };
            add(&pair, false, &[Way::Alone, Way::OldBinary]);
            if is_clock {
                add(&pair, false, &[Way::Tenth, Way::Hundredth]);
            } else if !pair.set.ends_with("cross") && pair.set != "large" {
                add(&pair, false, &[Way::FdataAlone]);
            }
            if is_exact {
                add(
                    &Pair { old: pair.new.clone(), new: pair.old.clone(), ..pair },
                    true,
                    &[Way::Alone, Way::OldBinary],
                );
            }
        }
        Ok(trials)
    }

    /// The doubtful branches that ran, with their true odds.
    pub fn branches(&self, model: &Model) -> Result<Vec<Example>> {
        let (inputs, truth) = self.open()?;
        let (accepted, found) = (layout::accept(&inputs.binary, &truth), Mutex::new(Vec::new()));
        let total = truth.weight() as f64;
        let collect = |combiner: &Combiner, _: &Odds| {
            let graph = &combiner.map.new;
            let example = |node| {
                let function =
                    accepted.function(graph.instance_of(node).function.into()).filter(|it| it.cfg.is_simple)?;
                let edges = &function.cfg.blocks[graph.nodes[node].block as usize].edges;
                let &[taken, other] = &function.counts.as_ref()?.edges[crate::binary::rows(edges)] else { return None };
                let share = (taken + other) as f64 / total;
                (share > 1e-7 && combiner.is_doubtful(node)).then(|| Example {
                    inputs: combiner.inputs(node).as_slice().into(),
                    targets: (taken as f32 / (taken + other) as f32, None),
                    weight: share.powf(HEAT) as f32,
                })
            };
            let examples: Vec<_> = graph.nodes.ids().filter_map(example).collect();
            found.lock().expect("no holder panics").extend(examples);
        };
        self.repair(
            &inputs,
            Settings { watch: Some(&collect), ..Settings::new(&Default::default(), Rows::Functions, model) },
        )?;
        let mut examples = found.into_inner().expect("no holder panics");
        examples.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let least = examples.get(MOST_BRANCHES).map_or(0.0, |it| it.weight);
        examples.retain(|it| it.weight >= least);
        // Threads found them in any order.
        let key = |it: &Example| {
            [it.weight, it.targets.0].into_iter().chain(it.inputs.clone()).map(f32::to_bits).collect::<Vec<_>>()
        };
        examples.sort_by_cached_key(|example| std::cmp::Reverse(key(example)));
        examples.truncate(MOST_BRANCHES);
        Ok(examples)
    }

    /// The doubtful matches of functions whose names are hidden, with whether each is right.
    pub fn matches(&self, model: &Model) -> Result<Vec<Example>> {
        if self.is_clock || self.is_reversed || self.way == Way::FdataAlone {
            return Ok(Vec::new());
        }
        let (mut inputs, found) = (self.open()?.0, Mutex::new(BTreeMap::new()));
        let truth = disguise(&mut inputs.sources[0].loaded.profile, &inputs.binary);
        let collect = |old, new, inputs: &[f32]| {
            let example =
                |right| Example { inputs: inputs.into(), targets: (f32::from(right == new), None), weight: 1.0 };
            found.lock().expect("no holder panics").extend(truth.get(&old).map(|&right| (old, example(right))));
        };
        self.repair(
            &inputs,
            Settings { watch_matches: Some(&collect), ..Settings::new(&Default::default(), Rows::Functions, model) },
        )?;
        Ok(found.into_inner().expect("no holder panics").into_values().take(MOST_FUNCTIONS).collect())
    }

    /// What comes of laying out every function by its repaired counts.
    pub fn outcome(&self, model: &Model) -> Result<Outcome> {
        let (inputs, truth) = self.open()?;
        let repair = self.repair(&inputs, Settings::new(&Default::default(), Rows::Functions, model))?;
        let evaluation = evaluate::evaluate(&inputs.binary, &truth, repair.all_counts())?;
        let tallies: rustc_hash::FxHashMap<_, _> = evaluation.functions.into_iter().collect();
        let with_tally = |it: &Forecast| (it.clone(), tallies.get(&it.function.into()).copied().unwrap_or_default());
        Ok(Outcome {
            functions: repair.forecasts.iter().map(with_tally).collect(),
            total: evaluation.total,
            aligned: repair.ledger.build.aligned,
            dropped: repair.ledger.totals().dropped_share(),
        })
    }

    fn repair(&self, inputs: &Inputs, settings: Settings) -> Result<Repair> {
        repair::repair_using(&inputs.binary, &inputs.sources, settings).with_context(|| self.pair.pair.clone())
    }

    fn open(&self) -> Result<(Inputs, Profile)> {
        let Pair { old, new, .. } = &self.pair;
        let stale = Some(old.join("profile.yaml"))
            .filter(|yaml| yaml.exists() && self.way != Way::FdataAlone)
            .unwrap_or(old.join("profile.fdata"));
        let old_binary = (!matches!(self.way, Way::Alone | Way::FdataAlone)).then(|| old.join("binary"));
        let files = ProfileFiles { profiles: vec![stale], old_binary, ..Default::default() };
        let mut inputs = Inputs::open(&new.join("binary"), &[files], &Default::default())?;
        match self.way {
            Way::Tenth => thin(&mut inputs.sources[0].loaded.profile, 10),
            Way::Hundredth => thin(&mut inputs.sources[0].loaded.profile, 100),
            _ => {}
        }
        let builds = Builds { new: &inputs.binary, old: None, bolted: None };
        let truth = profile::load(&[new.join("profile.yaml")], builds)?.profile;
        Ok((inputs, truth))
    }
}

impl Outcome {
    pub fn examples(&self) -> Vec<Example> {
        let example = |(forecast, tally): &(Forecast, Tally)| {
            let share = |saved: u64| (saved as f64 / tally.true_branches as f64).min(1.0) as f32;
            let [gain, loss] =
                [tally.taken_before, tally.taken].map(|taken| share(taken.saturating_sub(tally.taken_fresh)));
            let weight = (tally.true_branches as f64 / self.total.true_branches as f64).powf(2.0 * HEAT) as f32;
            Example { inputs: forecast.inputs.into(), targets: (gain, Some(loss)), weight }
        };
        let mut examples: Vec<_> =
            self.functions.iter().filter(|(_, tally)| tally.true_branches > 0).map(example).collect();
        examples.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        examples.truncate(MOST_FUNCTIONS);
        examples
    }

    /// The share of the gain that is lost, where the functions forecast to come to harm keep their layout.
    pub fn loss(&self, outlook: &Outlook) -> f64 {
        let withheld = self.functions.iter().filter(|(forecast, _)| outlook.keeps_layout(forecast));
        self.loss_after(withheld.map(|(_, tally)| tally.taken_before as f64 - tally.taken as f64).sum())
    }

    pub fn loss_if_all_laid_out(&self) -> f64 {
        self.loss_after(0.0)
    }

    fn loss_after(&self, change: f64) -> f64 {
        let Tally { taken_before, taken_fresh, taken, .. } = self.total;
        (taken as f64 + change - taken_fresh as f64) / (taken_before as f64 - taken_fresh as f64).max(1.0)
    }
}

/// Keeps each clock sample with a chance of one in `factor`.
fn thin(profile: &mut Profile, factor: u64) {
    let mut draws = (0u64..).map(|draw| xxhash_rust::xxh3::xxh3_64(&draw.to_le_bytes()));
    for function in &mut profile.functions {
        for block in &mut function.blocks {
            block.samples =
                draws.by_ref().take(block.samples as usize).filter(|draw| draw % factor == 0).count() as u64;
        }
        function.blocks.retain(|block| block.samples > 0);
    }
    profile.functions.retain(|function| !function.blocks.is_empty());
}
