//! `profmatch merge`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::repair::Target;

use crate::repair::ProfileFiles;
use crate::support::Problem;

/// Repair the profiles of several builds onto one binary, and sum them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch merge --binary app --output app.yaml \\\n    \
    --profile monday/*.fdata --old-binary monday/app --weight 2 \\\n    --profile last-month.yaml")]
pub struct Args {
    #[command(flatten)]
    builds: Builds,
    #[command(flatten)]
    target: Target,
}

/// Parsed by hand, since an option belongs to the `--profile` before it.
struct Builds(Vec<ProfileFiles>);

pub fn run(args: Args) -> Result<ExitCode> {
    let (builds, joined) = (&args.builds.0, join_equal_builds(args.builds.0.clone()));
    let repair = |builds| args.target.repair(builds, super::repair::save_for_bolt);
    // Only reading them tells branches from clock samples, which must be repaired apart.
    let is_mixed =
        |error: &anyhow::Error| error.downcast_ref::<Problem>().is_some_and(|it| it.code == "mixed_profile_kinds");
    repair(&joined)
        .or_else(|error| if joined.len() < builds.len() && is_mixed(&error) { repair(builds) } else { Err(error) })
}

/// Profiles with one old binary, weight and format are summed first, and repaired once.
fn join_equal_builds(builds: Vec<ProfileFiles>) -> Vec<ProfileFiles> {
    let key = |build: &ProfileFiles| {
        (build.old_binary.clone(), build.weight, build.profiles[0].extension().map(ToOwned::to_owned))
    };
    let mut joined: Vec<ProfileFiles> = Vec::new();
    for build in builds {
        let same = build.old_binary.as_ref().and_then(|_| joined.iter().position(|other| key(other) == key(&build)));
        match same {
            Some(at) => joined[at].profiles.extend(build.profiles),
            None => joined.push(build),
        }
    }
    joined
}

impl clap::Args for Builds {
    fn augment_args(command: Command) -> Command {
        let option = |name: &'static str, value, help| {
            Arg::new(name).long(name).value_name(value).help(help).action(ArgAction::Append)
        };
        let path = || value_parser!(PathBuf);
        let profile = option("profile", "P", "A profile, or several files of one build (repeatable)");
        command.args([
            profile.value_parser(path()).num_args(1..).required(true),
            option("old-binary", "OLD", "The build that the profile before it was recorded on").value_parser(path()),
            option("weight", "W", "What to multiply the profile before it by [default: 1]").value_parser(weight),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|weight: &f64| weight.is_finite() && *weight > 0.0).ok_or("give a number above 0")
}

impl clap::FromArgMatches for Builds {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let places: Vec<usize> = matches.indices_of("profile").into_iter().flatten().collect();
        let (mut builds, mut starts, mut seen) = (Vec::new(), Vec::new(), 0);
        for files in matches.get_occurrences::<PathBuf>("profile").into_iter().flatten() {
            let profiles: Vec<_> = files.cloned().collect();
            starts.push(places[seen]);
            seen += profiles.len();
            builds.push(ProfileFiles { profiles, ..ProfileFiles::default() });
        }
        attach(matches, "old-binary", &starts, |build, path| builds[build].old_binary.replace(path))?;
        attach(matches, "weight", &starts, |build, weight| builds[build].weight.replace(weight))?;
        Ok(Self(builds))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Hands each value of an option to the build that it follows. `set` returns the value that it replaced.
fn attach<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    name: &str,
    starts: &[usize],
    mut set: impl FnMut(usize, T) -> Option<T>,
) -> Result<(), clap::Error> {
    let values = matches.get_many::<T>(name).into_iter().flatten();
    for (place, value) in matches.indices_of(name).into_iter().flatten().zip(values) {
        let build = starts.partition_point(|&start| start < place).checked_sub(1);
        if build.is_none_or(|build| set(build, value.clone()).is_some()) {
            let message = format!("each --{name} must follow a --profile of its own\n");
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
        }
    }
    Ok(())
}
