//! Call sites summed into arcs, which can be walked from either end.

use anyhow::{Result, ensure};
use polars::prelude::{IntoGroupsType, UInt64Chunked};
use rayon::prelude::*;

use crate::support::Ragged;

/// A function: its bytes, and how often it was entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub size: u32,
    pub samples: u64,
}

/// One call site and one of its targets. The ends are indices of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Call {
    pub caller: u32,
    pub callee: u32,
    /// 0 for a call that is only known from the code.
    pub weight: u64,
    /// From the start of the caller.
    pub offset: u32,
}

/// All calls from one function to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arc {
    pub caller: u32,
    pub callee: u32,
    pub weight: u64,
    /// The weight over the callee's samples; 0 if it has none.
    pub normalized_weight: f64,
    /// The mean of the call sites' offsets, by weight; 0 without weight.
    pub avg_call_offset: f64,
}

/// Functions, and one weighted arc for each caller and callee.
#[derive(Clone, Debug)]
pub struct CallGraph {
    nodes: Vec<Node>,
    /// By caller, then callee.
    outgoing: Ragged<u32, Arc>,
    /// Rows of all the arcs, by callee, then caller.
    incoming: Ragged<u32, u32>,
}

impl CallGraph {
    /// Fails if a call names no node.
    pub fn new(nodes: Vec<Node>, calls: Vec<Call>) -> Result<Self> {
        let known = |call: &Call| (call.caller.max(call.callee) as usize) < nodes.len();
        ensure!(calls.iter().all(known), "a call names a function that is not in the call graph");
        let arcs = sum_calls(&nodes, calls)?;
        let outgoing = Ragged::group(nodes.len(), arcs.iter().map(|&arc| (arc.caller, arc)));
        let incoming = Ragged::group(nodes.len(), arcs.iter().map(|arc| arc.callee).zip(0..));
        Ok(Self { nodes, outgoing, incoming })
    }

    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// By caller, then callee.
    pub fn arcs(&self) -> &[Arc] {
        self.outgoing.values()
    }

    /// The arcs out of `node`, by callee.
    pub fn callees(&self, node: u32) -> impl ExactSizeIterator<Item = &Arc> + Clone {
        self.outgoing.of(node).iter()
    }

    /// The arcs into `node`, by caller.
    pub fn callers(&self, node: u32) -> impl ExactSizeIterator<Item = &Arc> + Clone {
        self.incoming.of(node).iter().map(|&row| &self.arcs()[row as usize])
    }

    /// The node's samples, raised to its incoming weight: a function runs at least as often as it is called.
    pub fn adjusted_samples(&self, node: u32) -> u64 {
        self.nodes[node as usize].samples.max(self.callers(node).map(|arc| arc.weight).sum())
    }
}

fn sum_calls(nodes: &[Node], calls: Vec<Call>) -> Result<Vec<Arc>> {
    if calls.is_empty() {
        return Ok(Vec::new());
    }
    // Absurd counts are cut until no sum of weights can wrap.
    let total = calls.iter().try_fold(0, |sum: u64, call| sum.checked_add(call.weight));
    let most = total.unwrap_or(u64::MAX / calls.len() as u64);
    let ends = calls.iter().map(|call| u64::from(call.caller) << 32 | u64::from(call.callee)).collect();
    let groups = UInt64Chunked::from_vec("ends".into(), ends).group_tuples(true, false)?.into_idx();
    let per = |amount: f64, count: u64| if count == 0 { 0.0 } else { amount / count as f64 };
    let arcs = groups.all().par_iter().map(|rows| {
        let sites = || rows.iter().map(|&row| calls[row as usize]).map(|call| (call.weight.min(most), call.offset));
        let Call { caller, callee, .. } = calls[rows[0] as usize];
        let weight = sites().map(|(weight, _)| weight).sum();
        let moment = sites().map(|(weight, offset)| weight as f64 * f64::from(offset)).sum();
        let normalized_weight = per(weight as f64, nodes[callee as usize].samples);
        Arc { caller, callee, weight, normalized_weight, avg_call_offset: per(moment, weight) }
    });
    let mut arcs: Vec<_> = arcs.collect();
    arcs.par_sort_unstable_by_key(|arc| (arc.caller, arc.callee));
    Ok(arcs)
}
