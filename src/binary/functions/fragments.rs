//! Which function each `.cold` or `.warm` fragment was split from.

use rustc_hash::FxHashMap;

use super::{Details, FuncId};
use crate::binary::cfg::rows;
use crate::binary::elf::{Symbol, Symbols};

pub fn link(details: &mut [Details], symbols: &Symbols) {
    let named = || {
        let functions = details.iter().zip(0..);
        functions.flat_map(|(details, id)| symbols.sorted[rows(&details.symbols)].iter().map(move |s| (FuncId(id), s)))
    };
    let fragments = named().filter_map(|(id, symbol)| Some((id, symbol, parent_name(symbols.name(symbol))?)));
    let fragments: Vec<(FuncId, &Symbol, &[u8])> = fragments.collect();
    if fragments.is_empty() {
        return;
    }

    let mut wanted: FxHashMap<&[u8], Candidates> = fragments.iter().map(|f| (f.2, Candidates::default())).collect();
    for (id, symbol) in named() {
        if let Some(candidates) = wanted.get_mut(symbols.name(symbol)) {
            if symbol.is_global {
                candidates.global = Some(id);
            } else {
                candidates.by_file.entry(symbol.file).or_insert(id);
                // GNU ld lists hidden symbols, which it makes local, last and under no file of their own.
                candidates.hidden = candidates.hidden.max(Some((symbol.file.unwrap_or(u32::MAX), id)));
            }
        }
    }
    for (id, symbol, name) in fragments {
        let Candidates { by_file, global, hidden } = &wanted[name];
        let parent = by_file.get(&symbol.file).copied().or(*global).or(hidden.map(|(_, id)| id));
        details[id.index()].is_split = true;
        if let Some(parent) = parent.filter(|&parent| parent != id) {
            details[id.index()].parent.get_or_insert(parent);
            details[parent.index()].is_split = true;
        }
    }
}

/// The functions of one name.
#[derive(Default)]
struct Candidates {
    by_file: FxHashMap<Option<u32>, FuncId>,
    global: Option<FuncId>,
    hidden: Option<(u32, FuncId)>,
}

fn parent_name(name: &[u8]) -> Option<&[u8]> {
    let is_suffix = |&dot: &usize| name[dot..].starts_with(b".cold") || name[dot..].starts_with(b".warm");
    memchr::memrchr_iter(b'.', name).find(is_suffix).map(|dot| &name[..dot])
}
