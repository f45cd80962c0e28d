//! What the source says of one function of the new binary.

/// Counts are on the scale of the old profile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// How often it is called: the old calls to it, inlined or not, less those that are inlined now.
    /// `None` if the profiled code has no trace of it.
    pub entries: Option<f64>,
    /// By row of the CFG's blocks.
    pub blocks: Vec<BlockReading>,
}

/// What the source says of one block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockReading {
    /// `None` if it is unknown.
    pub count: Option<BlockCount>,
    /// `None` if the block does not branch, or nothing like its branch ran.
    pub odds: Option<BranchOdds>,
}

/// How often a block's lines ran.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlockCount {
    /// 0 if they are known to be cold. Where the compiler copied the block, this is the count of all copies.
    pub runs: f64,
    /// The share of its code whose lines have about this count, from 0 to 1.
    pub agreement: f32,
    /// How many of the function's blocks have their count from the same place in the source, this one included.
    pub copies: u32,
    /// As in [`Trust`].
    pub shares_context: bool,
    pub line_certainty: f32,
}

/// Where control goes from a block.
#[derive(Clone, Debug, PartialEq)]
pub struct BranchOdds {
    /// In the order of the block's successors. They sum to 1, less the share of a conditional tail call.
    pub probabilities: Vec<f32>,
    pub trust: Trust,
}

/// How a branch's odds were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// From old branches with a like test and like arms.
    Twins,
    /// From the old paths between its line and its arms.
    Paths,
    /// From the counts of the lines that its arms start with.
    Ratios,
    /// From the layout of like branches in an old function that ran but was not counted, such as an interpreter's loop
    /// under instrumentation. The odds are those that the old build's layout has where it was counted.
    OldLayout,
}

/// How far to trust a branch's odds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trust {
    pub method: Method,
    /// All the signs below but `observations` in one, from 0 to 1.
    pub confidence: f32,
    /// The old branches or samples behind the odds.
    pub observations: f64,
    /// How many inlined calls lie around the branch, and how many of them, from the inside, the old code shares.
    pub depth: u32,
    pub shared_depth: u32,
    /// False if the odds are a sum over other inline contexts.
    pub shares_context: bool,
    /// How alike the branch's line and its neighbours are to the old lines that they were aligned with, from 0 to 1.
    pub line_certainty: f32,
    /// How alike the old and the new test are, from 0 to 1.
    pub test_similarity: f32,
    /// How clearly each old arm is one of the new arms, from 0 to 1.
    pub arm_similarity: f32,
    /// How far the odds of the old branches differ among themselves, from 0 to 0.5.
    pub spread: f32,
}
