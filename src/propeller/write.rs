//! The cluster file writer.

use std::fmt::{self, Display, Formatter};

use super::model::{ClusterFile, Entry, PrefetchHint, Version};

impl Version {
    /// Whether a function's name can be written: neither version has quoting.
    pub(super) fn can_spell(self, name: &str) -> bool {
        !name.contains(|c: char| c.is_whitespace() || c.is_control())
            && (self == Self::V1 || !(name.contains('/') || name.starts_with('!')))
    }

    pub(super) fn can_spell_module(self, module: &str) -> bool {
        !module.contains(|c: char| c.is_control() || (self == Self::V1 && c == ' '))
    }
}

/// Version 0 has only names, modules and clusters of original blocks.
impl Display for ClusterFile {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.version == Version::V0 {
            return self.entries.iter().try_for_each(|entry| version_0(f, entry));
        }
        writeln!(f, "v1")?;
        self.entries.iter().try_for_each(|entry| version_1(f, entry))
    }
}

fn version_0(f: &mut Formatter, entry: &Entry) -> fmt::Result {
    let module = entry.module.as_ref().map(|module| format!(" M={module}")).unwrap_or_default();
    writeln!(f, "!{}{module}", entry.names.join("/"))?;
    entry.clusters.iter().try_for_each(|cluster| line(f, "!!", cluster.iter().filter(|block| block.clone == 0)))
}

fn version_1(f: &mut Formatter, entry: &Entry) -> fmt::Result {
    line(f, "m ", &entry.module)?;
    line(f, "f ", &entry.names)?;
    entry.clone_paths.iter().try_for_each(|path| line(f, "p ", path))?;
    entry.clusters.iter().try_for_each(|cluster| line(f, "c ", cluster))?;
    let counts = entry.counts.iter().map(|value| {
        fmt::from_fn(|f| {
            write!(f, "{}:{}", value.block, value.count)?;
            value.successors.iter().try_for_each(|(block, count)| write!(f, ",{block}:{count}"))
        })
    });
    line(f, "g ", counts)?;
    line(f, "h ", entry.hashes.iter().map(|(block, hash)| format!("{block}:{hash:x}")))?;
    entry.prefetch_targets.iter().try_for_each(|(block, call)| writeln!(f, "t {block},{call}"))?;
    for PrefetchHint { site: (block, call), function, target: (target, after) } in &entry.prefetch_hints {
        writeln!(f, "i {block},{call} {function},{target},{after}")?;
    }
    Ok(())
}

/// Writes nothing if there are no values.
fn line(f: &mut Formatter, start: &str, values: impl IntoIterator<Item = impl Display>) -> fmt::Result {
    let mut values = values.into_iter();
    let Some(first) = values.next() else { return Ok(()) };
    write!(f, "{start}{first}")?;
    values.try_for_each(|value| write!(f, " {value}"))?;
    writeln!(f)
}
