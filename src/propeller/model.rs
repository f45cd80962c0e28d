//! What a cluster file says.

use std::fmt;

use rustc_hash::FxHashMap;

/// The two syntaxes of a cluster file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Version {
    /// `!function` and `!!blocks` lines, which every clang reads
    #[value(name = "0")]
    V0,
    /// Adds cloning and counts
    #[default]
    #[value(name = "1")]
    V1,
}

/// A block of the address map, or with `clone` above 0, that copy of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId {
    pub base: u32,
    pub clone: u32,
}

impl From<u32> for BlockId {
    fn from(base: u32) -> Self {
        Self { base, clone: 0 }
    }
}

impl fmt::Display for BlockId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.clone == 0 { write!(f, "{}", self.base) } else { write!(f, "{}.{}", self.base, self.clone) }
    }
}

/// One value of a `g` line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockCount {
    pub block: BlockId,
    pub count: u64,
    pub successors: Vec<(BlockId, u64)>,
}

/// The lines about one function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// Linkage names; at least one.
    pub names: Vec<String>,
    /// The source file that the entry is restricted to, without a leading `./`.
    pub module: Option<String>,
    pub clusters: Vec<Vec<BlockId>>,
    /// In each, the first block stays and the others are copied behind it.
    pub clone_paths: Vec<Vec<u32>>,
    pub counts: Vec<BlockCount>,
    pub hashes: Vec<(u32, u64)>,
    /// A block, and after which of its calls the target lies.
    pub prefetch_targets: Vec<(BlockId, u32)>,
    pub prefetch_hints: Vec<PrefetchHint>,
}

/// An `i` line: at one place of this function, fetch the code at a prefetch target of any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrefetchHint {
    pub site: (BlockId, u32),
    pub function: String,
    pub target: (BlockId, u32),
}

impl Entry {
    pub(super) fn has_counts(&self) -> bool {
        self.counts.iter().any(|value| value.count > 0)
    }

    pub(crate) fn listed_blocks(&self) -> impl Iterator<Item = BlockId> {
        self.clusters.iter().flatten().copied()
    }

    /// Whether one compilation can see both entries.
    pub(super) fn shares_module(&self, other: &Entry) -> bool {
        self.module.is_none() || other.module.is_none() || self.module == other.module
    }
}

/// What `clang -fbasic-block-sections=list=` reads. It displays as the file's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClusterFile {
    pub version: Version,
    pub entries: Vec<Entry>,
}

impl ClusterFile {
    /// The file as clang sees it while it compiles `module`, or if that is not known, any module.
    pub fn lookup(&self, module: Option<&str>) -> Lookup<'_> {
        let module = module.map(without_dot_slash);
        let mut lookup = Lookup::default();
        for entry in &self.entries {
            if module.is_none() || entry.module.is_none() || entry.module.as_deref() == module {
                lookup.add(entry);
            }
        }
        lookup
    }
}

/// Entries by name. As in clang, an alias hides an entry of the same name.
#[derive(Clone, Debug, Default)]
pub struct Lookup<'a> {
    entries: FxHashMap<&'a str, &'a Entry>,
    aliases: FxHashMap<&'a str, &'a str>,
}

impl<'a> Lookup<'a> {
    pub(super) fn add(&mut self, entry: &'a Entry) {
        let Some((first, aliases)) = entry.names.split_first() else { return };
        self.entries.entry(first).or_insert(entry);
        for alias in aliases {
            self.aliases.entry(alias).or_insert(first);
        }
    }

    /// The entry that clang uses for this function.
    pub fn entry(&self, function: &str) -> Option<&'a Entry> {
        self.entries.get(self.aliases.get(function).copied().unwrap_or(function)).copied()
    }

    /// By clang 22's rule. Releases up to 19 also call a function hot whose entry has no clusters.
    pub fn is_hot(&self, function: &str) -> bool {
        self.clusters(function).is_some_and(|clusters| !clusters.is_empty())
    }

    /// `None` without an entry; empty for an entry without clusters.
    pub fn clusters(&self, function: &str) -> Option<&'a [Vec<BlockId>]> {
        Some(&self.entry(function)?.clusters)
    }

    /// Empty without an entry.
    pub fn clone_paths(&self, function: &str) -> &'a [Vec<u32>] {
        self.entry(function).map_or(&[], |entry| &entry.clone_paths)
    }
}

pub(super) fn without_dot_slash(mut path: &str) -> &str {
    while let Some(rest) = path.strip_prefix("./").filter(|rest| !rest.is_empty()) {
        path = rest.trim_start_matches('/');
    }
    path
}
