//! A two-way branch as the network sees it: what each source says of its taken edge, and the signs of how far to
//! believe that. Every number is of the order of 1. A new source adds a method here; then the network is trained again.

use arrayvec::ArrayVec;

use super::Combiner;
use crate::evidence::same_test::SameTests;
use crate::evidence::{compiler_layout, structure};
use crate::source::Method;
use crate::tables::{Counting, EdgePairing, NewNode, Observation, Pool};

/// With room for a few more sources.
pub type Inputs = ArrayVec<f32, 192>;

/// How many blocks behind an arm are pooled.
const POOLED: usize = 6;

/// From -1 to 1, towards the first.
fn lean([taken, other]: [f64; 2]) -> f32 {
    if taken + other > 0.0 { ((taken - other) / (taken + other)) as f32 } else { 0.0 }
}

/// Of a ratio of counts, from -2 to 2.
fn log_ratio(count: f64, other: f64) -> f32 {
    (((count + 0.05) / (other + 0.05)) as f32).ln().clamp(-6.0, 6.0) / 3.0
}

fn magnitude(count: f64) -> f32 {
    (count as f32).ln_1p().min(10.0) / 5.0
}

impl Combiner<'_> {
    pub fn inputs(&self, node: NewNode) -> Inputs {
        let mut inputs = Inputs::new();
        inputs.extend(self.sources.build.signs());
        inputs.extend(self.of_build());
        inputs.extend(self.of_fitted(node));
        inputs.extend(self.of_aligned(node));
        inputs.extend(self.of_look_alikes(node));
        inputs.extend(self.of_source(node));
        inputs.extend(self.of_layout(node));
        for edge in &self.map.new.nodes[node].edges {
            inputs.extend(self.of_arm(node, self.map.new.skip_trampolines(edge.to)));
        }
        if self.evidence.counting == Counting::SampledBlocks {
            inputs.extend([0, 1].into_iter().flat_map(|arm| self.of_clock(node, arm)));
            inputs.extend([0, 1].into_iter().flat_map(|arm| self.of_surroundings(node, arm)));
        }
        inputs
    }

    fn of_clock(&self, node: NewNode, arm: usize) -> [f32; 12] {
        let (all, edges) = (self.evidence.nodes[node].pool, self.evidence.edges.of(node));
        let (pool, other) = (edges[arm].pool, edges[1 - arm].pool);
        let own = &self.evidence.nodes[self.map.new.skip_trampolines(self.map.new.nodes[node].edges[arm].to)];
        let (target, runs) = (own.pool, self.fitted.nodes[node]);
        // What it has, against what it would have at that rate.
        let against =
            |pool: Pool, rate: f64| log_ratio(f64::from(pool.samples) + 0.5, rate * f64::from(pool.cost) + 0.5);
        [
            magnitude(pool.cost.into()),
            magnitude(target.cost.into()),
            log_ratio(own.own.rate(), runs),
            own.own.cost.min(12.0) / 6.0,
            magnitude(runs * f64::from(pool.cost)),
            2.0 * against(pool, runs),
            2.0 * against(pool, all.rate()),
            if other.cost > 0.0 { 2.0 * against(pool, other.rate()) } else { 0.0 },
            2.0 * against(target, runs),
            magnitude(runs * f64::from(target.cost)),
            2.0 * against(target, self.fitted.edges.of(node)[arm]),
            if arm == 0 { magnitude(all.samples.into()) } else { 2.0 * against(all, runs) },
        ]
    }

    /// An arm's shape, and the samples of the blocks laid out before and behind it. Only clock samples gain by these.
    fn of_surroundings(&self, branch: NewNode, arm: usize) -> [f32; 7] {
        let (graph, nodes) = (&self.map.new, &self.evidence.nodes);
        let arm = graph.skip_trampolines(graph.nodes[branch].edges[arm].to);
        let count = self.fitted.nodes[branch].max(nodes[branch].observed.unwrap_or_default().count);
        let [before, behind] = [-1, 1].map(|direction| {
            let near = (1..=4).map(|step| NewNode(arm.0.wrapping_add_signed(step * direction)));
            let near = near.filter(|&it| it != branch && graph.instance_of(branch).span.contains(&(it.0 as usize)));
            let heat = |old: Observation| (old.confidence * log_ratio(old.count, count).min(0.5), old.confidence);
            let heats = near.filter_map(|it| nodes[it].observed).map(heat);
            let (sum, weight) = heats.fold((0.0, 0.5), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            sum / weight
        });
        let mut ahead = std::iter::successors(Some(arm), |&node| Some(graph.nodes[node].edges.last()?.to)).take(4);
        [
            before,
            behind,
            2.0 * magnitude(nodes[arm].facts.predecessors.into()),
            ahead.any(|node| nodes[node].facts.loop_depth > nodes[branch].facts.loop_depth).into(),
            magnitude(graph.nodes[arm].instructions.into()),
            (graph.nodes[arm].degree > 2).into(),
            (graph.nodes[arm].degree == 2).into(),
        ]
    }

    fn of_build(&self) -> [f32; 5] {
        let evidence = self.evidence;
        [
            self.sources.old.binary.is_some().into(),
            (evidence.counting == Counting::SampledBranches).into(),
            evidence.is_entry_only.into(),
            self.sources.old.is_outlined().into(),
            self.quality,
        ]
    }

    fn of_fitted(&self, node: NewNode) -> [f32; 10] {
        let (count, arms) = (self.fitted.nodes[node], [0, 1].map(|arm| self.fitted.edges.of(node)[arm]));
        let heat = |count: f64| 1.0 + ((count / self.sources.old.total_weight + 1e-8).ln() as f32 / 8.0);
        let has_few = self.evidence.counting != Counting::Exact;
        [
            (count > 0.0).into(),
            lean(arms),
            lean(arms) * self.quality,
            lean(arms) * f32::from(self.has_old_counts(node)),
            log_ratio(arms[0], arms[1]),
            log_ratio(count, self.fitted.entries),
            log_ratio(count, self.evidence.largest),
            if has_few { magnitude(count) } else { 2.0 },
            heat(count),
            heat(self.evidence.largest),
        ]
    }

    fn of_aligned(&self, node: NewNode) -> [f32; 16] {
        let Some((old, pairing)) = &self.edge_map.edges[node] else { return [0.0; _] };
        let (a, b) = (&self.map.old.nodes[*old], &self.map.new.nodes[node]);
        let confidence = self.map.of_new(node).map_or(0.0, |pair| pair.confidence);
        let (straight, same_branch) = match *pairing {
            EdgePairing::Open { straight, same_branch, .. } => ((straight / 3.0).clamp(-2.0, 2.0), same_branch),
            EdgePairing::Settled(ref arms) => {
                (arms.pairs.first().map_or(0.0, |it| if it.0 == it.1 { 2.0 } else { -2.0 }), arms.certainty)
            }
        };
        let counts =
            if let [taken, other] = &a.edges[..] { [taken.counts.count, other.counts.count] } else { [0.0; 2] };
        let (as_it_was, oriented) = (lean(counts), lean(counts) * straight.signum());
        let same = |part: fn(crate::binary::BlockHash) -> u16| f32::from(a.hash.map(part) == b.hash.map(part));
        let same_strict = same(|hash| hash.strict());
        [
            1.0,
            confidence,
            same_branch,
            straight.abs(),
            (a.degree == 2).into(),
            oriented,
            oriented * confidence,
            as_it_was * straight * same_branch,
            as_it_was * same_strict,
            log_ratio(counts[0], counts[1]) * straight.signum() * confidence,
            log_ratio(self.fitted.nodes[node], a.counts.count),
            log_ratio(a.counts.count, self.evidence.largest),
            same(|hash| hash.loose()),
            same_strict,
            same(|hash| hash.successors().into()),
            (a.instructions == b.instructions).into(),
        ]
    }

    fn of_look_alikes(&self, node: NewNode) -> [f32; 12] {
        let (graph, own) = (&self.map.new, &self.map.new.nodes[node]);
        let same_tests = self.same_tests.get_or_init(|| SameTests::of(&self.map.old));
        let [both, location, test] = same_tests.counts(graph, node).map(|counts| counts.map_or(0.0, lean));
        let [strict, loose] = self.sources.same_code.find(own.hash.unwrap_or_default(), own.instructions);
        let prior = self.prior(node);
        [
            both,
            location,
            test,
            strict.lean(),
            strict.variance(),
            magnitude(strict.weight.into()),
            loose.lean(),
            loose.variance(),
            magnitude(loose.weight.into()),
            magnitude(own.instructions.into()),
            prior.clamp(-8.0, 8.0) / 3.0,
            2.0 * crate::tables::probability(prior) - 1.0,
        ]
    }

    fn of_source(&self, node: NewNode) -> [f32; 16] {
        let Some(odds) = self.readings.of(node).and_then(|reading| reading.odds.as_ref()) else { return [0.0; _] };
        let (trust, arms) = (odds.trust, [0, 1].map(|arm| f64::from(odds.probabilities[arm])));
        let by = |method| lean(arms) * f32::from(trust.method == method);
        [
            1.0,
            by(Method::Twins),
            by(Method::Paths),
            by(Method::Ratios),
            by(Method::OldLayout),
            lean(arms) * trust.confidence,
            2.0 * lean(arms) * trust.confidence * (1.0 - self.quality),
            log_ratio(arms[0] * trust.observations, arms[1] * trust.observations) * trust.confidence,
            trust.confidence,
            magnitude(trust.observations),
            log_ratio(trust.observations, self.fitted.nodes[node]),
            trust.shares_context.into(),
            trust.depth.saturating_sub(trust.shared_depth).min(3) as f32 / 2.0,
            trust.test_similarity,
            trust.arm_similarity,
            2.0 * trust.spread,
        ]
    }

    fn of_layout(&self, node: NewNode) -> [f32; 8] {
        let (graph, facts) = (&self.map.new, self.evidence.nodes[node].facts);
        let (own, function) = (&graph.nodes[node], graph.instance_of(node).function);
        let target = &graph.nodes[graph.skip_trampolines(own.edges[0].to)];
        let observed = self.evidence.nodes[node].observed.unwrap_or_default();
        [
            own.depth,
            (target.block <= own.block).into(),
            magnitude(target.block.abs_diff(own.block).into()),
            facts.decides_loop.into(),
            facts.loop_depth.min(3) as f32 / 2.0,
            (own.instance > 0).into(),
            compiler_layout::is_unaligned(self.sources.new, self.sources.new.function(function).address).into(),
            if self.evidence.counting == Counting::Exact {
                0.0
            } else {
                magnitude(observed.count * f64::from(own.instructions))
            },
        ]
    }

    fn of_arm(&self, branch: NewNode, arm: NewNode) -> [f32; 20] {
        let (graph, nodes) = (&self.map.new, &self.evidence.nodes);
        let (own, facts, observed) = (&graph.nodes[arm], nodes[arm].facts, nodes[arm].observed.unwrap_or_default());
        let count = self.fitted.nodes[branch].max(nodes[branch].observed.unwrap_or_default().count);
        let called = graph.open_sites(arm).take(4).filter_map(|(_, site)| site.target);
        let called = called.filter(|&callee| !self.sources.new.function(callee).is_plt_stub);
        let rarest =
            called.map(|callee| self.sources.prior.history[callee].map_or(0.0, |it| it.entries)).reduce(f64::min);
        let lines = |node| self.readings.of(node).and_then(|reading| reading.count);
        let by_lines =
            lines(arm).zip(lines(branch)).map_or(0.0, |(arm, from)| arm.agreement * log_ratio(arm.runs, from.runs));
        let (mean, highest, length) = self.pool(arm);
        [
            observed.confidence,
            observed.confidence * log_ratio(observed.count, count),
            log_ratio(self.fitted.nodes[arm], count),
            log_ratio(mean, count),
            log_ratio(highest, count),
            (highest == 0.0).into(),
            magnitude(length),
            by_lines,
            rarest.map_or(0.0, |entries| log_ratio(entries, count).min(0.3)),
            (rarest == Some(0.0)).into(),
            (own.open_calls > 0).into(),
            facts.is_dead_end.into(),
            (structure::leaves_loop(nodes[branch].facts, facts) && own.instance == graph.nodes[branch].instance).into(),
            (facts.predecessors == 1).into(),
            facts.is_fallen_into.into(),
            facts.is_padded.into(),
            own.returns.into(),
            (own.degree == 1 && own.direction == crate::tables::Direction::Backward).into(),
            own.edges
                .iter()
                .any(|edge| graph.nodes[branch].edges.iter().take(2).any(|other| other.to == edge.to))
                .into(),
            own.depth,
        ]
    }

    /// Over an arm and the first blocks that only it leads to: the mean old count by instruction, the highest, and the
    /// instructions. A few samples on one block say little, but none on all of these says much.
    fn pool(&self, arm: NewNode) -> (f64, f64, f64) {
        let (graph, mut blocks, mut next) = (&self.map.new, ArrayVec::<_, POOLED>::from_iter([arm]), 0);
        let (mut sum, mut highest, mut length) = (0.0, 0.0, 0.0);
        while let Some(&node) = blocks.get(next) {
            next += 1;
            let (count, instructions) =
                (self.evidence.nodes[node].observed.unwrap_or_default().count, graph.nodes[node].instructions);
            (sum, highest, length) =
                (sum + count * f64::from(instructions), count.max(highest), length + f64::from(instructions));
            let own =
                graph.nodes[node].edges.iter().filter(|edge| self.evidence.nodes[edge.to].facts.predecessors == 1);
            blocks.extend(own.map(|edge| edge.to).take(POOLED - blocks.len()));
        }
        (sum / length.max(1.0), highest, length)
    }
}
