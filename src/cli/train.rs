//! `profmatch train`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::model::EMBEDDED_TEXT;
use crate::support::files;
use crate::train::{Training, train};

/// Train the model on a corpus, and print each pair's figures by a model that did not see its program
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  profmatch train corpus --pairs datasets/corpus/pairs.tsv --output datasets/model/default.yaml"
)]
pub struct Args {
    /// A folder of builds, each with `binary` and its profile
    corpus: PathBuf,
    /// A table with the columns pair, old, new, set and program
    #[arg(long, value_name = "TSV")]
    pairs: PathBuf,
    /// Where to write the model
    #[arg(long, value_name = "OUT")]
    output: PathBuf,
    /// The model whose other weights are kept [default: the embedded one]
    #[arg(long, value_name = "FILE")]
    base: Option<PathBuf>,
    /// Hold programs out in so many groups [default: one at a time]
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// Leave PROGRAM.yaml here for each program: the model that did not see it
    #[arg(long, value_name = "DIR")]
    held_out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let base =
        args.base.as_deref().map(|path| std::fs::read_to_string(path).map_err(|error| files::unreadable(path, &error)));
    let Args { corpus, pairs, folds, held_out, .. } = &args;
    let base = &base.transpose()?.unwrap_or(EMBEDDED_TEXT.into());
    let text =
        train(&Training { corpus, pairs, base, folds: *folds, held_out: held_out.as_deref() }, &mut std::io::stdout())?;
    files::write_whole(&args.output, |out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
