//! Mapped inputs, and outputs that appear whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use memmap2::Mmap;

use crate::support::Problem;

pub const STANDARD_OUTPUT: &str = "/dev/stdout";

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

/// Writes beside `path`, then renames. Standard output, a device or a pipe is written in place, and a reader that stops
/// early is no error, so that the exit status still tells how the work went.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Problem> {
    let written = match fs::metadata(path) {
        _ if is_standard_output(path) => buffered(io::stdout().lock(), fill),
        Ok(existing) if !existing.is_file() => File::create(path).and_then(|file| buffered(&file, fill)),
        // Renaming over a symbolic link would replace the link instead of the file that it names.
        Ok(existing) => fs::canonicalize(path).and_then(|real| replace(&real, existing.permissions(), fill)),
        Err(_) => replace(path, Permissions::from_mode(0o666), fill),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(path, &error)),
        _ => Ok(()),
    }
}

/// Whether writing to `path` replaces no file.
pub fn is_stream(path: &Path) -> bool {
    is_standard_output(path) || fs::metadata(path).is_ok_and(|existing| !existing.is_file())
}

/// Opened by name, a file that standard output is redirected to would lose what it held.
fn is_standard_output(path: &Path) -> bool {
    ["-", STANDARD_OUTPUT, "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&path)
}

fn replace(path: &Path, mode: Permissions, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().permissions(mode).tempfile_in(folder)?;
    buffered(draft.as_file(), fill)?;
    draft.persist(path)?;
    Ok(())
}

fn buffered(file: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    fill(&mut writer)?;
    writer.flush()
}
