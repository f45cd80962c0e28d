//! How an old function's counts are divided between its match, its clones and the callers that inlined it.

use super::carried::Carried;
use crate::support::Column;
use crate::tables::{OldFn, Transfer};

/// Shares depend on those of the callers, so they settle one level of inlining a round.
const ROUNDS: usize = 6;
/// Less than this is rounding.
const NOTHING: f64 = 1e-6;

/// The share of its old function that each transfer carries.
pub fn shares(transfers: &[Transfer], carried: &[Carried], old_functions: usize) -> Vec<f64> {
    let mut shares: Vec<f64> = transfers.iter().map(|transfer| transfer.clone_share.unwrap_or(1.0)).collect();
    for _ in 0..ROUNDS {
        let mut left = Column::<OldFn, _>::filled(1.0, old_functions);
        for ((transfer, carried), share) in transfers.iter().zip(carried).zip(&shares) {
            left[transfer.old] -= transfer.clone_share.unwrap_or(0.0);
            carried.inlined.iter().for_each(|&(callee, part)| left[callee] -= part * share);
        }
        for (transfer, share) in transfers.iter().zip(&mut shares) {
            let own = transfer.clone_share.unwrap_or(left[transfer.old]);
            *share = if own < NOTHING { 0.0 } else { own };
        }
    }
    shares
}

#[test]
fn a_function_keeps_what_its_clone_and_its_inlining_caller_leave() {
    let transfer = |old, new, clone_share| Transfer { old: OldFn(old), new: crate::tables::NewFn(new), clone_share };
    let transfers = [transfer(0, 0, None), transfer(1, 1, None), transfer(1, 2, Some(0.25))];
    let caller = Carried { inlined: vec![(OldFn(1), 0.5)], ..Carried::default() };
    assert_eq!(shares(&transfers, &[caller, Carried::default(), Carried::default()], 2), [1.0, 0.25, 0.25]);
}
