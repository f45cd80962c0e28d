//! Writes a profile as the fdata from which llvm-bolt gets the same counts as from its YAML.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::binary::{Binary, Block, Callee, Cfg, FuncId, Role};
use crate::names;
use crate::profile::numbers::{push_decimal, push_hex};
use crate::profile::place::last_instruction;
use crate::profile::records::{Place, Record};
use crate::profile::text::write_in_order;
use crate::profile::{Call, FunctionProfile, Kind, Profile};

/// `profile` numbers blocks in layout order, and its ids are rows of `binary` plus 1.
pub fn write(profile: &Profile, binary: &Binary, out: &mut dyn Write) -> io::Result<()> {
    let functions: Vec<_> =
        profile.functions.iter().map(|function| Placed::new(function, binary)).collect::<Result<_, _>>()?;
    let kind = profile.header.kind;
    let records = if kind == Kind::Samples {
        writeln!(
            out,
            "{}",
            format!("no_lbr {}", profile.header.events.replace(|c: char| c == ',' || c.is_control(), " ")).trim_end()
        )?;
        functions.iter().flat_map(Placed::samples).collect()
    } else {
        branches(&functions, binary)
    };
    write_in_order(out, &records, 4096, |out, record| {
        push_place(out, record.from, binary);
        if kind == Kind::Branches {
            push_place(out, record.to, binary);
            push_decimal(out, record.mispredictions);
            out.push(b' ');
        }
        push_decimal(out, record.count);
        out.push(b'\n');
    })
}

fn push_place(out: &mut Vec<u8>, place: Place, binary: &Binary) {
    let name = place.name.checked_sub(1).map(|row| names::to_bytes(&binary.function(FuncId(row)).name));
    // The format has no escape for a line's end, and the rest of such a name would be read as a record.
    let Some(name) = name.filter(|name| memchr::memchr2(b'\n', b'\r', name).is_none()) else {
        return out.extend_from_slice(b"0 [unknown] 0 ");
    };
    out.extend_from_slice(b"1 ");
    let mut written = 0;
    for special in memchr::memchr2_iter(b' ', b'\\', &name) {
        out.extend_from_slice(&name[written..special]);
        out.push(b'\\');
        written = special;
    }
    out.extend_from_slice(&name[written..]);
    out.push(b' ');
    push_hex(out, place.offset.into(), b"0123456789abcdef");
    out.push(b' ');
}

/// A function's counts, with the code that they are of.
struct Placed<'a> {
    function: &'a FunctionProfile,
    cfg: Option<&'a Cfg>,
}

impl<'a> Placed<'a> {
    fn new(function: &'a FunctionProfile, binary: &'a Binary) -> io::Result<Self> {
        let id = function.id.checked_sub(1).map(FuncId).filter(|id| id.index() < binary.functions().len());
        let cfg = id.and_then(|id| binary.cfg(id));
        let block_count = cfg.map_or(0, |cfg| cfg.blocks.len());
        if id.is_none() || !function.blocks.is_empty() && block_count != function.block_count as usize {
            return Err(io::Error::other(format!("`{}` does not fit the binary, so it has no offsets", function.name)));
        }
        Ok(Self { function, cfg })
    }

    fn place(&self, offset: u32) -> Place {
        Place { name: self.function.id, offset }
    }

