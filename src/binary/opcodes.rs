//! The form of the generated tables in `datasets/opcodes`, which is the same for every architecture.

use std::ops::RangeInclusive;

/// The llvm-bolt releases that the tables describe.
pub const RELEASES: RangeInclusive<u32> = 18..=23;
/// The release to go by where nothing tells.
pub const DEFAULT_RELEASE: u32 = 22;

/// Every mnemonic's id is below this.
pub const MOST_MNEMONICS: usize = 2560;

/// What an opcode adds to BOLT's hashes.
#[derive(Debug)]
pub struct Spelling {
    pub name: Text,
    pub mnemonic: Text,
    /// 0 if the loose hash leaves the mnemonic out.
    pub mnemonic_id: u16,
}

/// A short string that is quick to append: hashing spends much of its time on that.
#[derive(Debug)]
pub struct Text {
    padded: [u8; 16],
    pub bytes: &'static [u8],
}

impl Text {
    pub fn new(text: &'static str) -> Self {
        let bytes = text.as_bytes();
        Self { padded: std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)), bytes }
    }

    #[inline]
    pub fn append_to(&self, buffer: &mut Vec<u8>) {
        if self.bytes.len() <= self.padded.len() {
            let length = buffer.len() + self.bytes.len();
            buffer.extend_from_slice(&self.padded);
            buffer.truncate(length);
        } else {
            buffer.extend_from_slice(self.bytes);
        }
    }
}

/// The lines after a table's header that hold for this release, as their first column and the columns from the third.
pub fn lines(table: &'static str, release: u32) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.lines().skip(1).filter_map(move |line| {
        let (key, rest) = line.split_once('\t')?;
        let (only, rest) = rest.split_once('\t')?;
        (only.is_empty() || only.split(' ').any(|listed| listed.parse() == Ok(release))).then_some((key, rest))
    })
}

/// An opcode's spelling and the words that say where its operands come from.
pub fn parse_opcode(columns: &'static str) -> Option<(Spelling, impl Iterator<Item = &'static str>)> {
    let mut columns = columns.split('\t');
    let mnemonic_id = columns.next()?.parse().ok().filter(|&id| usize::from(id) < MOST_MNEMONICS)?;
    let (name, mnemonic) = (Text::new(columns.next()?), Text::new(columns.next()?));
    Some((Spelling { name, mnemonic, mnemonic_id }, columns.next()?.split_whitespace()))
}

pub fn parse_list(numbers: &str) -> Vec<i64> {
    numbers.split(' ').flat_map(str::parse).collect()
}
