//! BOLT's function hash and blended block hashes.

use std::cell::RefCell;

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::binary::cfg::{BlockHash, Cfg, Instruction};
use crate::binary::decoder::Decoder;
use crate::binary::elf::Architecture;
use crate::binary::ids::rows;
use crate::binary::listing::Listing;
use crate::binary::opcodes::MOST_MNEMONICS;

const SETS_KEPT: usize = 1 << 12;

/// Of these stretches of code, one after the other.
pub fn function_hash<'a>(decoder: &dyn Decoder, code: impl IntoIterator<Item = &'a [Instruction]>) -> u64 {
    let mut names = Vec::new();
    for instructions in code {
        decoder.append_names(instructions, &mut names);
    }
    xxh3_64(&names)
}

/// A program has few distinct sets of mnemonics, so each thread keeps the loose hashes of those that it has seen lately.
struct Seen {
    /// By a key that is quicker to take: the sum of a random number for each mnemonic.
    hashes: Vec<(u64, u64)>,
    /// For each mnemonic, the last block that had it, counting all that the thread has hashed.
    last_holders: Vec<u64>,
    blocks: u64,
}

thread_local! {
    static SEEN: RefCell<Seen> =
        RefCell::new(Seen { hashes: vec![(0, 0); SETS_KEPT], last_holders: vec![0; MOST_MNEMONICS], blocks: 0 });
}

impl Seen {
    /// The loose hash, and [`Block::mnemonics`](crate::binary::Block). `salt` tells decoders apart.
    fn loose_hash(&mut self, decoder: &dyn Decoder, salt: u64, code: &[Instruction]) -> (u64, u64) {
        let (mut key, mut folded) = (salt, 0);
        self.blocks += 1;
        self.last_holders[0] = self.blocks;
        for row in code {
            let last_holder = std::mem::replace(&mut self.last_holders[usize::from(row.mnemonic)], self.blocks);
            let is_first = u64::from(last_holder != self.blocks);
            key = key.wrapping_add(mix(row.mnemonic.into(), 0) * is_first);
            folded |= is_first << (u32::from(row.mnemonic).wrapping_mul(0x9E37_79B9) >> 26);
        }
        let known = &mut self.hashes[(key >> 32) as usize % SETS_KEPT];
        if known.0 != key {
            *known = (key, loose_hash(decoder, code));
        }
        (known.1, folded)
    }
}

fn loose_hash(decoder: &dyn Decoder, code: &[Instruction]) -> u64 {
    let mut distinct: SmallVec<[&Instruction; 32]> = code.iter().filter(|row| row.mnemonic != 0).collect();
    distinct.sort_unstable_by_key(|row| row.mnemonic);
    distinct.dedup_by_key(|row| row.mnemonic);
    let mut mnemonics: SmallVec<[&[u8]; 32]> =
        distinct.iter().map(|row| decoder.spelling(row.opcode).mnemonic.bytes).collect();
    mnemonics.sort_unstable();
    xxh3_64(&mnemonics.concat())
}

pub fn hash_blocks(decoder: &dyn Decoder, architecture: Architecture, listing: &Listing, cfg: &mut Cfg) {
    let salt = mix(decoder.release().into(), architecture as u64 + 1);
    let loose: Vec<u64> = SEEN.with_borrow_mut(|seen| {
        let hashes = cfg.blocks.iter_mut().map(|block| {
            let (hash, mnemonics) = seen.loose_hash(decoder, salt, &listing.instructions[rows(&block.instructions)]);
            block.mnemonics = mnemonics;
            hash
        });
        hashes.collect()
    });

    // A block's predecessors are the jumps to it, by address, and then the block that falls into it.
    let mut predecessors = vec![0; loose.len()];
    for (block, &hash) in cfg.blocks.iter().zip(&loose) {
        let successors = cfg.successors(block);
        for &target in &successors[..successors.len() - usize::from(block.falls_through)] {
            predecessors[target as usize] = mix(predecessors[target as usize], hash);
        }
    }
    for (index, _) in cfg.blocks.iter().enumerate().filter(|(_, block)| block.falls_through) {
        predecessors[index + 1] = mix(predecessors[index + 1], loose[index]);
    }

    let text_start =
        |row: u32| listing.strict_starts.get(row as usize).map_or(listing.strict_text.len(), |&s| s as usize);
    for (index, block) in cfg.blocks.iter_mut().enumerate() {
        let strict =
            xxh3_64(&listing.strict_text[text_start(block.instructions.start)..text_start(block.instructions.end)]);
        let successors =
            cfg.edges[rows(&block.edges)].iter().fold(0, |hash, &target| mix(hash, loose[target as usize]));
        block.hash = BlockHash(
            u64::from(block.offset & 0xffff)
                | (loose[index] & 0xffff) << 16
                | (strict & 0xffff) << 32
                | (predecessors[index] & 0xff) << 48
                | successors << 56,
        );
    }
}

/// CityHash's mixing of two words.
fn mix(low: u64, high: u64) -> u64 {
    let scramble = |word: u64| {
        let product = word.wrapping_mul(MULTIPLIER);
        product ^ product >> 47
    };
    const MULTIPLIER: u64 = 0x9ddf_ea08_eb38_2d69;
    scramble(high ^ scramble(low ^ high)).wrapping_mul(MULTIPLIER)
}
