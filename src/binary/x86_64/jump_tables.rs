//! Where a jump table ends. Like llvm-bolt, this goes by the entries and not by the bounds check before the jump.

use iced_x86::Instruction;

use super::decode;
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

    let tables = own.iter().enumerate().map(|(row, &(address, is_relative))| {
        let later = &all[all.partition_point(|start| start.address <= address)..];
        let foreign = later.iter().find(|start| start.function != body.id);
        let next =
            own.get(row + 1).map_or(u64::MAX, |next| next.0).min(foreign.map_or(u64::MAX, |start| start.address));
        let room = ((next - address) / if is_relative { 4 } else { 8 }) as usize;
        let targets = vouched_targets(image, body, address, is_relative).take(room + 1);
        let mut targets: Vec<u64> = targets.take_while(|&target| is_instruction(target)).collect();
        let stopped_by =
            foreign.filter(|start| start.address == next && targets.len() > room).map(|start| start.function);
        targets.truncate(room);
        Table { address, is_relative, targets, stopped_by }
    });
    tables.collect()
}
