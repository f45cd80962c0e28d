//! BOLT's function hash and blended block hashes.

use xxhash_rust::xxh3::xxh3_64;

use crate::binary::cfg::{BlockHash, Cfg, Instruction, rows};
use crate::binary::decoder::Decoder;
use crate::binary::listing::{Listing, is_inner_jump};

/// Of these stretches of code, one after the other.
pub fn function_hash<'a>(decoder: &dyn Decoder, code: impl IntoIterator<Item = &'a [Instruction]>) -> u64 {
    let mut names = Vec::new();
    for instructions in code {
        names.reserve(instructions.len() * 10);
        for instruction in instructions.iter().filter(|instruction| !is_inner_jump(instruction)) {
            decoder.spelling(instruction.opcode).name.append_to(&mut names);
        }
    }
    xxh3_64(&names)
}

pub fn hash_blocks(decoder: &dyn Decoder, listing: &Listing, cfg: &mut Cfg) {
    let (mut mnemonics, mut text) = (Vec::new(), Vec::new());
    let loose = cfg.blocks.iter().map(|block| {
        let counted = listing.instructions[rows(&block.instructions)].iter().filter(|row| row.mnemonic != 0);
        mnemonics.clear();
        mnemonics.extend(counted.map(|row| u32::from(row.mnemonic) << 16 | u32::from(row.opcode)));
        mnemonics.sort_unstable();
        mnemonics.dedup_by_key(|both| *both >> 16);
        text.clear();
        mnemonics.iter().for_each(|&both| decoder.spelling(both as u16).mnemonic.append_to(&mut text));
        xxh3_64(&text)
    });
    let loose: Vec<u64> = loose.collect();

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
