//! Where blocks start.

use crate::binary::elf::CallRange;
use crate::binary::image::{Body, Image};
use crate::binary::listing::{Destination, Listing, Transfer, is_inner_jump};
use crate::binary::references::References;

pub struct Starts {
    /// Each block's first instruction.
    pub rows: Vec<u32>,
    /// For each byte of the function where a block starts, that block's index plus 1.
    by_offset: Vec<u32>,
    address: u64,
}

/// In `by_offset`, for an address that something refers to, until its instruction is met.
const LABELLED: u32 = u32::MAX;

impl Starts {
    /// `None` if something refers to the middle of an instruction.
    pub fn find(
        image: &Image,
        references: &References,
        body: &Body,
        listing: &Listing,
        call_ranges: &[CallRange],
    ) -> Option<Self> {
        let mut by_offset = vec![0; body.code.len()];
        let mut labels = Vec::with_capacity(listing.transfers.len());
        labels.extend(listing.transfers.iter().filter_map(|(_, transfer)| match *transfer {
            Transfer::Jump(target) | Transfer::Branch(_, target) => Some(target),
            Transfer::Call(Destination::Address(target)) => Some(target),
            _ => None,
        }));
        labels.extend(listing.tables.iter().flat_map(|table| &table.targets).chain(&listing.taken_labels));
        labels.extend(call_ranges.iter().map(|range| range.landing_pad));
        labels.extend(references.entries_in(body.addresses()));
        labels.extend(references.labels_in(body.addresses()).iter().map(|(address, _)| address));
        labels.retain(|&label| body.contains(label));
        for label in labels.iter() {
            by_offset[(label - body.address) as usize] = LABELLED;
        }

        // After a terminator, the next block starts unless a plain jump joins the one before.
        for &(row, transfer) in &listing.transfers {
            let Some(next) = listing.instructions.get(row as usize + 1) else { break };
            let may_join = match transfer {
                Transfer::Call(_) => continue,
                Transfer::Branch(_, target) => body.contains(target),
                Transfer::Jump(target) => !body.contains(target),
                Transfer::Trap => true,
                Transfer::Indirect(_) | Transfer::Return => false,
            };
            if !(may_join && is_inner_jump(next)) {
                by_offset[next.offset as usize] = LABELLED;
            }
        }

        by_offset[listing.instructions.first()?.offset as usize] = LABELLED;
        let (mut rows, mut count) = (vec![0; listing.instructions.len() + 1], 0);
        for (instruction, row) in listing.instructions.iter().zip(0..) {
            let mark = &mut by_offset[instruction.offset as usize];
            rows[count] = row;
            count += usize::from(*mark == LABELLED);
            *mark &= count as u32;
        }
        rows.truncate(count);

        let is_stray = |&label: &u64| by_offset[(label - body.address) as usize] == LABELLED && !image.is_data(label);
        (!labels.iter().any(is_stray)).then_some(Self { rows, by_offset, address: body.address })
    }

    /// The block that starts at this address.
    pub fn block_at(&self, address: u64) -> Option<u32> {
        let mark = *self.by_offset.get(address.wrapping_sub(self.address) as usize)?;
        if mark == LABELLED { None } else { mark.checked_sub(1) }
    }
}
