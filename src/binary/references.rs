//! The one pass over the whole binary: who points into the middle of which function.

use std::ops::Range;

use rayon::prelude::*;

use super::decoder::{Decoder, Survey, TableStart};
use super::elf::{RelocationKind, call_ranges};
use super::ids::FuncId;
use super::image::Image;

/// Every list is sorted.
pub struct References {
    /// Secondary entries.
    entries: Vec<u64>,
    /// Other inner addresses that relocations refer to, and whether from data.
    labels: Vec<(u64, bool)>,
    pub tables: Vec<TableStart>,
    /// Functions, each with its fragments, where a table or an exception leads from one part to another.
    entangled: Vec<FuncId>,
    /// The functions that never return.
    pub dead_ends: Vec<FuncId>,
}

impl References {
    pub fn find(image: &Image, decoder: &dyn Decoder) -> Self {
        let (survey, (entries, labels)) =
            rayon::join(|| survey(image, decoder), || relocated(image, decoder.release()));
        let Survey { entries: jumped_to, mut tables, dispatchers, dead_ends } = survey;
        tables.sort_unstable();
        let mut references = Self { entries, labels, tables, entangled: Vec::new(), dead_ends };
        references.entries.extend(jumped_to.iter().chain(&image.functions.inner_symbols));
        references.follow_tables(image, decoder, &dispatchers);
        references.follow_exceptions(image);
        references.entries.sort_unstable();
        references.entries.dedup();
        references.labels.sort_unstable();
        references.entangled.sort_unstable();
        references
    }

    /// A table's targets are entries where they lie in another fragment, or where fragments share the table.
    fn follow_tables(&mut self, image: &Image, decoder: &dyn Decoder, dispatchers: &[FuncId]) {
        let split = dispatchers.par_iter().filter(|id| image.functions.details[id.index()].is_split);
        let tables = split.flat_map_iter(|&id| {
            let listing = decoder.list(image, &image.body(id), &self.tables);
            listing.into_iter().flat_map(|listing| listing.tables).map(move |table| (id, table))
        });
        let mut tables: Vec<_> = tables.collect();
        tables.sort_by_key(|(_, table)| table.address);
        for users in tables.chunk_by(|a, b| a.1.address == b.1.address) {
            let (user, table) = &users[0];
            for &target in &table.targets {
                let Some(holder) = image.functions.containing(target) else { continue };
                let whole = image.functions.whole(holder);
                if whole == image.functions.whole(*user) && (holder != *user || users.len() > 1) {
                    if image.functions.surrounding(target).is_some() {
                        self.entries.push(target);
                    }
                    self.entangled.push(whole);
                }
            }
        }
    }

    /// clang gathers a split function's landing pads in one of its parts.
    fn follow_exceptions(&mut self, image: &Image) {
        for (details, id) in image.functions.details.iter().zip(0..).filter(|(details, _)| details.is_split) {
            let function = &image.functions.rows[id as usize];
            let ranges = details.exception_table.and_then(|table| call_ranges(&image.elf, table, function.address));
            for pad in ranges.iter().flatten().map(|range| range.landing_pad) {
                if !function.addresses().contains(&pad) && image.functions.surrounding(pad).is_some() {
                    self.entries.push(pad);
                    self.entangled.push(image.functions.whole(FuncId(id)));
                }
            }
        }
    }

    pub fn entries_in(&self, addresses: Range<u64>) -> &[u64] {
        within(&self.entries, addresses, |&entry| entry)
    }

    pub fn labels_in(&self, addresses: Range<u64>) -> &[(u64, bool)] {
        within(&self.labels, addresses, |label| label.0)
    }

    pub fn is_entangled(&self, image: &Image, id: FuncId) -> bool {
        self.entangled.binary_search(&image.functions.whole(id)).is_ok()
    }
}

fn within<T>(sorted: &[T], addresses: Range<u64>, address: impl Fn(&T) -> u64) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| address(item) < addresses.start)..];
    &rest[..rest.partition_point(|item| address(item) < addresses.end)]
}

fn survey(image: &Image, decoder: &dyn Decoder) -> Survey {
    let functions = image.functions.rows.par_iter().enumerate().filter(|(_, function)| !function.is_plt_stub);
    let surveys = functions.fold(Survey::default, |mut found, (row, _)| {
        decoder.survey(image, &image.body(FuncId(row as u32)), &mut found);
        found
    });
    surveys.reduce(Survey::default, |mut all, more| {
        all.entries.extend(more.entries);
        all.tables.extend(more.tables);
        all.dispatchers.extend(more.dispatchers);
        all.dead_ends.extend(more.dead_ends);
        all
    })
}

/// The entries and the labels that relocations give.
fn relocated(image: &Image, release: u32) -> (Vec<u64>, Vec<(u64, bool)>) {
    let (kind, functions) = (|r_type| image.abi.relocation_kind(r_type), &image.functions);
    let (mut entries, mut labels) = (Vec::new(), Vec::new());
    if release >= 21 {
        let rebased = image.dynamic.all().filter(|relocation| kind(relocation.r_type) == RelocationKind::Rebased);
        for target in rebased.map(|relocation| relocation.target()).filter(|&it| functions.surrounding(it).is_some()) {
            // The labels of a computed goto are secondary entries only in releases 21 and 22.
            if release >= 23 { labels.push((target, true)) } else { entries.push(target) }
        }
    }
    // In a binary that can be loaded anywhere, the loader has a relocation for every address.
    if image.abi.loader_overrides_linker() && image.elf.is_position_independent {
        return (entries, labels);
    }
    let kept = image.relocations.iter().flat_map(|relocations| relocations.all());
    for relocation in kept.filter(|relocation| kind(relocation.r_type) == RelocationKind::Address) {
        let target = relocation.target();
        let Some(holder) = functions.surrounding(target) else { continue };
        let names_other_function = relocation.symbol_type != object::elf::STT_SECTION
            && functions.containing(relocation.symbol_address).is_some_and(|named| named != holder);
        if names_other_function {
            continue;
        }
        match functions.containing(relocation.address) {
            Some(source) if source != holder => entries.push(target),
            source => labels.push((target, source.is_none())),
        }
    }
    (entries, labels)
}
