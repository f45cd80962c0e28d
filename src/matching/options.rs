//! What a user can ask of matching.

use serde::{Deserialize, Serialize};

use crate::tables::Stage;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchOptions {
    pub skip_stages: Vec<Stage>,
    /// Compare block counts where function hashes would be compared.
    pub ignore_hash: bool,
    /// The most edits between similar names; 20 if `None`.
    pub name_distance: Option<usize>,
}

impl MatchOptions {
    pub(crate) fn runs(&self, stage: Stage) -> bool {
        !self.skip_stages.contains(&stage)
    }
}
