//! The separate file that holds a stripped binary's symbols and DWARF.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::read::elf::ElfFile64;
use object::{LittleEndian as LE, Object};

use super::Elf;
use crate::support::Problem;

/// Looks where gdb does, with `debug_dirs` as the global folders. Finding only another build's file is an error.
pub fn find_debug_file(binary: &Elf, debug_dirs: &[PathBuf]) -> Result<Option<Elf>, Problem> {
    if binary.section(".symtab").is_some() && binary.section(".debug_info").is_some() {
        return Ok(None);
    }
    let link = ElfFile64::<LE>::parse(&*binary.bytes).ok().and_then(|file| file.gnu_debuglink().ok()?);
    // The link is a file name. One with folders in it must not lead out of those that the user named.
    let link_name = link.and_then(|(name, _)| Path::new(OsStr::from_bytes(name)).file_name());
    let itself = binary.path.canonicalize().unwrap_or_else(|_| binary.path.clone());

    let mut refusal = None;
    for path in candidates(binary, &itself, link_name, debug_dirs) {
        // debuginfod's client leaves an empty file for what no server had.
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if !has_content || path.canonicalize().is_ok_and(|path| path == itself) {
            continue;
        }
        match Elf::open(&path) {
            Ok(debug) if belongs(&debug, binary, link.map(|(_, checksum)| checksum)) => return Ok(Some(debug)),
            Ok(_) => {
                let cause = format!("is the debug file of another build than {}", binary.path.display());
                let remedy = "replace it with the one that was split from this binary, or remove it";
                refusal.get_or_insert(Problem::new("wrong_debug_file", cause, remedy).in_file(&path))
            }
            Err(problem) => refusal.get_or_insert(problem),
        };
    }
    refusal.map_or(Ok(None), Err)
}

/// The symbols that a distribution leaves in a stripped binary, compressed. Damage costs only their names.
pub fn mini_debug_info(binary: &Elf) -> Option<Elf> {
    const LARGEST: u64 = 1 << 30;
    let compressed = binary.contents(binary.section(".gnu_debugdata")?);
    let mut bytes = Vec::new();
    lzma_rust2::XzReader::new(compressed, true).take(LARGEST).read_to_end(&mut bytes).ok()?;
    let mut mapped = memmap2::MmapMut::map_anon(bytes.len()).ok()?;
    mapped.copy_from_slice(&bytes);
    Elf::parse(&binary.path, mapped.make_read_only().ok()?).ok()
}

fn candidates(binary: &Elf, real_path: &Path, link_name: Option<&OsStr>, debug_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Some((first, rest)) = binary.build_id.as_ref().and_then(|id| id.split_at_checked(2)) {
        let by_id = Path::new(first).join(format!("{rest}.debug"));
        let in_debuginfod_cache = Path::new(&[first, rest].concat()).join("debuginfo");
        for dir in debug_dirs {
            paths.extend([dir.join(".build-id").join(&by_id), dir.join(&by_id), dir.join(&in_debuginfod_cache)]);
        }
    }
    if let (Some(name), Some(folder)) = (link_name, real_path.parent()) {
        let mirrored = folder.strip_prefix("/").unwrap_or(folder);
        paths.extend([folder.join(name), folder.join(".debug").join(name), binary.path.with_file_name(name)]);
        paths.extend(debug_dirs.iter().flat_map(|dir| [dir.join(name), dir.join(mirrored).join(name)]));
    }
    paths
}

fn belongs(debug: &Elf, binary: &Elf, checksum: Option<u32>) -> bool {
    if binary.build_id.is_some() {
        return debug.build_id == binary.build_id;
    }
    let mut actual = flate2::Crc::new();
    actual.update(&debug.bytes);
    checksum == Some(actual.sum())
}
