//! From a function's instructions to its CFG, by llvm-bolt's rules.

mod blocks;
mod depth_first;
mod hashes;
mod indirect;
mod starts;

pub use depth_first::depth_first_order;
pub use hashes::function_hash;
use indirect::Mode;
use starts::Starts;

use super::cfg::{Cfg, Exit};
use super::decoder::Decoder;
use super::elf::call_ranges;
use super::ids::FuncId;
use super::image::Image;
use super::references::References;

/// Whether llvm-bolt leaves the function alone, whatever its code.
pub fn is_skipped(image: &Image, id: FuncId) -> bool {
    let details = &image.functions.details[id.index()];
    details.is_disputed || details.is_split && image.relocations.is_none()
}

/// `None` for a PLT stub, and for code that cannot be decoded.
pub fn cfg(image: &Image, decoder: &dyn Decoder, references: &References, id: FuncId) -> Option<Cfg> {
    let body = image.body(id);
    let has_relocations = image.relocations.is_some();
    if image.functions.rows[id.index()].is_plt_stub {
        return None;
    }
    let mut listing = decoder.list(image, &body, &references.tables)?;
    let table = body.details.exception_table;
    let call_ranges = table.and_then(|table| call_ranges(&image.elf, table, body.address)).unwrap_or_default();
    let starts = Starts::find(image, references, &body, &listing, &call_ranges)?;
    let (mut cfg, jumps) = blocks::cut(image, references, &body, &listing, &starts, &call_ranges);

    let is_pointed_into = references.labels_in(body.addresses()).iter().any(|&(_, from_data)| from_data)
        || listing.tables.iter().flat_map(|table| &table.targets).any(|&target| body.contains(target));
    let classify = |mode| indirect::classify(&cfg, &listing, &jumps, mode);
    let classified = classify(Mode::Default);
    let strict = classify(if has_relocations { Mode::Strict { is_pointed_into } } else { Mode::Default });
    cfg.is_skipped = listing.is_unsupported || is_skipped(image, id);
    cfg.is_simple = classified.is_explained
        && !cfg.is_skipped
        && listing.taken_labels.is_empty()
        && !references.is_entangled(image, id)
        && (has_relocations || references.entries_in(body.addresses()).is_empty());

    let strict_mode_hash = (strict.tail_calls != classified.tail_calls).then(|| {
        let mut instructions = listing.instructions.clone();
        for jump in strict.tail_calls.iter().map(|&row| &jumps[row]) {
            instructions[jump.instruction].opcode = jump.facts.tail_call_opcode;
        }
        function_hash(decoder, [&instructions[..]])
    });
    for jump in classified.tail_calls.iter().map(|&row| &jumps[row]) {
        listing.rename(jump.instruction, jump.facts.tail_call_opcode, decoder.spelling(jump.facts.tail_call_opcode));
        if cfg.blocks[jump.block].exit == Exit::Unknown {
            cfg.blocks[jump.block].exit = Exit::TailCall;
        }
    }
    hashes::hash_blocks(decoder, image.elf.architecture, &listing, &mut cfg);
    cfg.hash = function_hash(decoder, [&listing.instructions[..]]);
    cfg.strict_mode_hash = strict_mode_hash.unwrap_or(cfg.hash);
    cfg.table_neighbours = listing.tables.iter().filter_map(|table| table.stopped_by).collect();
    cfg.instructions = listing.instructions;
    Some(cfg)
}
