//! Finds files by pattern, listing each folder once however many patterns look into it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use glob::{MatchOptions, Pattern};

use super::location::Location;
use crate::support::{Deadline, Memo};

const WILDCARDS: [char; 4] = ['*', '?', '[', ']'];

/// The paths below a folder, by their last part.
type ByName = BTreeMap<String, Vec<String>>;

#[derive(Default)]
pub(crate) struct Globs {
    /// Files, then folders.
    children: Memo<Location, [ByName; 2]>,
    descendants: Memo<Location, ByName>,
}

pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

impl Globs {
    /// The files below a folder that a pattern matches, in order. Any part may have `*`, `?` or `[...]`, or be `**`.
    pub fn find(&self, folder: &Location, pattern: &str, deadline: Deadline) -> Result<Vec<Location>> {
        let paths = match pattern.split_once('/') {
            Some((part, rest)) if !is_pattern(part) => return self.find(&folder.join(part), rest, deadline),
            Some(("**", _)) => matching(&*self.descendants(folder, deadline)?, pattern),
            Some((part, rest)) => {
                let mut found = Vec::new();
                for inner in matching(&self.children(folder, deadline)?[1], part) {
                    found.extend(self.find(&folder.join(&inner), rest, deadline)?);
                }
                return Ok(found);
            }
            None => matching(&self.children(folder, deadline)?[0], pattern),
        };
        Ok(paths.iter().map(|path| folder.join(path)).collect())
    }

    /// The files of this name at any depth, in hidden folders too.
    pub fn named(&self, folder: &Path, name: &str) -> Result<Vec<PathBuf>> {
        let names = self.descendants(&Location::Local(folder.to_owned()), Deadline::never())?;
        Ok(names.get(name).into_iter().flatten().map(|path| folder.join(path)).collect())
    }

    fn children(&self, folder: &Location, deadline: Deadline) -> Result<Arc<[ByName; 2]>> {
        self.children.get(folder, || {
            let listing = folder.open_store(deadline)?.list("")?;
            Ok([by_name(listing.files.into_keys()), by_name(listing.folders)])
        })
    }

    fn descendants(&self, folder: &Location, deadline: Deadline) -> Result<Arc<ByName>> {
        let walk = || Ok(by_name(folder.open_store(deadline)?.walk()?.into_iter().map(|(path, _)| path)));
        self.descendants.get(folder, walk)
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn by_name(paths: impl IntoIterator<Item = String>) -> ByName {
    let mut names = ByName::new();
    for path in paths {
        names.entry(last_part(&path).to_owned()).or_default().push(path);
    }
    names
}

fn matching(names: &ByName, pattern: &str) -> Vec<String> {
    // A name may hold brackets that were not meant as a pattern.
    let mut found = names.get(pattern).cloned().unwrap_or_default();
    if let Ok(wildcard) = Pattern::new(pattern) {
        let options =
            MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };
        let name = last_part(pattern);
        let [start, end] = [name.split(WILDCARDS).next(), name.rsplit(WILDCARDS).next()].map(Option::unwrap_or_default);
        let near = names.range(start.to_owned()..).take_while(|(name, _)| name.starts_with(start));
        let paths = near.filter(|(name, _)| name.ends_with(end)).flat_map(|(_, paths)| paths);
        found.extend(paths.filter(|path| wildcard.matches_with(path, options)).cloned());
    }
    found.sort();
    found.dedup();
    found
}
