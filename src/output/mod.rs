//! Turns block maps and flows into a profile of the new binary, and notes where each old block was placed.

mod assembly;
mod carried;
mod copy;
mod forecast;
mod indirect;
mod outlook;
mod shares;
mod solved;

pub use assembly::{Assembly, Written, arrivals, leave_out};
pub use carried::Carried;
pub use forecast::Forecast;
pub use outlook::Outlook;
pub use shares::shares;
pub use solved::{Solved, least_guess};
