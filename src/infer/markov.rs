//! The expected visits to each state of an absorbing Markov chain, by sparse elimination.
//!
//! States are eliminated in postorder, so a state's row holds only the loop headers around it. That is exact, for loops
//! of any trip count and irreducible ones too, and linear in a graph of bounded nesting.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::support::Ragged;

/// Tangled code has more open headers than this; the flow to the least likely is shared among the others.
const MOST_HEADERS: usize = 12;
/// Bounds the work on such code. What one state does not use is left to the next.
const SUBSTITUTIONS_PER_STATE: usize = 32;

/// States are numbered in postorder. Each row of `steps` has successors with their probabilities; what it lacks of 1 is
/// absorbed. `arrivals` come from outside. No loop is gone round more than `most_trips` times for each entry.
pub fn visits(steps: &Ragged<u32, (u32, f64)>, mut arrivals: Vec<f64>, most_trips: f64) -> Vec<f64> {
    let states = steps.row_count();
    // Where each state leads among the later ones, and which earlier ones it leads through, each once.
    let (mut onward, mut through) = (Ragged::<u32, (u32, f64)>::default(), Ragged::<u32, (u32, f64)>::default());
    let (mut trips, mut row) = (Vec::with_capacity(states), vec![0.0; states]);
    let (mut open, mut passed, mut later) = (BinaryHeap::new(), Vec::new(), Vec::new());
    for state in 0..states as u32 {
        let add = |open: &mut BinaryHeap<_>, row: &mut [f64], to: u32, share: f64| {
            if row[to as usize] == 0.0 && share > 0.0 {
                open.push(Reverse(to));
            }
            row[to as usize] += share;
        };
        steps.of(state).iter().for_each(|&(to, share)| add(&mut open, &mut row, to, share));
        let allowed = SUBSTITUTIONS_PER_STATE * (state as usize + 1);
        let (mut returning, most) = (0.0, allowed.saturating_sub(through.values().len()) + steps.of(state).len());
        while let Some(Reverse(to)) = open.pop() {
            let share = std::mem::take(&mut row[to as usize]);
            if to == state {
                returning = share;
            } else if to > state {
                later.push((to, share));
            } else if passed.len() < most {
                passed.push((to, share));
                onward.of(to).iter().for_each(|&(next, part)| add(&mut open, &mut row, next, share * part));
            }
        }
        let kept = keep_likeliest(&mut later);
        let per_entry = 1.0 / (1.0 - returning).max(1.0 / most_trips);
        onward.push(later.drain(..).map(|(to, share)| (to, share * per_entry / kept)));
        through.push(passed.drain(..));
        trips.push(per_entry);
        for &(to, share) in onward.of(state) {
            arrivals[to as usize] += arrivals[state as usize] * share;
        }
    }
    for state in (0..states).rev() {
        arrivals[state] *= trips[state];
        for &(to, share) in through.of(state as u32) {
            arrivals[to as usize] += arrivals[state] * share;
        }
    }
    arrivals
}

/// Returns the share of the probability that is kept.
fn keep_likeliest(steps: &mut Vec<(u32, f64)>) -> f64 {
    if steps.len() <= MOST_HEADERS {
        return 1.0;
    }
    let total = |steps: &[(u32, f64)]| steps.iter().map(|step| step.1).sum::<f64>();
    let all = total(steps);
    steps.sort_by(|a, b| b.1.total_cmp(&a.1));
    steps.truncate(MOST_HEADERS);
    total(steps) / all
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::support::seeded(200))]
    #[test]
    fn elimination_equals_iteration(rows in proptest::collection::vec([(0..8u32, 0.0..0.48), (0..8u32, 0.0..0.48)], 8)) {
        let steps = Ragged::build(8, |state: u32, row| row.extend(rows[state as usize]));
        let arrivals = vec![0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0, 100.0];
        let mut naive = arrivals.clone();
        for _ in 0..1000 {
            let mut next = arrivals.clone();
            (0..8).for_each(|from| rows[from].iter().for_each(|&(to, share)| next[to as usize] += naive[from] * share));
            naive = next;
        }
        for (fast, naive) in visits(&steps, arrivals, 1e9).into_iter().zip(naive) {
            proptest::prop_assert!((fast - naive).abs() < 1e-6, "{fast} {naive}");
        }
    }
}
