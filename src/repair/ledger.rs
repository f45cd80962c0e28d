//! Where every input count went.

use serde::{Deserialize, Serialize};

use crate::binary::FuncId;

/// Input weight by how it was carried. The four parts sum to the input's weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buckets {
    /// Same name, same body.
    pub exact: u64,
    /// Onto changed or renamed code, on strong evidence.
    pub matched: u64,
    /// On loose evidence.
    pub weak: u64,
    pub dropped: u64,
}

impl Buckets {
    pub fn total(&self) -> u64 {
        self.exact + self.matched + self.weak + self.dropped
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Same,
    Renamed,
    Cloned,
    Split,
    Inlined,
    Outlined,
    Removed,
    Added,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Renamed => "renamed",
            Self::Cloned => "cloned",
            Self::Split => "split",
            Self::Inlined => "inlined",
            Self::Outlined => "outlined",
            Self::Removed => "removed",
            Self::Added => "added",
        }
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
    pub method: &'static str,
    pub relation: Relation,
    /// From 0 to 1.
    pub confidence: f32,
    /// Other new functions that were candidates, best first.
    pub rivals: Vec<FuncId>,
    pub weight: Buckets,
    /// Why weight was dropped, if any was.
    pub reason: Option<&'static str>,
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
    pub method: &'static str,
    pub old_count: u64,
    pub new_count: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    pub functions: Vec<FunctionMatch>,
    pub blocks: Vec<BlockMatch>,
    /// The weight of the output, and the part of it on code that no old block was matched to.
    pub weight_written: u64,
    pub weight_inferred: u64,
}

impl Ledger {
    pub fn totals(&self) -> Buckets {
        let mut totals = Buckets::default();
        self.functions.iter().for_each(|row| totals += row.weight);
        totals
    }
}
