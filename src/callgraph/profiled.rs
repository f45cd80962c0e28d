//! The call graph of a binary under a profile of it.

use anyhow::Result;
use rayon::prelude::*;

use super::{Arc, Call, CallGraph, Node, cdsort, hfsort, pages};
use crate::binary::{Binary, Callee, FuncId, Thunk};
use crate::layout::{self, AcceptedFunction, Counts};
use crate::profile::Profile;

/// The ways to order functions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// Packs hot code into few pages, and keeps each call site within a page of its callee
    #[default]
    Pages,
    /// Cache-directed sort, as in llvm-bolt and lld
    Cdsort,
    /// Each function after its likeliest caller, as in llvm-bolt
    Hfsort,
}

/// Nodes are the profiled functions in address order. A call through a linker's veneer, or a library's call to itself
/// through its PLT, leads to the callee; recursion and calls to other libraries are left out.
pub struct ProfiledCalls {
    functions: Vec<FuncId>,
    graph: CallGraph,
    /// The calls before they were summed: one mean offset says too little about a large caller.
    sites: Vec<Call>,
    /// Each node's entries, branches and calls. Its samples count entries alone, and so miss hot loops.
    weights: Vec<f64>,
}

impl ProfiledCalls {
    /// `profile` is fresh or repaired; a stale function adds its entry count and no calls.
    pub fn new(binary: &Binary, profile: &Profile) -> Result<Self> {
        let mut profiled = layout::accept(binary, profile).functions;
        let is_stub = |id: FuncId| binary.function(id).is_plt_stub || binary.thunk(id) == Some(Thunk::Veneer);
        profiled.retain(|function| !is_stub(function.id));
        let mut node_of = vec![None; binary.functions().len()];
        for (node, function) in (0..).zip(&profiled) {
            node_of[function.id.index()] = Some(node);
        }
        for stub in (0..node_of.len() as u32).map(FuncId).filter(|&id| is_stub(id)) {
            // A veneer may lead to a PLT stub.
            let path = std::iter::successors(Some(stub), |&id| binary.stub_target(id));
            node_of[stub.index()] = path.take(3).find(|&id| !is_stub(id)).and_then(|target| node_of[target.index()]);
        }
        let sites: Vec<_> = profiled.par_iter().flat_map_iter(|function| calls_from(function, &node_of)).collect();
        let node =
            |function: &AcceptedFunction| Node { size: binary.function(function.id).size, samples: function.entries };
        let weight = |function: &AcceptedFunction| {
            function.entries as f64 + function.counts.as_ref().map_or(0.0, Counts::weight)
        };
        Ok(Self {
            functions: profiled.iter().map(|function| function.id).collect(),
            graph: CallGraph::new(profiled.iter().map(node).collect(), sites.clone())?,
            sites,
            weights: profiled.iter().map(weight).collect(),
        })
    }

    /// Each caller and callee with their arc, in address order. No weight is 0.
    pub fn arcs(&self) -> impl Iterator<Item = (FuncId, FuncId, &Arc)> {
        let function = |node: u32| self.functions[node as usize];
        self.graph.arcs().iter().map(move |arc| (function(arc.caller), function(arc.callee), arc))
    }

    /// The functions that `caller` was seen to call.
    pub fn callees(&self, caller: FuncId) -> impl Iterator<Item = FuncId> {
        let arcs = self.functions.binary_search(&caller).into_iter().flat_map(|node| self.graph.callees(node as u32));
        arcs.map(|arc| self.functions[arc.callee as usize])
    }

    /// Every profiled function, once.
    pub fn order(&self, algorithm: Algorithm) -> Vec<FuncId> {
        let nodes = match algorithm {
            Algorithm::Pages => pages::order(self.graph.nodes(), &self.weights, &self.sites),
            Algorithm::Cdsort => cdsort(&self.graph),
            Algorithm::Hfsort => hfsort(&self.graph),
        };
        nodes.into_iter().map(|node| self.functions[node as usize]).collect()
    }

    /// The default order, for functions of which only `hot_size` bytes will stay in place.
    pub(crate) fn order_of_hot_parts(&self, hot_size: impl Fn(FuncId) -> Option<u32>) -> Vec<FuncId> {
        let whole = self.graph.nodes();
        let shrink = |(node, &id): (&Node, &FuncId)| Node { size: hot_size(id).unwrap_or(node.size), ..*node };
        let nodes: Vec<_> = whole.iter().zip(&self.functions).map(shrink).collect();
        let rescale = |call: &Call| {
            let [now, before] = [&nodes, whole].map(|nodes| u64::from(nodes[call.caller as usize].size.max(1)));
            Call { offset: (u64::from(call.offset) * now / before) as u32, ..*call }
        };
        let sites: Vec<_> = self.sites.iter().map(rescale).collect();
        pages::order(&nodes, &self.weights, &sites).into_iter().map(|node| self.functions[node as usize]).collect()
    }
}

/// As in llvm-bolt, a direct call that has no count of its own weighs its block's.
fn calls_from(function: &AcceptedFunction, node_of: &[Option<u32>]) -> Vec<Call> {
    let (Some(counts), Some(caller)) = (&function.counts, node_of[function.id.index()]) else { return Vec::new() };
    let (cfg, mut calls) = (function.cfg, Vec::new());
    for (index, block) in (0..).zip(&cfg.blocks) {
        let mut add = |callee: Option<FuncId>, offset: u32, weight: u64| {
            let callee =
                callee.and_then(|callee| node_of[callee.index()]).filter(|&callee| callee != caller && weight > 0);
            calls.extend(callee.map(|callee| Call { caller, callee, weight, offset: block.offset + offset }));
        };
        let counted = counts.calls_in(index);
        for call in counted {
            add(call.callee, call.offset, call.count);
        }
        for site in cfg.calls_in(block) {
            let is_conditional = site.is_tail && counts.conditional_tail_calls(cfg, index).is_some();
            let is_counted = counted.binary_search_by_key(&site.offset, |call| call.offset).is_ok();
            if let (Callee::Direct { function: callee, .. }, false) = (site.callee, is_conditional || is_counted) {
                add(Some(callee), site.offset, counts.blocks[index as usize]);
            }
        }
    }
    calls
}
