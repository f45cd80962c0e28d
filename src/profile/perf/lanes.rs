//! One sink for each thread and event, and the choice of an event at the end: two events are never summed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::addresses::Addresses;
use super::image::Image;
use super::mappings::Mappings;
use super::sample::{Sample, Sink};
use crate::profile::{sum, text};
use crate::support::Problem;

/// The events whose samples fall where the time goes, from the least to the most exact.
const CLOCKS: [&[u8]; 6] = [b"task-clock", b"cpu-clock", b"ref-cycles", b"cpu-cycles", b"cycles", b"instructions"];

/// The sinks that took one event's samples.
pub(crate) struct Scanned<S> {
    pub sinks: Vec<S>,
    /// Empty if the recording does not name it.
    pub event: String,
    pub warnings: Vec<Problem>,
}

pub struct Lanes<'a, S>(pub Vec<Lane<'a, S>>);

/// What one thread has taken.
pub struct Lane<'a, S> {
    new_sink: &'a (dyn Fn() -> S + Sync),
    events: FxHashMap<Box<[u8]>, Event<S>>,
    position: u64,
}

struct Event<S> {
    sink: S,
    /// The last that the sink was told.
    position: Option<u64>,
    samples_in_binary: u64,
    has_branches: bool,
}

impl<S: Sink> Lane<'_, S> {
    /// See [`Sink::seek`].
    pub fn seek(&mut self, position: u64) {
        self.position = position;
    }

    pub fn take(&mut self, event: &[u8], sample: &Sample, addresses: &mut Addresses) {
        let name = sum::event_name(event);
        let event = match self.events.get_mut(name) {
            Some(known) => known,
            None => {
                let first =
                    Event { sink: (self.new_sink)(), position: None, samples_in_binary: 0, has_branches: false };
                self.events.entry(name.into()).or_insert(first)
            }
        };
        if event.position.replace(self.position) != Some(self.position) {
            event.sink.seek(self.position);
        }
        if event.sink.take(sample, addresses) {
            event.samples_in_binary += 1;
            event.has_branches |= !sample.branches.is_empty();
        }
    }
}

impl<'a, S> Lanes<'a, S> {
    pub fn new(new_sink: &'a (dyn Fn() -> S + Sync)) -> Self {
        let lane = || Lane { new_sink, events: FxHashMap::default(), position: 0 };
        Self(std::iter::repeat_with(lane).take(rayon::current_num_threads()).collect())
    }

    /// Keeps the event that has branch records, or else the best clock, or else the one with most samples in the binary.
    pub fn finish(self, mappings: &Mappings, image: &Image) -> Result<Scanned<S>, Problem> {
        let mut by_name: BTreeMap<_, Vec<Event<S>>> = BTreeMap::new();
        for (name, event) in self.0.into_iter().flat_map(|lane| lane.events) {
            by_name.entry(name).or_default().push(event);
        }
        if by_name.is_empty() {
            return Err(text::no_records());
        }
        let mut candidates = Vec::new();
        for (name, events) in by_name {
            let samples: u64 = events.iter().map(|event| event.samples_in_binary).sum();
            let has_branches = events.iter().any(|event| event.has_branches);
            let rank = (has_branches, CLOCKS.iter().position(|&clock| *clock == *name), samples);
            if samples > 0 {
                candidates.push((rank, String::from_utf8_lossy(&name).into_owned(), events));
            }
        }
        candidates.sort_by_key(|&(rank, ..)| rank);
        let (_, event, chosen) = candidates.pop().ok_or_else(|| mappings.explain(image))?;
        let mut warnings = Vec::from_iter(mappings.warning());
        if !candidates.is_empty() {
            let others =
                Vec::from_iter(candidates.iter().rev().take(8).map(|(_, name, _)| format!("`{name}`"))).join(", ");
            let cause = format!("it has samples of several events, so `{event}` is used and {others} left out");
            let remedy = "to use another, record it alone, or split the events with `perf script --per-event-dump`";
            warnings.push(Problem::new("several_events", cause, remedy));
        }
        Ok(Scanned { sinks: chosen.into_iter().map(|event| event.sink).collect(), event, warnings })
    }
}
