//! What `perf record` samples, from its own file (`data`) or from the text that `perf script` prints (`script`).
//!
//! Both readers keep `mappings` up to date and hand each `sample` to a sink, one for each thread and event (`lanes`).

mod addresses;
mod count;
mod data;
mod image;
mod lanes;
mod mappings;
mod sample;
mod script;

pub(crate) use addresses::Addresses;
use count::Counter;
pub(super) use data::{build_id_of, recognises as is_data};
pub(crate) use image::Image;
use lanes::Lanes;
pub(crate) use lanes::Scanned;
pub(crate) use sample::{Branch, Frame, Sample, Sink, unnamed_files};
pub(super) use script::recognises;

pub(crate) use super::input::Input;
pub(crate) use super::traces::FOREIGN;
use super::traces::Traces;
use crate::support::Problem;

/// Whether a file that starts so can only be perf's.
pub(super) fn is_certain(start: &[u8]) -> bool {
    data::recognises(start) || script::is_certain(start)
}

/// Gives each sample of one event to one of the sinks.
pub(crate) fn scan<S: Sink>(
    input: Input,
    image: &Image,
    new_sink: &(dyn Fn() -> S + Sync),
) -> Result<Scanned<S>, Problem> {
    let (path, lanes) = (input.path().to_owned(), Lanes::new(new_sink));
    let read = if data::recognises(input.start()) { data::scan } else { script::scan };
    let mut scanned = read(input, image, lanes).map_err(|problem| problem.in_file(&path))?;
    scanned.warnings = scanned.warnings.into_iter().map(|warning| warning.in_file(&path)).collect();
    Ok(scanned)
}

/// The file's branch records, or its sampled instructions if it has none.
pub(super) fn traces(input: Input, image: &Image, warnings: &mut Vec<Problem>) -> Result<Traces, Problem> {
    let scanned = scan(input, image, &Counter::default)?;
    warnings.extend(scanned.warnings);
    count::total(scanned.sinks, &scanned.event)
}
