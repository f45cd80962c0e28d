//! From the numbers in a sampled stack to the instructions that they stand for.

use rustc_hash::FxHashMap;

use super::code::Code;
use crate::binary::Architecture;
use crate::profile::perf::{Addresses, FOREIGN, Frame, Sample};

/// How many addresses in the binary's functions its code does, and does not, explain.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub fitting: u64,
    pub misfitting: u64,
}

impl Fit {
    pub fn count(&mut self, fits: bool) {
        if fits {
            self.fitting += 1;
        } else {
            self.misfitting += 1;
        }
    }

    pub fn add(&mut self, other: Self) {
        self.fitting += other.fitting;
        self.misfitting += other.misfitting;
    }
}

/// What a frame's address is taken for.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    SampledInstruction,
    ReturnAddress,
    Call,
}

#[derive(Clone, Copy)]
enum Site {
    At(u64),
    /// In a function, but not at what it was taken for.
    Misfit,
    Outside,
}

/// A stack as read.
#[derive(Default)]
pub struct Chain {
    /// The sampled instruction and then the calls above it, with one [`FOREIGN`] for each stretch of other code.
    pub sites: Vec<u64>,
    /// Whether it comes from an unwinder or from the processor, neither of which skips a caller.
    pub is_unwound: bool,
    fit: Fit,
    has_misfit_leaf: bool,
}

pub struct ChainReader<'a> {
    code: Code<'a>,
    /// For each [`Reading`].
    sites: [FxHashMap<u64, Site>; 3],
    pub fit: Fit,
    /// Of the samples whose instruction is an offset in a file that nothing names. A misfit is another file's, and
    /// shows that others pass for ours.
    pub unnamed_fit: Fit,
}

impl<'a> ChainReader<'a> {
    pub fn new(code: Code<'a>) -> Self {
        Self { code, sites: Default::default(), fit: Fit::default(), unnamed_fit: Fit::default() }
    }

    /// `is_leaf_ours` is what the newest branch record says, if there is one.
    pub fn read(&mut self, sample: &Sample, addresses: &mut Addresses, is_leaf_ours: Option<bool>, chain: &mut Chain) {
        let is_in_kernel = |&&frame: &&Frame| {
            frame.is_in_kernel() && frame.at_run_time(addresses).and_then(|address| self.code.owner(address)).is_none()
        };
        let frames = &sample.frames[sample.frames.iter().take_while(is_in_kernel).count()..];
        let mut linked: smallvec::SmallVec<[_; 32]> = frames.iter().map(|frame| frame.at_run_time(addresses)).collect();
        self.follow(&linked, sample.holds_calls, chain);
        // Older releases of perf print a stack's frames as file offsets. The reading that fits more wins.
        if chain.fit.fitting * 2 < frames.len() as u64 {
            let is_unnamed = linked[0].is_none() && frames[0].is_ours.is_none() && is_leaf_ours.is_none();
            // Those in anonymous memory stay addresses.
            for (address, frame) in linked.iter_mut().zip(frames) {
                *address = frame.in_file(addresses).or(*address);
            }
            // An offset in another file easily passes for one of our instructions.
            if is_leaf_ours == Some(false) {
                linked[0] = None;
            }
            let mut as_offsets = Chain::default();
            self.follow(&linked, sample.holds_calls, &mut as_offsets);
            if is_unnamed {
                // Where instructions have one length, only callers can be seen not to fit.
                let is_fixed_width = self.code.binary.architecture() == Architecture::AArch64;
                self.unnamed_fit
                    .count(!(as_offsets.has_misfit_leaf || is_fixed_width && as_offsets.fit.misfitting > 0));
            }
            if as_offsets.fit.fitting > chain.fit.fitting {
                *chain = as_offsets;
                return;
            }
        }
        self.fit.add(chain.fit);
    }

    fn follow(&mut self, addresses: &[Option<u64>], holds_calls: bool, chain: &mut Chain) {
        self.follow_as(addresses, if holds_calls { Reading::Call } else { Reading::ReturnAddress }, chain);
        if chain.fit.misfitting > 0 && !holds_calls {
            let mut as_calls = Chain::default();
            self.follow_as(addresses, Reading::Call, &mut as_calls);
            if as_calls.fit.fitting > chain.fit.fitting {
                *chain = as_calls;
            }
        }
    }

    fn follow_as(&mut self, addresses: &[Option<u64>], callers: Reading, chain: &mut Chain) {
        chain.sites.clear();
        (chain.is_unwound, chain.fit, chain.has_misfit_leaf) = (callers == Reading::Call, Fit::default(), false);
        for address in addresses {
            let reading = if chain.sites.is_empty() { Reading::SampledInstruction } else { callers };
            let site = address.map_or(Site::Outside, |address| self.site(address, reading));
            if !matches!(site, Site::Outside) {
                chain.fit.count(matches!(site, Site::At(_)));
            }
            chain.has_misfit_leaf |= matches!((site, reading), (Site::Misfit, Reading::SampledInstruction));
            match site {
                Site::At(instruction) => chain.sites.push(instruction),
                _ if chain.sites.last() == Some(&FOREIGN) => {}
                _ => chain.sites.push(FOREIGN),
            }
        }
    }

    fn site(&mut self, address: u64, reading: Reading) -> Site {
        let code = self.code;
        *self.sites[reading as usize].entry(address).or_insert_with(|| {
            let instruction = match reading {
                Reading::SampledInstruction => code.instruction(address),
                Reading::ReturnAddress => code.call_before(address),
                Reading::Call => code.call_at(address),
            };
            match instruction {
                Some(instruction) => Site::At(instruction),
                None if code.owner(code.original(address, false)).is_some() => Site::Misfit,
                None => Site::Outside,
            }
        })
    }
}
