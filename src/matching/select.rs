//! Turns scored candidates into one-to-one matches.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tables::{Match, Matches, Method, NewFn, OldFn};

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub old: OldFn,
    pub new: NewFn,
    pub score: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    /// Leave them to a later stage.
    Decline,
    Break,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum End {
    Old(OldFn),
    New(NewFn),
}

impl Candidate {
    fn ends(&self) -> [End; 2] {
        [End::Old(self.old), End::New(self.new)]
    }

    fn is_open(&self, matches: &Matches) -> bool {
        matches.get(self.old).is_none() && matches.old_of(self.new).is_none()
    }
}

/// Takes the best candidates first, and returns how many it took. Scores within `margin` are a tie.
pub fn best(matches: &mut Matches, mut candidates: Vec<Candidate>, method: Method, ties: Ties, margin: f32) -> usize {
    candidates.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then((a.old, a.new).cmp(&(b.old, b.new))));
    let mut contenders: FxHashMap<End, Vec<Candidate>> = FxHashMap::default();
    for candidate in &candidates {
        matches.note_candidate(candidate.old, candidate.new);
        if ties == Ties::Decline {
            candidate.ends().into_iter().for_each(|end| contenders.entry(end).or_default().push(*candidate));
        }
    }
    let (mut tied, mut taken) = (FxHashSet::default(), 0);
    for candidate in &candidates {
        if !candidate.is_open(matches) {
            continue;
        }
        let is_tied = |end: &End| {
            let close = contenders.get(end).into_iter().flatten().take_while(|it| it.score > candidate.score - margin);
            tied.contains(end) || close.filter(|it| it.ends() != candidate.ends()).any(|it| it.is_open(matches))
        };
        if candidate.ends().iter().any(is_tied) {
            tied.extend(candidate.ends());
        } else {
            matches.assign(candidate.old, Match { new: candidate.new, method });
            taken += 1;
        }
    }
    taken
}

#[test]
fn a_tie_is_declined_or_broken_and_the_loser_is_kept_as_a_rival() {
    let scored = [(0, 0, 1.0), (0, 1, 0.99), (1, 2, 2.0), (1, 0, 1.5)];
    let candidates = scored.map(|(old, new, score)| Candidate { old: OldFn(old), new: NewFn(new), score }).to_vec();
    let mut matches = Matches::none(2, 3);
    assert_eq!(best(&mut matches, candidates.clone(), Method::None, Ties::Decline, 0.02), 1);
    assert_eq!(matches.pairs().collect::<Vec<_>>(), [(OldFn(1), NewFn(2))]);
    assert_eq!(best(&mut matches, candidates, Method::None, Ties::Break, 0.02), 1);
    assert_eq!(matches.new_of(OldFn(0)), Some(NewFn(0)));
    assert_eq!(matches.rivals(OldFn(0)).collect::<Vec<_>>(), [NewFn(1)]);
}
