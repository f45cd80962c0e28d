//! From the numbers in a sampled stack to the instructions that they stand for.

use rustc_hash::FxHashMap;

use super::code::Code;
use crate::profile::perf::{Addresses, FOREIGN, Frame};

/// How many addresses in the binary's functions its code does, and does not, explain.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub fitting: u64,
    pub misfitting: u64,
}

impl Fit {
    pub fn count(&mut self, fits: bool) {
        self.fitting += u64::from(fits);
        self.misfitting += u64::from(!fits);
    }

    pub fn add(&mut self, other: Self) {
        self.fitting += other.fitting;
        self.misfitting += other.misfitting;
    }
}

#[derive(Clone, Copy)]
enum Site {
    At(u64),
    /// In a function, but neither an instruction nor a return address, whichever it should be.
    Misfit,
    Outside,
}

pub struct ChainReader<'a> {
    code: Code<'a>,
    /// For return addresses, and for sampled instructions.
    sites: [FxHashMap<u64, Site>; 2],
    pub fit: Fit,
}

impl<'a> ChainReader<'a> {
    pub fn new(code: Code<'a>) -> Self {
        Self { code, sites: Default::default(), fit: Fit::default() }
    }

    /// Gives the sampled instruction and then the calls above it, with one [`FOREIGN`] for each stretch of other code.
    /// `is_leaf_ours` is what the newest branch record says, if there is one.
    pub fn read(
        &mut self,
        frames: &[Frame],
        addresses: &mut Addresses,
        is_leaf_ours: Option<bool>,
        chain: &mut Vec<u64>,
    ) {
        let is_in_kernel = |&&frame: &&Frame| {
            frame.is_in_kernel() && addresses.at_run_time(frame).and_then(|address| self.code.owner(address)).is_none()
        };
        let frames = &frames[frames.iter().take_while(is_in_kernel).count()..];
        let as_addresses = self.follow(frames.iter().map(|&frame| addresses.at_run_time(frame)), chain);
        // perf prints a stack's frames as file offsets, other tools as addresses. The reading that fits more wins.
        if as_addresses.fitting * 2 < frames.len() as u64 {
            let mut offsets = frames.iter().map(|&frame| addresses.in_file(frame));
            // An offset in another file easily passes for one of our instructions.
            let leaf = offsets.next().flatten().filter(|_| is_leaf_ours != Some(false));
            let mut other = Vec::with_capacity(frames.len());
            let as_offsets = self.follow(std::iter::once(leaf).chain(offsets), &mut other);
            if as_offsets.fitting > as_addresses.fitting {
                *chain = other;
                return;
            }
        }
        self.fit.add(as_addresses);
    }

    fn follow(&mut self, addresses: impl Iterator<Item = Option<u64>>, chain: &mut Vec<u64>) -> Fit {
        let mut fit = Fit::default();
        chain.clear();
        for address in addresses {
            let site = address.map_or(Site::Outside, |address| self.site(address, chain.is_empty()));
            if !matches!(site, Site::Outside) {
                fit.count(matches!(site, Site::At(_)));
            }
            match site {
                Site::At(instruction) => chain.push(instruction),
                _ if chain.last() == Some(&FOREIGN) => {}
                _ => chain.push(FOREIGN),
            }
        }
        fit
    }

    fn site(&mut self, address: u64, is_leaf: bool) -> Site {
        let code = self.code;
        *self.sites[usize::from(is_leaf)].entry(address).or_insert_with(|| {
            let instruction = if is_leaf { code.instruction(address) } else { code.call_before(address) };
            instruction.map_or(
                if code.owner(code.original(address, false)).is_some() { Site::Misfit } else { Site::Outside },
                Site::At,
            )
        })
    }
}
