//! Where in the new body counts may go, before any flow is solved.

use super::Aligned;

const SURE: f32 = 0.95;

impl Aligned<'_> {
    /// For each link of a new node, the old link that leads to its target's partner; `None` unless every old link
    /// that was taken is accounted for in this way.
    pub fn intact_links(&self, new: u32) -> Option<[Option<usize>; 2]> {
        let pair = self.of_new(new).filter(|pair| pair.confidence >= SURE)?;
        let (ours, theirs) = (&self.old.node(pair.old).links, &self.new.node(new).links);
        if ours.len() != theirs.len() || ours.len() > 2 || ours.iter().all(|link| link.count == 0.0) {
            return None;
        }
        let mut found = [None; 2];
        for (link, at) in ours.iter().zip(0..).filter(|(link, _)| link.count > 0.0) {
            let target = self.of_old(self.old.skip_passes(link.to)).filter(|next| next.confidence >= SURE)?;
            let to = theirs.iter().position(|link| self.new.skip_passes(link.to) == target.new)?;
            if found[to].replace(at).is_some() {
                return None;
            }
        }
        Some(found)
    }

    /// A rough count for each new node: its partner's, or else a share of what leads to it. It is 0 only where no
    /// flow can get, behind edges that are known to be cold.
    pub fn warmth(&self, entries: f64) -> Vec<f64> {
        let own = |new: u32| self.of_new(new).map_or(0.0, |pair| self.old.node(pair.old).count);
        let mut warmth: Vec<f64> = self.new.indices().map(own).collect();
        warmth[self.new.entry as usize] = warmth[self.new.entry as usize].max(entries).max(f64::MIN_POSITIVE);
        let mut pending: std::collections::VecDeque<u32> =
            self.new.indices().filter(|&new| warmth[new as usize] > 0.0).collect();
        while let Some(new) = pending.pop_front() {
            let (links, intact) = (&self.new.node(new).links, self.intact_links(new));
            let share = (warmth[new as usize] / links.len() as f64).max(f64::MIN_POSITIVE);
            for (link, at) in links.iter().zip(0..) {
                if warmth[link.to as usize] == 0.0 && intact.is_none_or(|intact| intact[at].is_some()) {
                    let is_cold = self.of_new(link.to).is_some_and(|pair| pair.confidence > 0.5);
                    warmth[link.to as usize] = if is_cold { f64::MIN_POSITIVE } else { share };
                    pending.push_back(link.to);
                }
            }
        }
        warmth
    }
}
