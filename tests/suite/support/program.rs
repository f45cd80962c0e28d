//! Tiny x86-64 programs written as text, with the ELF file and the true profile of each.
//!
//! A program is a list of functions, `name { statement; ... }`, and the first one is run; `name=alias` gives one two
//! symbols. A statement is a label
//! (`again:`, which may precede another statement), a few plain operations (`add shl xor`), or one of:
//!
//! - `mov N`, `cmp N`, `ret`, `ud2`, `call f`, `jmp TARGET`, where a target is a label or a function
//! - `je PERCENT TARGET`, and likewise `jne`, `jl` and `jge`: taken that often
//! - `icall f PERCENT g`: an indirect call that goes to `f` that often, and else to `g`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use profmatch::binary::{Binary, OpenOptions};
use profmatch::profile::{self, Builds};

const BASE: u64 = 0x40_0000;
const TEXT_OFFSET: u64 = 0x1000;
/// An endless loop is left after this many statements.
const STEPS_PER_RUN: usize = 1_000_000;

struct Function {
    name: String,
    alias: Option<String>,
    statements: Vec<Vec<String>>,
    labels: BTreeMap<String, usize>,
    /// Of each statement and of the end, from the start of the text.
    offsets: Vec<u64>,
}

pub struct Program(Vec<Function>);

/// A function and a statement in it.
type Spot = (usize, usize);

/// The files of one build.
pub struct Build {
    pub binary: PathBuf,
    pub fdata: PathBuf,
    pub yaml: PathBuf,
}

impl Program {
    pub fn parse(text: &str) -> Self {
        let (mut functions, mut offset) = (Vec::new(), 0);
        for (name, body) in text.split('}').filter_map(|function| function.split_once('{')) {
            let (mut statements, mut labels, mut offsets) = (Vec::new(), BTreeMap::new(), vec![offset]);
            for statement in body.split(';') {
                let mut words: Vec<String> = statement.split_whitespace().map(str::to_owned).collect();
                while let Some(label) = words.first().and_then(|word| word.strip_suffix(':')) {
                    labels.insert(label.to_owned(), statements.len());
                    words.remove(0);
                }
                let takes_operands = |word: &String| plain(word).is_none();
                let parts = if words.iter().any(takes_operands) { words.len() } else { 1 };
                for words in words.chunks(parts) {
                    offset += encode(words, 0).len() as u64;
                    offsets.push(offset);
                    statements.push(words.to_vec());
                }
            }
            offset = offset.next_multiple_of(16) + 16;
            let mut names = name.trim().split('=').map(str::to_owned);
            functions.push(Function { name: names.next().unwrap(), alias: names.next(), statements, labels, offsets });
        }
        Self(functions)
    }

    /// Writes the binary, and its profile from `runs` runs, into a new folder.
    pub fn build(&self, folder: &Path, runs: u64) -> Build {
        std::fs::create_dir_all(folder).unwrap();
        let [binary, fdata, yaml] = ["binary", "profile.fdata", "profile.yaml"].map(|name| folder.join(name));
        std::fs::write(&binary, self.elf(self.0.iter().any(|function| function.name.ends_with(".cold")))).unwrap();
        std::fs::write(&fdata, self.fdata(runs)).unwrap();
        let opened = Binary::open(&binary, &OpenOptions::default()).unwrap();
        let builds = Builds { new: &opened, old: Some(&opened), bolted: None };
        let loaded = profile::load(std::slice::from_ref(&fdata), builds).unwrap();
        assert_eq!(loaded.unplaced, []);
        profile::save(&loaded.profile, &opened, &yaml, None).unwrap();
        Build { binary, fdata, yaml }
    }

    fn target(&self, function: usize, name: &str) -> Spot {
        let elsewhere =
            || (self.0.iter().position(|each| each.name == name).unwrap_or_else(|| panic!("no `{name}`")), 0);
        self.0[function].labels.get(name).map_or_else(elsewhere, |&at| (function, at))
    }

