//! Which new function each profiled function has become. A stage joins the two function tables and scores the pairs;
//! `select` takes the best.

mod buckets;
pub(crate) mod confidence;
mod options;
mod overrides;
mod revise;
mod scorer;
mod select;
mod stages;

use anyhow::Result;
pub use options::MatchOptions;
pub use overrides::Overrides;
pub(crate) use overrides::Rulings;
pub(crate) use revise::{revise, transfers};
pub(crate) use scorer::Scorer;
use select::Ties;

use crate::support::Problem;
use crate::support::timing::phase;
pub use crate::tables::Stage;
use crate::tables::{Match, Matches, Method};

/// Each stage with what it does on a tie, and how often it is repeated while it finds more.
const STAGES: [(Stage, stages::Propose, Ties, usize); 10] = [
    (Stage::NameAndHash, stages::name_and_hash::propose, Ties::Decline, 1),
    (Stage::StableNameAndHash, stages::stable_name_and_hash::propose, Ties::Decline, 1),
    (Stage::Name, stages::name::propose, Ties::Decline, 1),
    (Stage::Hash, stages::hash::propose, Ties::Decline, 1),
    (Stage::SimilarName, stages::signature::propose, Ties::Decline, 1),
    // Each round reaches one call further from what is already matched.
    (Stage::CallGraph, stages::call_graph::propose, Ties::Decline, 16),
    (Stage::SimilarName, stages::similar_name::propose, Ties::Decline, 1),
    (Stage::Content, stages::content::propose, Ties::Decline, 1),
    (Stage::Name, stages::name::propose_leftovers, Ties::Break, 1),
    (Stage::SimilarName, stages::signature::propose_leftovers, Ties::Decline, 1),
];

/// The matches, and a warning if some stage had too many candidates to try them all.
pub(crate) fn run(scorer: &Scorer, rulings: &Rulings) -> Result<(Matches, Option<Problem>)> {
    let mut matches = Matches::none(scorer.old.fid.len(), scorer.new.target.len());
    rulings.pairs.iter().for_each(|&(old, new)| matches.assign(old, Match { new, method: Method::Override }));
    let mut capped = std::collections::BTreeMap::new();
    for (stage, propose, ties, rounds) in STAGES.into_iter().filter(|(stage, ..)| scorer.options.runs(*stage)) {
        for _ in 0..rounds {
            if matches.unmatched_old().next().is_none() {
                break;
            }
            let proposal = phase(&format!("  stage {}", stage.name()), || propose(scorer, &matches))?;
            if proposal.capped > 0 {
                capped.entry(stage).or_insert(proposal.capped);
            }
            if select::best(&mut matches, proposal.candidates, Method::Stage(stage), ties, scorer.weights.tie) == 0 {
                break;
            }
            matches.update_anchors(&scorer.old.fid);
        }
        if stage == Stage::Name {
            stages::name::fold(scorer, &mut matches);
        }
    }
    let stages: Vec<_> = capped.iter().map(|(stage, functions)| format!("{functions} in {}", stage.name())).collect();
    let (limit, stages) = (buckets::LIMIT, stages.join(", "));
    let cause = format!("some functions had over {limit} candidates ({stages}), so only the likeliest were tried");
    let warning = Problem::new("candidates_capped", cause, "no action is needed unless hot ones were lost");
    Ok((matches, (!capped.is_empty()).then_some(warning)))
}
