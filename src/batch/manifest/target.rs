//! One target's keys, checked, with its paths made relative to the manifest.

use std::path::PathBuf;
use std::time::Duration;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_yaml::Value;

use super::keys::Keys;
use super::{invalid, service, values};
use crate::batch::hold::Gates;
use crate::binary::{OpenOptions, RELEASES};
use crate::builds::Place;
use crate::matching::MatchOptions;
use crate::store::Location;
use crate::support::Problem;

/// Far beyond what any program has needed, yet short enough to leave a night for the rest.
const DEFAULT_TIMEOUT: Duration = Duration::from_hours(1);

const PROFILE_KEYS: &[&str] = &["profile", "old_binary", "bolted_binary", "profile_date", "weight"];

/// The keys of a target that `defaults` may have too.
pub(super) const SHARED_KEYS: &[&[&str]] = &[
    PROFILE_KEYS,
    &[
        "binary",
        "profiles",
        "half_life_days",
        "clusters",
        "symbol_order",
        "samples",
        "output_format",
        "pgo",
        "all_functions",
    ],
    &["skip_stage", "ignore_hash", "name_distance", "overrides", "bolt_version", "debug_dir", "builds"],
    &["labels", "fail_on", "max_loss", "timeout"],
];

/// A target's keys, with the defaults applied and the paths resolved.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct TargetSpec {
    pub(crate) binary: Location,
    pub service_weight: f64,
    pub profiles: Vec<ProfileSpec>,
    /// The build of `clusters` and `samples`.
    pub old_binary: Option<Location>,
    pub(crate) clusters: Option<Location>,
    pub(crate) symbol_order: Option<Location>,
    pub(crate) samples: Option<Location>,
    /// What ran, if `samples` were taken on BOLT's output.
    pub(crate) bolted_binary: Option<Location>,
    /// Of the newest input.
    pub profile_date: Option<Date>,
    pub(crate) output_format: OutputFormat,
    pub(crate) pgo: bool,
    pub(crate) all_functions: bool,
    pub matching: MatchOptions,
    pub(crate) overrides: Option<Location>,
    pub(crate) opening: OpenOptions,
    pub(crate) builds: Vec<Place>,
    pub(crate) gates: Gates,
    pub(crate) timeout: Duration,
}

/// The profile of one build.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct ProfileSpec {
    /// Each a folder, and a file's path or a glob from there.
    pub(crate) files: Vec<(Location, String)>,
    pub old_binary: Option<Location>,
    pub(crate) bolted_binary: Option<Location>,
    pub(crate) date: Option<Date>,
    /// With its decay.
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OutputFormat {
    #[default]
    Yaml,
    Fdata,
}

impl TargetSpec {
    pub(super) fn read(keys: &Keys, folder: &Location) -> Result<Self, Problem> {
        let profiles = profiles(keys, folder)?;
        service::labels(keys)?;
        let spec = Self {
            binary: path(keys, "binary", folder)?.ok_or_else(|| keys.missing("binary"))?,
            service_weight: service::weight(keys)?.unwrap_or(1.0),
            old_binary: path(keys, "old_binary", folder)?,
            clusters: path(keys, "clusters", folder)?,
            symbol_order: path(keys, "symbol_order", folder)?,
            samples: path(keys, "samples", folder)?,
            bolted_binary: path(keys, "bolted_binary", folder)?,
            profile_date: profiles.iter().filter_map(|profile| profile.date).max().or(keys.get("profile_date")?),
            profiles,
            output_format: keys.get("output_format")?.unwrap_or_default(),
            pgo: keys.get("pgo")?.unwrap_or_default(),
            all_functions: keys.get("all_functions")?.unwrap_or_default(),
            matching: MatchOptions {
                skip_stages: keys.list("skip_stage")?,
                ignore_hash: keys.get("ignore_hash")?.unwrap_or_default(),
                name_distance: keys.get("name_distance")?,
                ..MatchOptions::default()
            },
            overrides: path(keys, "overrides", folder)?,
            opening: OpenOptions {
                debug_dirs: debug_dirs(keys, folder)?,
                bolt_version: keys
                    .number("bolt_version", |version| RELEASES.map(f64::from).any(|it| it == version), "18 to 23")?
                    .map(|version| version as u32),
            },
            builds: builds(keys, folder)?,
            gates: Gates { fail_on: keys.get("fail_on")?, max_loss: keys.parsed("max_loss", values::max_loss)? },
            timeout: keys.parsed("timeout", values::timeout)?.unwrap_or(DEFAULT_TIMEOUT),
        };
        if spec.profiles.is_empty() && spec.clusters.is_none() && spec.samples.is_none() {
            let remedy = "add `profile`, `profiles`, `clusters` or `samples`";
            return Err(keys.at("name", invalid("the target has no input", remedy)));
        }
        if spec.clusters.is_some() && spec.old_binary.is_none() {
            let cause = "`clusters` numbers the blocks of the build that it was made for";
            return Err(keys.at("clusters", invalid(cause, "add that build as `old_binary`")));
        }
        if spec.symbol_order.is_some() && spec.clusters.is_none() {
            let remedy = "add `clusters`, or carry a plain order with `profmatch order --stale-order`";
            return Err(keys.at("symbol_order", invalid("`symbol_order` has no `clusters` beside it", remedy)));
        }
        Ok(spec)
    }
}

