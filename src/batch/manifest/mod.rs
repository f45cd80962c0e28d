//! The manifest: which targets a fleet has. A fault in one target is that target's alone.

mod keys;
mod service;
mod target;
pub(crate) mod values;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_yaml::{Mapping, Value};
pub(crate) use target::OutputFormat;
pub use target::{ProfileSpec, TargetSpec};

use self::keys::Keys;
use self::service::Service;
use crate::store::Location;
use crate::support::yaml::Lines;
use crate::support::{Deadline, Problem, files, printable, yaml};

/// About 300,000 targets.
const LARGEST_MANIFEST: u64 = 64 << 20;
const LONGEST_NAME: usize = 200;

/// A fleet's targets, as its YAML file lists them.
pub struct Manifest {
    pub(crate) location: Location,
    /// Sorted by name, each name once.
    pub targets: Vec<Target>,
}

/// One entry of a manifest.
pub struct Target {
    /// Safe as a folder's name only if `spec` is.
    pub name: String,
    /// A fault here fails this target alone.
    pub spec: Result<TargetSpec, Problem>,
    pub(crate) service: Service,
}

impl Manifest {
    /// Fails only for a fault outside the targets.
    pub fn read(location: &Location) -> Result<Self> {
        if location.stamp(Deadline::never())?.size > LARGEST_MANIFEST {
            let cause = format!("is larger than a manifest may be ({} MiB)", LARGEST_MANIFEST >> 20);
            return Err(location.blame(invalid(cause, "check the path, or split the fleet")).into());
        }
        let bytes = files::map(location.fetch(Deadline::never())?.path())?;
        let text = yaml::text(&bytes).ok_or_else(|| invalid("is not UTF-8 text", "save the manifest as UTF-8"));
        let targets = text.and_then(|text| parse(text, location));
        Ok(Self { location: location.clone(), targets: targets.map_err(|problem| location.blame(problem))? })
    }

    /// The targets that `--prune` keeps. An entry with a fault may have been meant for any target, so then it fails.
    pub(crate) fn listed(&self) -> Result<BTreeSet<String>, Problem> {
        match self.targets.iter().find_map(|target| target.spec.as_ref().err()) {
            None => Ok(self.targets.iter().map(|target| target.name.clone()).collect()),
            Some(fault) => {
                let problem = Problem::new("not_pruned", "nothing is pruned while an entry has a fault", "correct it");
                Err(Problem { line: fault.line, ..self.location.blame(problem) })
            }
        }
    }
}

fn invalid(cause: impl Into<String>, remedy: impl Into<String>) -> Problem {
    Problem::new("bad_manifest", cause, remedy)
}

fn parse(text: &str, location: &Location) -> Result<Vec<Target>, Problem> {
    yaml::check(text, |cause| invalid(cause, "write each target plainly, with shared keys under `defaults`"))?;
    let document = serde_yaml::from_str::<Value>(text).and_then(|mut value| value.apply_merge().map(|()| value));
    let document = document.map_err(|error| Problem {
        line: error.location().map(|place| place.line() as u64),
        ..invalid(format!("is not valid YAML: {error}"), "correct the syntax")
    })?;
    let lines = Lines::of(text);
    let top = Keys::new("the manifest", &document, &lines, &[&["defaults", "targets"]])?;
    let no_defaults = Value::Mapping(Mapping::new());
    let defaults = top.raw("defaults").unwrap_or(&no_defaults);
    let defaults = Keys::new("`defaults`", defaults, lines.key("defaults"), target::SHARED_KEYS)?;
    let entries = top.raw("targets").and_then(Value::as_sequence).filter(|entries| !entries.is_empty());
    let entries = entries.ok_or_else(|| {
        top.at("targets", invalid("lists no targets", "add `targets:`, with a `- name: ...` entry for each binary"))
    })?;

    let folder = location.parent();
    let mut targets = BTreeMap::new();
    let mut first_lines = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let lines = lines.key("targets").item(index);
        let name = entry.get("name").and_then(Value::as_str).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("targets[{index}]"), str::to_owned);
        let spec = match first_lines.get(&name) {
            Some(first) => Err(repeated(&name, *first, lines.first())),
            None => read_target(entry, lines, &defaults, &folder),
        };
        first_lines.entry(name.clone()).or_insert(lines.first());
        let service = Keys::unchecked("a target", entry, lines).map(|keys| Service::read(&keys.inheriting(&defaults)));
        let (spec, service) = (spec.map_err(|problem| location.blame(problem)), service.unwrap_or_default());
        targets.insert(name.clone(), Target { name, spec, service });
    }
    Ok(targets.into_values().collect())
}

fn read_target(entry: &Value, lines: &Lines, defaults: &Keys, folder: &Location) -> Result<TargetSpec, Problem> {
    let known = [target::SHARED_KEYS, &[&["name"]]].concat();
    let keys = Keys::new("a target", entry, lines, &known)?.inheriting(defaults);
    let name: String = keys.require("name")?;
    let is_unsafe = name.starts_with('.') || name.contains(['/', '\\']) || printable(&name) != name;
    if name.trim().is_empty() || name.len() > LONGEST_NAME || is_unsafe {
        let cause = format!("the target name {name:?} is not safe as a folder's name");
        let remedy = format!("use 1 to {LONGEST_NAME} bytes, with no slash, control character or leading dot");
        return Err(keys.at("name", Problem::new("unsafe_target_name", cause, remedy)));
    }
    TargetSpec::read(&keys, folder)
}

fn repeated(name: &str, first: Option<u64>, line: Option<u64>) -> Problem {
    let first = first.map(|line| format!(", first on line {line}")).unwrap_or_default();
    let cause = format!("the target name {name:?} is a duplicate{first}, so neither target was run");
    Problem { line, ..Problem::new("duplicate_target_name", cause, "give each target a name of its own") }
}
