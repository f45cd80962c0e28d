//! A finished cluster file with its symbol order, and the symbols that clang will give each function's pieces.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use super::model::{BlockId, ClusterFile, Entry};
use super::program::symbols;
use crate::binary::{Binary, FuncId};
use crate::callgraph::{Reader, keep_first, linker_name, lld_may_warn_of, order_lines, write_lines};
use crate::names;
use crate::support::Problem;
use crate::support::files;

/// Clusters for clang, with the symbol order for lld that goes with them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub clusters: ClusterFile,
    /// For lld's `--symbol-ordering-file`.
    pub symbol_order: Vec<String>,
}

/// A listed block and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterRow<'a> {
    pub function: &'a str,
    pub module: Option<&'a str>,
    pub cluster: u32,
    pub position: u32,
    pub block: u32,
    pub clone: u32,
}

impl Layout {
    /// Writes both files or neither, since an order names the pieces that its own clusters make.
    pub fn save(&self, clusters: &Path, symbol_order: Option<&Path>) -> Result<(), Problem> {
        let mut order_saved = Ok(());
        let clusters_saved = files::write_whole(clusters, |out| {
            out.write_all(&names::to_bytes(&self.clusters.to_string()))?;
            out.flush()?;
            if let Some(path) = symbol_order {
                order_saved = files::write_whole(path, |out| write_lines(out, &self.symbol_order));
            }
            order_saved.clone().map_err(std::io::Error::other)
        });
        order_saved.and(clusters_saved)
    }

    /// Every listed block, in the file's order.
    pub fn rows(&self) -> impl Iterator<Item = ClusterRow<'_>> {
        self.clusters.entries.iter().flat_map(|entry| {
            let (function, module) = (entry.names[0].as_str(), entry.module.as_deref());
            (0..).zip(&entry.clusters).flat_map(move |(cluster, blocks)| {
                let row = move |(position, id): (u32, &BlockId)| ClusterRow {
                    function,
                    module,
                    cluster,
                    position,
                    block: id.base,
                    clone: id.clone,
                };
                (0..).zip(blocks).map(row)
            })
        })
    }
}

/// A section of a split function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// The one with the entry block, which keeps the function's symbol.
    Main,
    Cluster(u32),
    LandingPads,
    Cold,
}

impl Piece {
    /// The function and the piece that a symbol names.
    pub fn of(symbol: &str) -> (&str, Self) {
        let numbered = || {
            symbol.rsplit_once(".__part.").and_then(|(name, number)| Some((name, Self::Cluster(number.parse().ok()?))))
        };
        let suffixed = |suffix, piece| symbol.strip_suffix(suffix).map(|name| (name, piece));
        numbered()
            .or_else(|| suffixed(".cold", Self::Cold))
            .or_else(|| suffixed(".eh", Self::LandingPads))
            .unwrap_or((symbol, Self::Main))
    }

    pub fn is_hot(self) -> bool {
        self < Self::LandingPads
    }
}

/// A function's new entry.
pub struct Placed {
    pub function: FuncId,
    pub entry: Entry,
    /// In order.
    pub pieces: Vec<Piece>,
    pub hot_size: u32,
}

impl Placed {
    pub fn new(machine: &Machine, entry: Entry) -> Self {
        let listed =
            (0..).zip(&entry.clusters).flat_map(|(number, cluster)| cluster.iter().map(move |&block| (block, number)));
        let cluster_of: FxHashMap<BlockId, u32> = listed.collect();
        let blocks = || machine.originals().map(|row| machine.block(row));
        let section = |id: u32| cluster_of.get(&id.into()).map_or(Piece::Cold, |&number| Piece::Cluster(number));
        let pad_sections: FxHashSet<_> =
            blocks().filter(|block| block.is_landing_pad).map(|block| section(block.id)).collect();
        let originals = blocks().map(|block| {
            if block.is_landing_pad && pad_sections.len() > 1 { Piece::LandingPads } else { section(block.id) }
        });
        let copies = cluster_of.iter().filter(|(block, _)| block.clone > 0).map(|(_, &number)| Piece::Cluster(number));
        let main = section(machine.block(0).id);
        let mut pieces: Vec<_> =
            originals.chain(copies).map(|piece| if piece == main { Piece::Main } else { piece }).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let sizes = blocks().filter(|block| section(block.id) == main).map(|block| block.size);
        Self { function: machine.function, hot_size: sizes.fold(0, u32::saturating_add), pieces, entry }
    }

