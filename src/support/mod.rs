//! What every other folder needs: errors, files, and limits on YAML.

pub(crate) mod files;
mod problem;
pub(crate) mod yaml_limits;

pub use problem::*;
