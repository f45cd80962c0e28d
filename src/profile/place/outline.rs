//! The executed blocks of a function whose code we do not have, from the offsets in its records.

use super::{Group, Keyed};
use crate::binary::BlockHash;
use crate::names;
use crate::profile::records::Record;
use crate::profile::sum::{grow, join_calls};
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile, Kind, Outline};

/// The longest conditional jump. A second jump this close behind it ends the same block.
const LONGEST_BRANCH: u32 = 6;
const SHORTEST_BRANCH: u32 = 2;
const LONGEST_INSTRUCTION: u32 = 15;

pub fn outline(keyed: &Keyed, group: Group) -> FunctionProfile {
    let mut function = group.without_blocks();
    let block = |(&offset, index): (&u32, u32)| BlockProfile {
        index,
        hash: BlockHash((offset as u16).into()),
        ..BlockProfile::default()
    };
    if keyed.records.kind == Kind::Samples {
        let sampled = group.leaving.iter().zip(0..);
        let sampled = sampled
            .map(|(record, index)| BlockProfile { samples: record.count, ..block((&record.from.offset, index)) });
        function.blocks = sampled.collect();
        return function;
    }
    let arrivals = || group.arriving.iter().filter(|record| !is_return(keyed, record));
    let starts = block_starts(group.leaving, arrivals());
    let block_at = |offset: u32| starts.partition_point(|&start| start <= offset) - 1;
    function.blocks = starts.iter().zip(0..).map(block).collect();
    for record in arrivals() {
        grow(&mut function.blocks[block_at(record.to.offset)].count, record.count);
    }
    for record @ &Record { count, mispredictions, .. } in group.leaving {
        let from = block_at(record.from.offset);
        if is_edge(record) {
            function.blocks[from].successors.push(Edge {
                target: block_at(record.to.offset) as u32,
                count,
                mispredictions,
            });
        } else if !is_return(keyed, record) {
            let (offset, callee) = (record.from.offset - starts[from], record.to.name);
            function.blocks[from].calls.push(Call { offset, callee, count, mispredictions, ..Call::default() });
        }
    }
    for block in &mut function.blocks {
        // Taken edges come first, and the next block is most likely the one fallen into.
        block.successors.sort_by_key(|edge| edge.target == block.index + 1);
        join_calls(block);
    }
    let mut records = group.leaving;
    for (at, &start) in starts.iter().enumerate() {
        let next = starts.get(at + 1).copied();
        let own = records.iter().take_while(|record| next.is_none_or(|next| record.from.offset < next)).count();
        function.outlines.push(measure(keyed, start, next, records.split_off(..own).unwrap_or_default()));
    }
    function
}

/// `records` leave the block that starts at `offset`, in the order of their sources.
fn measure(keyed: &Keyed, offset: u32, next: Option<u32>, records: &[Record]) -> Outline {
    let closing = records.iter().find(|record| is_edge(record) || is_return(keyed, record));
    let edges = || records.iter().filter(|record| is_edge(record));
    let falls = |it: &Record| Some(it.to.offset) == next && it.to.offset - it.from.offset <= LONGEST_INSTRUCTION;
    let mut jumps = edges().filter(|record| !falls(record));
    let only_jump = jumps.next().filter(|_| jumps.next().is_none());
    Outline {
        offset,
        lead_in: 0,
        length: closing.map(|record| record.from.offset - offset),
        room: next.map(|next| next - offset),
        falls_through: edges().any(falls),
        jump: only_jump.map(|record| record.to.offset.wrapping_sub(record.from.offset) as i32),
    }
}

/// A record to the function's own start is far more often a recursive call than a loop.
fn is_edge(record: &Record) -> bool {
    record.to.name == record.from.name && record.to.offset != 0
}

/// Only a return, or a jump between a function and its fragment, lands in the middle of another function.
fn is_return(keyed: &Keyed, record: &Record) -> bool {
    record.to.offset != 0 && ![record.from, record.to].iter().any(|end| names::is_fragment(keyed.name(end.name)))
}

fn block_starts<'a>(leaving: &'a [Record], arrivals: impl Iterator<Item = &'a Record>) -> Vec<u32> {
    let targets = leaving.iter().filter(|record| is_edge(record)).chain(arrivals).map(|record| record.to.offset);
    let mut starts: Vec<_> = targets.chain([0]).collect();
    starts.sort_unstable();
    // In a sparse profile, code behind a branch may have records although no record leads into it.
    let mut last_branch = None;
    let mut unseen = Vec::new();
    for record in leaving {
        let offset = record.from.offset;
        if let Some(branch) = last_branch.take_if(|branch: &mut u32| offset - *branch > LONGEST_BRANCH)
            && starts[starts.partition_point(|&start| start <= offset) - 1] <= branch
        {
            unseen.push(branch + SHORTEST_BRANCH);
        }
        if is_edge(record) {
            last_branch = Some(offset);
        }
    }
    starts.extend(unseen);
    starts.sort_unstable();
    starts.dedup();
    starts
}
