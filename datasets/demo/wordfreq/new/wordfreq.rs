//! Counts the words of a made-up text. It leaves the standard library out to keep the binary small.
#![no_std]
#![no_main]

use core::ffi::{c_char, c_int};
use core::hint::black_box;

#[link(name = "c")]
unsafe extern "C" {
    fn printf(format: *const c_char, ...) -> c_int;
    fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}

mod text {
    const WORDS: [&str; 13] =
        ["the", "The", "profile", "of", "a", "binary", "moves", "2024", "BLOCK", "edge", "count", "it's", "stale"];

    #[inline(always)]
    pub fn next_random(seed: &mut u32) -> usize {
        *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (*seed >> 16) as usize
    }

    #[inline(never)]
    pub fn fill_line(line: &mut [u8], seed: &mut u32) -> usize {
        let mut length = 0;
        loop {
            let word = WORDS[next_random(seed) % WORDS.len()].as_bytes();
            if length + word.len() >= line.len() {
                return length;
            }
            line[length..length + word.len()].copy_from_slice(word);
            line[length + word.len()] = if next_random(seed) % 9 == 0 { b'.' } else { b' ' };
            length += word.len() + 1;
        }
    }
}

mod filter {
    pub trait Filter {
        fn keeps(&self, word: &[u8]) -> bool;
    }

    pub struct MinLength(pub usize);
    pub struct NoDigits;
    pub struct NotShouted;

    impl Filter for MinLength {
        fn keeps(&self, word: &[u8]) -> bool {
            word.len() >= self.0
        }
    }

    impl Filter for NoDigits {
        fn keeps(&self, word: &[u8]) -> bool {
            !word.iter().any(u8::is_ascii_digit)
        }
    }

    impl Filter for NotShouted {
        fn keeps(&self, word: &[u8]) -> bool {
            !word.iter().all(u8::is_ascii_uppercase)
        }
    }
}

mod tally {
    pub struct Counter<const SLOTS: usize> {
        pub slots: [(u32, u32); SLOTS],
    }

    #[inline(never)]
    pub fn fingerprint(word: &[u8]) -> u32 {
        word.iter().fold(2_166_136_261, |hash: u32, byte| {
            (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(16_777_619)
        })
    }

    impl<const SLOTS: usize> Counter<SLOTS> {
        #[inline(never)]
        pub fn record(&mut self, key: u32) {
            let mut at = key as usize % SLOTS;
            while self.slots[at].1 != 0 && self.slots[at].0 != key {
                at = (at + 1) % SLOTS;
            }
            self.slots[at] = (key, self.slots[at].1.saturating_add(1));
        }

        #[inline(never)]
        pub fn most_common(&self) -> u32 {
            self.slots.iter().map(|slot| slot.1).max().unwrap_or(0)
        }
    }
}

#[inline(never)]
fn count_line(
    line: &[u8],
    filters: &[&dyn filter::Filter],
    words: &mut tally::Counter<32>,
    lengths: &mut tally::Counter<11>,
) {
    for word in line.split(|byte| matches!(byte, b' ' | b'.')) {
        if word.is_empty() {
            continue;
        }
        if filters.iter().all(|filter| filter.keeps(word)) {
            words.record(tally::fingerprint(word));
            lengths.record(word.len() as u32);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    let filters: &[&dyn filter::Filter] = black_box(&[&filter::MinLength(2), &filter::NoDigits, &filter::NotShouted]);
    let mut words = tally::Counter { slots: [(0, 0); 32] };
    let mut lengths = tally::Counter { slots: [(0, 0); 11] };
    let (mut line, mut seed) = ([0; 80], 1);
    for _ in 0..black_box(5000) {
        let length = text::fill_line(&mut line, &mut seed);
        count_line(&line[..length], filters, &mut words, &mut lengths);
    }
    unsafe { printf(c"%u %u\n".as_ptr(), words.most_common(), lengths.most_common()) };
    0
}
