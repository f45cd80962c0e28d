//! An explanation as text, and as a picture of both graphs.

use std::io::{Result, Write};

use super::{Block, Explanation, Match, OldBlock};
use crate::names;
use crate::support::printable;

/// The text shows the hottest branches; JSON has every block.
const MOST_BRANCHES: usize = 25;

pub fn text(explanation: &Explanation, out: &mut dyn Write) -> Result<()> {
    let Explanation { new_name, entries, keeps_layout, matches, blocks, dropped_blocks } = explanation;
    match new_name {
        Some(name) => writeln!(out, "{}: entered {entries} times", printable(&names::readable(name)))?,
        None => writeln!(out, "It has no counterpart in the new binary.")?,
    }
    if *keeps_layout {
        writeln!(out, "It is left out of the profile: the compiler's layout is expected to beat these counts.")?;
    }
    if matches.is_empty() {
        writeln!(out, "No old function was matched to it, and no code that runs calls it.")?;
    }
    matches.iter().try_for_each(|found| write_match(found, out))?;

    let runs = |block: &Block| block.edges.iter().map(|edge| edge.1).sum::<u64>();
    let mut branches: Vec<_> = blocks.iter().filter(|block| block.edges.len() > 1 && runs(block) > 0).collect();
    branches.sort_by_key(|block| std::cmp::Reverse(runs(block)));
    for block in branches.iter().take(MOST_BRANCHES) {
        let source = block.source.as_deref().map_or(String::new(), |line| format!(" at {}", printable(line)));
        writeln!(out, "\nblock {}{source}\n  new  {}", block.block, edges(&block.edges))?;
        for OldBlock { function, block, method, edges: old, .. } in &block.from {
            writeln!(out, "  old  {}  ({method}, from block {block} of {})", edges(old), printable(function))?;
        }
        if let Some(odds) = &block.odds {
            let said = [("old counts", odds.fitted), ("source lines", odds.source_lines), ("prior", Some(odds.prior))];
            let said: Vec<_> =
                said.iter().filter_map(|(name, share)| Some(format!("{name} {:.0}%", 100.0 * (*share)?))).collect();
            let (taken, error) = (100.0 * odds.combined, 100.0 * odds.expected_error);
            writeln!(out, "  taken {taken:.0}%, give or take {error:.0}%, from {}", said.join(", "))?;
        }
    }
    if branches.len() > MOST_BRANCHES {
        writeln!(out, "\n{} colder branches are not shown; --format json has all.", branches.len() - MOST_BRANCHES)?;
    }
    if !dropped_blocks.is_empty() {
        let runs: u64 = dropped_blocks.iter().map(|block| block.count).sum();
        writeln!(out, "\nOld blocks with no counterpart: {}, which ran {runs} times.", dropped_blocks.len())?;
    }
    Ok(())
}

fn write_match(found: &Match, out: &mut dyn Write) -> Result<()> {
    let Match { relation, method, confidence, weight, .. } = found;
    let [old, new] = [&found.old_name, &found.new_name].map(|name| printable(name.as_deref().unwrap_or("(none)")));
    writeln!(out, "\n{old} -> {new}\n  {relation}, by {method}, with confidence {confidence:.2}")?;
    if !found.evidence.is_empty() {
        writeln!(out, "  evidence: {}", found.evidence.join("; "))?;
    }
    if !found.rivals.is_empty() {
        writeln!(out, "  rivals: {}", printable(&found.rivals.join(", ")))?;
    }
    let reason = found.reason.map_or(String::new(), |reason| format!(" ({})", reason.replace('_', " ")));
    writeln!(
        out,
        "  weight: {} exact, {} matched, {} weak, {} dropped{reason}",
        weight.exact, weight.matched, weight.weak, weight.dropped
    )
}

fn edges(edges: &[(u32, u64)]) -> String {
    let shown = edges.iter().filter(|edge| edges.len() <= 2 || edge.1 > 0);
    shown.map(|(to, count)| format!("{count} to {to}")).collect::<Vec<_>>().join(", ")
}

/// Old blocks on one side, new ones on the other, and a dashed line for each pair.
pub fn dot(explanation: &Explanation, out: &mut dyn Write) -> Result<()> {
    let Explanation { new_name, blocks, dropped_blocks, .. } = explanation;
    let mut old: Vec<_> = blocks.iter().flat_map(|block| &block.from).chain(dropped_blocks).collect();
    old.sort_by_key(|block| (&block.function, block.block));
    old.dedup_by_key(|block| (&block.function, block.block));
    let functions: Vec<_> = old.chunk_by(|a, b| a.function == b.function).collect();
    writeln!(out, "digraph {{\n  node [shape=box]")?;
    for (index, own) in functions.iter().enumerate() {
        writeln!(out, "  subgraph cluster_old{index} {{\n    label={}", quoted(&format!("old {}", own[0].function)))?;
        for OldBlock { block, method, edges, .. } in *own {
            let style = if *method == "dropped" { ", style=dotted" } else { "" };
            writeln!(out, "    old{index}_{block} [label={block}{style}]")?;
            write_edges(&format!("old{index}_"), *block, edges, out)?;
        }
        writeln!(out, "  }}")?;
    }
    writeln!(
        out,
        "  subgraph cluster_new {{\n    label={}",
        quoted(&format!("new {}", new_name.as_deref().unwrap_or("(none)")))
    )?;
    for Block { block, source, edges, .. } in blocks {
        writeln!(
            out,
            "    new{block} [label={}]",
            quoted(format!("{block} {}", source.as_deref().unwrap_or("")).trim_end())
        )?;
        write_edges("new", *block, edges, out)?;
    }
    writeln!(out, "  }}")?;
    for new in blocks {
        for old in &new.from {
            let index = functions.partition_point(|own| own[0].function < old.function);
            writeln!(
                out,
                "  old{index}_{} -> new{} [style=dashed, color=gray, constraint=false]",
                old.block, new.block
            )?;
        }
    }
    writeln!(out, "}}")
}

fn write_edges(prefix: &str, from: u32, edges: &[(u32, u64)], out: &mut dyn Write) -> Result<()> {
    edges
        .iter()
        .filter(|edge| edge.1 > 0)
        .try_for_each(|(to, count)| writeln!(out, "    {prefix}{from} -> {prefix}{to} [label={count}]"))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""))
}
