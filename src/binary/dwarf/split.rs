//! Split DWARF: a unit's entries in a `.dwo` file, or in the binary's `.dwp` package. Its lines stay in the binary.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use gimli::{DwarfPackage, EndianSlice, LittleEndian, SectionId};
use memmap2::Mmap;

use super::{Dwarf, Reader, Unit, Units};
use crate::binary::elf;
use crate::support::files;

pub struct SplitFiles {
    /// The file that holds the skeleton units.
    path: PathBuf,
    package: OnceLock<Option<DwarfPackage<Reader<'static>>>>,
    /// What the units that were handed out borrow from.
    kept: Mutex<Vec<(Mmap, Vec<Vec<u8>>)>>,
}

impl SplitFiles {
    pub fn beside(path: &Path) -> Self {
        Self { path: path.to_owned(), package: OnceLock::new(), kept: Mutex::default() }
    }

    /// The unit that `skeleton` stands for, as the only row. It must be dropped before `self`.
    pub fn unit(&self, parent: &Dwarf<'static>, skeleton: &Unit<'static>) -> Option<Units<'static>> {
        let id = skeleton.dwo_id?;
        let packaged = self.package().and_then(|package| package.find_cu(id, parent).ok()?);
        let open = |path: PathBuf| {
            let mut dwarf = self.load(&path, |section| Dwarf::load(section).ok())?;
            dwarf.make_dwo(parent);
            Some(dwarf)
        };
        let mut candidates = packaged.into_iter().chain(self.paths(parent, skeleton).into_iter().filter_map(open));
        candidates.find_map(|dwarf| {
            let mut headers = dwarf.units();
            let units = std::iter::from_fn(|| headers.next().ok()?);
            let mut unit = units.filter_map(|header| dwarf.unit(header).ok()).find(|unit| unit.dwo_id == Some(id))?;
            unit.copy_relocated_attributes(skeleton);
            Some(Units::of_one(dwarf, unit))
        })
    }

    fn package(&self) -> Option<&DwarfPackage<Reader<'static>>> {
        let open = || {
            let empty = EndianSlice::new(&[][..], LittleEndian);
            self.load(&self.path.with_added_extension("dwp"), |section| DwarfPackage::load(section, empty).ok())
        };
        self.package.get_or_init(open).as_ref()
    }

    /// Where the compiler wrote it, and where it lies if it was moved along with the binary.
    fn paths(&self, parent: &Dwarf<'static>, skeleton: &Unit<'static>) -> Vec<PathBuf> {
        let path = |text: Reader<'static>| Path::new(OsStr::from_bytes(text.slice()));
        let name = skeleton.dwo_name().ok().flatten().and_then(|name| parent.attr_string(skeleton, name).ok());
        let (Some(name), Some(folder)) = (name.map(path), self.path.parent()) else { return Vec::new() };
        let built = skeleton.comp_dir.map_or(Path::new(""), path).join(name);
        let mut paths = vec![folder.join(built), folder.join(name), folder.join(name.file_name().unwrap_or_default())];
        // Opening a pipe would wait for its writer.
        paths.retain(|path| path.is_file());
        paths
    }

    fn load<T>(
        &self,
        path: &Path,
        build: impl FnOnce(&mut dyn FnMut(SectionId) -> gimli::Result<Reader<'static>>) -> Option<T>,
    ) -> Option<T> {
        let (mapped, mut inflated) = (files::map(path).ok()?, Vec::new());
        let built = build(&mut |id| {
            let contents = id.dwo_name().and_then(|name| elf::inflated(&mapped, name)).unwrap_or_default();
            // SAFETY: the mapping and the buffers go into `kept`.
            Ok(unsafe { lend(contents, &mut inflated) })
        });
        self.kept.lock().ok()?.push((mapped, inflated));
        built
    }
}

/// A reader of a section, whose buffer is added to `buffers` if it has one.
///
/// # Safety
/// The reader must be dropped before `buffers` and before whatever `contents` borrows from, and neither may change.
pub unsafe fn lend(contents: Cow<[u8]>, buffers: &mut Vec<Vec<u8>>) -> Reader<'static> {
    let bytes: *const [u8] = &*contents;
    if let Cow::Owned(buffer) = contents {
        buffers.push(buffer);
    }
    // SAFETY: moving a buffer does not move its bytes, and the caller keeps them.
    EndianSlice::new(unsafe { &*bytes }, LittleEndian)
}
