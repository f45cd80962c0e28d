//! The file whose samples are wanted, and how a recording names it.

use std::os::unix::ffi::OsStrExt;

use crate::binary::LoadMap;

/// What perf calls the running kernel. In a mapping, the name of the symbol at its start follows.
pub const KERNEL: &[u8] = b"[kernel.kallsyms]";

pub(crate) struct Image<'a> {
    pub map: LoadMap<'a>,
    /// Its file name, and that of the file that it links to.
    names: Vec<Vec<u8>>,
}

impl<'a> Image<'a> {
    pub fn new(map: LoadMap<'a>) -> Self {
        let paths = [Some(map.path().to_owned()), map.path().canonicalize().ok()];
        let names = paths.iter().flatten().filter_map(|path| Some(path.file_name()?.as_bytes().to_vec())).collect();
        Self { map, names }
    }

    pub fn has_path(&self, path: &[u8]) -> bool {
        let is_kernel = self.map.first_address() >> 63 == 1;
        is_kernel && path.starts_with(KERNEL) || self.names.iter().any(|name| name == file_name(path))
    }

    /// `None` if either has none. perf pads or cuts an id to 20 bytes.
    pub fn has_build_id(&self, hex: &[u8]) -> Option<bool> {
        let ours = self.map.build_id()?.as_bytes();
        (!hex.is_empty()).then(|| hex.iter().zip(ours).all(|(theirs, ours)| theirs.eq_ignore_ascii_case(ours)))
    }

    /// BOLT marks its output by flipping the last bit of the build id.
    pub fn is_input_of(&self, hex: &[u8]) -> bool {
        let stem = self.map.build_id().and_then(|id| id.as_bytes().split_last());
        stem.is_some_and(|(_, stem)| hex.starts_with(stem))
    }
}

pub fn file_name(path: &[u8]) -> &[u8] {
    let path = path.strip_suffix(b" (deleted)").unwrap_or(path);
    &path[memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)..]
}

/// Whether this is the kind of memory that programs copy their code onto, to run it from huge pages. In a frame, perf
/// names it after the file in which a JIT compiler would list its symbols.
pub fn is_anonymous(path: &[u8]) -> bool {
    const PREFIXES: [&[u8]; 4] = [b"//anon", b"/anon_hugepage", b"[anon", b"/memfd:"];
    PREFIXES.iter().any(|prefix| path.starts_with(prefix))
        || path.starts_with(b"/tmp/perf-") && path.ends_with(b".map")
        || file_name(path).starts_with(b"libhugetlbfs.tmp")
}
