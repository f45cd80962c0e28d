//! Fills the gaps that a sample's own branch records do not reach.

use rustc_hash::FxHashMap;

use super::code::{Code, Target};
use super::graph::{Graph, Node};
use super::observe::{Gap, Link};
use super::paths::{Stop, survey};
use super::{Evidence, Frame, Gaps, Options, Origin, Proof};
use crate::binary::FuncId;

/// How many frames a function pointer may be handed down. Lua's protected calls hand one through three.
const CALLBACK_REACH: usize = 5;
/// The functions and jumps that are looked at for one gap. Where tail calls lead to more, it stays ambiguous.
const MOST_VISITS: usize = 4096;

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

    fn unknown_caller(outcome: Outcome) -> Self {
        Self { frames: vec![Frame::UNKNOWN_CALLER], outcome }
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
    known: FxHashMap<(u64, FuncId, Gap, Vec<Node>), Filling>,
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
                let filling = self.filling(&frames, call, self.code.owner_of(function), link.gap);
                frames.extend_from_slice(&filling.frames);
                outcome = filling.outcome;
            } else if link.gap == Gap::LacksCaller && !frames.is_empty() && self.options.uses(Evidence::LostCaller) {
                frames.push(Frame::UNKNOWN_CALLER);
                outcome = Outcome::Ambiguous;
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

    /// `outer` holds the frames from the root to the one that made `call`.
    fn filling(&mut self, outer: &[Frame], call: u64, inner: FuncId, gap: Gap) -> &Filling {
        let callbacks = if gap == Gap::Open { self.callbacks(outer, call, inner) } else { Vec::new() };
        let key = (call, inner, gap, callbacks);
        if !self.known.contains_key(&key) {
            let filling = if gap == Gap::LacksCaller && self.options.uses(Evidence::LostCaller) {
                self.with_lost_caller(call, inner)
            } else {
                self.paths(call, &key.3, inner)
            };
            self.known.insert(key.clone(), filling);
        }
        &self.known[&key]
    }

    /// Where an indirect call went, going by the nearest caller that takes the address of functions that lead to
    /// `inner`. The sampled targets would mislead here: they are of other callers' callbacks, and one that runs for
    /// long is in many stacks but in no branch record.
    fn callbacks(&mut self, outer: &[Frame], call: u64, inner: FuncId) -> Vec<Node> {
        if !self.options.uses(Evidence::StaticGraph) || self.graph.target(call) != Target::Indirect {
            return Vec::new();
        }
        let callers = outer.iter().rev().take(CALLBACK_REACH).filter_map(|frame| frame.function);
        let mut found = callers.map(|caller| self.graph.pointers_towards(caller, inner));
        found.find(|callbacks| !callbacks.is_empty()).unwrap_or_default()
    }

    fn tail_calls(&mut self, call: u64, inner: FuncId) -> Filling {
        self.paths(call, &[], inner)
    }

    /// The call's targets are `callbacks`, if there are any.
    fn paths(&mut self, call: u64, callbacks: &[Node], inner: FuncId) -> Filling {
        let (start, goal, options) = (Node::Site(call), Node::Function(inner), self.options);
        let find = |successors: &mut dyn FnMut(Node) -> Vec<Node>| {
            let mut visits = 0;
            let next = |node| {
                visits += 1;
                match visits {
                    MOST_VISITS.. => Vec::new(),
                    _ if node == start && !callbacks.is_empty() => callbacks.to_vec(),
                    _ => successors(node),
                }
            };
            let stops = survey(start, goal, next);
            stops.filter(|stops| visits < MOST_VISITS && stops.len() / 2 - 1 <= options.max_depth)
        };
        if (options.uses(Evidence::UniquePath) || options.uses(Evidence::SharedFrames))
            && let Some(stops) = find(&mut |node| self.graph.sampled(node))
        {
            let proof = if !callbacks.is_empty() {
                Proof::StaticGraph
            } else if options.uses(Evidence::UniquePath) && stops.iter().all(|stop| stop.has_one_way_on) {
                Proof::UniquePath
            } else if options.uses(Evidence::SharedFrames) {
                Proof::SharedFrames
            } else {
                return Filling::ambiguous();
            };
            return self.shared_frames(&stops, proof);
        }
        // An indirect call most often goes straight to the next frame, and nothing here says otherwise.
        if callbacks.is_empty() && [Target::Indirect, Target::Fixed(Some(inner))].contains(&self.graph.target(call)) {
            return Filling::default();
        }
        let mut possible = |node| if node == Node::Anywhere { vec![goal] } else { self.graph.possible(node) };
        let mut frames = Vec::new();
        if options.uses(Evidence::StaticGraph) {
            if let Some(stops) = find(&mut possible) {
                return self.shared_frames(&stops, Proof::StaticGraph);
            }
            // The way on leads through a library, or through code that broke the chain. The call still names its callee.
            if let Target::Fixed(function @ Some(_)) = self.graph.target(call) {
                frames.push(Frame { function, offset: None, origin: Origin::Tail(Proof::StaticGraph) });
            }
        }
        frames.push(Frame::AMBIGUOUS);
        Filling { frames, outcome: Outcome::Unreachable }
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
        let reachable = self.graph.reachable(Node::Site(outer));
        let (mut sure, mut unsure) = (Vec::new(), Vec::new());
        for &function in reachable.iter() {
            for site in self.graph.sites(function).unwrap_or_default().iter().filter(|site| !site.is_tail) {
                if self.graph.reachable(Node::Site(site.address)).contains(&inner) {
                    sure.push((function, site.address));
                } else if site.target == Target::Indirect && self.graph.sampled(Node::Site(site.address)).is_empty() {
                    unsure.push((function, site.address));
                }
            }
        }
        // An unwinder that reads call-frame information skips nothing.
        if sure.is_empty() && (reachable.contains(&inner) || unsure.is_empty()) {
            if reachable.contains(&inner) {
                return self.tail_calls(outer, inner);
            }
            return Filling::unknown_caller(Outcome::Unreachable);
        }
        let mut calls = if sure.is_empty() { std::mem::take(&mut unsure) } else { sure };
        let caller = calls[0].0;
        if calls.iter().any(|&(function, _)| function != caller) {
            return Filling::unknown_caller(Outcome::Ambiguous);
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
