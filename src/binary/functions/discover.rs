//! Functions from symbols, then from the PLT, then from unwind entries that nothing names.

use super::naming::Namer;
use super::{AddressIndex, Details, Function, Functions, fragments};
use crate::binary::elf::{DynamicRelocations, Elf, Frame, Symbol, SymbolKind, Symbols};
use crate::binary::ids::FuncId;
use crate::names;

/// An entry of the PLT.
pub struct Stub {
    pub address: u64,
    pub size: u32,
    pub slot: u64,
}

const PLT_SECTIONS: [&str; 4] = [".plt", ".plt.got", ".plt.sec", ".iplt"];

/// A function whose size may still be unknown, which is 0.
struct Draft {
    function: Function,
    details: Details,
    aliases: Vec<String>,
}

impl Draft {
    fn new(name: String, address: u64, size: u64) -> Self {
        let size = size.try_into().unwrap_or(0);
        let function = Function { name, address, size, is_plt_stub: false };
        Self { function, details: Details::default(), aliases: Vec::new() }
    }

    fn covers(&self, address: u64) -> bool {
        address.wrapping_sub(self.function.address) < self.function.size.into()
    }

    /// Whether this symbol is a label in the function's code, rather than something that ends it.
    fn tolerates(&self, symbol: &Symbol) -> bool {
        symbol.size == 0 && self.covers(symbol.address) || symbol.kind == SymbolKind::Label && !symbol.is_global
    }
}

/// `stubs_in` decodes a PLT section, given its name, address and bytes.
pub fn discover(
    elf: &Elf,
    symbols: &Symbols,
    frames: &[Frame],
    dynamic: &DynamicRelocations,
    stubs_in: impl Fn(&str, u64, &[u8]) -> Vec<Stub>,
) -> Functions {
    let mut inner_symbols = Vec::new();
    let mut drafts = from_symbols(elf, symbols, frames, &mut inner_symbols);

    let mut stubs = Vec::new();
    for section in PLT_SECTIONS.iter().filter_map(|name| elf.section(name)).filter(|section| section.has_contents()) {
        let found = stubs_in(&section.name, section.address, elf.contents(section));
        stubs.extend(found.iter().filter_map(|stub| name_stub(stub, dynamic, &drafts)));
        stubs.push(Draft::new(format!("__BOLT_PSEUDO_{}", section.name), section.address, 0));
    }
    for stub in stubs.iter_mut() {
        stub.function.is_plt_stub = true;
    }
    add(&mut drafts, stubs);

    let unnamed = frames.iter().filter(|frame| {
        let before = drafts[..drafts.partition_point(|draft| draft.function.address <= frame.address)].last();
        !before.is_some_and(|draft| draft.function.address == frame.address || draft.covers(frame.address))
    });
    let name = |frame: &Frame| format!("__BOLT_FDE_FUNCat{:x}", frame.address);
    let unnamed = unnamed.map(|frame| {
        let mut draft = Draft::new(name(frame), frame.address, frame.size);
        (draft.details.frame, draft.details.exception_table) = (Some(frame.offset), frame.exception_table);
        draft
    });
    let unnamed = unnamed.collect();
    add(&mut drafts, unnamed);

    drafts.retain(|draft| elf.section_at(draft.function.address).is_some_and(|s| s.is_code() && s.has_contents()));
    resolve_bounds(&mut drafts, elf, symbols, &mut inner_symbols);

    let (mut rows, mut details) = (Vec::with_capacity(drafts.len()), Vec::with_capacity(drafts.len()));
    let mut aliases = Vec::new();
    for (draft, id) in drafts.into_iter().zip(0..) {
        rows.push(draft.function);
        let first_alias = aliases.len() as u32;
        details.push(Details { aliases: first_alias..first_alias + draft.aliases.len() as u32, ..draft.details });
        aliases.extend(draft.aliases.into_iter().map(|alias| (FuncId(id), alias)));
    }
    let (by_address, by_name) = (AddressIndex::new(&rows), Default::default());
    let mut functions = Functions { rows, details, inner_symbols, aliases, by_address, by_name };
    functions.index_names();
    fragments::link(&mut functions, symbols);
    functions
}

