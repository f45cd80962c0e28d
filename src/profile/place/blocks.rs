//! Puts one function's records on the blocks, edges and calls of its CFG.

use super::keyed::is_whole_plt;
use super::{Group, Keyed, last_instruction, outline};
use crate::binary::{Block, CallSite, Callee, Cfg, Exit, FuncId, Instruction, Role, rows};
use crate::names;
use crate::profile::records::Record;
use crate::profile::sum::{grow, join_calls};
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile, Kind};

pub struct Placement {
    /// `None` if the binary has no CFG of this name.
    pub function: Option<FunctionProfile>,
    /// The weight that is not in `function`.
    pub dropped: u64,
    pub records: usize,
    /// Records that this code cannot have made.
    pub misfits: usize,
}

impl Placement {
    /// Interrupts leave a few stray records in profiles from hardware.
    pub fn is_of_other_code(&self) -> bool {
        self.misfits * 10 > self.records
    }
}

/// What became of a record.
enum Fit {
    /// It is counted, or it has no weight, as a return has none.
    Kept,
    /// The code can have made it, but the CFG has no place for it.
    NoPlace,
    Misfit,
}

pub fn place(keyed: &Keyed, group: Group) -> Placement {
    let id = keyed.function(group.id);
    let cfg = id.and_then(|id| keyed.binary.cfg(id));
    let skipped = id.filter(|_| keyed.keeps_skipped && cfg.is_none()).and_then(|id| keyed.binary.any_cfg(id));
    let on_skipped = skipped.map(|cfg| place_on(keyed, group, Some(cfg))).filter(|it| !it.is_of_other_code());
    on_skipped.unwrap_or_else(|| place_on(keyed, group, cfg))
}

fn place_on(keyed: &Keyed, group: Group, cfg: Option<&Cfg>) -> Placement {
    let records = group.leaving.len().max(1);
    let id = keyed.function(group.id);
    let Some(cfg) = cfg else {
        let dropped = outline::outline(keyed, group).weight(keyed.records.kind);
        // BOLT's output keeps the old copy of each function, which may still run, and which perf2bolt cannot name.
        let is_old_copy = group.name.starts_with("__BOLT_FDE_FUNC") || group.name.contains(".org.");
        let is_excused = id.is_some() || keyed.records.is_from_bolted && is_old_copy;
        return Placement { function: None, dropped, records, misfits: if is_excused { 0 } else { records } };
    };
    let mut counts = Counts::new(keyed, cfg);
    let (mut dropped, mut misfits) = (0, 0);
    for record in group.leaving {
        let fit = counts.add(record);
        if !matches!(fit, Fit::Kept) {
            grow(&mut dropped, record.count);
        }
        if matches!(fit, Fit::Misfit) {
            misfits += 1;
        }
    }
    for record in group.arriving {
        counts.arrive(record);
    }
    let mut function =
        FunctionProfile { hash: cfg.hash, block_count: cfg.blocks.len() as u32, ..group.without_blocks() };
    function.blocks = counts.into_blocks();
    if keyed.records.kind == Kind::Samples {
        let entries = function.blocks.iter().filter(|block| cfg.blocks[block.index as usize].entry.is_some());
        function.entries = entries.map(|block| block.samples).fold(0, u64::saturating_add);
    }
    Placement { function: Some(function), dropped, records, misfits }
}

struct Counts<'a> {
    keyed: &'a Keyed<'a>,
    cfg: &'a Cfg,
    /// For each block, its entries from outside, or its samples.
    blocks: Vec<u64>,
    edges: Vec<Edge>,
    /// Each with its block, in rising order.
    calls: Vec<(u32, Call)>,
}

impl<'a> Counts<'a> {
    fn new(keyed: &'a Keyed, cfg: &'a Cfg) -> Self {
        let edges = cfg.edges.iter().map(|&target| Edge { target, ..Edge::default() }).collect();
        Self { keyed, cfg, blocks: vec![0; cfg.blocks.len()], edges, calls: Vec::new() }
    }

