//! Fills the gaps that a sample's own branch records do not reach.

use rustc_hash::FxHashMap;

use super::code::{Code, Target};
use super::graph::{Graph, Node};
use super::observe::{Gap, Link};
use super::paths::{Stop, survey};
use super::{Evidence, Frame, Gaps, Options, Origin, Proof};
use crate::binary::FuncId;

/// In rising order of doubt.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    #[default]
    NoGap,
    Recorded,
    Unique,
    Ambiguous,
    Unreachable,
}

/// The frames between a call and a function further in, outermost first.
#[derive(Clone, Default)]
struct Filling {
    frames: Vec<Frame>,
    outcome: Outcome,
}

impl Filling {
    fn ambiguous() -> Self {
        Self { frames: vec![Frame::AMBIGUOUS], outcome: Outcome::Ambiguous }
    }

    fn append(&mut self, inner: Self) {
        self.frames.extend(inner.frames);
        self.outcome = self.outcome.max(inner.outcome);
    }
}

pub struct Inferrer<'a> {
    code: Code<'a>,
    graph: Graph<'a>,
    options: &'a Options,
    known: FxHashMap<(u64, FuncId, Gap), Filling>,
    pub gaps: Gaps,
}

impl<'a> Inferrer<'a> {
    pub fn new(code: Code<'a>, graph: Graph<'a>, options: &'a Options) -> Self {
        Self { code, graph, options, known: FxHashMap::default(), gaps: Gaps::default() }
    }

    /// The whole stack, root first.
    pub fn fill(&mut self, links: &[Link], count: u64) -> Vec<Frame> {
        let mut frames = Vec::with_capacity(links.len());
        let mut outcome = Outcome::NoGap;
        let mut call = None;
        for link in links.iter().rev() {
            let frame = self.code.frame(link.address, link.origin);
            if let (Some(call), Some(function), Gap::Open | Gap::LacksCaller) = (call, frame.function, link.gap) {
                let filling = self.filling(call, self.code.owner_of(function), link.gap);
                frames.extend_from_slice(&filling.frames);
                outcome = filling.outcome;
            }
            if frame.function.is_some() || frames.last() != Some(&frame) {
                frames.push(frame);
            }
            call = frame.function.map(|_| link.address);
            match link.origin {
                Origin::Tail(_) => outcome = outcome.max(Outcome::Recorded),
                _ => self.tally(std::mem::take(&mut outcome), count),
            }
        }
        frames
    }

    fn tally(&mut self, outcome: Outcome, count: u64) {
        match outcome {
            Outcome::NoGap => {}
            Outcome::Recorded => self.gaps.recorded += count,
            Outcome::Unique => self.gaps.unique += count,
            Outcome::Ambiguous => self.gaps.ambiguous += count,
            Outcome::Unreachable => self.gaps.unreachable += count,
        }
    }

    fn filling(&mut self, call: u64, inner: FuncId, gap: Gap) -> &Filling {
        let key = (call, inner, gap);
        if !self.known.contains_key(&key) {
            let lacks_caller = gap == Gap::LacksCaller && self.options.uses(Evidence::LostCaller);
            let filling = if lacks_caller { self.with_lost_caller(call, inner) } else { self.tail_calls(call, inner) };
            self.known.insert(key, filling);
        }
        &self.known[&key]
    }

