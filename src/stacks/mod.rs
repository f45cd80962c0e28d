//! Sampled call stacks, with the frames put back that tail calls remove.
//!
//! `observe` reads each sample, and keeps what its own branch records prove. `infer` then fills the gaps that are left,
//! once for each distinct stack, from the paths that `paths` finds in the `graph` of tail calls.

mod chain;
mod code;
mod flame;
mod graph;
mod infer;
mod labels;
mod observe;
mod paths;
mod render;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use flame::write_svg;
pub use labels::{Label, Labels};
pub use render::{write_folded, write_samples};

use crate::binary::{Binary, FuncId};
use crate::profile::Sampled;
use crate::support::Problem;

/// What may be used to put frames back, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Evidence {
    /// The sample's own branch records
    OwnRecords,
    /// The only path over the calls and tail calls in all samples' records
    UniquePath,
    /// The frames that all such paths share
    SharedFrames,
    /// The tail calls in the code, where no sampled path leads
    StaticGraph,
    /// The caller that a frame-pointer chain skips while a function has no frame
    LostCaller,
}

/// How [`recover`] reads samples and fills gaps.
#[derive(Clone, Debug)]
pub struct Options {
    pub evidence: Vec<Evidence>,
    /// The most frames to put into one gap from the graph.
    pub max_depth: usize,
    /// Whether to fill [`Stacks::order`], which takes four bytes for each sample.
    pub keep_order: bool,
    /// What BOLT made of the binary, if that is what ran.
    pub bolted: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            evidence: <Evidence as clap::ValueEnum>::value_variants().to_vec(),
            max_depth: 128,
            keep_order: false,
            bolted: None,
        }
    }
}

impl Options {
    fn uses(&self, evidence: Evidence) -> bool {
        self.evidence.contains(&evidence)
    }
}

/// How a frame came to be in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// In the sampled stack.
    Seen,
    /// A caller that the frame-pointer chain skipped.
    Restored,
    /// Left by a tail call, as this shows.
    Tail(Proof),
    /// Inlined into the frame before it. Only a [`Label`] has this origin.
    Inlined,
    /// No frame, but a mark that tail calls may be missing here.
    Ambiguous,
    /// A mark for a caller that the chain skipped and that cannot be told.
    UnknownCaller,
}

/// The [`Evidence`] for a tail call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Proof {
    OwnRecords,
    UniquePath,
    SharedFrames,
    StaticGraph,
}

impl Origin {
    /// As the `frames` table has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Seen => "seen",
            Self::Restored | Self::Tail(_) => "inferred",
            Self::Inlined => "inlined",
            Self::Ambiguous | Self::UnknownCaller => "ambiguous",
        }
    }

    /// What an inferred frame rests on.
    pub(crate) fn evidence(self) -> Option<&'static str> {
        match self {
            Self::Restored => Some("lost_caller"),
            Self::Tail(Proof::OwnRecords) => Some("own_records"),
            Self::Tail(Proof::UniquePath) => Some("unique_path"),
            Self::Tail(Proof::SharedFrames) => Some("shared_frames"),
            Self::Tail(Proof::StaticGraph) => Some("static_graph"),
            Self::Seen | Self::Inlined | Self::Ambiguous | Self::UnknownCaller => None,
        }
    }
}

/// A place in a function, or a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame {
    /// `None` for a stretch of code outside the binary, and for a mark.
    pub function: Option<FuncId>,
    /// Of the call, jump or sampled instruction. `None` if several in the function are possible.
    pub offset: Option<u32>,
    pub origin: Origin,
}

impl Frame {
    const EXTERNAL: Self = Self { function: None, offset: None, origin: Origin::Seen };
    const AMBIGUOUS: Self = Self { origin: Origin::Ambiguous, ..Self::EXTERNAL };
    const UNKNOWN_CALLER: Self = Self { origin: Origin::UnknownCaller, ..Self::EXTERNAL };
}

/// A distinct stack, and how many samples had it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stack {
    /// Root first.
    pub frames: Vec<Frame>,
    pub count: u64,
}

/// Places between two frames where a tail call was or may have been, counted once for each sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// Filled from the sample's own branch records.
    pub recorded: u64,
    /// Filled with the only chain of tail calls that leads across.
    pub unique: u64,
    /// Several chains lead across. The frames that they share are filled in.
    pub ambiguous: u64,
    /// No chain leads across.
    pub unreachable: u64,
}

impl fmt::Display for Gaps {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { recorded, unique, ambiguous, unreachable } = self;
        write!(f, "{recorded} recorded, {unique} unique, {ambiguous} ambiguous, {unreachable} unreachable")
    }
}

/// What [`recover`] makes of a recording.
#[derive(Debug)]
pub struct Stacks {
    /// Distinct and sorted.
    pub stacks: Vec<Stack>,
    /// Each sample's row of `stacks`, in the file's order, if [`Options::keep_order`] asks for it.
    pub order: Vec<u32>,
    pub gaps: Gaps,
    pub warnings: Vec<Problem>,
}

impl Stacks {
    /// With each sample multiplied by its count.
    pub fn sample_count(&self) -> u64 {
        self.stacks.iter().map(|stack| stack.count).sum()
    }
}

/// Reads perf.data, or `perf script` text, that was recorded on `binary`.
pub fn recover(binary: &Binary, samples: &Path, options: &Options) -> Result<Stacks> {
    let sampled = Sampled::open(binary, options.bolted.as_deref())?;
    let code = code::Code::new(&sampled);
    let observed = observe::observe(code, samples, options)?;
    let mut inferrer = infer::Inferrer::new(code, graph::Graph::new(code, &observed.edges), options);
    let mut filled: Vec<_> = (observed.stacks.into_iter().zip(0usize..))
        .map(|((links, count), row)| (inferrer.fill(&links, count), count, row))
        .collect();
    filled.sort_unstable();
    let mut stacks: Vec<Stack> = Vec::new();
    let mut rows = vec![0; filled.len()];
    for (frames, count, row) in filled {
        match stacks.last_mut() {
            Some(last) if last.frames == frames => last.count += count,
            _ => stacks.push(Stack { frames, count }),
        }
        rows[row] = stacks.len() as u32 - 1;
    }
    let order = observed.order.into_iter().map(|row| rows[row as usize]).collect();
    Ok(Stacks { stacks, order, gaps: inferrer.gaps, warnings: observed.warnings })
}
