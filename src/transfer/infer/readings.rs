//! What an alignment says of each new block and edge: known hot, known cold or unknown.

use super::Counting;
use super::odds::Odds;
use super::twins::Twins;
use crate::binary::FuncId;
use crate::transfer::align::Aligned;
use crate::transfer::groups::Groups;

const FEWEST_SAMPLES: f64 = 3.0;
const TRUST_PER_CONFIDENCE: f32 = 0.826;
// A jump that is wrongly taken for hot costs more than one that is missed: the compiler's order is undone.
const CAUTION: f32 = 0.134;
const DUPLICATE_TRUST: f32 = 0.618;

#[derive(Clone, Copy, Default)]
pub struct LinkReading {
    /// The old count with the confidence in it. A count of 0 is known cold; `None` is unknown.
    pub known: Option<(f64, f32)>,
    pub mispredicted_share: f32,
    /// For an arm of a two-way branch, its log-odds against the other arm.
    pub odds: f32,
    /// Whether the odds are an old branch's rather than the model's.
    pub is_borrowed: bool,
}

/// Below this, a branch's counts are too few to say which way it leans in a sampled profile.
fn is_telling(total: f64, is_sampled: bool) -> bool {
    total >= if is_sampled { FEWEST_SAMPLES } else { 0.5 }
}

fn log_odds(counts: [f64; 2]) -> f32 {
    ((counts[0] + 0.3) / (counts[1] + 0.3)).ln().clamp(-6.0, 6.0) as f32
}

pub fn read_links(aligned: &Aligned, odds: &Odds, warmth: &[f64], counting: Counting) -> Groups<LinkReading> {
    let (has_edges, is_sampled) = (counting != Counting::SampledBlocks, counting != Counting::Exact);
    let new = &aligned.new;
    let twins = std::cell::LazyCell::new(|| Twins::of(&aligned.old));
    Groups::collect(new.nodes.len(), |index, readings| {
        let node = new.node(index);
        readings.resize(node.links.len(), LinkReading::default());
        if warmth[index as usize] == 0.0 {
            return;
        }
        let guess = std::cell::LazyCell::new(|| odds.taken(FuncId(new.part_of(index).function), node.block));
        let pair = aligned.of_new(index).filter(|_| has_edges);
        let mut borrowed = None;
        if let Some(old) = pair.map(|pair| pair.old).or(aligned.original_of(index)).filter(|_| has_edges) {
            let links = aligned.pair_links(old, index, || *guess);
            let mut counts = [0.0; 2];
            for &(from, to) in &links.pairs {
                let link = aligned.old.node(old).links[from];
                let earlier = readings[to].known.map_or(0.0, |(count, _)| count);
                readings[to].known = pair.map(|pair| (earlier + link.count, pair.confidence * links.certainty));
                readings[to].mispredicted_share = link.mispredicted_share;
                counts[to.min(1)] = link.count;
            }
            let trust = links.certainty
                * pair.map_or(DUPLICATE_TRUST, |pair| (TRUST_PER_CONFIDENCE * pair.confidence).min(1.0));

            borrowed = is_telling(counts[0] + counts[1], is_sampled).then_some((log_odds(counts), trust));
        }
        if let [taken, other] = &mut readings[..] {
            let (lean, trust) = borrowed.unwrap_or_default();
            let twin = (trust < 1.0 && has_edges).then(|| twins.counts_for(new, index)).flatten();
            let twin = twin.filter(|(counts, _)| is_telling(counts[0] + counts[1], is_sampled));
            let fallback =
                || twin.map_or_else(|| *guess, |(counts, trust)| trust * log_odds(counts) + (1.0 - trust) * *guess);
            taken.odds = if trust >= 1.0 { lean } else { trust * lean + (1.0 - trust) * fallback() };
            taken.odds -= CAUTION * (1.0 - trust);
            let is_borrowed = borrowed.is_some() || twin.is_some();
            other.odds = -taken.odds;
            (taken.is_borrowed, other.is_borrowed) = (is_borrowed, is_borrowed);
        }
    })
}
