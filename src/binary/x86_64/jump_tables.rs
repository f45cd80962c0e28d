//! Where a jump table ends. Like llvm-bolt, this goes by the entries and not by the bounds check before the jump.

use iced_x86::Instruction;

use super::decode;
use super::scan::scan;
use crate::binary::decoder::TableStart;
use crate::binary::image::{Body, Image};
use crate::binary::listing::Table;

/// The entries from this address on that lead to the function's end, into it or into one of its relatives.
fn targets(image: &Image, body: &Body, address: u64, is_relative: bool) -> impl Iterator<Item = u64> {
    let section = image.elf.section_at(address).filter(|section| !section.is_code());
    let bytes = section.and_then(|section| image.elf.contents(section).get((address - section.address) as usize..));
    let entries = bytes.unwrap_or_default().chunks_exact(if is_relative { 4 } else { 8 });
    let targets = entries.map(move |entry| match *entry {
        [a, b, c, d] => address.wrapping_add_signed(i32::from_le_bytes([a, b, c, d]).into()),
        _ => entry.try_into().map_or(0, u64::from_le_bytes),
    });
    let whole = image.functions.whole(body.id);
    targets.take_while(move |&target| {
        body.contains(target)
            || target == body.addresses().end
            || body.details.is_split
                && image.functions.containing(target).is_some_and(|id| image.functions.whole(id) == whole)
    })
}

/// [`targets`], up to the end of the table's symbol and of its relocations.
fn vouched_targets(image: &Image, body: &Body, address: u64, is_relative: bool) -> impl Iterator<Item = u64> {
    let entry_size = if is_relative { 4 } else { 8 };
    let symbol = image.symbols.from(address).iter().take_while(|s| s.address == address).find(|s| s.size > 0);
    let limit = symbol.map_or(usize::MAX, |symbol| symbol.size as usize / entry_size);
    let mut relocations = image.relocations_in(address..u64::MAX);
    let places = (address..=u64::MAX).step_by(entry_size).take_while(move |&place| {
        // In position-independent code an absolute entry is the loader's to fill, and llvm-bolt sees no relocation.
        image.relocations.is_none()
            || relocations.next().is_some_and(|relocation| relocation.address == place)
                && (is_relative || !image.elf.is_position_independent)
    });
    targets(image, body, address, is_relative).zip(places).map(|(target, _)| target).take(limit)
}

/// It takes two entries, of which all that lead to the function's start or end count as one.
pub fn is_table(image: &Image, body: &Body, address: u64, is_relative: bool) -> bool {
    if targets(image, body, address, is_relative).next().is_none() {
        return false;
    }
    let (mut ordinary, mut has_special) = (0, false);
    vouched_targets(image, body, address, is_relative).any(|target| {
        let is_special = target == body.address || target == body.addresses().end;
        ordinary += u32::from(!is_special);
        has_special |= is_special;
        ordinary + u32::from(has_special) >= 2
    })
}

/// Reads a function's tables, given their sorted addresses and whether each is relative.
pub fn read(image: &Image, body: &Body, code: &[Instruction], own: &[(u64, bool)], all: &[TableStart]) -> Vec<Table> {
    let mut relatives: Vec<(_, Vec<Instruction>)> = Vec::new();
    let mut is_instruction = |target: u64| {
        let starts_at = |code: &[Instruction]| code.binary_search_by_key(&target, Instruction::ip).is_ok();
        if body.contains(target) || target == body.addresses().end {
            return starts_at(code) || !body.contains(target);
        }
        let Some(id) = image.functions.containing(target) else { return false };
        let row = relatives.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
            let relative = image.body(id);
            relatives.push((id, decode(relative.code, relative.address).into_iter().collect()));
            relatives.len() - 1
        });
        starts_at(&relatives[row].1)
    };

    let tables = own.iter().map(|&(address, is_relative)| {
        let mut table = Table { address, is_relative, targets: Vec::new(), stopped_by: None };
        let places = (address..=u64::MAX).step_by(if is_relative { 4 } else { 8 });
        for (target, place) in vouched_targets(image, body, address, is_relative).zip(places) {
            let is_next_table = place > address && own.binary_search_by_key(&place, |start| start.0).is_ok();
            if is_next_table || !is_instruction(target) {
                break;
            }
            let later = &all[all.partition_point(|start| start.address < place)..];
            let mut here = later.iter().take_while(|start| start.address == place && place > address);
            table.stopped_by = here.find(|start| is_known(image, start)).map(|start| start.function);
            if table.stopped_by.is_some() {
                break;
            }
            table.targets.push(target);
        }
        table
    });
    tables.collect()
}

/// Without relocations, llvm-bolt knows a table only from a jump through it.
fn is_known(image: &Image, start: &TableStart) -> bool {
    let owner = image.body(start.function);
    let is_jumped_through =
        || scan(image, &owner, |_, _| Some(())).is_some_and(|scan| scan.table_starts.contains(&(start.address, true)));
    image.relocations.is_some() || is_jumped_through()
}
