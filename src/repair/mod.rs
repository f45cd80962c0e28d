//! One repair from end to end: profiles and a new binary in, a profile and its ledger out.

mod carry;
mod names;
mod origin;
mod rounds;
mod solver;
mod source;
mod total;

pub(crate) use carry::Settings;
#[doc(hidden)]
pub use names::carry_names;
#[doc(hidden)]
pub use origin::Origin;
pub use source::{Inputs, ProfileFiles, Source};
pub use total::Repair;
pub(crate) use total::{repair, repair_using};

pub(crate) use crate::ledger::Rows;
pub use crate::ledger::{BlockMatch, Buckets, FunctionMatch, Ledger, Relation, Verdict};
