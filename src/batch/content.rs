//! The key of a target's result, which changes when anything that went into it does.

use std::path::Path;

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::xxh3_128;

use super::plan::{Input, Plan};
use crate::store::{self, Location};
use crate::support::{Deadline, Problem, files};

/// For each input, text that stands for its content: a file's digest, or an object's ETag, which needs no download.
pub(super) fn tags(plan: &Plan) -> Result<Vec<String>> {
    let tag = |input: &Input| match &input.location {
        Location::Local(path) => digest(path),
        Location::S3 { .. } => Ok(input.stamp.version.clone()),
    };
    plan.inputs.iter().map(tag).collect()
}

/// File names count, as outputs quote them. Folders do not, so a build that was only copied is not redone.
pub(super) fn cache_key(plan: &Plan, program_version: &str, tags: &[String]) -> Result<String> {
    let names: Vec<_> = plan.inputs.iter().map(|input| input.location.file_name()).collect();
    let debug_tags = plan.debug_files.iter().map(|file| digest(file)).collect::<Result<Vec<_>>>()?;
    let everything = serde_json::to_vec(&(program_version, &plan.job, names, tags, debug_tags))?;
    Ok(format!("{:032x}", xxh3_128(&everything)))
}

/// A result must not be kept under the key of files that it did not read.
pub(super) fn check_unchanged(plan: &Plan) -> Result<()> {
    let deadline = Deadline::after(plan.timeout);
    for Input { location, stamp } in &plan.inputs {
        let changed = Problem::new("input_changed", "was rewritten during the run", "run this target again");
        ensure!(location.stamp(deadline)? == *stamp, location.blame(changed));
    }
    Ok(())
}

pub(super) fn digest(path: &Path) -> Result<String> {
    Ok(store::digest(path).map_err(|error| files::unreadable(path, &error))?)
}
