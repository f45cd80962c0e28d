//! The cluster file reader. It accepts and refuses what clang 23 does, at the same line.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{BlockId, ClusterFile, Entry, Version, without_dot_slash};
use super::values::{
    add_all, block_count, block_hash, block_id, decimal, prefetch_hint, prefetch_target, quoted, syntax, unsigned,
};
use crate::names;
use crate::support::Problem;
use crate::support::files;

const WHITE_SPACE: [char; 6] = [' ', '\t', '\n', '\r', '\x0b', '\x0c'];

/// A file as read. Whether clang refuses it depends on which entries apply to the program: see [`Self::refusal`].
#[derive(Default)]
pub struct Parsed {
    pub path: PathBuf,
    pub file: ClusterFile,
    /// For each entry.
    pub lines: Vec<EntryLines>,
    /// Text that clang skips in silence.
    pub warnings: Vec<Problem>,
    /// An error that no program escapes. Reading stopped there.
    fatal: Option<Problem>,
}

#[derive(Default)]
pub struct EntryLines {
    pub names: u64,
    pub clusters: Vec<u64>,
    pub clone_paths: Vec<u64>,
    /// The first error in the entry's body, which clang reads only if the entry applies.
    pub fault: Option<Problem>,
}

impl ClusterFile {
    /// Fails on anything that clang would refuse in a program that has all the functions.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let parsed = Parsed::read(path)?;
        parsed.refusal(|_| true).map_or(Ok(parsed.file), Err)
    }
}

impl Parsed {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let bytes = files::map(path)?;
        if bytes.contains(&0) {
            return Err(
                syntax("it holds NUL bytes, as UTF-16 text or a binary would", "save it as UTF-8").in_file(path)
            );
        }
        let mut reader = Reader { parsed: Self { path: path.to_owned(), ..Self::default() }, ..Reader::default() };
        let text = names::from_bytes(&bytes);
        let text = text.strip_prefix('\u{feff}').map_or(&*text, |text| {
            reader.line = 1;
            reader.warn("it starts with a byte-order mark, so clang ignores all of it", "save it without one");
            text
        });
        reader.parsed.fatal = reader.read(text).err().map(|problem| problem.in_file(path).at_line(reader.line));
        Ok(reader.parsed)
    }

    /// The error that clang stops at, given which entries, by index, apply.
    pub fn refusal(&self, applies: impl Fn(usize) -> bool) -> Option<Problem> {
        let entries = &self.file.entries;
        let mut same_named: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, (entry, lines)) in entries.iter().zip(&self.lines).enumerate().filter(|&(index, _)| applies(index))
        {
            let earlier = same_named.entry(&entry.names[0]).or_default();
            if let Some(&first) = earlier.iter().find(|&&other| entries[other].shares_module(entry)) {
                let cause = format!("duplicate profile for function {}", quoted(&entry.names[0]));
                let remedy =
                    format!("merge it with the entry at line {}, or give each its module", self.lines[first].names);
                return Some(syntax(cause, &remedy).in_file(&self.path).at_line(lines.names));
            }
            earlier.push(index);
            if lines.fault.is_some() {
                return lines.fault.clone();
            }
        }
        self.fatal.clone()
    }
}

#[derive(Default)]
struct Reader {
    parsed: Parsed,
    line: u64,
    /// For the next entry.
    module: Option<String>,
    /// The blocks in the clusters of the current entry.
    listed: FxHashSet<BlockId>,
}

impl Reader {
    fn read(&mut self, text: &str) -> Result<(), Problem> {
        let mut lines =
            (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).peekable();
        self.parsed.file.version = Version::V0;
        if let Some((number, line)) = lines.next_if(|(_, line)| line.starts_with('v')) {
            self.line = number;
            let remedy = "write `v1` or `v0` with no space after it, and end lines with LF or CRLF";
            self.parsed.file.version = match decimal(&line[1..]) {
                Some(0) => Version::V0,
                Some(1) => Version::V1,
                Some(other) => return Err(syntax(format!("invalid profile version: {other}"), remedy)),
                None => return Err(syntax(format!("version number expected: {}", quoted(&line[1..])), remedy)),
            };
        }
        while let Some((number, line)) = lines.find(|(_, line)| !line.starts_with('@')) {
            self.line = number;
            if self.parsed.file.version == Version::V1 {
                self.version_1(line)?;
            } else if let Some(rest) = line.strip_prefix('!').filter(|rest| !rest.is_empty()) {
                self.version_0(rest)?;
            } else {
                if std::iter::once(line).chain(lines.map(|(_, line)| line)).any(|line| !matches!(line.trim(), "" | "!"))
                {
                    let cause =
                        "a line that is not `!NAME` or `!!BLOCKS` ends a version 0 file, and the rest is not read";
                    self.warn(cause, "remove the line, or if this is a version 1 file, make `v1` its first line");
                }
                break;
            }
        }
        Ok(())
    }

