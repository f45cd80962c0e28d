//! perf.data, and the text that `perf script` prints of it.

mod data;
mod places;
mod real_perf;
mod recording;
mod script;
