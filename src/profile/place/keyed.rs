//! Records grouped by the function of a binary that they concern.

use crate::binary::{Binary, FuncId};
use crate::profile::FunctionProfile;
use crate::profile::records::{Record, Records};

/// Records whose names are numbered as a binary's functions are, from 1. Names that it lacks follow those.
pub struct Keyed<'a> {
    pub binary: &'a Binary,
    pub records: Records,
    /// Whether to place records on the functions that llvm-bolt skips too, which it may not skip in the next build.
    pub keeps_skipped: bool,
    /// The records that enter a function, by target.
    arrivals: Vec<Record>,
}

/// The records that concern one function.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub id: u32,
    pub name: &'a str,
    /// By source.
    pub leaving: &'a [Record],
    pub arriving: &'a [Record],
}

impl Group<'_> {
    /// The function with its entry counts alone.
    pub fn without_blocks(&self) -> FunctionProfile {
        let entering = || self.arriving.iter().take_while(|record| record.to.offset == 0);
        FunctionProfile {
            name: self.name.to_owned(),
            id: self.id,
            entries: total(entering()),
            external_entries: total(entering().filter(|record| !record.from.is_known())),
            ..FunctionProfile::default()
        }
    }
}

/// perf2bolt has no names for a static program's stubs, and takes their section for one function.
pub fn is_whole_plt(name: &str) -> bool {
    name.starts_with("__BOLT_PSEUDO_")
}

fn total<'a>(records: impl Iterator<Item = &'a Record>) -> u64 {
    records.map(|record| record.count).fold(0, u64::saturating_add)
}

impl<'a> Keyed<'a> {
    pub fn by_name(mut records: Records, binary: &'a Binary) -> Self {
        let mut foreign = vec![String::new()];
        let mut ids = vec![0];
        for name in std::mem::take(&mut records.names).into_iter().skip(1) {
            ids.push(binary.find(&name).map(|id| id.0 + 1).unwrap_or_else(|| {
                foreign.push(name);
                (binary.functions().len() + foreign.len() - 1) as u32
            }));
        }
        records.names = foreign;
        records.rename(&ids);
        Self::new(records, binary)
    }

    pub fn new(mut records: Records, binary: &'a Binary) -> Self {
        records.aggregate();
        let enters =
            |record: &&Record| record.to.is_known() && (record.to.name != record.from.name || record.to.offset == 0);
        let mut arrivals: Vec<_> = records.records.iter().filter(enters).copied().collect();
        arrivals.sort_unstable_by_key(|record| (record.to, record.from));
        Self { binary, records, keeps_skipped: false, arrivals }
    }

    pub fn function(&self, id: u32) -> Option<FuncId> {
        id.checked_sub(1).map(FuncId).filter(|function| function.index() < self.binary.functions().len())
    }

    pub fn name(&self, id: u32) -> &str {
        match self.function(id) {
            Some(function) => &self.binary.function(function).name,
            None => self
                .records
                .names
                .get((id as usize).saturating_sub(self.binary.functions().len()))
                .map_or("", String::as_str),
        }
    }

    pub fn is_stub(&self, id: u32) -> bool {
        self.name(id).ends_with("@PLT")
            || is_whole_plt(self.name(id))
            || self.function(id).is_some_and(|id| self.binary.function(id).is_plt_stub)
    }

    /// By id, without PLT stubs, which have no profile.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut leaving = self.records.records.chunk_by(|a, b| a.from.name == b.from.name).peekable();
        let mut arriving = self.arrivals.chunk_by(|a, b| a.to.name == b.to.name).peekable();
        let mut groups = Vec::new();
        loop {
            let next = [leaving.peek().map(|next| next[0].from.name), arriving.peek().map(|next| next[0].to.name)];
            let Some(id) = next.into_iter().flatten().min() else { return groups };
            let leaving = leaving.next_if(|next| next[0].from.name == id).unwrap_or_default();
            let arriving = arriving.next_if(|next| next[0].to.name == id).unwrap_or_default();
            if id != 0 && !self.is_stub(id) {
                groups.push(Group { id, name: self.name(id), leaving, arriving });
            }
        }
    }
}
