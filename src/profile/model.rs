//! A profile in terms of functions and blocks, whichever format it came from.

use smallvec::SmallVec;

use crate::binary::BlockHash;

/// The counts of one build.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub header: Header,
    pub functions: Vec<FunctionProfile>,
    /// Names of callees that have no entry of their own, such as PLT stubs, where the format gives them.
    pub callee_names: Vec<(u32, String)>,
}

/// What a profile says of itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub binary_name: String,
    pub build_id: Option<String>,
    pub kind: Kind,
    pub origin: String,
    pub events: String,
    pub dfs_order: bool,
    pub hashes: Hashes,
    /// The `memevent` flag.
    pub memory_events: bool,
    /// Of the header itself.
    pub unused: Unused,
    /// Beside the header, such as `pseudo_probe_desc`, to which functions' inline trees refer.
    pub unused_sections: Unused,
}

/// YAML keys that we only pass on, such as pseudo probes and inline trees, each with its value on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unused(Option<Box<UnusedKeys>>);

type UnusedKeys = Vec<(String, String)>;

impl Unused {
    /// Adds a key after those that it has.
    pub fn push(&mut self, key: String, value: String) {
        self.0.get_or_insert_default().push((key, value));
    }

    pub(crate) fn keys(&self) -> &[(String, String)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

/// What a profile counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Branches,
    Samples,
}

/// How a profile's hashes were made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hashes {
    #[default]
    Xxh3,
    /// The C++ library's string hash, which we cannot compute.
    Std,
    /// Outlined from offsets alone: a block's hash holds only its offset, and `block_count` and `instructions` are 0.
    Absent,
}

/// One function's counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionProfile {
    /// BOLT's name, without `(*N)`.
    pub name: String,
    /// What calls refer to: unique and never 0, but of any size. In a profile that we placed on a binary, the
    /// function's row there plus 1.
    pub id: u32,
    pub hash: u64,
    /// `exec`: how often it was entered.
    pub entries: u64,
    /// Entries from outside the binary.
    pub external_entries: u64,
    /// Of the whole CFG, of which `blocks` lists the executed part.
    pub block_count: u32,
    /// By rising index, each at most once.
    pub blocks: Vec<BlockProfile>,
    /// One for each block if they were worked out from branch records without the code, and else none.
    pub outlines: Vec<Outline>,
    pub unused: Unused,
}

/// What branch records tell of a block's code. All distances are in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// From the start of the function.
    pub offset: u32,
    /// The code before it that ends in conditional tail calls, and that instrumentation shows as part of it.
    pub lead_in: u32,
    /// From its start to its closing instruction.
    pub length: Option<u32>,
    /// To the next start that is known. It is the block's size if that block follows at once.
    pub room: Option<u32>,
    pub falls_through: bool,
    /// From its closing instruction to the target of its one jump.
    pub jump: Option<i32>,
}

/// One block's counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockProfile {
    pub index: u32,
    pub instructions: u32,
    pub hash: BlockHash,
    /// `exec`, which llvm-bolt honours only for entry blocks and landing pads.
    pub count: u64,
    /// `events`, in a profile of samples.
    pub samples: u64,
    pub calls: Vec<Call>,
    /// The taken edge first.
    pub successors: SmallVec<[Edge; 2]>,
    pub unused: Unused,
}

/// A call site with one of its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// From the start of the block.
    pub offset: u32,
    /// 0 if unknown.
    pub callee: u32,
    /// `disc`: 0 for the callee's start, 1 and up for its secondary entries.
    pub entry: u32,
    pub count: u64,
    pub mispredictions: u64,
    pub probe: CallProbe,
}

/// A call's pseudo probe, which we only pass on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallProbe {
    pub id: u32,
    pub inline_node: u32,
    pub is_indirect: bool,
}

/// A branch to the block whose index is `target`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    pub target: u32,
    pub count: u64,
    pub mispredictions: u64,
}

impl Kind {
    /// In lower case, for messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Branches => "branches",
            Self::Samples => "samples",
        }
    }
}

impl BlockProfile {
    /// Its branch and call counts, or its samples.
    pub fn weight(&self) -> u64 {
        block_weight(self.samples, &self.successors, &self.calls)
    }
}

/// Those of a block's calls, which are sorted by offset, that are made at this one.
pub(crate) fn calls_at(calls: &[Call], offset: u32) -> &[Call] {
    let rest = &calls[calls.partition_point(|call| call.offset < offset)..];
    &rest[..rest.partition_point(|call| call.offset == offset)]
}

pub(crate) fn block_weight(samples: u64, successors: &[Edge], calls: &[Call]) -> u64 {
    let branches = successors.iter().map(|edge| edge.count);
    branches.chain(calls.iter().map(|call| call.count)).fold(samples, u64::saturating_add)
}

impl FunctionProfile {
    /// What the ledger counts: entries, branches and calls, or else samples.
    pub fn weight(&self, kind: Kind) -> u64 {
        let entries = if kind == Kind::Branches { self.entries } else { 0 };
        self.blocks.iter().map(BlockProfile::weight).fold(entries, u64::saturating_add)
    }
}

impl Profile {
    /// The sum of its functions' weights.
    pub fn weight(&self) -> u64 {
        self.functions.iter().map(|function| function.weight(self.header.kind)).fold(0, u64::saturating_add)
    }
}
