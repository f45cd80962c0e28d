//! Who can reach whom by tail calls: as sampled, and as the code allows.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Site, Target};
use super::observe::Edge;
use crate::binary::FuncId;

/// Sites are nodes too, since a frame is a function and the jump by which it was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Function(FuncId),
    Site(u64),
    /// Wherever an indirect jump may lead.
    Anywhere,
}

pub struct Graph<'a> {
    code: Code<'a>,
    sampled: FxHashMap<Node, Vec<Node>>,
    /// `None` for a function that cannot be decoded.
    sites: FxHashMap<FuncId, Option<Rc<[Site]>>>,
    reachable: FxHashMap<Node, Rc<FxHashSet<FuncId>>>,
    pointers: FxHashMap<(FuncId, FuncId), Vec<Node>>,
}

impl<'a> Graph<'a> {
    pub fn new(code: Code<'a>, edges: &[Edge]) -> Self {
        let mut sampled = FxHashMap::<Node, Vec<Node>>::default();
        for edge in edges {
            sampled.entry(Node::Site(edge.site)).or_default().extend(edge.target.map(Node::Function));
            if let (true, Some(owner)) = (edge.is_tail, code.owner(edge.site)) {
                sampled.entry(Node::Function(owner)).or_default().push(Node::Site(edge.site));
            }
        }
        for successors in sampled.values_mut() {
            successors.sort_unstable();
            successors.dedup();
        }
        Self { code, sampled, sites: Default::default(), reachable: Default::default(), pointers: Default::default() }
    }

    pub fn sampled(&self, node: Node) -> Vec<Node> {
        self.sampled.get(&node).cloned().unwrap_or_default()
    }

    pub fn sites(&mut self, function: FuncId) -> Option<Rc<[Site]>> {
        self.sites.entry(function).or_insert_with(|| self.code.sites(function).map(Rc::from)).clone()
    }

    pub fn target(&mut self, site: u64) -> Target {
        let sites = self.code.owner(site).and_then(|owner| self.sites(owner)).unwrap_or_default();
        sites.binary_search_by_key(&site, |site| site.address).map_or(Target::Indirect, |row| sites[row].target)
    }

    /// The sampled successors, and all others that the code allows.
    pub fn possible(&mut self, node: Node) -> Vec<Node> {
        let mut successors = self.sampled(node);
        match node {
            Node::Function(function) => match self.sites(function) {
                Some(sites) => {
                    successors.extend(sites.iter().filter(|site| site.is_tail).map(|site| Node::Site(site.address)))
                }
                None => successors.push(Node::Anywhere),
            },
            Node::Site(site) => match self.target(site) {
                Target::Fixed(target) => successors.extend(target.map(Node::Function)),
                Target::Indirect => successors.push(Node::Anywhere),
            },
            Node::Anywhere => {}
        }
        successors.sort_unstable();
        successors.dedup();
        successors
    }

    /// The functions that are known to be able to run in the frame of this call or function.
    pub fn reachable(&mut self, start: Node) -> Rc<FxHashSet<FuncId>> {
        if let Some(known) = self.reachable.get(&start) {
            return known.clone();
        }
        let (mut functions, mut open) = (FxHashSet::default(), vec![start]);
        while let Some(node) = open.pop() {
            let is_new = |next: &Node| !matches!(*next, Node::Function(function) if !functions.insert(function));
            open.extend(self.possible(node).into_iter().filter(is_new));
        }
        self.reachable.entry(start).or_insert(Rc::new(functions)).clone()
    }

    /// The functions whose address `taker` takes and that are `goal` or lead to it.
    pub fn pointers_towards(&mut self, taker: FuncId, goal: FuncId) -> Vec<Node> {
        if let Some(known) = self.pointers.get(&(taker, goal)) {
            return known.clone();
        }
        let mut pointers: Vec<_> = self.code.function_pointers(taker).map(Node::Function).collect();
        pointers.sort_unstable();
        pointers.dedup();
        pointers.retain(|&pointer| pointer == Node::Function(goal) || self.reachable(pointer).contains(&goal));
        self.pointers.entry((taker, goal)).or_insert(pointers).clone()
    }
}
