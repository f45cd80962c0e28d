//! `profmatch pgo`

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::repair::{Inputs, Repair};
use crate::source;

/// Carry a profile onto new source, as a sample profile for clang or rustc
#[derive(clap::Args)]
#[group(id = "PgoArgs")]
#[command(after_help = "Example:
  profmatch pgo --binary app --profile last-week.yaml --output app.prof")]
#[command(mut_arg("binary", |arg| arg.help("A build of the new source, with -g -fdebug-info-for-profiling")))]
#[command(mut_arg("output", |arg| arg.help("Where to write the sample profile, as text")))]
pub struct Args {
    #[command(flatten)]
    repair: super::repair::Args,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.repair.run_with(save)
}

fn save(repair: &Repair, inputs: &Inputs, path: &Path) -> Result<()> {
    let profile = repair.all_counts();
    let (samples, warnings) = source::to_sample_profile(&inputs.binary, profile)?;
    super::warn(&warnings);
    super::warn(source::check_inlining(&inputs.binary, &inputs.sources[0].loaded.profile, profile).as_slice());
    Ok(samples.save(path)?)
}
