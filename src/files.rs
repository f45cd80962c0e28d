//! Mapped inputs, and outputs that appear whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use memmap2::Mmap;

use crate::problem::Problem;

pub fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::new("unreadable_input", format!("cannot be read: {error}"), "check the path and its permissions")
        .in_file(path)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let remedy = "check the folder's permissions and free space";
    Problem::new("unwritable_output", format!("cannot be written: {error}"), remedy).in_file(path)
}

pub fn map(path: &Path) -> Result<Mmap, Problem> {
    let mapped = File::open(path).and_then(|file| {
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        // SAFETY: inputs are finished build products, which nothing rewrites while we read them.
        unsafe { Mmap::map(&file) }
    });
    mapped.map_err(|error| unreadable(path, &error))
}

/// Writes beside `path`, then renames. A device or pipe, such as `/dev/stdout`, is written in place.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
    let written = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => File::create(path).and_then(|file| buffered(&file, fill)),
        // Renaming over a symbolic link would replace the link instead of the file that it names.
        Ok(_) => fs::canonicalize(path).and_then(|real| replace(&real, fill)),
        Err(_) => replace(path, fill),
    };
    written.map_err(|error| unwritable(path, &error))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    buffered(draft.as_file(), fill)?;
    draft.persist(path)?;
    Ok(())
}

fn buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    fill(&mut writer)?;
    writer.flush()
}
