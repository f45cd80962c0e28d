//! `profmatch stacks`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::binary::{Binary, OpenOptions};
use crate::stacks::{self, Evidence, Labels, Options};
use crate::support::files;

/// Put the frames that tail calls remove back into sampled stacks
#[derive(clap::Args)]
#[command(after_help = "Example:
  perf record -g -b -- ./app
  profmatch stacks --binary app --samples perf.data --output app.svg")]
pub struct Args {
    /// The binary that was sampled
    #[arg(long, value_name = "FILE")]
    binary: PathBuf,
    /// What BOLT made of the binary with -enable-bat, if that is what ran
    #[arg(long, value_name = "FILE")]
    bolted_binary: Option<PathBuf>,
    /// perf.data, or text from `perf script --show-mmap-events`; it may be compressed, a pipe, or `-`
    #[arg(long, value_name = "FILE")]
    samples: PathBuf,
    /// What to write [default: svg if the output ends in .svg, otherwise folded]
    #[arg(long)]
    format: Option<Format>,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = files::STANDARD_OUTPUT)]
    output: PathBuf,
    /// Show inlined calls as frames, from DWARF
    #[arg(long)]
    inlines: bool,
    /// Infer from these alone, separated by commas [default: all]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    evidence: Vec<Evidence>,
    /// The most frames to put into one gap from the graph of tail calls
    #[arg(long, value_name = "N", default_value_t = Options::default().max_depth)]
    max_depth: usize,
    /// Where to look for the debug file of a stripped binary (repeatable)
    #[arg(long, value_name = "DIR")]
    debug_dir: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each distinct stack, for flame-graph tools
    Folded,
    /// A flame graph
    Svg,
    /// A line for each sample, with symbols and offsets
    Samples,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let is_svg = args.output.extension().is_some_and(|extension| extension == "svg");
    let format = args.format.unwrap_or(if is_svg { Format::Svg } else { Format::Folded });
    if args.inlines && format == Format::Samples {
        return Err(super::bad_usage("--format samples has no inlined frames; leave out --inlines"));
    }
    let mut options = Options {
        max_depth: args.max_depth,
        keep_order: format == Format::Samples,
        bolted: args.bolted_binary,
        ..Options::default()
    };
    if !args.evidence.is_empty() {
        options.evidence = args.evidence;
    }
    let binary = Binary::open(&args.binary, &OpenOptions { debug_dirs: args.debug_dir, ..OpenOptions::default() })?;
    let stacks = stacks::recover(&binary, &args.samples, &options)?;
    super::warn(&stacks.warnings);
    let labels = || Labels::new(&stacks, &binary, args.inlines);
    let title = args.binary.file_name().unwrap_or_default().to_string_lossy();
    let write = |out: &mut dyn Write| match format {
        Format::Folded => stacks::write_folded(&stacks, &labels(), out),
        Format::Svg => stacks::write_svg(&stacks, &labels(), &title, out),
        Format::Samples => stacks::write_samples(&stacks, &binary, out),
    };
    files::write_whole(&args.output, write)?;
    super::note(format_args!("{} samples; gaps: {}", stacks.sample_count(), stacks.gaps));
    Ok(ExitCode::SUCCESS)
}