    fn block(&self, index: u32) -> &'a Block {
        &self.cfg.blocks[index as usize]
    }

    fn arrive(&mut self, record: &Record) {
        let Some(index) = self.cfg.block_at(record.to.offset) else { return };
        let block = self.block(index);
        if block.offset == record.to.offset && (block.entry.is_some() || block.is_landing_pad) {
            grow(&mut self.blocks[index as usize], record.count);
        }
    }

    fn add(&mut self, record: &Record) -> Fit {
        let Some(index) = self.cfg.block_at(record.from.offset) else { return Fit::Misfit };
        let block = self.block(index);
        let instructions = self.cfg.instructions_in(block);
        let Ok(row) = instructions.binary_search_by_key(&record.from.offset, |instruction| instruction.offset) else {
            return Fit::Misfit;
        };
        if self.keyed.records.kind == Kind::Samples {
            grow(&mut self.blocks[index as usize], record.count);
            return Fit::Kept;
        }
        let is_last = row + 1 == instructions.len();
        if is_last && block.exit == Exit::Return {
            return Fit::Kept;
        }
        let site = self.cfg.call_at(block, record.from.offset - block.offset);
        let is_table_jump = is_last && block.exit == Exit::Table;
        if record.to.name == record.from.name {
            let is_recursive = record.to.offset == 0 && site.is_some();
            let calls_itself = matches!(site, Some(CallSite { callee: Callee::Direct { function, .. }, .. }) if function.0 + 1 == record.from.name);
            // A retpoline calls a label of its own, only to overwrite the address that it would return to.
            if site.is_some_and(|site| !site.is_tail) && record.to.offset != 0 && calls_itself {
                return Fit::Kept;
            }
            let fit = self.add_edge(index, &instructions[row], record);
            // Where a block both calls its function and loops to its start, llvm-bolt counts a call as both.
            if !is_recursive {
                return fit;
            }
        }
        match site {
            Some(site) => self.add_call(index, site, record),
            None if is_table_jump => {
                let site =
                    CallSite { offset: record.from.offset - block.offset, callee: Callee::Indirect, is_tail: true };
                self.add_call(index, &site, record)
            }
            None => self.unless_bolted(Fit::NoPlace),
        }
    }

    /// BOLT's own jumps and inlined calls are mapped back to the start of a block.
    fn unless_bolted(&self, fit: Fit) -> Fit {
        if self.keyed.records.is_from_bolted { fit } else { Fit::Misfit }
    }

    fn edge(&self, from: u32, to: u32) -> Option<usize> {
        let block = self.block(from);
        let successors = self.cfg.successors(block);
        // A table's targets are in rising order, and may be thousands.
        let sorted = if block.exit == Exit::Table { successors.binary_search(&to).ok() } else { None };
        sorted
            .or_else(|| successors.iter().position(|&target| target == to))
            .map(|place| block.edges.start as usize + place)
    }

    fn add_edge(&mut self, from: u32, source: &Instruction, record: &Record) -> Fit {
        let block = self.block(from);
        let Some(to) = self.cfg.block_at(record.to.offset) else { return Fit::Misfit };
        if self.cfg.successors(block).is_empty() {
            let is_possible = source.role == Role::Jump || source.role == Role::Call;
            return if is_possible && block.exit == Exit::Unknown {
                Fit::NoPlace
            } else {
                self.unless_bolted(Fit::NoPlace)
            };
        }
        let leaves_block = source.role == Role::Jump
            || source.offset >= last_instruction(self.cfg, block)
            || source.role == Role::Call && self.edge(from, 0).is_some();
        if !leaves_block && !self.keyed.records.is_from_bolted {
            return Fit::Misfit;
        }
        let target = self.block(to);
        if record.to.offset != target.offset {
            let mut code = self.cfg.instructions_in(target).iter().filter(|instruction| instruction.role != Role::Nop);
            if to == from && record.to.offset == last_instruction(self.cfg, block) && source.role == Role::Jump {
                // The step from a conditional jump to the jump behind it, which has its own record.
                return Fit::Kept;
            } else if code.next().is_none_or(|first| first.offset != record.to.offset) {
                return self.unless_bolted(Fit::NoPlace);
            }
        }
        // A record may skip a block that only jumps on, or only pads.
        let skipped = || {
            let between = *self.cfg.successors(block).last().filter(|&&next| self.block(next).edges.len() == 1)?;
            Some([self.edge(from, between), Some(self.edge(between, to)?)])
        };
        let Some(path) = self.edge(from, to).map(|edge| [Some(edge), None]).or_else(skipped) else {
            return self.unless_bolted(if from == to { Fit::Kept } else { Fit::NoPlace });
        };
        for edge in path.into_iter().flatten() {
            grow(&mut self.edges[edge].count, record.count);
            grow(&mut self.edges[edge].mispredictions, record.mispredictions);
        }
        Fit::Kept
    }

    fn add_call(&mut self, index: u32, site: &CallSite, record: &Record) -> Fit {
        let Record { to, count, mispredictions, .. } = *record;
        let mut call = Call { offset: site.offset, callee: to.name, count, mispredictions, ..Call::default() };
        if let Callee::Direct { function, entry } = site.callee {
            let is_recorded = |id: FuncId| {
                id.0 + 1 == to.name
                    || names::stable(self.keyed.name(id.0 + 1)) == names::stable(self.keyed.name(to.name))
            };
            let agrees = is_recorded(function);
            // Tracers that see past the PLT, such as callgrind, name the function behind the stub.
            let is_behind_stub = || self.keyed.binary.stub_target(function).is_some_and(is_recorded);
            let is_unnamed_stub = || is_whole_plt(self.keyed.name(to.name)) && self.keyed.is_stub(function.0 + 1);
            if !agrees && to.is_known() && !self.keyed.records.is_from_bolted && !is_behind_stub() && !is_unnamed_stub()
            {
                return Fit::Misfit;
            }
            let is_conditional = site.is_tail && self.block(index).exit != Exit::TailCall;
            call.callee = if agrees { to.name } else { function.0 + 1 };
            call.entry = entry;
            call.mispredictions = if is_conditional { mispredictions } else { 0 };
        }
        if count > 0 {
            self.calls.push((index, call));
        }
        Fit::Kept
    }

    /// Lists entries and the blocks that have counts, as llvm-bolt does.
    fn into_blocks(self) -> Vec<BlockProfile> {
        let of_samples = self.keyed.records.kind == Kind::Samples;
        let mut is_reached = vec![false; self.blocks.len()];
        for edge in self.edges.iter().filter(|edge| edge.count > 0) {
            is_reached[edge.target as usize] = true;
        }
        let mut calls = self.calls.chunk_by(|a, b| a.0 == b.0).peekable();
        let mut listed = Vec::new();
        for ((block, index), &count) in self.cfg.blocks.iter().zip(0..).zip(&self.blocks) {
            let calls = calls.next_if(|calls| calls[0].0 == index).unwrap_or_default();
            let edges = &self.edges[rows(&block.edges)];
            let has_flow = is_reached[index as usize] || !calls.is_empty() || edges.iter().any(|edge| edge.count > 0);
            if count == 0 && !has_flow && (of_samples || block.entry.is_none()) {
                continue;
            }
            let mut counts =
                BlockProfile { index, instructions: block.instruction_count, hash: block.hash, ..Default::default() };
            if of_samples {
                counts.samples = count;
            } else {
                counts.count = count;
                counts.successors = edges.into();
                counts.calls = calls.iter().map(|&(_, call)| call).collect();
                join_calls(&mut counts);
            }
            listed.push(counts);
        }
        listed.shrink_to_fit();
        listed
    }
}