    fn tail_calls(&mut self, call: u64, inner: FuncId) -> Filling {
        let (start, goal) = (Node::Site(call), Node::Function(inner));
        let is_short = |stops: &Vec<Stop<Node>>| stops.len() / 2 - 1 <= self.options.max_depth;
        let uses_samples = self.options.uses(Evidence::UniquePath) || self.options.uses(Evidence::SharedFrames);
        if let Some(stops) =
            uses_samples.then(|| survey(start, goal, |node| self.graph.sampled(node))).flatten().filter(is_short)
        {
            let is_unique = stops.iter().all(|stop| stop.has_one_way_on);
            return match is_unique {
                true if self.options.uses(Evidence::UniquePath) => self.shared_frames(&stops, Proof::UniquePath),
                _ if self.options.uses(Evidence::SharedFrames) => self.shared_frames(&stops, Proof::SharedFrames),
                _ => Filling::ambiguous(),
            };
        }
        // An indirect call most often goes straight to the next frame, and nothing here says otherwise.
        let Target::Fixed(callee) = self.graph.target(call) else { return Filling::default() };
        if callee == Some(inner) {
            return Filling::default();
        }
        let possible = |node| if node == Node::Anywhere { vec![goal] } else { self.graph.possible(node) };
        match self.options.uses(Evidence::StaticGraph).then(|| survey(start, goal, possible)).flatten().filter(is_short)
        {
            Some(stops) => self.shared_frames(&stops, Proof::StaticGraph),
            None => Filling { frames: Vec::new(), outcome: Outcome::Unreachable },
        }
    }

    /// The frames that every path has, and a mark wherever there may be others.
    fn shared_frames(&self, stops: &[Stop<Node>], proof: Proof) -> Filling {
        let mut frames = Vec::new();
        let mark = |frames: &mut Vec<Frame>, is_in_doubt: bool| {
            if is_in_doubt && frames.last() != Some(&Frame::AMBIGUOUS) {
                frames.push(Frame::AMBIGUOUS);
            }
        };
        for (place, stop) in stops.iter().enumerate() {
            mark(&mut frames, stop.is_on_cycle || stop.node == Node::Anywhere);
            if let (Node::Function(function), true, Some(next)) = (stop.node, stop.is_shared, stops.get(place + 1)) {
                frames.push(match next.node {
                    Node::Site(jump) if next.is_shared => self.code.frame(jump, Origin::Tail(proof)),
                    _ => Frame { function: Some(function), offset: None, origin: Origin::Tail(proof) },
                });
            }
            mark(&mut frames, !stop.has_one_way_on);
        }
        let outcome = match &frames[..] {
            [] => Outcome::NoGap,
            frames if frames.contains(&Frame::AMBIGUOUS) => Outcome::Ambiguous,
            _ => Outcome::Unique,
        };
        Filling { frames, outcome }
    }

    /// `outer` made the frame of a function that the chain skips, which in turn called towards `inner`.
    fn with_lost_caller(&mut self, outer: u64, inner: FuncId) -> Filling {
        let reachable = self.graph.reachable(outer);
        let (mut sure, mut unsure) = (Vec::new(), Vec::new());
        for &function in reachable.iter() {
            for site in self.graph.sites(function).unwrap_or_default().iter().filter(|site| !site.is_tail) {
                if self.graph.reachable(site.address).contains(&inner) {
                    sure.push((function, site.address));
                } else if site.target == Target::Indirect && self.graph.sampled(Node::Site(site.address)).is_empty() {
                    unsure.push((function, site.address));
                }
            }
        }
        // An unwinder that reads call-frame information skips nothing.
        if sure.is_empty() && (reachable.contains(&inner) || unsure.is_empty()) {
            return match reachable.contains(&inner) {
                true => self.tail_calls(outer, inner),
                false => Filling { frames: Vec::new(), outcome: Outcome::Unreachable },
            };
        }
        let mut calls = if sure.is_empty() { std::mem::take(&mut unsure) } else { sure };
        let caller = calls[0].0;
        if calls.iter().any(|&(function, _)| function != caller) {
            return Filling::ambiguous();
        }
        calls.extend(unsure.into_iter().filter(|&(function, _)| function == caller));
        let mut filling = self.tail_calls(outer, caller);
        if let [(_, call)] = calls[..] {
            filling.frames.push(self.code.frame(call, Origin::Restored));
            filling.append(self.tail_calls(call, inner));
        } else {
            filling.frames.push(Frame { function: Some(caller), offset: None, origin: Origin::Restored });
            if calls.iter().any(|&(_, call)| !self.tail_calls(call, inner).frames.is_empty()) {
                filling.append(Filling::ambiguous());
            }
        }
        filling
    }
}