fn profiles(keys: &Keys, folder: &Location) -> Result<Vec<ProfileSpec>, Problem> {
    let Some(holder) = keys.setting(&["profile", "profiles"]) else { return Ok(Vec::new()) };
    let mut profiles = match (holder.raw("profile"), holder.raw("profiles")) {
        (None, None) => Vec::new(),
        (Some(_), None) => vec![profile(keys, folder, 1.0)?],
        (None, Some(Value::Sequence(entries))) => {
            let entries = entries.iter().enumerate().map(|(index, entry)| {
                let lines = holder.lines().key("profiles").item(index);
                let own = Keys::new("an entry of `profiles`", entry, lines, &[PROFILE_KEYS])?;
                // Read before inheriting: the target's `weight` is the service's, not the profile's.
                let weight = own.number("weight", |weight| weight > 0.0, "more than 0")?.unwrap_or(1.0);
                own.raw("profile").ok_or_else(|| own.missing("profile"))?;
                profile(&own.inheriting(keys), folder, weight)
            });
            entries.collect::<Result<_, _>>()?
        }
        (None, Some(_)) => {
            return Err(keys.at("profiles", invalid("`profiles` is not a list", "use `profile` for a single build")));
        }
        (Some(_), Some(_)) => {
            let remedy = "make the single profile an entry of `profiles`";
            return Err(keys.at("profiles", invalid("both `profile` and `profiles` are given", remedy)));
        }
    };
    if let Some(half_life) = keys.number("half_life_days", |days| days > 0.0, "more than 0")?
        && profiles.len() > 1
    {
        let dates = profiles.iter().map(|profile| profile.date).collect::<Option<Vec<_>>>();
        let undated = || invalid("`half_life_days` needs every profile's date", "add `profile_date` to each");
        decay(&mut profiles, &dates.ok_or_else(|| keys.at("half_life_days", undated()))?, half_life);
    }
    Ok(profiles)
}

/// Ages count from the newest profile: only ratios matter, and this way the counts do not fade night by night.
fn decay(profiles: &mut [ProfileSpec], dates: &[Date], half_life_days: f64) {
    let Some(&newest) = dates.iter().max() else { return };
    for (profile, &date) in profiles.iter_mut().zip(dates) {
        profile.weight *= 0.5f64.powf(f64::from((newest - date).get_days()) / half_life_days);
    }
}

fn profile(keys: &Keys, folder: &Location, weight: f64) -> Result<ProfileSpec, Problem> {
    let files = keys.list::<String>("profile")?.into_iter().map(|text| {
        Ok(match location(keys, "profile", &text)? {
            Location::S3 { bucket, key } => (Location::S3 { bucket, key: String::new() }, key),
            Location::Local(path) if path.is_absolute() => (Location::Local("/".into()), text[1..].to_owned()),
            Location::Local(_) => (folder.clone(), text),
        })
    });
    let files = files.collect::<Result<Vec<_>, Problem>>()?;
    if files.is_empty() {
        return Err(keys.missing("profile"));
    }
    Ok(ProfileSpec {
        files,
        old_binary: path(keys, "old_binary", folder)?,
        bolted_binary: path(keys, "bolted_binary", folder)?,
        date: keys.get("profile_date")?,
        weight,
    })
}

fn location(keys: &Keys, key: &str, text: &str) -> Result<Location, Problem> {
    text.parse().map_err(|cause| keys.at(key, invalid(format!("`{key}`: {cause}"), "give a path or an s3:// URL")))
}

fn resolve(keys: &Keys, key: &str, text: &str, folder: &Location) -> Result<Location, Problem> {
    Ok(match location(keys, key, text)? {
        Location::Local(path) if path.is_relative() => folder.join(text),
        absolute => absolute,
    })
}

fn path(keys: &Keys, key: &str, folder: &Location) -> Result<Option<Location>, Problem> {
    keys.get::<String>(key)?.map(|text| resolve(keys, key, &text, folder)).transpose()
}

fn debug_dirs(keys: &Keys, folder: &Location) -> Result<Vec<PathBuf>, Problem> {
    let folders =
        keys.list::<String>("debug_dir")?.into_iter().map(|text| match resolve(keys, "debug_dir", &text, folder)? {
            Location::Local(path) => Ok(path),
            Location::S3 { .. } => Err(keys.at("debug_dir", invalid("`debug_dir` is in S3", "give a local folder"))),
        });
    folders.collect()
}

fn builds(keys: &Keys, folder: &Location) -> Result<Vec<Place>, Problem> {
    let places = keys.list::<String>("builds")?.into_iter().map(|text| match text.parse() {
        Ok(Place::Files(_)) => resolve(keys, "builds", &text, folder).map(Place::Files),
        Ok(server) => Ok(server),
        Err(cause) => Err(keys.at("builds", invalid(format!("`builds`: {cause}"), "give a folder or a URL"))),
    });
    places.collect()
}
