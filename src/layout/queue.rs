//! A priority queue of possible joins. One heap of millions would miss the cache on every step, and most offers are
//! out of date before their turn, so only those near the best are kept in order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer {
    /// A positive float's bits, which sort as it does.
    pub gain: u64,
    pub rank: Reverse<(u32, u32)>,
    pub link: u32,
    pub scored_at: u32,
}

impl Offer {
    /// The exponent and four more bits of the gain.
    fn class(&self) -> u16 {
        (self.gain >> 48) as u16
    }
}

#[derive(Default)]
pub struct Queue {
    /// The offers of class `lowest_ordered` and above.
    best: BinaryHeap<Offer>,
    lowest_ordered: Option<u16>,
    waiting: BTreeMap<u16, Vec<Offer>>,
}

impl Queue {
    pub fn push(&mut self, offer: Offer) {
        if self.lowest_ordered.is_some_and(|lowest| offer.class() >= lowest) {
            self.best.push(offer);
        } else {
            self.waiting.entry(offer.class()).or_default().push(offer);
        }
    }

    /// The best offer that still stands.
    pub fn pop(&mut self, stands: impl Fn(&Offer) -> bool) -> Option<Offer> {
        loop {
            if let Some(offer) = std::iter::from_fn(|| self.best.pop()).find(&stands) {
                return Some(offer);
            }
            let (class, mut offers) = self.waiting.pop_last()?;
            offers.retain(&stands);
            (self.best, self.lowest_ordered) = (offers.into(), Some(class));
        }
    }
}

impl Extend<Offer> for Queue {
    fn extend<T: IntoIterator<Item = Offer>>(&mut self, offers: T) {
        offers.into_iter().for_each(|offer| self.push(offer));
    }
}
