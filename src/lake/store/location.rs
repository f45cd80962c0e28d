//! The address of an input or a lake: a path, or an `s3://` URL.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs, io};

use anyhow::Result;
use glob::{MatchOptions, Pattern};

use super::local::Folder;
use super::s3::{self, Bucket};
use super::{LocalFile, Store};
use crate::support::Problem;
use crate::support::files;

/// A path or an `s3://` URL, parsed from text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    /// A file or folder on this machine.
    Local(PathBuf),
    /// An object, or a prefix of objects.
    S3 {
        /// The URL's host.
        bucket: String,
        /// With no slash at either end.
        key: String,
    },
}

/// What can be known of a file without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub size: u64,
    /// Changes when the file is rewritten.
    pub version: String,
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once("://") {
            None if text.is_empty() => Err("the path is empty"),
            None => Ok(Self::Local(text.into())),
            Some(("s3" | "s3a", rest)) if !rest.split('/').take(1).any(has_user) => {
                let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
                let root = Self::S3 { bucket: bucket.to_owned(), key: String::new() };
                if bucket.is_empty() { Err("the URL names no bucket") } else { Ok(root.join(key)) }
            }
            Some(("s3" | "s3a", _)) => Err("credentials belong in the AWS_* variables, not in a URL"),
            Some(_) => Err("only paths and s3:// URLs are supported"),
        }
    }
}

fn has_user(authority: &str) -> bool {
    authority.contains([':', '@'])
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Local(path) => path.display().fmt(f),
            Self::S3 { bucket, key } if key.is_empty() => write!(f, "s3://{bucket}"),
            Self::S3 { bucket, key } => write!(f, "s3://{bucket}/{key}"),
        }
    }
}

impl Location {
    pub(crate) fn join(&self, relative: &str) -> Self {
        match self {
            Self::Local(path) => Self::Local(path.join(relative)),
            Self::S3 { bucket, key } => {
                let mut parts = Vec::new();
                for part in key.split('/').chain(relative.split('/')) {
                    match part {
                        "" | "." => {}
                        ".." => drop(parts.pop()),
                        part => parts.push(part),
                    }
                }
                Self::S3 { bucket: bucket.clone(), key: parts.join("/") }
            }
        }
    }

    /// The folder that holds it.
    pub fn parent(&self) -> Self {
        match self {
            Self::Local(path) => Self::Local(path.parent().unwrap_or(path).to_owned()),
            Self::S3 { .. } => self.join(".."),
        }
    }

    pub(crate) fn file_name(&self) -> String {
        self.to_string().rsplit('/').next().unwrap_or_default().to_owned()
    }

    /// Names this as the input at fault.
    pub(crate) fn blame(&self, problem: Problem) -> Problem {
        Problem { input: Some(self.to_string()), ..problem }
    }

    /// The files below this folder that a pattern with `*`, `?` or `[...]` in any of its parts matches, sorted.
    pub(crate) fn glob(&self, pattern: &str) -> Result<Vec<Self>> {
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let (part, rest) = pattern.split_once('/').map_or((pattern, None), |(part, rest)| (part, Some(rest)));
        let is_wild = Pattern::escape(part) != part;
        if let (false, Some(rest)) = (is_wild, rest) {
            return self.join(if part.is_empty() { "/" } else { part }).glob(rest);
        }
        let wildcard = Pattern::new(part).ok();
        let fits = |name: &String| name == part || wildcard.as_ref().is_some_and(|it| it.matches_with(name, options));
        let listing = self.open_store()?.list("")?;
        let mut found = Vec::new();
        match rest {
            None => found.extend(listing.files.into_keys().filter(fits).map(|name| self.join(&name))),
            Some(rest) => {
                for folder in listing.folders.into_iter().filter(fits) {
                    found.extend(self.join(&folder).glob(rest)?);
                    if part == "**" {
                        found.extend(self.join(&folder).glob(pattern)?);
                    }
                }
                if part == "**" {
                    found.extend(self.glob(rest)?);
                }
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }

    pub(crate) fn stamp(&self) -> Result<Stamp> {
        match self {
            Self::Local(path) => Ok(local_stamp(path).map_err(|error| files::unreadable(path, &error))?),
            Self::S3 { bucket, key } => {
                let object = Bucket::open(bucket, "")?.head(key)?.ok_or_else(|| self.absent())?;
                Ok(Stamp { size: object.size, version: s3::tag(&object) })
            }
        }
    }

    /// Makes the file readable on this machine, under its own name.
    pub(crate) fn fetch(&self) -> Result<LocalFile> {
        match self {
            Self::Local(path) => Ok(LocalFile { path: path.clone(), _download: None }),
            Self::S3 { bucket, key } => Ok(Bucket::open(bucket, "")?.fetch(key)?.ok_or_else(|| self.absent())?),
        }
    }

    fn absent(&self) -> Problem {
        self.blame(Problem::new("unreadable_input", "cannot be read: no such object", "check the URL"))
    }

    pub(crate) fn absolute(&self) -> Result<Self> {
        Ok(match self {
            Self::Local(path) => Self::Local(std::path::absolute(Path::new(".").join(path))?.components().collect()),
            Self::S3 { .. } => self.clone(),
        })
    }

    pub(in crate::lake) fn open_store(&self) -> Result<Box<dyn Store>> {
        Ok(match self {
            Self::Local(path) if path.as_os_str().is_empty() => Box::new(Folder { root: ".".into() }),
            Self::Local(path) => Box::new(Folder { root: path.clone() }),
            Self::S3 { bucket, key } => Box::new(Bucket::open(bucket, key)?),
        })
    }
}

fn local_stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(Stamp { size: metadata.len(), version: format!("{:?}", metadata.modified()?) })
}
