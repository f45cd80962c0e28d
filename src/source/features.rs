//! Describes a block, its test and where its arms lead, as weighted sets that two builds can compare.

use std::sync::OnceLock;

use super::graph::{Part, SourceGraph, Step};
use crate::support::sparse;

// The weight of each fact about an instruction. A fact "on its line" is paired with the line.
const LINE: f32 = 1.0;
const COLUMN: f32 = 0.36;
const FIELD_ON_LINE: f32 = 0.9;
const CONSTANT_ON_LINE: f32 = 0.9;
const CALLEE_ON_LINE: f32 = 1.5;
const FIELD: f32 = 0.84;
const CONSTANT: f32 = 0.25;
const CALLEE: f32 = 0.6;

// How much a copy and an inlined call count, against other work.
const COPY: f32 = 0.3;
const INLINED_CALL: f32 = 0.7;

// In a test, how much the step before the compare counts, and how that falls with each step further up.
const BEFORE_TEST: f32 = 0.6;
const TEST_DECAY: f32 = 0.7;

// Along an arm, what is left of a block's weight after a block of work and after a branch.
const PAST_WORK: f32 = 0.53;
const PAST_BRANCH: f32 = 0.6;
const FAINTEST: f32 = 0.08;
/// A longer block is known by its two ends.
const STEPS_PER_END: usize = 64;
/// No arm is followed through more blocks.
const ARM_BLOCKS: usize = 12;

/// A sparse vector, sorted by feature.
#[derive(Clone, Default)]
pub struct Features(Vec<(u32, f32)>);

impl Features {
    /// Of each feature's weights, the greatest stays.
    fn collect(mut weights: Vec<(u32, f32)>) -> Self {
        weights.sort_unstable_by_key(|&(feature, _)| feature);
        weights.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                kept.1 = kept.1.max(later.1);
            }
            is_same
        });
        Self(weights)
    }

    fn normalised(mut self) -> Self {
        let length = self.dot(&self).sqrt().max(f32::MIN_POSITIVE);
        for (_, weight) in &mut self.0 {
            *weight /= length;
        }
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, f32)> {
        self.0.iter().copied()
    }

    pub fn dot(&self, other: &Self) -> f32 {
        sparse::dot(&self.0, &other.0)
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        self.dot(other) / (self.dot(self) * other.dot(other)).sqrt().max(f32::MIN_POSITIVE)
    }

    /// `self` plus `factor` times `other`.
    fn plus(&self, factor: f32, other: &Self) -> Self {
        let (mut sum, mut theirs) = (Vec::with_capacity(self.0.len() + other.0.len()), other.iter().peekable());
        for (feature, weight) in self.iter() {
            while let Some((earlier, weight)) = theirs.next_if(|&(theirs, _)| theirs < feature) {
                sum.push((earlier, factor * weight));
            }
            let shared = theirs.next_if(|&(theirs, _)| theirs == feature);
            sum.push((feature, weight + factor * shared.map_or(0.0, |(_, weight)| weight)));
        }
        sum.extend(theirs.map(|(feature, weight)| (feature, factor * weight)));
        Self(sum)
    }
}

/// Mixes a fact's kind and its two parts into a feature.
pub fn feature(kind: u8, line: u32, value: u32) -> u32 {
    let mixed = (u64::from(line) << 32 | u64::from(value)).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ u64::from(kind);
    ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32
}

/// What surrounds a two-way branch. Each vector has length 1.
pub struct Surroundings {
    /// What lies along the first arm, less what lies along the second.
    pub contrast: Features,
    pub after: Features,
    pub before: Features,
}

/// A graph whose lines are named as in the profiled build. Features are worked out on first use.
pub struct Described {
    pub graph: SourceGraph,
    /// For each site, its row in the table of old lines.
    pub lines: Vec<Option<u32>>,
    pub predecessors: Vec<Vec<u32>>,
    blocks: Vec<OnceLock<Features>>,
    tests: Vec<OnceLock<Features>>,
    surroundings: Vec<OnceLock<Box<Surroundings>>>,
}

impl Described {
    pub fn new(graph: SourceGraph, lines: Vec<Option<u32>>) -> Self {
        fn unset<T>(graph: &SourceGraph) -> Vec<OnceLock<T>> {
            graph.nodes.iter().map(|_| OnceLock::new()).collect()
        }
        let mut predecessors = vec![Vec::new(); graph.nodes.len()];
        for node in 0..graph.nodes.len() as u32 {
            for &next in graph.successors(node) {
                predecessors[next as usize].push(node);
            }
        }
        Self { blocks: unset(&graph), tests: unset(&graph), surroundings: unset(&graph), graph, lines, predecessors }
    }

