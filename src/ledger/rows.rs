//! Where every input count went.

use serde::{Deserialize, Serialize};

use crate::binary::FuncId;
use crate::profile::scaled;
use crate::tables::{Build, Method};

/// Input weight by how it was carried. The four parts sum to the input's weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buckets {
    /// Same name, same body.
    pub exact: u64,
    /// Onto changed or renamed code, on strong evidence.
    pub matched: u64,
    /// On loose evidence.
    pub weak: u64,
    /// In a function or a block that has no counterpart.
    pub dropped: u64,
}

impl Buckets {
    /// The sum of the four.
    pub fn total(&self) -> u64 {
        self.exact + self.matched + self.weak + self.dropped
    }

    pub(crate) fn dropped_share(&self) -> f64 {
        self.dropped as f64 / self.total().max(1) as f64
    }

    pub(super) fn scale(&mut self, factor: f64) {
        for weight in [&mut self.exact, &mut self.matched, &mut self.weak, &mut self.dropped] {
            *weight = scaled(*weight, factor);
        }
    }
}

impl std::ops::AddAssign for Buckets {
    fn add_assign(&mut self, other: Self) {
        self.exact += other.exact;
        self.matched += other.matched;
        self.weak += other.weak;
        self.dropped += other.dropped;
    }
}

/// What became of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Relation {
    /// Its match has the same symbol.
    Same,
    /// Its match has another symbol.
    Renamed,
    /// Counts went to a specialised copy, or to a twin that some callers now reach.
    Cloned,
    /// Counts went to its own `.part` or `.cold` piece.
    Split,
    /// Counts went to a caller.
    Inlined,
    /// Counts went to a callee.
    Outlined,
    /// Counts went nowhere.
    Removed,
    /// A new function that got counts from its callers.
    Added,
}

impl Relation {
    /// As the tables spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// One old function and one place that its counts went to.
#[derive(Clone, Debug, PartialEq)]
pub struct FunctionMatch {
    /// Which of the input profiles, from 0.
    pub source: u32,
    /// `None` if the function was added.
    pub old_name: Option<String>,
    /// `None` if the function was lost.
    pub new: Option<FuncId>,
    /// The stage or the step that paired them.
    pub method: &'static str,
    /// What became of the old function.
    pub relation: Relation,
    /// The chance that the match is right. For code that moved to another function, how surely its blocks were found.
    pub confidence: f32,
    /// Other new functions that were candidates, best first.
    pub rivals: Vec<FuncId>,
    /// The part of the old function's weight that this row accounts for.
    pub weight: Buckets,
    /// Why weight was dropped, if any was.
    pub reason: Option<&'static str>,
}

impl FunctionMatch {
    pub(super) fn unpaired(relation: Relation, method: Method) -> Self {
        let ((source, rivals, weight), method) = (Default::default(), method.name());
        Self { source, old_name: None, new: None, method, relation, confidence: 0.0, rivals, weight, reason: None }
    }
}

/// One executed block and its new place.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockMatch {
    /// The row of [`Ledger::functions`] that names the old and the new function.
    pub function: u32,
    /// As the input profile numbers it.
    pub old_block: u32,
    /// `None` if the block was lost.
    pub new_block: Option<u32>,
    /// `unchanged`, `aligned`, `aligned_weakly`, `source_lines` or `dropped`.
    pub method: &'static str,
    /// How often the old block ran.
    pub old_count: u64,
    /// The new block's count in the output.
    pub new_count: u64,
}

/// Which rows a ledger is to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rows {
    /// Leaves [`Ledger::blocks`] empty, which is quicker.
    Functions,
    FunctionsAndBlocks,
}

/// Where every input count went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    /// Their weights sum to the weight of the input.
    pub functions: Vec<FunctionMatch>,
    /// By old function.
    pub blocks: Vec<BlockMatch>,
    /// The weight of the output.
    pub weight_written: u64,
    /// The part of that on code that no old block was matched to.
    pub weight_inferred: u64,
    /// One for each input profile.
    pub(crate) recordings: Vec<Recording>,
    /// The share of the layout gain that this repair is expected to lose.
    pub(crate) forecast: f64,
    pub(crate) build: Build,
}

/// What the verdict needs to know of an input, beside where its counts went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Recording {
    /// Its weight as it was recorded: before any factor, and before any earlier repair.
    pub recorded: u64,
    /// Its weight in this ledger.
    pub weight: u64,
    pub is_clock_samples: bool,
    /// What the repairs that it has been through were expected to lose; `None` if there were none.
    pub earlier_loss: Option<f64>,
}

impl Ledger {
    /// Adds another source's rows, with its counts multiplied by `weight`.
    pub(crate) fn append(&mut self, other: Self, recording: Recording, weight: f64) {
        let (first, source) = (self.functions.len() as u32, self.recordings.len() as u32);
        self.recordings.push(recording);
        self.functions.extend(other.functions);
        for row in &mut self.functions[first as usize..] {
            row.source = source;
            row.weight.scale(weight);
        }
        let shift = |block: BlockMatch| BlockMatch {
            function: first + block.function,
            old_count: scaled(block.old_count, weight),
            ..block
        };
        self.blocks.extend(other.blocks.into_iter().map(shift));
        self.weight_inferred = self.weight_inferred.saturating_add(scaled(other.weight_inferred, weight));
    }

    /// Over all functions.
    pub fn totals(&self) -> Buckets {
        let mut totals = Buckets::default();
        self.functions.iter().for_each(|row| totals += row.weight);
        totals
    }

    /// An estimate, from 0 to 1, of the share of a fresh profile's layout gain that the repair loses.
    pub fn expected_loss(&self) -> f64 {
        self.loss_or_harm().min(1.0)
    }

    /// With the losses of earlier repairs, which this one cannot win back.
    pub(crate) fn loss_or_harm(&self) -> f64 {
        let earlier: f64 = self.recordings.iter().map(|it| it.weight as f64 * it.earlier_loss.unwrap_or(0.0)).sum();
        self.forecast + earlier / self.recordings.iter().map(|it| it.weight as f64).sum::<f64>().max(1.0)
    }
}
