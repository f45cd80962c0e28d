//! The chance that a match is right.

use super::scorer::Scorer;
use crate::names;
use crate::tables::{Matches, Method, NewFn, OldFn, Stage};

/// What the network sees of a match, whose blocks align as well as `quality` says. `None` if there is no doubt: the
/// owner has said so, or the name means one function and no other was a candidate.
pub fn inputs(scorer: &Scorer, matches: &Matches, old: OldFn, new: NewFn, quality: f32) -> Option<[f32; 17]> {
    let (prints, name, method) = (scorer.prints, scorer.old.name[old], matches.get(old)?.method);
    let (is_namesake, rivals) = (prints.share_stable_name(old, new), matches.rivals(old).count());
    let has_own_name = || rivals == 0 || !names::is_numbered(name) && scorer.share_symbol(old, new);
    if method == Method::Override || is_namesake && has_own_name() && names::family(name) == names::stable(name) {
        return None;
    }
    let similarity = |new| prints.similarity(old, new).unwrap_or(0.0);
    let best_rival = matches.rivals(old).map(similarity).fold(0.0, f32::max);
    let by = |stage| f32::from(method == Method::Stage(stage));
    Some([
        is_namesake.into(),
        prints.agree(old, new).into(),
        similarity(new),
        prints.share(old, new),
        best_rival,
        (4.0 * (similarity(new) - best_rival)).clamp(-1.0, 1.0),
        rivals as f32 / 2.0,
        scorer.nearness(matches, old, new),
        quality,
        (prints.of_old(old).len() as f32).ln_1p() / 3.0,
        (prints.of_new(new).features.len() as f32).ln_1p() / 3.0,
        by(Stage::Hash),
        by(Stage::CallGraph),
        by(Stage::SimilarName),
        by(Stage::Content),
        (method == Method::CallSites).into(),
        scorer.old.binary.is_some().into(),
    ])
}
