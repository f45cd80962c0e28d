//! What frames are called when they are shown.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Frame, Origin, Stacks};
use crate::binary::{Binary, FuncId, Lines};
use crate::names;

/// A frame, or a call inlined into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// Demangled, or else `[external]` or `[ambiguous]`.
    pub name: Arc<str>,
    /// The function whose code it is.
    pub function: Option<FuncId>,
    pub origin: Origin,
}

/// The labels of every frame in some stacks.
pub struct Labels {
    by_frame: FxHashMap<Frame, Vec<Label>>,
}

impl Labels {
    /// With `inlined`, a frame is followed by the calls that DWARF says were inlined at its place.
    pub fn new(stacks: &Stacks, binary: &Binary, inlined: bool) -> Self {
        let distinct: rustc_hash::FxHashSet<_> =
            stacks.stacks.iter().flat_map(|stack| &stack.frames).copied().collect();
        let mut frames = Vec::from_iter(distinct);
        frames.sort_unstable();
        let labelled = frames.par_chunk_by(|a, b| a.function == b.function).flat_map_iter(|frames| {
            let function = frames[0].function;
            let own: Option<Arc<str>> = function.map(|id| display_name(&binary.function(id).name));
            let lines = match function {
                Some(id) if inlined => binary.lines(id).unwrap_or_default(),
                _ => Lines::default(),
            };
            frames.iter().map(move |&frame| {
                let mark = if frame.origin == Origin::Seen { "[external]" } else { "[ambiguous]" };
                let mut labels =
                    vec![Label { name: own.clone().unwrap_or_else(|| mark.into()), function, origin: frame.origin }];
                let calls = frame.offset.map_or(Vec::new(), |offset| inlined_at(&lines, offset));
                labels.extend(calls.into_iter().rev().map(|name| Label { name, function, origin: Origin::Inlined }));
                (frame, labels)
            })
        });
        Self { by_frame: labelled.collect::<Vec<_>>().into_iter().collect() }
    }

    /// Root first.
    pub fn of<'a>(&'a self, frames: &'a [Frame]) -> impl Iterator<Item = &'a Label> {
        frames.iter().flat_map(|frame| &self.by_frame[frame])
    }
}

fn display_name(name: &str) -> Arc<str> {
    String::from_utf8_lossy(&names::to_bytes(&without_separators(&names::readable(name)))).into()
}

/// Lines of frames have no way to escape their separators.
pub fn without_separators(name: &str) -> String {
    name.replace(';', ":").replace(char::is_control, " ")
}

/// Innermost first, without the function itself.
fn inlined_at(lines: &Lines, offset: u32) -> Vec<Arc<str>> {
    let row = lines.rows.partition_point(|row| row.offset <= offset).checked_sub(1);
    let innermost = row.and_then(|row| lines.frames.get(lines.rows[row].frame as usize));
    let chain = std::iter::successors(innermost, |frame| lines.frames.get(frame.parent? as usize));
    chain
        .take(lines.frames.len())
        .filter(|frame| frame.parent.is_some())
        .map(|frame| display_name(&frame.name))
        .collect()
}
