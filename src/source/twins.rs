//! Finds the old two-way branches that a new one may be a copy of, and compares them with it.

use super::contexts::Context;
use super::counts::Counted;
use super::graph::{Part, Step};
use super::reader::Target;
use crate::binary::rows;

/// A macro can put any number of branches on one line. Only those with the likeliest tests are compared in full.
const MOST_COMPARED: usize = 12;
const MOST_PER_INSTANCE: usize = 256;
/// With no test this alike on the branch's own lines, the lines around it are tried.
const CLEAR_TEST: f32 = 0.7;

/// An old branch that ran, against a new one. Likenesses go from 0 to 1, and are negative for opposites.
#[derive(Clone, Copy, Debug)]
pub struct Twin {
    /// The old function and node.
    pub id: (u32, u32),
    /// The new site that it was found by.
    pub site: u32,
    /// The share of its first arm, and the count of both.
    pub first: f32,
    pub count: f64,
    /// False if the odds only go by the old layout.
    pub is_counted: bool,
    pub line_certainty: f32,
    pub shares_context: bool,
    pub shares_call_column: bool,
    pub shares_branch_line: bool,
    pub shares_compare_line: bool,
    /// 1 if both compare with one constant, and -1 if with different ones.
    pub constant: f32,
    pub equality: f32,
    pub order: f32,
    pub test: f32,
    pub arms: f32,
    pub after: f32,
    pub before: f32,
    /// How much better it fits another branch of the new function, in the same context.
    pub shortfall: f32,
}

struct Candidate<'a> {
    old: &'a Counted,
    id: (u32, u32),
    site: u32,
    context: &'a Context,
    shares_call_column: bool,
    test: f32,
}

/// Where to look for branches, from an old node that has code of a line.
#[derive(Clone, Copy)]
enum Search {
    There,
    Before,
    After,
}

pub fn find(target: &Target, node: u32) -> Vec<Twin> {
    let mut candidates = Vec::new();
    for site in target.test_sites(node) {
        add_candidates(target, node, site, Search::There, &mut candidates);
    }
    if !candidates.iter().any(|candidate| candidate.test >= CLEAR_TEST) {
        // Compilers differ on the line of a condition, but less on the lines that it leads to and follows.
        for &head in target.code.graph.successors(node) {
            if let Some(site) = target.known_sites(head).next() {
                add_candidates(target, node, site, Search::Before, &mut candidates);
            }
        }
        for &from in target.code.predecessors[node as usize].iter().take(2) {
            if let Some(site) = target.known_sites(from).next_back() {
                add_candidates(target, node, site, Search::After, &mut candidates);
            }
        }
    }
    candidates.iter().map(|candidate| compare(target, node, candidate)).collect()
}

fn add_candidates<'a>(target: &'a Target, node: u32, site: u32, search: Search, found: &mut Vec<Candidate<'a>>) {
    let (context, known) = (target.context(site, true), found.len());
    let call_column = target.code.graph.sites[site as usize].call_column;
    for instance in &context.instances {
        let old = target.counts.function(instance);
        let shares_call_column = old.code.graph.sites[instance.site as usize].call_column == call_column;
        let mut nodes: Vec<u32> = Vec::new();
        for there in old.nodes_of(instance.site).iter().take(MOST_PER_INSTANCE) {
            nodes.extend(
                match search {
                    Search::There => std::slice::from_ref(there),
                    Search::Before => &old.code.predecessors[*there as usize],
                    Search::After => old.code.graph.successors(*there),
                }
                .iter()
                .take(8),
            );
        }
        nodes.sort_unstable();
        nodes.dedup();
        for old_node in nodes {
            let id = (instance.function, old_node);
            if arm_counts(old, old_node).is_some() && !found[..known].iter().any(|other| other.id == id) {
                let test = target.code.test(node).dot(old.code.test(old_node));
                found.push(Candidate { old, id, site, context, shares_call_column, test });
            }
        }
    }
    let merit = |candidate: &Candidate| candidate.test + if candidate.context.is_shared { 0.2 } else { 0.0 };
    found.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    found.truncate(MOST_COMPARED);
}

/// For a two-way branch that ran.
fn arm_counts(old: &Counted, node: u32) -> Option<[f64; 2]> {
    let counts: [f64; 2] = old.flow.edges[rows(&old.code.graph.nodes[node as usize].edges)].try_into().ok()?;
    (counts[0] + counts[1] > 0.0).then_some(counts)
}

fn compare(target: &Target, node: u32, candidate: &Candidate) -> Twin {
    let &Candidate { old, id, site, context, shares_call_column, test } = candidate;
    let sides = [(&target.code, node), (&old.code, id.1)];
    let [ours, theirs] = sides.map(|(code, node)| code.surroundings(node));
    let [our_relation, their_relation] = sides.map(|(code, node)| code.graph.nodes[node as usize].relation);
    let steps = |part| sides.map(|(code, node)| code.graph.steps_of(node).iter().rfind(|step| step.part == part));
    let shares_line = |part| {
        let line = |side: usize| sides[side].0.lines[steps(part)[side]?.site? as usize];
        line(0).is_some() && line(0) == line(1)
    };
    let constant = match steps(Part::Compare).map(|step| step.and_then(|step: &Step| step.constant)) {
        [Some(ours), Some(theirs)] if ours == theirs => 1.0,
        [Some(_), Some(_)] => -1.0,
        _ => 0.0,
    };
    let [first, second] = arm_counts(old, id.1).unwrap_or([1.0; 2]);
    Twin {
        id,
        site,
        first: (first / (first + second)) as f32,
        count: first + second,
        is_counted: old.flow.is_counted,
        line_certainty: target.certainties[site as usize],
        shares_context: context.is_shared,
        shares_call_column,
        shares_branch_line: shares_line(Part::Branch),
        shares_compare_line: shares_line(Part::Compare),
        constant,
        equality: our_relation.equality() * their_relation.equality(),
        order: our_relation.order() * their_relation.order(),
        test,
        arms: ours.contrast.dot(&theirs.contrast),
        after: ours.after.dot(&theirs.after),
        before: ours.before.dot(&theirs.before),
        shortfall: 0.0,
    }
}
