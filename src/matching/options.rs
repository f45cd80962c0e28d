//! What a user can ask of matching.

use serde::{Deserialize, Serialize};

use super::Overrides;
use crate::tables::Stage;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchOptions {
    pub skip_stages: Vec<Stage>,
    /// Compare block counts where function hashes would be compared.
    pub ignore_hash: bool,
    /// The most edits between similar names; 20 if `None`.
    pub name_distance: Option<usize>,
    /// A job names their file among its inputs.
    #[serde(skip)]
    pub overrides: Overrides,
}

impl MatchOptions {
    pub(crate) fn runs(&self, stage: Stage) -> bool {
        !self.skip_stages.contains(&stage)
    }
}
