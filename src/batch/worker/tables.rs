//! One target's rows of the large tables.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use rayon::prelude::*;

use crate::binary::{Binary, FuncId};
use crate::callgraph::ProfiledCalls;
use crate::lake::Columns;
use crate::names;
use crate::profile::{FunctionProfile, Profile};
use crate::propeller::Layout;
use crate::repair::{FunctionMatch, Ledger};
use crate::stacks::{Labels, Stacks};

/// `old_binaries` has an entry for each source of the ledger.
pub(super) fn function_matches(ledger: &Ledger, new: &Binary, old_binaries: &[Option<&Binary>]) -> Columns {
    let name = |id: FuncId| new.function(id).name.as_str();
    let describe = |row: &FunctionMatch| match (row.new, row.old_name.as_deref().unwrap_or_default()) {
        (Some(id), _) => (names::demangle(name(id)), new.source_file(id)),
        (None, old_name) => {
            let old = old_binaries.get(row.source as usize).copied().flatten();
            (names::demangle(old_name), old.and_then(|old| old.source_file(old.find(old_name)?)))
        }
    };
    let (demangled, source_files): (Vec<_>, Vec<_>) = ledger.functions.par_iter().map(describe).unzip();
    let rows = || ledger.functions.iter();
    Columns::default()
        .integers("profile", rows().map(|row| row.source))
        .optional_text("old_name", rows().map(|row| row.old_name.as_deref()))
        .optional_text("new_name", rows().map(|row| row.new.map(name)))
        .text("method", rows().map(|row| row.method))
        .text("relation", rows().map(|row| row.relation.name()))
        .reals("confidence", rows().map(|row| (f64::from(row.confidence) * 1e4).round() / 1e4))
        .text_lists("rivals", rows().map(|row| row.rivals.iter().copied().map(name)))
        .integers("weight", rows().map(|row| row.weight.total()))
        .integers("weight_exact", rows().map(|row| row.weight.exact))
        .integers("weight_matched", rows().map(|row| row.weight.matched))
        .integers("weight_weak", rows().map(|row| row.weight.weak))
        .integers("weight_dropped", rows().map(|row| row.weight.dropped))
        .text("demangled_name", demangled.iter().map(|name| &name.full))
        .text("namespace", demangled.iter().map(|name| &name.namespace))
        .optional_text("source_file", source_files.into_iter())
        .optional_text("reason", rows().map(|row| row.reason))
}

pub(super) fn block_matches(ledger: &Ledger, new: &Binary) -> Columns {
    let rows = || ledger.blocks.iter();
    let functions = || rows().map(|row| &ledger.functions[row.function as usize]);
    Columns::default()
        .integers("profile", functions().map(|function| function.source))
        .optional_text("old_name", functions().map(|function| function.old_name.as_deref()))
        .optional_text("new_name", functions().map(|function| function.new.map(|id| &new.function(id).name)))
        .integers("old_block", rows().map(|row| row.old_block))
        .optional_integers("new_block", rows().map(|row| row.new_block))
        .text("method", rows().map(|row| row.method))
        .integers("old_count", rows().map(|row| row.old_count))
        .integers("new_count", rows().map(|row| row.new_count))
}

/// The functions that `profile` gives counts, or all of the binary's.
pub(super) fn functions(binary: &Binary, profile: &Profile, all: bool) -> Columns {
    let mut counts: Vec<Option<&FunctionProfile>> = vec![None; binary.functions().len()];
    for function in &profile.functions {
        binary.find(&function.name).into_iter().for_each(|id| counts[id.index()] = Some(function));
    }
    let weight = |id: &FuncId| counts[id.index()].map_or(0, |counts| counts.weight(profile.header.kind));
    let ids: Vec<_> = (0..counts.len() as u32).map(FuncId).filter(|id| all || weight(id) > 0).collect();
    let describe = |&id: &FuncId| {
        let shape = binary.peek_cfg(id).map(|cfg| (cfg.hash, cfg.blocks.len()));
        (names::demangle(&binary.function(id).name), shape)
    };
    let (demangled, shapes): (Vec<_>, Vec<_>) = ids.par_iter().map(describe).unzip();
    let functions = || ids.iter().map(|id| binary.function(*id));
    Columns::default()
        .text("name", functions().map(|function| &function.name))
        .text("stable_name", functions().map(|function| names::stable(&function.name)))
        .text("demangled_name", demangled.iter().map(|name| &name.full))
        .text("namespace", demangled.iter().map(|name| &name.namespace))
        .text("address", functions().map(|function| format!("{:016x}", function.address)))
        .integers("size", functions().map(|function| function.size))
        .optional_text("hash", shapes.iter().map(|shape| shape.map(|(hash, _)| format!("{hash:016x}"))))
        .optional_integers("block_count", shapes.iter().map(|shape| shape.map(|(_, blocks)| blocks)))
        .integers("entry_count", ids.iter().map(|id| counts[id.index()].map_or(0, |counts| counts.entries)))
        .integers("weight", ids.iter().map(weight))
}

pub(super) fn call_arcs(binary: &Binary, calls: &ProfiledCalls) -> Columns {
    Columns::default()
        .text("caller", calls.arcs().map(|(caller, ..)| &binary.function(caller).name))
        .text("callee", calls.arcs().map(|(_, callee, _)| &binary.function(callee).name))
        .integers("weight", calls.arcs().map(|(.., arc)| arc.weight))
        .reals("normalized_weight", calls.arcs().map(|(.., arc)| arc.normalized_weight))
        .reals("avg_call_offset", calls.arcs().map(|(.., arc)| arc.avg_call_offset))
}

pub(super) fn clusters(layout: &Layout) -> Columns {
    Columns::default()
        .text("name", layout.rows().map(|row| row.function))
        .optional_text("module", layout.rows().map(|row| row.module))
        .integers("cluster", layout.rows().map(|row| row.cluster))
        .integers("position", layout.rows().map(|row| row.position))
        .integers("block", layout.rows().map(|row| row.block))
        .integers("clone", layout.rows().map(|row| row.clone))
}

pub(super) fn frames<'a>(
    stacks: &Stacks,
    labels: &Labels,
    sampled: &Binary,
    new_name: impl Fn(FuncId) -> Option<&'a str>,
) -> Columns {
    // Stacks that differ only in their addresses are one stack here.
    let mut counts = BTreeMap::<Vec<_>, u64>::new();
    for stack in &stacks.stacks {
        let frames = labels.of(&stack.frames).map(|it| (&it.name, it.function, it.origin.name(), it.origin.evidence()));
        *counts.entry(frames.collect()).or_default() += stack.count;
    }
    let frames = || counts.keys().flatten();
    let heights = || counts.keys().map(Vec::len);
    Columns::default()
        .integers("stack", heights().enumerate().flat_map(|(stack, height)| repeat_n(stack, height)))
        .integers("depth", heights().flat_map(|height| 0..height))
        .booleans("is_leaf", heights().flat_map(|height| (1..=height).map(move |level| level == height)))
        .integers("count", counts.iter().flat_map(|(frames, count)| repeat_n(*count, frames.len())))
        .text("demangled_name", frames().map(|(name, ..)| name))
        .optional_text("name", frames().map(|(_, function, ..)| function.map(|id| &sampled.function(id).name)))
        .optional_text("new_name", frames().map(|(_, function, ..)| function.and_then(&new_name)))
        .text("origin", frames().map(|(.., origin, _)| origin))
        .optional_text("evidence", frames().map(|(.., evidence)| *evidence))
}
