//! Counts by link-time address, and how they become records, by the rules of perf2bolt.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::records::{Place, Record, Records};
use super::sum::{self, grow};
use super::{Kind, Loaded, Sampled, place};
use crate::binary::{Exit, FuncId, Role};
use crate::support::Problem;

/// Stands for every address outside the binary.
pub(crate) const FOREIGN: u64 = u64::MAX;

/// How control came to the start of a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Branch(u64),
    Return(u64),
    /// By a branch from another function, which is counted elsewhere.
    Outside,
    Unstated,
}

/// A branch, and the straight run of code from its target up to the next one. A sample has only a `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Trace {
    origin: Origin,
    start: u64,
    end: Option<u64>,
}

#[derive(Default)]
pub struct Traces {
    pub kind: Kind,
    pub events: String,
    /// Counts and mispredictions.
    counts: FxHashMap<Trace, (u64, u64)>,
}

impl Traces {
    #[inline]
    pub fn count(&mut self, origin: Origin, start: u64, end: Option<u64>, count: u64, mispredictions: u64) {
        let total = self.counts.entry(Trace { origin, start, end }).or_default();
        grow(&mut total.0, count);
        grow(&mut total.1, mispredictions);
    }

    pub fn count_sample(&mut self, address: u64, count: u64) {
        self.count(Origin::Unstated, address, None, count, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub fn add(&mut self, other: Self) -> Result<(), Problem> {
        sum::check_kinds(self.kind, other.kind)?;
        sum::join_events(&mut self.events, other.events)?;
        for (trace, (count, mispredictions)) in other.counts {
            self.count(trace.origin, trace.start, trace.end, count, mispredictions);
        }
        Ok(())
    }

    pub fn place(self, sampled: &Sampled) -> Result<Loaded, Problem> {
        let (code, binary) = (Code(sampled), sampled.binary);
        let traces: Vec<_> = self.counts.into_iter().collect();
        let converted = traces.par_chunks(1024).map(|traces| {
            let mut converted = Converted::default();
            for &(trace, (count, mispredictions)) in traces {
                match self.kind {
                    Kind::Samples => converted.push(code.locate(trace.start, false), Place::UNKNOWN, count, 0),
                    Kind::Branches => converted.add(&code, trace, count, mispredictions),
                }
            }
            converted
        });
        let (mut records, mut impossible) = (Vec::new(), FxHashMap::<u32, u64>::default());
        for converted in converted.collect::<Vec<_>>() {
            records.extend(converted.records);
            for (id, count) in converted.impossible {
                grow(impossible.entry(id).or_default(), count);
            }
        }
        if records.is_empty() {
            let cause = format!("none of its addresses is in the code of {}", binary.path().display());
            return Err(Problem::new("wrong_old_binary", cause, place::GIVE_OLD_BINARY));
        }
        let records = Records {
            kind: self.kind,
            events: self.events,
            is_from_bolted: sampled.translation().is_some(),
            records,
            names: Vec::new(),
        };
        let mut loaded = place::on_recorded_by_id(records, binary)?;
        loaded
            .unplaced
            .extend(impossible.into_iter().map(|(id, count)| (binary.function(FuncId(id - 1)).name.clone(), count)));
        loaded.unplaced.sort_unstable();
        Ok(loaded)
    }
}

/// Places are named by a function's row plus 1.
#[derive(Default)]
struct Converted {
    records: Vec<Record>,
    /// Runs that the code does not allow, by function.
    impossible: Vec<(u32, u64)>,
}

impl Converted {
    fn push(&mut self, from: Place, to: Place, count: u64, mispredictions: u64) {
        if from.is_known() || to.is_known() {
            self.records.push(Record { from, to, count, mispredictions });
        }
    }

    fn add(&mut self, code: &Code, trace: Trace, count: u64, mispredictions: u64) {
        let start = code.locate(trace.start, false);
        let (source, is_return) = match trace.origin {
            Origin::Branch(from) => {
                let from = code.locate(from, true);
                let is_return = code.is_return(from);
                if !is_return {
                    self.push(from, start, count, mispredictions);
                }
                (from, is_return)
            }
            Origin::Return(from) => (code.locate(from, true), true),
            Origin::Outside => (Place::UNKNOWN, false),
            Origin::Unstated => (start, false),
        };
        let Some(end) = trace.end.map(|end| code.locate(end, true)).filter(|end| start.is_known() && end.is_known())
        else {
            return;
        };
        let moved = code
            .0
            .translation()
            .zip(trace.end)
            .filter(|(bolted, _)| bolted.locate(trace.start, false).is_some_and(|origin| origin.is_rewritten));
        let steps = match moved {
            // A return resumes the block that holds the call.
            Some((bolted, end)) => (bolted.blocks_between(trace.start.saturating_sub(is_return.into()), end))
                .map(|blocks| blocks.windows(2).map(|pair| (pair[0], pair[1])).collect()),
            None => code.fall_throughs(start, end, source.name != start.name, is_return),
        };
        match steps {
            Some(steps) => {
                let place = |offset| Place { offset, ..start };
                for (from, to) in steps {
                    self.push(place(from), place(to), count, 0);
                }
            }
            None => self.impossible.push((start.name, count)),
        }
    }
}

struct Code<'a>(&'a Sampled<'a>);

impl Code<'_> {
    fn locate(&self, address: u64, is_branch_source: bool) -> Place {
        self.0.locate(address, is_branch_source).map_or(Place::UNKNOWN, |(id, offset)| Place { name: id.0 + 1, offset })
    }

    fn is_return(&self, place: Place) -> bool {
        let cfg = place.name.checked_sub(1).and_then(|row| self.0.binary.cfg(FuncId(row)));
        let block = cfg.and_then(|cfg| Some((cfg, &cfg.blocks[cfg.block_at(place.offset)? as usize])));
        block.is_some_and(|(cfg, block)| {
            block.exit == Exit::Return && place::last_instruction(cfg, block) == place.offset
        })
    }

    /// The steps from block to block on a straight run, or `None` if the code allows no such run.
    fn fall_throughs(
        &self,
        start: Place,
        end: Place,
        is_from_outside: bool,
        is_return: bool,
    ) -> Option<Vec<(u32, u32)>> {
        if start.name != end.name || start.offset > end.offset {
            return None;
        }
        let Some(cfg) = self.0.binary.cfg(FuncId(start.name - 1)) else { return Some(Vec::new()) };
        let block = |index: u32| &cfg.blocks[index as usize];
        let falls_through = |index: u32| cfg.successors(block(index)).contains(&(index + 1));
        let (mut first, last) = (cfg.block_at(start.offset)?, cfg.block_at(end.offset)?);
        // A return to the start of a block is also the step out of the block that ends in the call.
        let may_be_return = is_return || block(first).entry.is_none() && !block(first).is_landing_pad;
        if is_from_outside
            && may_be_return
            && first > 0
            && block(first).offset == start.offset
            && falls_through(first - 1)
        {
            let before =
                cfg.instructions_in(block(first - 1)).iter().rfind(|instruction| instruction.role != Role::Nop);
            if before.is_some_and(|instruction| instruction.role == Role::Call) {
                first -= 1;
            }
        }
        let step = |index: u32| (place::last_instruction(cfg, block(index)), block(index + 1).offset);
        (first..last).map(|index| falls_through(index).then(|| step(index))).collect()
    }
}