fn from_symbols(elf: &Elf, symbols: &Symbols, frames: &[Frame], inner_symbols: &mut Vec<u64>) -> Vec<Draft> {
    let mut namer = Namer::new(symbols);
    let mut drafts: Vec<Draft> = Vec::with_capacity(frames.len());
    let mut next_frame = 0;
    for (symbol, row) in symbols.sorted.iter().zip(0..) {
        let in_plt = || elf.section_at(symbol.address).is_some_and(|s| PLT_SECTIONS.contains(&s.name.as_str()));
        if symbol.kind == SymbolKind::Section && in_plt() {
            continue;
        }
        let name = namer.name(symbol);
        if symbol.code_end.is_none_or(|end| symbol.address == end) {
            continue;
        }
        if let Some(previous) = drafts.last() {
            let is_inside = previous.covers(symbol.address);
            let is_label = previous.function.size == 0 && previous.tolerates(symbol);
            if symbol.kind != SymbolKind::Function && (is_inside || is_label) {
                continue;
            }
            if is_inside && symbol.address != previous.function.address {
                inner_symbols.push(symbol.address);
                continue;
            }
        }

        match drafts.last_mut().filter(|previous| previous.function.address == symbol.address) {
            Some(same) => {
                same.function.size = same.function.size.max(symbol.size.try_into().unwrap_or(0));
                same.details.symbols.end = row + 1;
                same.aliases.extend(Some(name.primary()).filter(|name| *name != same.function.name));
                same.aliases.extend(name.with_file());
            }
            None => {
                next_frame += frames[next_frame..].iter().take_while(|frame| frame.address < symbol.address).count();
                let frame = frames.get(next_frame).filter(|frame| frame.address == symbol.address);
                let mut draft =
                    Draft::new(name.primary(), symbol.address, symbol.size.max(frame.map_or(0, |f| f.size)));
                let straddles = |before: &Frame| symbol.address - before.address < before.size;
                draft.details.is_disputed = frame.is_none() && frames[..next_frame].last().is_some_and(straddles);
                draft.details.exception_table = frame.and_then(|frame| frame.exception_table);
                draft.details.frame = frame.map(|frame| frame.offset);
                draft.details.symbols = row..row + 1;
                draft.aliases.extend(name.with_file());
                drafts.push(draft);
            }
        }
    }
    drafts
}

/// A stub to one of the binary's own functions takes its primary name, whichever alias is called.
fn name_stub(stub: &Stub, dynamic: &DynamicRelocations, functions: &[Draft]) -> Option<Draft> {
    let (relocation, symbol) = dynamic.at(stub.slot)?;
    // A slot without a symbol is filled by an indirect function's resolver.
    let address = if symbol.is_empty() { relocation.target() } else { relocation.symbol_address };
    let name = match functions.binary_search_by_key(&address, |draft| draft.function.address) {
        Ok(row) => functions[row].function.name.as_str().into(),
        Err(_) => (!symbol.is_empty()).then(|| names::from_bytes(symbol))?,
    };
    let mut draft = Draft::new([&name, "@PLT"].concat(), stub.address, stub.size.into());
    draft.details.slot = Some(stub.slot);
    Some(draft)
}

/// Keeps the address order. Where an address is taken, the earlier function stays.
fn add(drafts: &mut Vec<Draft>, more: Vec<Draft>) {
    if !more.is_empty() {
        drafts.extend(more);
        drafts.sort_by_key(|draft| draft.function.address);
        drafts.dedup_by_key(|draft| draft.function.address);
    }
}

/// A function may reach as far as the next function, the next symbol that is no label, or the end of its section.
fn resolve_bounds(drafts: &mut [Draft], elf: &Elf, symbols: &Symbols, inner_symbols: &mut Vec<u64>) {
    let mut rest = symbols.sorted.iter().peekable();
    for row in 0..drafts.len() {
        let next_function = drafts.get(row + 1).map_or(u64::MAX, |next| next.function.address);
        let draft = &mut drafts[row];
        let start = draft.function.address;
        let hard_limit = elf.section_at(start).map_or(start, |section| section.end()).min(next_function);
        let mut limit = hard_limit;
        while let Some(symbol) = rest.next_if(|symbol| symbol.address < limit) {
            let is_entry = symbol.kind == SymbolKind::Function && draft.covers(symbol.address);
            if symbol.address > start && (is_entry || draft.tolerates(symbol)) {
                inner_symbols.push(symbol.address);
            } else if symbol.address > start {
                limit = symbol.address;
            }
        }
        let room = |limit: u64| u32::try_from(limit - start).unwrap_or(u32::MAX);
        let size = if draft.function.size == 0 { room(limit) } else { draft.function.size };
        draft.details.is_disputed |= size > room(limit);
        draft.details.is_padded = size < room(limit);
        // Functions never overlap, so reading them all costs no more than reading the file.
        draft.function.size = size.min(room(hard_limit));
    }
}
