//! Function orders and call graphs as the files that llvm-bolt, lld and Graphviz read.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ProfiledCalls;
use crate::binary::{Binary, FuncId, Thunk};
use crate::names;
use crate::support::Problem;
use crate::support::files;

/// The tool that an order is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// `-function-order`
    Bolt,
    /// `--symbol-ordering-file`
    Lld,
}

/// The names in an order file, without blank lines and `#` comments. Fails if it has none.
pub fn read_order(path: &Path) -> Result<Vec<String>, Problem> {
    let bytes = files::map(path)?;
    if bytes.contains(&0) {
        let remedy = "give a list of symbols, one a line, saved as UTF-8";
        return Err(
            Problem::new("bad_order", "it holds NUL bytes, as UTF-16 text or a binary would", remedy).in_file(path)
        );
    }
    let text = names::from_bytes(&bytes);
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
    let names: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect();
    if names.is_empty() {
        return Err(Problem::new("empty_order", "it names nothing", "copy or write the file again").in_file(path));
    }
    Ok(names)
}

/// The name by which lld knows a function before it links, if the function has one by then.
pub(crate) fn linker_name(binary: &Binary, id: FuncId) -> Option<&str> {
    const MADE_BY_TOOLS: [&str; 3] = ["__BOLT_FDE_FUNCat", "__CortexA53843419_", "."];
    let function = binary.function(id);
    let mut symbols = std::iter::once(function.name.as_str()).chain(binary.aliases(id)).map(names::symbol);
    let symbol = symbols.find(|symbol| !MADE_BY_TOOLS.iter().any(|prefix| symbol.starts_with(prefix)))?;
    if function.is_plt_stub || binary.thunk(id) == Some(Thunk::Veneer) { None } else { symbol.split('@').next() }
}

/// lld warns once for each object in which it discards a listed local symbol, as it does with the copies of C++ inline
/// functions' cold pieces and of inline variables' initialisers. Neither is hot enough to be worth that.
pub(crate) fn lld_may_warn_of(symbol: &str) -> bool {
    symbol.starts_with("__cxx_global_")
        || symbol.starts_with("_Z") && (names::is_fragment(symbol) || symbol.ends_with(".eh"))
}

/// The lines of an order file: only names that the reader takes without a warning, and each once.
pub fn order_lines<'a>(binary: &'a Binary, order: &[FuncId], reader: Reader) -> Vec<&'a str> {
    let mut lines = known_names(binary, order, reader);
    lines.retain(|name| reader == Reader::Bolt || !lld_may_warn_of(name));
    lines
}

fn known_names<'a>(binary: &'a Binary, order: &[FuncId], reader: Reader) -> Vec<&'a str> {
    let name = |&id: &FuncId| match reader {
        Reader::Bolt => Some(binary.function(id).name.as_str()),
        Reader::Lld => linker_name(binary, id),
    };
    let mut lines = order.iter().filter_map(name).filter(|name| !name.contains(char::is_control)).collect();
    keep_first(&mut lines);
    lines
}

/// Drops repeated lines, of which lld warns.
pub(crate) fn keep_first<T: Clone + Eq + std::hash::Hash>(lines: &mut Vec<T>) {
    let mut seen = FxHashSet::default();
    lines.retain(|line| seen.insert(line.clone()));
}

/// Every function that has this ELF symbol: the global one, and then the local ones.
pub(crate) fn functions_named(binary: &Binary, symbol: &str) -> impl Iterator<Item = FuncId> {
    let locals = (1..).map_while(move |number| binary.find(&format!("{symbol}/{number}")));
    binary.find(symbol).into_iter().chain(locals)
}

/// Finds what stands in a new order for each name of an old one.
pub(crate) struct Successors<'a> {
    binary: &'a Binary,
    reader: Reader,
    /// lld orders data too.
    data: FxHashSet<Cow<'a, str>>,
    /// For a name that could stand for any of a few functions, all of them.
    duplicates: FxHashMap<&'a str, Vec<FuncId>>,
}

impl<'a> Successors<'a> {
    pub fn new(binary: &'a Binary, reader: Reader) -> Self {
        let data = if reader == Reader::Lld { binary.data_symbols().collect() } else { FxHashSet::default() };
        Self { binary, reader, data, duplicates: FxHashMap::default() }
    }

