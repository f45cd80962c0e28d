//! Which function each `.cold` or `.warm` fragment, and each basic-block section, was split from.

use rayon::prelude::*;

use super::Functions;
use crate::binary::elf::{Symbol, Symbols};
use crate::binary::ids::{FuncId, rows};
use crate::names;

/// Files of one name, each with a local function of one name, beyond which the search for a parent gives up.
const MAX_SAME_NAMED: usize = 256;

pub fn link(functions: &mut Functions, symbols: &Symbols) {
    let links: Vec<(FuncId, Option<FuncId>)> = {
        let fragments = functions.names().filter_map(|(id, name)| Some((id, parent_name(name)?)));
        let fragments = fragments.filter(|(id, _)| !functions.rows[id.index()].is_plt_stub);
        fragments.map(|(id, name)| (id, find_parent(functions, symbols, id, name))).collect()
    };
    for (id, parent) in links {
        functions.details[id.index()].is_split = true;
        if let Some(parent) = parent.filter(|&parent| parent != id) {
            functions.details[id.index()].parent.get_or_insert(parent);
            functions.details[parent.index()].is_split = true;
        }
    }
    let section_of = |id: FuncId| {
        let symbol = names::symbol(&functions.rows[id.index()].name);
        let whole = symbol.strip_suffix(".eh").or_else(|| names::before_numbered(symbol, ".__part."))?;
        Some((id, find_parent(functions, symbols, id, whole)))
    };
    for (id, whole) in
        (0..functions.rows.len() as u32).into_par_iter().map(FuncId).filter_map(section_of).collect::<Vec<_>>()
    {
        functions.details[id.index()].section_of = whole;
    }
}

/// `None` for a name with its file, since the function also has one without.
fn parent_name(name: &str) -> Option<&str> {
    let is_suffix = |&dot: &usize| name[dot..].starts_with(".cold") || name[dot..].starts_with(".warm");
    let dot = memchr::memrchr_iter(b'.', name.as_bytes()).find(is_suffix)?;
    (name[dot..].matches('/').count() < 2 && dot < names::symbol(name).len()).then(|| &name[..dot])
}

/// A local function of the fragment's own file, else a global one, else one that the linker made local.
fn find_parent(functions: &Functions, symbols: &Symbols, fragment: FuncId, name: &str) -> Option<FuncId> {
    let symbols_of = |id: FuncId| symbols.sorted[rows(&functions.details[id.index()].symbols)].iter();
    let in_same_file = |own: &Symbol| {
        let file = names::from_bytes(symbols.file_name(own)?);
        let mut same_named =
            (1..=MAX_SAME_NAMED).map_while(|number| functions.find(&format!("{name}/{file}/{number}")));
        same_named.find(|&id| symbols_of(id).any(|symbol| symbol.file == own.file))
    };
    let local = symbols_of(fragment).take(MAX_SAME_NAMED).find_map(in_same_file);
    local.or_else(|| functions.find(name)).or_else(|| functions.find(&format!("{name}/1")))
}