    /// Where a label is, from the start of its function.
    pub fn offset_of(&self, function: &str, label: &str) -> u32 {
        let function = &self.0[self.target(0, function).0];
        (function.offsets[function.labels[label]] - function.offsets[0]) as u32
    }

    fn fdata(&self, runs: u64) -> String {
        let mut records: BTreeMap<(Option<Spot>, Spot), u64> = BTreeMap::new();
        let mut credits: BTreeMap<Spot, u64> = BTreeMap::new();
        let starts: Vec<std::collections::BTreeSet<usize>> = self.0.iter().map(Function::jump_targets).collect();
        for _ in 0..runs {
            *records.entry((None, (0, 0))).or_default() += 1;
            let (mut here, mut returns) = ((0, 0), Vec::new());
            for _ in 0..STEPS_PER_RUN {
                let words: Vec<&str> = self.0[here.0].statements[here.1].iter().map(String::as_str).collect();
                let mut happens = |percent: &str| {
                    let credit = credits.entry(here).or_default();
                    *credit = *credit % 100 + percent.parse::<u64>().unwrap();
                    *credit >= 100
                };
                let (next, jump) = match words[..] {
                    ["ud2"] => break,
                    ["ret"] => {
                        let Some(call) = returns.pop() else { break };
                        here = call;
                        (None, false)
                    }
                    ["call", callee] => (Some(callee), false),
                    ["icall", first, percent, second] => (Some(if happens(percent) { first } else { second }), false),
                    ["jmp", target] => (Some(target), true),
                    [_, percent, target] => (happens(percent).then_some(target), true),
                    _ => (None, false),
                };
                let to = next.map_or((here.0, here.1 + 1), |name| self.target(here.0, name));
                returns.extend(next.filter(|_| !jump).map(|_| here));
                if next.is_some() || jump || starts[to.0].contains(&to.1) {
                    *records.entry((Some(here), to)).or_default() += 1;
                }
                here = to;
            }
        }
        let place = |(function, at): Spot| {
            let function = &self.0[function];
            format!("1 {} {:x}", function.name, function.offsets[at] - function.offsets[0])
        };
        let line = |((from, to), count): ((Option<Spot>, Spot), u64)| {
            format!("{} {} 0 {count}\n", from.map_or("0 [unknown] 0".into(), place), place(to))
        };
        records.into_iter().map(line).collect()
    }

    fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for (index, function) in self.0.iter().enumerate() {
            text.resize(function.offsets[0] as usize, 0xCC);
            for (words, end) in function.statements.iter().zip(&function.offsets[1..]) {
                let is_direct = words[0] == "call" || words[0].starts_with('j');
                let target = is_direct.then(|| self.target(index, &words[words.len() - 1]));
                text.extend(encode(
                    words,
                    target.map_or(0, |(to, at)| self.0[to].offsets[at].wrapping_sub(*end) as i32),
                ));
            }
        }
        text
    }

    /// llvm-bolt reads a split function only in a file that keeps its relocations.
    pub fn elf(&self, has_relocations: bool) -> Vec<u8> {
        let (mut symbols, mut strings) = (vec![0; 24], b"\0.text\0.symtab\0.strtab\0.rela.text\0".to_vec());
        for (function, name) in
            self.0.iter().flat_map(|it| [&it.name].into_iter().chain(&it.alias).map(move |name| (it, name)))
        {
            let (start, end) = (function.offsets[0], function.offsets[function.statements.len()]);
            symbols.extend(fields(&[
                (4, strings.len() as u64),
                (2, 0x12),
                (2, 1),
                (8, BASE + TEXT_OFFSET + start),
                (8, end - start),
            ]));
            strings.extend(name.bytes().chain([0]));
        }
        let mut file = vec![0; TEXT_OFFSET as usize];
        let mut headers = vec![0; 64];
        let mut sections =
            vec![(1, 1, 6, 0, 0, self.text()), (7, 2, 0, 3 | 1 << 32, 24, symbols), (15, 3, 0, 0, 0, strings)];
        sections.extend(has_relocations.then(|| (23, 4, 0, 2 | 1 << 32, 24, vec![0; 24])));
        let section_count = sections.len() as u64 + 1;
        for (name, kind, flags, link, entry_size, content) in sections {
            let (offset, size) = (file.len() as u64, content.len() as u64);
            let address = if flags == 0 { 0 } else { BASE + offset };
            headers.extend(fields(&[
                (4, name),
                (4, kind),
                (8, flags),
                (8, address),
                (8, offset),
                (8, size),
                (8, link),
                (8, 8),
                (8, entry_size),
            ]));
            file.extend(content);
            file.resize(file.len().next_multiple_of(8), 0);
        }
        let (entry, size) = (BASE + TEXT_OFFSET, file.len() as u64);
        let identity =
            [(8, 0x01_0102_464C_457F), (8, 0), (2, 2), (2, 62), (4, 1), (8, entry), (8, 64), (8, size), (4, 0)];
        let counts = [(2, 64), (2, 56), (2, 1), (2, 64), (2, section_count), (2, 3)];
        let segment = [(4, 1), (4, 5), (8, 0), (8, BASE), (8, BASE), (8, size), (8, size), (8, 0x1000)];
        file.splice(..120, [fields(&identity), fields(&counts), fields(&segment)].concat());
        file.extend(headers);
        file
    }
}

impl Function {
    fn jump_targets(&self) -> std::collections::BTreeSet<usize> {
        let jumps = self.statements.iter().filter(|words| words[0].starts_with('j'));
        jumps.filter_map(|words| self.labels.get(&words[words.len() - 1]).copied()).collect()
    }
}

/// Little-endian fields, each as its width and its value.
fn fields(fields: &[(usize, u64)]) -> Vec<u8> {
    fields.iter().flat_map(|&(width, value)| value.to_le_bytes().into_iter().take(width)).collect()
}

fn plain(word: &str) -> Option<&'static [u8]> {
    Some(match word {
        "add" => &[0x01, 0xD8],
        "sub" => &[0x29, 0xD8],
        "xor" => &[0x31, 0xD8],
        "and" => &[0x21, 0xD8],
        "or" => &[0x09, 0xD8],
        "imul" => &[0x0F, 0xAF, 0xC3],
        "shl" => &[0xD1, 0xE0],
        "shr" => &[0xD1, 0xE8],
        "neg" => &[0xF7, 0xD8],
        "not" => &[0xF7, 0xD0],
        "inc" => &[0xFF, 0xC0],
        "dec" => &[0xFF, 0xC8],
        "test" => &[0x85, 0xC0],
        "bswap" => &[0x0F, 0xC8],
        _ => return None,
    })
}

fn encode(words: &[String], distance: i32) -> Vec<u8> {
    let with = |opcode: &[u8], operand: i32| [opcode, &operand.to_le_bytes()].concat();
    match words[0].as_str() {
        "mov" => with(&[0xB8], words[1].parse().unwrap()),
        "cmp" => with(&[0x3D], words[1].parse().unwrap()),
        "call" => with(&[0xE8], distance),
        "jmp" => with(&[0xE9], distance),
        "je" => with(&[0x0F, 0x84], distance),
        "jne" => with(&[0x0F, 0x85], distance),
        "jl" => with(&[0x0F, 0x8C], distance),
        "jge" => with(&[0x0F, 0x8D], distance),
        "icall" => vec![0xFF, 0xD1],
        "ret" => vec![0xC3],
        "ud2" => vec![0x0F, 0x0B],
        other => plain(other).unwrap_or_else(|| panic!("no such operation: {words:?}")).to_vec(),
    }
}
