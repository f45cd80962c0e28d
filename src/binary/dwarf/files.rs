//! The file names of a unit's line program.

use xxhash_rust::xxh3::xxh3_64;

use super::{Dwarf, Unit};

/// A hash of each file's last path component, which is the same wherever the build ran.
pub fn hashes(dwarf: &Dwarf, unit: &Unit) -> Vec<u64> {
    let Some(header) = unit.line_program.as_ref().map(|program| program.header()) else { return Vec::new() };
    let hash = |index| {
        let name = dwarf.attr_string(unit, header.file(index)?.path_name()).ok()?;
        name.slice().rsplit(|&byte| byte == b'/').next().map(xxh3_64)
    };
    // Files count from 0 in DWARF 5, and from 1 before it.
    (0..=header.file_names().len() as u64).map(|index| hash(index).unwrap_or(0)).collect()
}

/// As the compiler was given it, so relative to the build's folder where it lies inside that.
pub fn path(dwarf: &Dwarf, unit: &Unit, index: u64) -> Option<String> {
    let header = unit.line_program.as_ref()?.header();
    let file = header.file(index)?;
    let text = |value| Some(dwarf.attr_string(unit, value).ok()?.to_string_lossy().into_owned());
    let folder = file.directory(header).filter(|_| file.directory_index() != 0).and_then(text).unwrap_or_default();
    let path = std::path::Path::new(&folder).join(text(file.path_name())?);
    Some(path.strip_prefix(".").unwrap_or(&path).to_string_lossy().into_owned())
}
