//! Blocks with their edges, calls and landing pads.

use super::indirect::PendingJump;
use super::starts::Starts;
use crate::binary::cfg::{Block, BlockHash, CallSite, Callee, Cfg, Exit};
use crate::binary::elf::CallRange;
use crate::binary::ids::rows;
use crate::binary::image::{Body, Image};
use crate::binary::listing::{Destination, Guess, Listing, Transfer};
use crate::binary::references::References;

/// The graph still lacks its hashes and instructions, and the verdict on its indirect jumps.
pub fn cut(
    image: &Image,
    references: &References,
    body: &Body,
    listing: &Listing,
    starts: &Starts,
    call_ranges: &[CallRange],
) -> (Cfg, Vec<PendingJump>) {
    let count = starts.rows.len();
    let mut cfg = Cfg { blocks: Vec::with_capacity(count), edges: Vec::with_capacity(2 * count), ..Cfg::default() };
    let mut jumps = Vec::new();
    let mut transfers = listing.transfers.iter().peekable();
    for (index, &first) in starts.rows.iter().enumerate() {
        let end = starts.rows.get(index + 1).copied().unwrap_or(listing.instructions.len() as u32);
        let offset = listing.instructions[first as usize].offset;
        let end_offset = listing.instructions.get(end as usize).map_or(body.code.len() as u32, |next| next.offset);
        let (first_edge, first_call) = (cfg.edges.len() as u32, cfg.calls.len() as u32);
        let (mut exit, mut falls_through) = (Exit::FallThrough, true);

        while let Some(&(row, transfer)) = transfers.next_if(|(row, _)| *row < end) {
            let mut call = |destination, is_tail| {
                let offset = listing.instructions[row as usize].offset - offset;
                cfg.calls.push(CallSite { offset, callee: callee(image, references, destination), is_tail });
            };
            falls_through = matches!(transfer, Transfer::Call(_) | Transfer::Branch(..));
            match transfer {
                Transfer::Call(destination) => call(destination, false),
                Transfer::Jump(target) if body.contains(target) => {
                    cfg.edges.extend(starts.block_at(target));
                    exit = if matches!(exit, Exit::Branch(_)) { exit } else { Exit::Jump };
                }
                Transfer::Jump(target) => {
                    call(Destination::Address(target), true);
                    exit = Exit::TailCall;
                }
                Transfer::Branch(condition, target) => {
                    if body.contains(target) {
                        cfg.edges.extend(starts.block_at(target));
                    } else {
                        call(Destination::Address(target), true);
                    }
                    exit = Exit::Branch(condition);
                }
                Transfer::Indirect(jump) => {
                    let facts = listing.indirect_jumps[jump as usize];
                    if let Guess::Table(table) = facts.guess {
                        let targets = listing.tables[table as usize].targets.iter();
                        let mut targets: Vec<u32> = targets.filter_map(|&target| starts.block_at(target)).collect();
                        targets.sort_unstable();
                        targets.dedup();
                        cfg.edges.extend(targets);
                        exit = Exit::Table;
                    } else {
                        call(facts.destination, true);
                        exit = Exit::Unknown;
                    }
                    jumps.push(PendingJump { block: index, instruction: row as usize, facts });
                }
                Transfer::Return => exit = Exit::Return,
                Transfer::Trap => exit = Exit::Trap,
            }
        }
        let falls_through = falls_through && index + 1 < count;
        if falls_through {
            cfg.edges.push(index as u32 + 1);
        }
        cfg.blocks.push(Block {
            offset,
            size: end_offset - offset,
            instruction_count: end - first,
            hash: BlockHash::default(),
            mnemonics: 0,
            entry: (index == 0).then_some(0),
            is_landing_pad: false,
            falls_through,
            exit,
            edges: first_edge..cfg.edges.len() as u32,
            calls: first_call..cfg.calls.len() as u32,
            instructions: first..end,
        });
    }

    for (&address, number) in references.entries_in(body.addresses()).iter().zip(1..) {
        if let Some(block) = starts.block_at(address) {
            cfg.blocks[block as usize].entry.get_or_insert(number);
        }
    }
    if !call_ranges.is_empty() {
        link_landing_pads(&mut cfg, starts, call_ranges);
    }
    (cfg, jumps)
}

fn callee(image: &Image, references: &References, destination: Destination) -> Callee {
    match destination {
        Destination::Address(address) => {
            let Some(function) = image.functions.containing(address) else { return Callee::Indirect };
            let entry = match image.functions.start(function) {
                start if start == address => 0,
                start => references.entries_in(start..address + 1).len() as u32,
            };
            Callee::Direct { function, entry }
        }
        Destination::Slot(address) => image.slot(address),
        Destination::Unknown => Callee::Indirect,
    }
}

fn link_landing_pads(cfg: &mut Cfg, starts: &Starts, call_ranges: &[CallRange]) {
    let mut ranges = call_ranges.iter().peekable();
    for (block, index) in cfg.blocks.iter().zip(0..) {
        let first = cfg.throws.len();
        for call in cfg.calls[rows(&block.calls)].iter().filter(|call| !call.is_tail) {
            let offset = u64::from(block.offset + call.offset);
            while ranges.next_if(|range| range.offsets.end <= offset).is_some() {}
            let range = ranges.peek().filter(|range| range.offsets.contains(&offset));
            if let Some(pad) = range.and_then(|range| starts.block_at(range.landing_pad))
                && !cfg.throws[first..].iter().rev().any(|&(_, known)| known == pad)
            {
                cfg.throws.push((index, pad));
            }
        }
    }
    for &(_, pad) in &cfg.throws {
        cfg.blocks[pad as usize].is_landing_pad = true;
    }
}
