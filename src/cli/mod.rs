//! The command line: one file per command, each a thin layer on the library.

mod clusters;
mod evaluate;
mod explain;
mod functions;
mod merge;
mod options;
mod order;
mod outputs;
mod pgo;
mod publish;
mod repair;
mod report;
mod run;
mod stacks;
mod train;
mod values;
mod worker;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::Model;
use crate::support::{Problem, files, printable};

/// Carries stale BOLT and Propeller profiles onto new binaries.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// A model file to use in place of the embedded one
    #[arg(long, value_name = "FILE", global = true, hide = true)]
    model: Option<std::path::PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Publish(publish::Args),
    Report(report::Args),
    Repair(repair::Args),
    Merge(merge::Args),
    Pgo(pgo::Args),
    Evaluate(evaluate::Args),
    Explain(explain::Args),
    Functions(functions::Args),
    Order(order::Args),
    Clusters(clusters::Args),
    Stacks(stacks::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:
  profmatch completions bash > /etc/bash_completion.d/profmatch")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command into a folder
    #[command(hide = true)]
    ManPages {
        folder: std::path::PathBuf,
    },
    #[command(hide = true)]
    Train(train::Args),
    #[command(hide = true)]
    Worker(worker::Args),
}

/// Runs the command in the process's arguments. Exits with 0 when all is done, 1 when work failed, 2 for bad usage.
pub fn main() -> ExitCode {
    run(&Cli::command().get_matches()).unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            usage.exit();
        }
        note(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

fn run(matches: &clap::ArgMatches) -> anyhow::Result<ExitCode> {
    let Cli { command, model } = Cli::from_arg_matches(matches)?;
    if let Some(path) = model {
        anyhow::ensure!(!matches!(command, Command::Run(_)), bad_usage("the workers of `run` cannot take --model"));
        serde_yaml::from_slice::<Model>(&files::map(&path)?)?.install();
    }
    outputs::check(matches)?;
    match command {
        Command::Run(args) => run::run(args),
        Command::Publish(args) => publish::run(args),
        Command::Report(args) => report::run(args),
        Command::Repair(args) => repair::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Pgo(args) => pgo::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Functions(args) => functions::run(args),
        Command::Order(args) => order::run(args),
        Command::Clusters(args) => clusters::run(args),
        Command::Stacks(args) => stacks::run(args),
        Command::Completions { shell } => print_completions(shell),
        Command::ManPages { folder } => write_man_pages(&folder),
        Command::Train(args) => train::run(args),
        Command::Worker(args) => worker::run(args),
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "profmatch", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

fn write_man_pages(folder: &Path) -> anyhow::Result<ExitCode> {
    anyhow::Context::with_context(clap_mangen::generate_to(Cli::command(), folder), || folder.display().to_string())?;
    Ok(ExitCode::SUCCESS)
}

/// An error that exits with 2, for bad usage that clap cannot see by itself.
fn bad_usage(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("{}\n", printable(&message.to_string()))).into()
}

fn warn(warnings: &[Problem]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// Writes one line to standard error, which may be closed. Control characters in it are spelt out.
fn note(line: impl Display) {
    drop(writeln!(io::stderr(), "{}", printable(&line.to_string())));
}

/// Writes to standard output.
fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
    files::write_whole(Path::new(files::STANDARD_OUTPUT), fill)
}
