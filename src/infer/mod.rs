//! From evidence to counts. A minimum-cost flow first fits the old counts; the final counts follow from the branch
//! probabilities and the entries, as in a Markov chain. Neither sees anything but a graph and its evidence.

mod chain;
mod costs;
mod fit;
mod markov;
mod min_cost_flow;

pub use chain::follow;
pub use fit::fit;