    fn version_0(&mut self, line: &str) -> Result<(), Problem> {
        if let Some(blocks) = line.strip_prefix('!') {
            self.body(|reader| reader.cluster(blocks, |value| Ok(BlockId::from(unsigned(value)? as u32))));
            return Ok(());
        }
        let (names, rest) = line.split_once(' ').unwrap_or((line, ""));
        let remedy = "write `!NAME/ALIAS M=FILE`, or only the names";
        match rest.strip_prefix("M=").map(without_dot_slash) {
            Some("") => return Err(syntax("empty module name specifier", remedy)),
            None if !rest.is_empty() => return Err(syntax(format!("unknown string found: {}", quoted(rest)), remedy)),
            module => self.module = module.map(str::to_owned),
        }
        self.start_entry(names.split('/'));
        Ok(())
    }

    fn version_1(&mut self, line: &str) -> Result<(), Problem> {
        let (specifier, rest) = line.split_at(line.ceil_char_boundary(1));
        let rest = rest.trim_matches(WHITE_SPACE);
        match specifier {
            "m" if rest.contains(' ') => {
                return Err(syntax(
                    format!("invalid module name value: {}", quoted(rest)),
                    "give one file name, without spaces",
                ));
            }
            "m" => self.module = Some(without_dot_slash(rest).to_owned()).filter(|module| !module.is_empty()),
            "f" => self.start_entry(rest.split(' ')),
            "c" => self.body(|reader| reader.cluster(rest, block_id)),
            "p" => self.body(|reader| reader.clone_path(rest)),
            "g" => self.body(|reader| {
                add_all(&mut reader.entry().counts, rest.split(' ').filter(|value| !value.is_empty()), block_count)
            }),
            "h" => self.body(|reader| add_all(&mut reader.entry().hashes, rest.split(' '), block_hash)),
            "t" => self
                .body(|reader| add_all(&mut reader.entry().prefetch_targets, rest.split(' ').take(1), prefetch_target)),
            "i" => self.body(|reader| add_all(&mut reader.entry().prefetch_hints, [rest].into_iter(), prefetch_hint)),
            _ => {
                let remedy = match line.trim() {
                    "" => "remove the spaces, since clang does not take such a line for an empty one",
                    _ => "start each line, in its first column, with one of m, f, c, p, g, h, t, i and #",
                };
                return Err(syntax(format!("invalid specifier: {}", quoted(specifier)), remedy));
            }
        }
        Ok(())
    }

    fn start_entry<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let names = names.map(str::to_owned).collect();
        self.parsed.file.entries.push(Entry { names, module: self.module.take(), ..Entry::default() });
        self.parsed.lines.push(EntryLines { names: self.line, ..EntryLines::default() });
        self.listed = FxHashSet::default();
    }

    /// Reads a line of the current entry, unless an earlier one was wrong.
    fn body(&mut self, read: impl FnOnce(&mut Self) -> Result<(), Problem>) {
        match self.parsed.lines.last() {
            None => self.warn("this line comes before any function, so clang ignores it", "name its function first"),
            Some(lines) if lines.fault.is_none() => {
                self.entry_lines().fault =
                    read(self).err().map(|fault| fault.in_file(&self.parsed.path).at_line(self.line));
            }
            Some(_) => {}
        }
    }

    fn entry(&mut self) -> &mut Entry {
        self.parsed.file.entries.last_mut().expect("a body follows an entry's names")
    }

    fn entry_lines(&mut self) -> &mut EntryLines {
        self.parsed.lines.last_mut().expect("a body follows an entry's names")
    }

    fn cluster(&mut self, values: &str, parse: impl Fn(&str) -> Result<BlockId, Problem>) -> Result<(), Problem> {
        let mut cluster = Vec::new();
        add_all(&mut cluster, values.split(' '), |value| {
            let duplicate =
                || syntax(format!("duplicate basic block id found {}", quoted(value)), "list each block once");
            Some(parse(value)?).filter(|&block| self.listed.insert(block)).ok_or_else(duplicate)
        })?;
        let line = self.line;
        self.entry().clusters.push(cluster);
        self.entry_lines().clusters.push(line);
        Ok(())
    }

    fn clone_path(&mut self, values: &str) -> Result<(), Problem> {
        let (mut path, mut copied) = (Vec::new(), FxHashSet::default());
        for value in values.split(' ') {
            let block = unsigned(value)? as u32;
            if !path.is_empty() && !copied.insert(block) {
                return Err(syntax(
                    format!("duplicate cloned block in path: {}", quoted(value)),
                    "copy each block once a path",
                ));
            }
            path.push(block);
        }
        let line = self.line;
        self.entry().clone_paths.push(path);
        self.entry_lines().clone_paths.push(line);
        Ok(())
    }

    fn warn(&mut self, cause: &str, remedy: &str) {
        self.parsed
            .warnings
            .push(Problem::new("ignored_text", cause, remedy).in_file(&self.parsed.path).at_line(self.line));
    }
}
