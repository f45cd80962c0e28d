//! Chooses the old instances of a line that stand for it in a new inline context.

use rustc_hash::FxHashSet;

use super::counts::{Instance, SourceCounts};
use super::features::Described;

/// The hottest few stand for all, so that a much inlined line costs no more than another.
const MOST_INSTANCES: usize = 12;
const MOST_SCANNED: usize = 256;

/// The calls that the new binary has inlined: the old line of each, and its callee's name.
pub type InlinedCalls = FxHashSet<(u32, u32)>;

#[derive(Default)]
pub struct Context {
    /// The hottest first.
    pub instances: Vec<Instance>,
    pub depth: u32,
    pub shared_depth: u32,
    /// Whether the instances ran on behalf of this very chain of calls, if perhaps of others too.
    pub is_shared: bool,
}

impl Context {
    /// The instances under the longest chain of calls that both builds share. With `must_have_run`, a chain in which
    /// the line never ran gives way to a shorter one.
    pub fn of(counts: &SourceCounts, inlined: &InlinedCalls, new: &Described, site: u32, must_have_run: bool) -> Self {
        let Some(line) = new.lines[site as usize] else { return Self::default() };
        let caller = |instance: &Instance, depth| counts.function(instance).code.callers(instance.site).nth(depth);
        let is_usable = |instance: &Instance| {
            if must_have_run { instance.runs > 0.0 } else { counts.function(instance).flow.is_counted }
        };
        let mut sharing = &counts.instances[line as usize][..];
        // They are sorted, so the calls that the first and the last share with the site are shared by all.
        let in_common = |instance: &Instance| {
            let both = counts.function(instance).code.callers(instance.site).zip(new.callers(site));
            both.take_while(|(ours, theirs)| ours.is_some() && ours == theirs).count()
        };
        let ends = sharing.first().zip(sharing.last()).filter(|_| sharing.iter().any(is_usable));
        let mut shared_depth = ends.map_or(0, |(first, last)| in_common(first).min(in_common(last)));
        for wanted in new.callers(site).skip(shared_depth).map(Some) {
            let rest = &sharing[sharing.partition_point(|instance| caller(instance, shared_depth) < wanted)..];
            let deeper = &rest[..rest.partition_point(|instance| caller(instance, shared_depth) == wanted)];
            if wanted == Some(None) || !deeper.iter().any(is_usable) {
                break;
            }
            (sharing, shared_depth) = (deeper, shared_depth + 1);
        }

        // One chain must be the start of the other: what one build inlined, the other called.
        let depth = new.callers(site).count();
        let usable = || sharing.iter().copied().filter(is_usable).take(MOST_SCANNED);
        let is_called_here = |instance: &Instance| match caller(instance, shared_depth) {
            None => true,
            Some(call) => shared_depth == depth && call.is_some_and(|call| !inlined.contains(&(call, new.graph.name))),
        };
        let mut instances: Vec<Instance> = usable().filter(is_called_here).collect();
        let likeness = |instance: &Instance| counts.function(instance).code.graph.symbol.likeness(new.graph.symbol);
        if shared_depth == depth {
            let best = instances.iter().map(likeness).max();
            instances.retain(|instance| Some(likeness(instance)) == best || caller(instance, depth).is_some());
        }
        let is_shared = !instances.is_empty();
        if !is_shared {
            instances.extend(usable());
        }
        // A line may have several calls to one function, which the same compiler gives the same columns again.
        let is_same_call = |instance: &Instance| {
            let ours = new.graph.call_columns(site).take(shared_depth);
            ours.eq(counts.function(instance).code.graph.call_columns(instance.site).take(shared_depth))
        };
        if instances.iter().any(is_same_call) {
            instances.retain(is_same_call);
        }
        instances.sort_by(|a, b| b.runs.total_cmp(&a.runs));
        instances.truncate(MOST_INSTANCES);
        Self { instances, depth: depth as u32, shared_depth: shared_depth as u32, is_shared }
    }
}
