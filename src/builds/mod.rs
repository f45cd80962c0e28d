//! `--builds`: finds binaries and debug files by build id, in folders, in S3 and on debuginfod servers.

mod cache;
mod debuginfod;
mod identity;
mod index;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Once;

use anyhow::Result;
pub(crate) use identity::Identity;
use reqwest::Url;

use self::cache::Cache;
use self::debuginfod::Server;
use self::index::Index;
use crate::profile;
use crate::repair::ProfileFiles;
use crate::store::Location;
use crate::support::{Deadline, Memo, Problem, files};

/// Somewhere that keeps builds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Files(Location),
    Debuginfod(Url),
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once("://") {
            None | Some(("s3" | "s3a", _)) => text.parse().map(Self::Files),
            Some(("http" | "https", _)) => match Url::parse(text).map_err(|_| "the URL is not valid")? {
                url if url.authority().contains('@') => Err("credentials in a URL are not supported"),
                url if url.query().or(url.fragment()).is_some() => Err("a server's URL cannot have `?` or `#`"),
                url => Ok(Self::Debuginfod(url)),
            },
            Some(_) => Err("only folders, s3:// URLs and the http(s):// URLs of debuginfod servers are supported"),
        }
    }
}

/// What all searches of one process share.
pub(crate) struct Builds {
    cache: Cache,
    swept: Once,
    indexes: Memo<Location, Index>,
    servers: Memo<Url, Server>,
}

impl Builds {
    /// Indexes and downloads go into `folder`, or else into the user's cache.
    pub fn new(folder: Option<&Path>) -> Self {
        let cache = folder.map_or_else(Cache::of_this_user, Cache::at);
        Self { cache, swept: Once::new(), indexes: Memo::default(), servers: Memo::default() }
    }

    pub fn search<'a>(&'a self, places: &'a [Place], deadline: Deadline) -> Search<'a> {
        if !places.is_empty() {
            self.swept.call_once(|| drop(self.cache.sweep()));
        }
        Search { builds: self, places, deadline }
    }
}

/// Some places, asked in their order. With none, it finds nothing and reads nothing.
pub(crate) struct Search<'a> {
    builds: &'a Builds,
    places: &'a [Place],
    deadline: Deadline,
}

impl Search<'_> {
    /// The build that a profile was recorded on, unless that is `new` itself. Not finding it is a warning.
    pub fn old_binary(
        &self,
        profile: &Location,
        new: &Location,
        warnings: &mut Vec<Problem>,
    ) -> Result<Option<Location>> {
        if self.places.is_empty() {
            return Ok(None);
        }
        let recorded = profile::recorded_build_id(profile.fetch(self.deadline)?.path(), &new.file_name());
        let cause = match recorded.as_deref().and_then(with_unmarked) {
            None => "names no build id, so its binary cannot be looked up".to_owned(),
            Some(ids) => {
                if self.identity(new)?.and_then(|new| new.build_id).is_some_and(|new| ids.contains(&new)) {
                    return Ok(None);
                }
                for id in &ids {
                    if let Some((file, identity)) = self.find(id, "executable", |file| file.has_original_code)?
                        && (identity.has_symbols || self.find(id, "debuginfo", |file| file.has_symbols)?.is_some())
                    {
                        return Ok(Some(file));
                    }
                }
                format!("was recorded on the build {}, which is not among the builds, or not with its symbols", ids[0])
            }
        };
        let remedy = "the repair is less exact without it; add it there, or name it as the old binary";
        warnings.push(profile.blame(Problem::new("build_not_found", cause, remedy)));
        Ok(None)
    }

    /// For a command's own paths: fills in the old binaries, and returns the folders of the debug files.
    pub fn complete(
        &self,
        new: &Path,
        recordings: &mut [ProfileFiles],
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<PathBuf>> {
        let local = |path: &Path| Location::Local(path.to_owned());
        let mut folders = Vec::from_iter(self.debug_dir(&local(new))?);
        for files in recordings {
            if let (None, Some(first)) = (&files.old_binary, files.profiles.first())
                && let Some(found) = self.old_binary(&local(first), &local(new), warnings)?
            {
                files.old_binary = Some(self.on_this_machine(&found)?);
            }
            if let Some(old) = &files.old_binary {
                folders.extend(self.debug_dir(&local(old))?);
            }
        }
        Ok(folders)
    }

    /// A folder for [`crate::OpenOptions::debug_dirs`], if there is a file with symbols or DWARF that a binary lacks.
    pub fn debug_dir(&self, binary: &Location) -> Result<Option<PathBuf>> {
        if self.places.is_empty() {
            return Ok(None);
        }
        let Some(own) = self.identity(binary)?.filter(|own| !(own.has_symbols && own.has_dwarf)) else {
            return Ok(None);
        };
        let Some(id) = own.build_id.as_ref().filter(|id| id.len() > 2) else { return Ok(None) };
        let adds = |file: &Identity| file.has_symbols && (file.has_dwarf || !own.has_symbols);
        let Some((file, _)) = self.find(id, "debuginfo", adds)? else { return Ok(None) };
        let file = std::path::absolute(self.on_this_machine(&file)?)?;
        let folder = self.builds.cache.folder(&format!("link to {}", file.display()))?;
        let link = folder.join(&id[..2]).join(format!("{}.debug", &id[2..]));
        match fs::create_dir_all(folder.join(&id[..2])).and_then(|()| symlink(file, &link)) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(files::unwritable(&link, &error).into()),
            _ => Ok(Some(folder)),
        }
    }

    /// Downloads an object into the cache, once.
    fn on_this_machine(&self, file: &Location) -> Result<PathBuf> {
        if let Location::Local(path) = file {
            return Ok(path.clone());
        }
        let subject = format!("{file} {}", file.stamp(self.deadline)?.version);
        let path = self.builds.cache.folder(&subject)?.join(file.file_name());
        if !path.exists() {
            let download = file.fetch(self.deadline)?;
            files::write_whole(&path, |out| io::copy(&mut File::open(download.path())?, out).map(drop))?;
        }
        Ok(path)
    }

    fn identity(&self, file: &Location) -> Result<Option<Identity>> {
        Identity::read(file, file.stamp(self.deadline)?.size, self.deadline)
    }

    /// The fullest fitting file of the first place that has one. `kind` is what a debuginfod server calls it.
    fn find(&self, id: &str, kind: &str, fits: impl Fn(&Identity) -> bool) -> Result<Option<(Location, Identity)>> {
        let Builds { cache, indexes, servers, .. } = self.builds;
        for place in self.places {
            let files = match place {
                Place::Files(folder) => {
                    indexes.get(folder, || Index::of(folder, cache, self.deadline))?.files(id).to_vec()
                }
                Place::Debuginfod(url) => {
                    Vec::from_iter(servers.get(url, || Server::new(url))?.file(id, kind, cache, self.deadline)?)
                }
            };
            let fitting = files.into_iter().filter(|(_, file)| fits(file));
            if let Some(best) = fitting.min_by_key(|(_, file)| (!file.has_symbols, !file.has_dwarf)) {
                return Ok(Some(best));
            }
        }
        Ok(None)
    }
}

/// The id, and that of BOLT's input if it is of BOLT's output, whose last bit is flipped.
fn with_unmarked(id: &str) -> Option<[String; 2]> {
    let (stem, last) = id.split_at(id.len().checked_sub(1)?);
    Some([id.to_owned(), format!("{stem}{:x}", u8::from_str_radix(last, 16).ok()? ^ 1)])
}
