//! How a repair came to one function's counts.

mod find;
mod render;

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::Result;
use find::Subject;
pub use render::{dot, text};
use serde::Serialize;

use crate::binary::{Binary, FuncId};
use crate::evidence::{Combiner, Opinions};
use crate::ledger::{Buckets, FunctionMatch, Rows};
use crate::matching::MatchOptions;
use crate::model::Model;
use crate::names;
use crate::profile::{BlockProfile, FunctionProfile, Profile};
use crate::repair::{self, Inputs, Repair, Settings};
use crate::tables::{Fid, Odds};

#[derive(Serialize)]
pub struct Explanation {
    /// `None` if the function is only in the old profile.
    pub new_name: Option<String>,
    pub entries: u64,
    /// Whether its counts are left out of the profile, since the compiler's layout is the better bet.
    pub keeps_layout: bool,
    pub matches: Vec<Match>,
    /// The blocks that run, in the new function's order.
    pub blocks: Vec<Block>,
    /// The old blocks that ran and went nowhere.
    pub dropped_blocks: Vec<OldBlock>,
}

/// A row of the ledger.
#[derive(Serialize)]
pub struct Match {
    pub old_name: Option<String>,
    pub new_name: Option<String>,
    pub relation: &'static str,
    pub method: &'static str,
    pub confidence: f32,
    pub evidence: Vec<String>,
    pub rivals: Vec<String>,
    pub weight: Buckets,
    pub reason: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Block {
    pub block: u32,
    /// `file:line` of its last instruction, and for inlined code the line in the callee.
    pub source: Option<String>,
    /// Each successor with its count, the taken edge first.
    pub edges: Vec<(u32, u64)>,
    pub from: Vec<OldBlock>,
    /// `None` if its odds were not in doubt.
    pub odds: Option<Opinions>,
}

#[derive(Serialize)]
pub struct OldBlock {
    pub function: String,
    pub block: u32,
    pub method: &'static str,
    /// The runs that went this way, and all its edges.
    pub count: u64,
    pub edges: Vec<(u32, u64)>,
}

/// `name` is a symbol, a BOLT name or a plain name, in the new binary or else in the profile.
pub fn explain(inputs: &Inputs, name: &str, options: &MatchOptions) -> Result<(Explanation, Repair)> {
    let (new, old) = (&inputs.binary, &inputs.sources[0].loaded.profile);
    let subject = find::function(name, new, old)?;
    // Which new function an old name has become is not known until the end, so all are noted.
    let opinions = Mutex::new(BTreeMap::new());
    let note = |combiner: &Combiner, odds: &Odds| {
        let graph = &combiner.map.new;
        for node in graph.nodes.ids().filter(|&node| odds.error[node] > 0.0 && combiner.is_doubtful(node)) {
            let function = FuncId::from(graph.instance_of(node).function);
            if matches!(subject, Subject::New(other) if other != function) {
                continue;
            }
            let (key, found) = ((function, graph.nodes[node].block), combiner.opinions(node, odds));
            // A block is solved once for each function that gives it counts. The busiest speaks for it.
            let mut all = opinions.lock().expect("no holder panics");
            let kept = all.entry(key).or_insert(found);
            if found > *kept {
                *kept = found;
            }
        }
    };
    let settings =
        Settings { watch: Some(&note), ..Settings::new(options, Rows::FunctionsAndBlocks, Model::current()) };
    let repair = repair::repair_using(new, &inputs.sources, settings)?;
    let mut opinions = opinions.into_inner().expect("no holder panics");

    let (ledger, counts) = (&repair.ledger, repair.all_counts());
    let is_subject =
        |row: &FunctionMatch| matches!(subject, Subject::Old(name) if row.old_name.as_deref() == Some(name));
    let function = match subject {
        Subject::New(function) => Some(function),
        Subject::Old(_) => ledger
            .functions
            .iter()
            .filter(|row| is_subject(row))
            .max_by_key(|row| row.weight.total())
            .and_then(|row| row.new),
    };
    let is_relevant = |row: &FunctionMatch| is_subject(row) || (function.is_some() && row.new == function);
    let old_functions: BTreeMap<&str, _> = old.functions.iter().map(|it| (it.name.as_str(), it)).collect();
    let old_of = |row: &FunctionMatch| old_functions.get(row.old_name.as_deref()?).copied();

    let (mut from, mut dropped_blocks) = (BTreeMap::<u32, Vec<_>>::new(), Vec::new());
    for placed in &ledger.blocks {
        let row = &ledger.functions[placed.function as usize];
        let Some(old) = Some(row).filter(|row| is_relevant(row)).and_then(old_of) else { continue };
        let listed = old.blocks.binary_search_by_key(&placed.old_block, |block| block.index).ok();
        let edges = listed.map_or(Vec::new(), |at| edges(&old.blocks[at]));
        let block = OldBlock {
            function: old.name.clone(),
            block: placed.old_block,
            method: placed.method,
            count: placed.old_count,
            edges,
        };
        match placed.new_block {
            Some(index) if row.new == function => from.entry(index).or_default().push(block),
            Some(_) => {}
            None => dropped_blocks.push(block),
        }
    }
    let written = function.and_then(|function| listed(counts, function));
    let lines = function.map_or(Vec::new(), |function| source_lines(new, function));
    let block = |block: &BlockProfile| Block {
        block: block.index,
        source: lines.get(block.index as usize).cloned().flatten(),
        edges: edges(block),
        from: from.remove(&block.index).unwrap_or_default(),
        odds: function.and_then(|function| opinions.remove(&(function, block.index))),
    };
    let blocks: Vec<_> = written.iter().flat_map(|written| &written.blocks).map(block).collect();
    let explanation = Explanation {
        new_name: function.map(|function| new.function(function).name.clone()),
        entries: written.map_or(0, |written| written.entries),
        keeps_layout: written.is_some() && function.is_some_and(|it| listed(&repair.profile, it).is_none()),
        matches: ledger
            .functions
            .iter()
            .filter(|row| is_relevant(row))
            .map(|row| describe(row, old_of(row), new))
            .collect(),
        blocks,
        dropped_blocks,
    };
    Ok((explanation, repair))
}

fn listed(profile: &Profile, function: FuncId) -> Option<&FunctionProfile> {
    profile.functions.iter().find(|listed| listed.id == Fid::of(function).0)
}

fn edges(block: &BlockProfile) -> Vec<(u32, u64)> {
    block.successors.iter().map(|edge| (edge.target, edge.count)).collect()
}

/// By block.
fn source_lines(binary: &Binary, function: FuncId) -> Vec<Option<String>> {
    let (Some(cfg), Some(lines)) = (binary.cfg(function), binary.lines(function)) else { return Vec::new() };
    let file = binary.source_file(function).unwrap_or_default();
    let of_block = |block: &crate::binary::Block| {
        let before_end = lines.rows.partition_point(|row| row.offset < block.offset + block.size);
        let row = lines.rows[..before_end].iter().rfind(|row| row.line != 0)?;
        let frame = |index: u32| &lines.frames[index as usize];
        let inlined =
            std::iter::successors(Some(frame(row.frame)), |it| it.parent.map(frame)).filter(|it| it.parent.is_some());
        Some(match inlined.last() {
            None => format!("{file}:{}", row.line),
            Some(call) => {
                format!("{file}:{}, in line {} of {}", call.call_line, row.line, names::base(&frame(row.frame).name))
            }
        })
    };
    cfg.blocks.iter().map(of_block).collect()
}

fn describe(row: &FunctionMatch, old: Option<&FunctionProfile>, binary: &Binary) -> Match {
    let name = |function: FuncId| binary.function(function).name.clone();
    let mut evidence = Vec::new();
    if let Some((old, new)) = old.zip(row.new) {
        let new_name = name(new);
        evidence.push(if names::symbol(&old.name) == names::symbol(&new_name) {
            "the same symbol".into()
        } else if names::stable(&old.name) == names::stable(&new_name) {
            "the same stable name".into()
        } else {
            "another name".into()
        });
        if let Some(cfg) = binary.cfg(new).filter(|_| old.block_count > 0) {
            evidence.push(if cfg.hash == old.hash { "the same hash" } else { "another hash" }.into());
            evidence.push(format!("{} blocks then and {} now", old.block_count, cfg.blocks.len()));
            let mnemonics: rustc_hash::FxHashSet<_> = cfg.blocks.iter().map(|block| block.hash.loose()).collect();
            let found = old.blocks.iter().filter(|block| mnemonics.contains(&block.hash.loose())).count();
            evidence.push(format!("{found} of the {} blocks that ran have a look-alike", old.blocks.len()));
        }
    }
    Match {
        old_name: row.old_name.clone(),
        new_name: row.new.map(name),
        relation: row.relation.name(),
        method: row.method,
        confidence: row.confidence,
        evidence,
        rivals: row.rivals.iter().copied().map(name).collect(),
        weight: row.weight,
        reason: row.reason,
    }
}