    /// `None` if there is no such piece, or if aliases leave its name in doubt.
    pub fn symbol(&self, binary: &Binary, piece: Piece) -> Option<String> {
        let suffix = match self.pieces.contains(&piece).then_some(piece)? {
            Piece::Main => return linker_name(binary, self.function).map(str::to_owned),
            Piece::Cluster(number) => &format!("__part.{number}"),
            Piece::LandingPads => "eh",
            Piece::Cold => "cold",
        };
        Some(format!("{}.{suffix}", defined_name(&symbols(binary, self.function))?))
    }

    /// The hot or the cold pieces that are worth adding to an order.
    pub fn symbols(&self, binary: &Binary, hot: bool) -> impl Iterator<Item = String> {
        let pieces = self.pieces.iter().filter(move |piece| piece.is_hot() == hot);
        pieces.filter_map(|&piece| self.symbol(binary, piece)).filter(|symbol| !lld_may_warn_of(symbol))
    }
}

/// Of a C++ constructor's or destructor's two variants, clang defines the second and makes the first its alias.
fn defined_name<'a>(symbols: &[&'a str]) -> Option<&'a str> {
    match *symbols {
        [only] => Some(only),
        [one, other] => {
            let (first, second) = (one.min(other), one.max(other));
            let differences = first.bytes().zip(second.bytes()).filter(|(a, b)| a != b);
            (first.len() == second.len() && first.starts_with("_Z") && differences.eq([(b'1', b'2')])).then_some(second)
        }
        _ => None,
    }
}

/// Of entries that clang could not tell apart, the first stays if they are all for copies of one function.
/// Otherwise none does, since each would misplace the others' blocks.
pub fn drop_clashes(binary: &Binary, placed: &mut Vec<Placed>, warnings: &mut Vec<Problem>) {
    let mut same_named: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, placed) in placed.iter().enumerate() {
        for name in placed.entry.names.iter() {
            same_named.entry(name).or_default().push(index);
        }
    }
    let body = |placed: &Placed| binary.cfg(placed.function).map(|cfg| cfg.hash);
    let stays = |(index, this): (usize, &Placed)| {
        let others = this.entry.names.iter().flat_map(|name| &same_named[name.as_str()]);
        let mut rivals = others.copied().filter(|&other| placed[other].entry.shares_module(&this.entry));
        if !this.entry.names.is_empty() && rivals.clone().all(|other| body(&placed[other]) == body(this)) {
            return rivals.all(|other| other >= index);
        }
        let name = &binary.function(this.function).name;
        let cause = format!("`{name}` gets no clusters, since a cluster file cannot name it alone");
        let remedy = "build with -g or -funique-internal-linkage-names";
        warnings.push(Problem::new("ambiguous_function", cause, remedy).in_file(binary.path()));
        false
    };
    let mut stay = placed.iter().enumerate().map(stays).collect::<Vec<_>>().into_iter();
    placed.retain(|_| stay.next() == Some(true));
}

/// The hot pieces of the functions in `order`, and then their cold ones.
pub fn symbol_order(binary: &Binary, order: &[FuncId], placed: &[Placed]) -> Vec<String> {
    let placed: FxHashMap<FuncId, &Placed> = placed.iter().map(|placed| (placed.function, placed)).collect();
    let mut lines = Vec::new();
    for hot in [true, false] {
        for &id in order {
            match placed.get(&id) {
                Some(placed) => lines.extend(placed.symbols(binary, hot)),
                // The pieces that a binary is already split into will not be in the next build.
                None if binary.parent(id).is_some_and(|parent| placed.contains_key(&parent)) => {}
                None => lines.extend(order_lines(binary, &[id], Reader::Lld).into_iter().map(str::to_owned)),
            }
        }
    }
    keep_first(&mut lines);
    lines
}
