//! How alike two blocks are when the profile gives only the old one's offsets.

use super::rough;
use crate::model;
use crate::profile::Outline;
use crate::tables::*;

/// A conditional jump's size in bytes: short or near on x86-64, and on AArch64.
const BRANCH_SIZES: [u32; 3] = [2, 6, 4];
/// Added to both sides of a ratio, in bytes, since a register's prefix changes a short length by much.
const SLACK: f32 = 8.0;
const CALLS_COMPARED: usize = 3;

/// Whether a block with one recorded edge may end in a branch whose other arm never ran.
pub fn may_branch(outline: &Outline) -> bool {
    !outline.falls_through || closing_size(outline).is_none_or(|size| BRANCH_SIZES.contains(&size))
}

/// Whether what looks like a fall-through may be the new block's jump, over a few bytes that never ran.
pub fn may_skip(ours: &Outline, theirs: &Outline) -> bool {
    ours.falls_through
        && closing_size(ours).zip(theirs.jump).is_some_and(|(size, jump)| jump.abs_diff(size as i32) <= 2)
}

fn closing_size(outline: &Outline) -> Option<u32> {
    Some(outline.room?.saturating_sub(outline.length?))
}

/// `None` if the old block has no outline.
pub fn score(map: &BlockMap, old: OldNode, new: NewNode, w: &model::Outlines) -> Option<f32> {
    let (ours, theirs) = (map.old.outline(old)?, map.new.outline(new)?);
    let (a, b) = (&map.old.nodes[old], &map.new.nodes[new]);
    let mut score = w.base;
    if let (Some(length), Some(other)) = (ours.length, theirs.length) {
        let apart = |other: u32| length.abs_diff(other) as f32 / (length.max(other) as f32 + SLACK);
        score -= w.other_length * apart(other).min(apart(other + theirs.lead_in)).sqrt();
    } else {
        score += w.unknown_length;
    }
    let is_same_exit = match (a.degree, b.degree) {
        (1, 2) => may_branch(ours) || may_skip(ours, theirs),
        (1 | 2, 3..) => !ours.falls_through,
        (ours, theirs) => ours.min(3) == theirs.min(3),
    };
    score -= w.other_exit * f32::from(!is_same_exit);
    score += w.both_tables * f32::from(a.degree > 2 && b.degree > 2);
    score += w.both_self_loops * f32::from(a.direction == Direction::Itself && b.direction == Direction::Itself);
    score -= match (ours.jump, theirs.jump) {
        (Some(ours), Some(theirs)) if (ours < 0) == (theirs < 0) => {
            let [ours, theirs] = [ours, theirs].map(|jump| jump.unsigned_abs() as f32 + SLACK);
            w.other_jump * rough::ln(ours.max(theirs) / ours.min(theirs)).min(1.0)
        }
        (Some(_), _) => w.other_direction,
        (None, _) => w.other_jump / 2.0,
    };

    // A conditional tail call that was never taken has no record.
    let calls = || map.new.open_sites(new).filter(|(_, site)| !site.is_tail() || b.degree == 0);
    score -= w.other_call_count * calls().count().abs_diff(a.open_calls as usize).min(CALLS_COMPARED) as f32;
    let sites = map.old.open_sites(old).zip(calls()).take(CALLS_COMPARED);
    Some(score + w.same_call_offset * sites.filter(|((_, a), (_, b))| a.offset == b.offset).count() as f32)
}