    /// Without the old binary, nothing tells `f.llvm.1` from `f.llvm.2` once both have new numbers. A cold function in
    /// an order costs little and a hot one left out much, so all are listed. Returns the warning that says so.
    pub fn guess_among_duplicates(&mut self, listed: &[&'a str]) -> Option<Problem> {
        /// Beyond this, as with the instances of a Rust generic, they would crowd the hot code apart.
        const MOST_LISTED: usize = 8;
        let binary = self.binary;
        let (kept, renamed): (Vec<&str>, Vec<&str>) =
            listed.iter().partition(|name| functions_named(binary, name).next().is_some());
        let kept: FxHashSet<FuncId> = kept.iter().flat_map(|name| functions_named(binary, name)).collect();
        let mut by_stable_name: FxHashMap<_, Vec<FuncId>> =
            renamed.iter().map(|name| (names::stable(name), Vec::new())).collect();
        for id in (0..binary.functions().len() as u32).map(FuncId).filter(|id| !kept.contains(id)) {
            if let Some(candidates) = by_stable_name.get_mut(&names::stable(&binary.function(id).name)) {
                candidates.push(id);
            }
        }
        let mut guessed = Vec::new();
        for name in renamed {
            let candidates = &by_stable_name[&names::stable(name)];
            if candidates.len() > 1 {
                guessed.push(name);
            }
            if (2..=MOST_LISTED).contains(&candidates.len()) {
                self.duplicates.insert(name, candidates.clone());
            }
        }
        let cause = format!(
            "{} of its names, such as `{}`, fit several functions; up to {MOST_LISTED} are all listed, and of more, one is guessed",
            guessed.len(),
            guessed.first()?
        );
        Some(Problem::new("ambiguous_symbols", cause, "give the old binary, whose code tells them apart"))
    }

    /// `function` is what the matcher found that the name has become.
    pub fn of(&self, name: &'a str, function: Option<FuncId>) -> Vec<&'a str> {
        if let Some(duplicates) = self.duplicates.get(name) {
            return known_names(
                self.binary,
                &Vec::from_iter(function.into_iter().chain(duplicates.iter().copied())),
                self.reader,
            );
        }
        let same_named: Vec<_> = functions_named(self.binary, name).collect();
        match function {
            _ if same_named.is_empty() && self.data.contains(name) => vec![name],
            Some(function) if !same_named.contains(&function) => known_names(self.binary, &[function], self.reader),
            // A symbol moves every local function that has it.
            _ => known_names(self.binary, &same_named, self.reader),
        }
    }
}

/// The warning for names of an old order that have become nothing.
pub(crate) fn lost_symbols(order: &Path, lost: &[&str]) -> Option<Problem> {
    let cause = match lost.len() {
        0 => return None,
        1 => format!("`{}` is not in the new binary and was left out", lost[0]),
        count => format!("`{}` and {} more are not in the new binary and were left out", lost[0], count - 1),
    };
    Some(Problem::new("lost_symbols", cause, "if they were hot, make a new order from a profile").in_file(order))
}

pub(crate) fn write_lines(out: &mut dyn Write, lines: &[impl AsRef<str>]) -> io::Result<()> {
    lines.iter().try_for_each(|line| {
        out.write_all(&names::to_bytes(line.as_ref()))?;
        out.write_all(b"\n")
    })
}

/// For lld's `--call-graph-ordering-file`, which has no way to quote a name with a space.
pub(crate) fn write_lld_graph(out: &mut dyn Write, binary: &Binary, calls: &ProfiledCalls) -> io::Result<()> {
    let name = |id| {
        linker_name(binary, id)
            .filter(|name| !name.contains(|c: char| c.is_whitespace() || c.is_control()) && !lld_may_warn_of(name))
    };
    for (caller, callee, arc) in calls.arcs() {
        if let (Some(caller), Some(callee)) = (name(caller), name(callee)) {
            write_lines(out, &[format!("{caller} {callee} {}", arc.weight)])?;
        }
    }
    Ok(())
}

/// The `most` heaviest arcs and the functions at their ends.
pub(crate) fn write_dot(out: &mut dyn Write, binary: &Binary, calls: &ProfiledCalls, most: usize) -> io::Result<()> {
    let mut arcs: Vec<_> = calls.arcs().collect();
    arcs.sort_by_key(|(_, _, arc)| std::cmp::Reverse(arc.weight));
    arcs.truncate(most);
    writeln!(out, "digraph calls {{\n  rankdir=LR;\n  node [shape=box];")?;
    for id in arcs.iter().flat_map(|&(caller, callee, _)| [caller, callee]).collect::<BTreeSet<_>>() {
        let function = binary.function(id);
        let name = names::demangle(&function.name);
        let short = if name.namespace.is_empty() { name.base } else { format!("{}::{}", name.namespace, name.base) };
        let (label, tooltip) = (dot_text(&short), dot_text(&function.name));
        writeln!(out, r#"  f{} [label="{label}\n{} bytes", tooltip="{tooltip}"];"#, id.0, function.size)?;
    }
    for (caller, callee, arc) in &arcs {
        let width = 1.0 + 5.0 * (arc.weight as f64 / arcs[0].2.weight as f64).sqrt();
        writeln!(out, r#"  f{} -> f{} [label="{}", penwidth={width:.1}];"#, caller.0, callee.0, arc.weight)?;
    }
    writeln!(out, "}}")
}

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
fn dot_text(text: &str) -> String {
    text.replace('\\', r"\\").replace('&', "&amp;").replace('"', "&quot;").replace(char::is_control, " ")
}
