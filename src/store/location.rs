//! The address of an input or a lake: a path, or an `s3://` URL.

use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs, io};

use anyhow::Result;

use super::local::Folder;
use super::s3::{self, Bucket};
use super::{LocalFile, Stamp, Store};
use crate::support::{Deadline, Problem, files};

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

    /// The same for every path to one file, through `..` or symbolic links.
    pub(crate) fn canonical(&self) -> Self {
        match self {
            Self::Local(path) => Self::Local(fs::canonicalize(path).unwrap_or_else(|_| path.clone())),
            Self::S3 { .. } => self.clone(),
        }
    }

    pub(crate) fn stamp(&self, deadline: Deadline) -> Result<Stamp> {
        match self {
            Self::Local(path) => Ok(local_stamp(path).map_err(|error| files::unreadable(path, &error))?),
            Self::S3 { bucket, key } => {
                Ok(s3::stamp(&Bucket::open(bucket, "", deadline)?.head(key)?.ok_or_else(|| self.absent())?))
            }
        }
    }

    /// Makes the file readable on this machine, under its own name.
    pub(crate) fn fetch(&self, deadline: Deadline) -> Result<LocalFile> {
        match self {
            Self::Local(path) => Ok(LocalFile { path: path.clone(), _download: None }),
            Self::S3 { bucket, key } => {
                Ok(Bucket::open(bucket, "", deadline)?.fetch(key)?.ok_or_else(|| self.absent())?)
            }
        }
    }

    /// The range must lie within the file.
    pub(crate) fn read_range(&self, range: Range<u64>, deadline: Deadline) -> Result<Vec<u8>> {
        match self {
            Self::Local(path) => {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                let read = fs::File::open(path).and_then(|file| file.read_exact_at(&mut bytes, range.start));
                read.map_err(|error| files::unreadable(path, &error))?;
                Ok(bytes)
            }
            Self::S3 { bucket, key } => Bucket::open(bucket, "", deadline)?.get_range(key, range, None),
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

    pub(crate) fn open_store(&self, deadline: Deadline) -> Result<Box<dyn Store>> {
        Ok(match self {
            Self::Local(path) if path.as_os_str().is_empty() => Box::new(Folder { root: ".".into() }),
            Self::Local(path) => Box::new(Folder { root: path.clone() }),
            Self::S3 { bucket, key } => Box::new(Bucket::open(bucket, key, deadline)?),
        })
    }
}

fn local_stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    fs::File::open(path)?;
    Ok(Stamp { size: metadata.len(), version: format!("{:?}", metadata.modified()?) })
}
