//! A profile's bytes from a file, a pipe or standard input, decompressed and without a byte-order mark.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::ops::Deref;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::text::damaged;
use crate::support::{Problem, files};

/// The most text that is held in memory. The largest profiles in use are about a tenth of this.
const LARGEST_TEXT: u64 = 1 << 30;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// Enough of a file to tell its format.
const START_SIZE: u64 = 64 << 10;

/// An input of which only the start has been read.
pub struct Input {
    path: PathBuf,
    start: Vec<u8>,
    rest: Box<dyn Read + Send>,
    is_regular_file: bool,
    is_compressed: bool,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let unreadable = |error| files::unreadable(path, &error);
        let is_standard_input = path == Path::new("-");
        let opened =
            if is_standard_input { io::stdin().as_fd().try_clone_to_owned().map(File::from) } else { File::open(path) };
        let mut file = opened.map_err(unreadable)?;
        if !is_standard_input && path.join("data.0").is_file() {
            let remedy = "give the output of `perf script --show-mmap-events -F pid,event,ip,sym,dso` instead";
            return Err(
                Problem::new("undecoded_perf_data", "is a folder from perf record --threads", remedy).in_file(path)
            );
        }
        let is_regular_file = !is_standard_input && file.metadata().map_err(unreadable)?.is_file();
        let magic = first_bytes(&mut file, 4).map_err(unreadable)?;
        let whole = BufReader::new(Cursor::new(magic.clone()).chain(file));
        let (mut rest, is_compressed): (Box<dyn Read + Send>, _) = match magic[..] {
            [0x1F, 0x8B, ..] => (Box::new(flate2::bufread::MultiGzDecoder::new(whole)), true),
            // pzstd starts with a skippable frame.
            [0x28, 0xB5, 0x2F, 0xFD] | [0x50, 0x2A, 0x4D, 0x18] => {
                (Box::new(zstd::Decoder::with_buffer(whole).map_err(|error| damaged(path, &error))?), true)
            }
            _ => (Box::new(whole), false),
        };
        let mut start = first_bytes(&mut rest, START_SIZE).map_err(|error| damaged(path, &error))?;
        if start.starts_with(BYTE_ORDER_MARK) {
            start.drain(..BYTE_ORDER_MARK.len());
        }
        Ok(Self { path: path.to_owned(), start, rest, is_regular_file, is_compressed })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// Closes a file, so that thousands can wait their turn. A pipe stays open.
    pub fn set_aside(self) -> Waiting {
        if self.is_regular_file { Waiting::File(self.path) } else { Waiting::Stream(self) }
    }

    pub fn into_reader(self) -> impl Read + Send {
        Cursor::new(self.start).chain(self.rest)
    }

    pub fn into_text(self) -> Result<Text, Problem> {
        if self.is_regular_file && !self.is_compressed {
            return files::map(&self.path).map(Text::Mapped);
        }
        let path = self.path.clone();
        let bytes = first_bytes(self.into_reader(), LARGEST_TEXT + 1).map_err(|error| damaged(&path, &error))?;
        if bytes.len() as u64 > LARGEST_TEXT {
            let cause = format!("holds more than {} GiB of text", LARGEST_TEXT >> 30);
            return Err(
                Problem::new("profile_too_large", cause, "give it as a file that is not compressed").in_file(&path)
            );
        }
        Ok(Text::Read(bytes))
    }

    /// For a format that is not read from front to back. A stream is copied to a temporary file.
    pub fn into_file(self) -> Result<File, Problem> {
        let path = self.path.clone();
        if self.is_regular_file && !self.is_compressed {
            return File::open(&path).map_err(|error| files::unreadable(&path, &error));
        }
        let mut copy = tempfile::tempfile().map_err(|error| files::unwritable(&std::env::temp_dir(), &error))?;
        io::copy(&mut self.into_reader(), &mut copy).map_err(|error| damaged(&path, &error))?;
        Ok(copy)
    }
}

fn first_bytes(reader: impl Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// An input that is to be read later.
pub enum Waiting {
    File(PathBuf),
    Stream(Input),
}

impl Waiting {
    pub fn resume(self) -> Result<Input, Problem> {
        match self {
            Self::File(path) => Input::open(&path),
            Self::Stream(input) => Ok(input),
        }
    }
}

/// A whole input.
pub enum Text {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(bytes) => bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes),
            Self::Read(bytes) => bytes,
        }
    }
}
