//! `profmatch report`

use std::path::PathBuf;
use std::process::ExitCode;

use jiff::civil::Date;

use super::values::{address, date};
use crate::lake::{Lake, Location};
use crate::report;
use crate::support::files;

/// Write one self-contained HTML page on the state of the fleet
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch report out --output report.html")]
pub struct Args {
    /// The lake: a folder or an s3:// URL
    #[arg(value_parser = address::<Location>())]
    lake: Location,
    /// The page to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The date to report on [default: the newest]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    date: Option<Date>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let page = report::page(&Lake::open(&args.lake)?, args.date)?;
    files::write_whole(&args.output, |out| out.write_all(page.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