    pub fn block(&self, node: u32) -> &Features {
        self.blocks[node as usize].get_or_init(|| {
            let (mut weights, steps) = (Vec::new(), self.graph.steps_of(node));
            let (first, rest) = steps.split_at(steps.len().min(STEPS_PER_END));
            for step in first.iter().chain(&rest[rest.len().saturating_sub(STEPS_PER_END)..]) {
                self.add_step(step, 1.0, &mut weights);
            }
            Features::collect(weights)
        })
    }

    /// The block's branch and what leads up to it, with length 1.
    pub fn test(&self, node: u32) -> &Features {
        self.tests[node as usize].get_or_init(|| {
            let (mut weights, mut weight) = (Vec::new(), BEFORE_TEST);
            for step in self.graph.steps_of(node).iter().rev() {
                if matches!(step.part, Part::Branch | Part::Compare) {
                    self.add_step(step, 1.0, &mut weights);
                } else if step.part == Part::Work && weight > FAINTEST {
                    self.add_step(step, weight, &mut weights);
                    weight *= TEST_DECAY;
                }
            }
            Features::collect(weights).normalised()
        })
    }

    /// For a node with two successors.
    pub fn surroundings(&self, node: u32) -> &Surroundings {
        self.surroundings[node as usize].get_or_init(|| {
            let [first, second] = [0, 1].map(|arm| self.arm(node, self.graph.successors(node)[arm]));
            let before = self.gather(node, &self.predecessors[node as usize], |node| &self.predecessors[node as usize]);
            Box::new(Surroundings {
                contrast: first.plus(-1.0, &second).normalised(),
                after: first.plus(1.0, &second).normalised(),
                before: before.plus(1.0, self.block(node)).normalised(),
            })
        })
    }

    /// What lies along the arm of `branch` that starts at `head`. Nearer code weighs more.
    pub fn arm(&self, branch: u32, head: u32) -> Features {
        self.gather(branch, &[head], |node| self.graph.successors(node))
    }

    /// Visits the nodes from `heads` on, the nearest first, and goes no further than `origin`.
    fn gather<'a>(&self, origin: u32, heads: &[u32], neighbours: impl Fn(u32) -> &'a [u32]) -> Features {
        let mut open: Vec<(u32, f32)> = heads.iter().take(ARM_BLOCKS).map(|&head| (head, 1.0)).collect();
        let (mut visited, mut weights) = (Vec::new(), Vec::new());
        while visited.len() < ARM_BLOCKS
            && let Some(nearest) = (0..open.len()).max_by(|&a, &b| open[a].1.total_cmp(&open[b].1))
        {
            let (node, nearness) = open.swap_remove(nearest);
            if visited.contains(&node) {
                continue;
            }
            visited.push(node);
            weights.extend(self.block(node).iter().map(|(feature, weight)| (feature, weight * nearness)));
            let beyond = match neighbours(node).len() {
                1 if self.graph.steps_of(node).iter().all(|step| step.part == Part::Copy) => nearness,
                1 => nearness * PAST_WORK,
                2 => nearness * PAST_BRANCH,
                ways => nearness * PAST_BRANCH * 2.0 / ways as f32,
            };
            if node != origin && beyond > FAINTEST {
                open.extend(neighbours(node).iter().map(|&next| (next, beyond)));
            }
        }
        Features::collect(weights)
    }

    fn add_step(&self, step: &Step, weight: f32, weights: &mut Vec<(u32, f32)>) {
        let weight = match step.part {
            Part::Copy => weight * COPY,
            Part::InlinedCall => weight * INLINED_CALL,
            _ => weight,
        };
        let line = step.site.and_then(|site| self.lines[site as usize]);
        if let Some(line) = line {
            weights.push((feature(b'l', line, 0), weight * LINE));
            weights.push((feature(b'c', line, step.column), weight * COLUMN));
        }
        let operands = [
            (b'f', step.field.map(i32::cast_unsigned), FIELD, FIELD_ON_LINE),
            (b'n', step.constant.map(i32::cast_unsigned), CONSTANT, CONSTANT_ON_LINE),
            (b'@', step.callee, CALLEE, CALLEE_ON_LINE),
        ];
        for (kind, value, anywhere, on_line) in operands {
            let Some(value) = value else { continue };
            weights.push((feature(kind, u32::MAX, value), weight * anywhere));
            weights.extend(line.map(|line| (feature(kind, line, value), weight * on_line)));
        }
    }
}