    fn blocks(&self) -> impl Iterator<Item = (&'a Cfg, &'a Block, &'a crate::profile::BlockProfile)> + use<'a> {
        let counts = &self.function.blocks;
        self.cfg
            .into_iter()
            .flat_map(move |cfg| counts.iter().map(move |block| (cfg, &cfg.blocks[block.index as usize], block)))
    }

    fn samples(&self) -> impl Iterator<Item = Record> {
        let sampled = self.blocks().filter(|(.., counts)| counts.samples > 0);
        sampled.map(|(_, block, counts)| Record {
            from: self.place(block.offset),
            count: counts.samples,
            ..Record::default()
        })
    }

    /// How often each entry and landing pad is reached from outside the function's own edges.
    fn arrivals(&self) -> impl Iterator<Item = (Place, u64)> {
        let others =
            self.blocks().filter(|(_, block, _)| block.offset > 0 && (block.entry.is_some() || block.is_landing_pad));
        let others = others.map(|(_, block, counts)| (self.place(block.offset), counts.count));
        std::iter::once((self.place(0), self.function.entries)).chain(others)
    }

    fn edges(&self) -> impl Iterator<Item = Record> {
        self.blocks().flat_map(move |(cfg, block, counts)| {
            let taken = counts.successors.iter().filter(|edge| edge.count > 0);
            taken.map(move |edge| Record {
                from: self.place(edge_source(cfg, block, edge.target)),
                to: self.place(cfg.blocks[edge.target as usize].offset),
                count: edge.count,
                mispredictions: edge.mispredictions,
            })
        })
    }
}

/// A block may end in two jumps, of which the first takes its first edge.
fn edge_source(cfg: &Cfg, block: &Block, target: u32) -> u32 {
    match (cfg.instructions_in(block), cfg.successors(block)) {
        ([.., first, _], &[taken, _]) if first.role == Role::Jump && taken == target => first.offset,
        _ => last_instruction(cfg, block),
    }
}

/// fdata has no entry counts: llvm-bolt adds up the records that arrive. So entries that no call explains come from
/// `[unknown]`, and direct calls beyond the callee's count go there, which costs nothing as the code names their callee.
fn branches(functions: &[Placed], binary: &Binary) -> Vec<Record> {
    let mut unexplained: FxHashMap<_, _> =
        functions.iter().flat_map(Placed::arrivals).map(|(place, count)| ((place.name, place.offset), count)).collect();
    let mut explain = |record: &Record| {
        let left = unexplained.get_mut(&(record.to.name, record.to.offset))?;
        let explained = record.count.min(*left);
        *left -= explained;
        Some(explained)
    };
    let mut records: Vec<_> = functions.iter().flat_map(Placed::edges).collect();
    for edge in records.iter().filter(|edge| edge.to.offset == 0) {
        explain(edge);
    }
    let mut calls: Vec<_> = functions.iter().flat_map(|function| calls(function, binary)).collect();
    calls.sort_by_key(|&(_, is_direct)| is_direct);
    for (call, is_direct) in calls {
        let is_stub = call.to.is_known() && binary.function(FuncId(call.to.name - 1)).is_plt_stub;
        let named = match explain(&call) {
            Some(explained) if is_direct => explained,
            None if !is_stub => 0,
            _ => call.count,
        };
        let mispredictions = if named > 0 { [call.mispredictions, 0] } else { [0, call.mispredictions] };
        let parts = [
            Record { count: named, mispredictions: mispredictions[0], ..call },
            Record { to: Place::UNKNOWN, count: call.count - named, mispredictions: mispredictions[1], ..call },
        ];
        records.extend(parts.into_iter().filter(|part| part.count > 0));
    }
    for (to, total) in functions.iter().flat_map(Placed::arrivals) {
        let count = unexplained[&(to.name, to.offset)];
        // A count of 0 still tells llvm-bolt that the function has a profile.
        if count > 0 || total == 0 && to.offset == 0 {
            records.push(Record { to, count, ..Record::default() });
        }
    }
    records.sort_by_key(|record| (record.from, record.to));
    records
}

/// Each call, and whether it is direct.
fn calls<'a>(function: &'a Placed, binary: &'a Binary) -> impl Iterator<Item = (Record, bool)> + 'a {
    function.blocks().flat_map(move |(cfg, block, counts)| {
        counts.calls.iter().map(move |call| {
            let site = cfg.calls_in(block).iter().find(|site| site.offset == call.offset);
            // llvm-bolt takes a record within one function for an edge, unless it is to the start and no edge leads there.
            let is_plain_recursion = |to: &Place| to.offset == 0 && !cfg.successors(block).contains(&0);
            let to = target(call, binary).filter(|to| to.name != function.function.id || is_plain_recursion(to));
            let from = function.place(block.offset + call.offset);
            let record =
                Record { from, to: to.unwrap_or_default(), count: call.count, mispredictions: call.mispredictions };
            (record, site.is_some_and(|site| matches!(site.callee, Callee::Direct { .. })))
        })
    })
}

fn target(call: &Call, binary: &Binary) -> Option<Place> {
    let callee = call.callee.checked_sub(1).map(FuncId).filter(|id| id.index() < binary.functions().len())?;
    let offset = match call.entry {
        0 => 0,
        entry => binary.cfg(callee)?.blocks.iter().find(|block| block.entry == Some(entry))?.offset,
    };
    Some(Place { name: call.callee, offset })
}
