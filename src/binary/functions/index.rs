//! From an address to its function, which every call and jump asks for.

use super::Function;

/// Cuts the address range into about as many buckets as there are functions, so a search takes a step or two.
pub struct AddressIndex {
    bounds: Vec<(u64, u32)>,
    lowest: u64,
    shift: u32,
    /// For each bucket, how many functions start before it.
    before: Vec<u32>,
}

impl AddressIndex {
    pub fn new(functions: &[Function]) -> Self {
        let bounds: Vec<_> = functions.iter().map(|function| (function.address, function.size)).collect();
        let lowest = bounds.first().map_or(0, |first| first.0);
        let span = functions.iter().map(|function| function.addresses().end - lowest).max().unwrap_or(0);
        let shift = (span / bounds.len().max(1) as u64).max(1).ilog2();
        let mut before = vec![0; (span >> shift) as usize + 2];
        for (start, _) in bounds.iter() {
            before[((start - lowest) >> shift) as usize + 1] += 1;
        }
        for bucket in 1..before.len() {
            before[bucket] += before[bucket - 1];
        }
        Self { bounds, lowest, shift, before }
    }

    #[inline]
    pub fn containing(&self, address: u64) -> Option<u32> {
        let bucket = (address.checked_sub(self.lowest)? >> self.shift) as usize;
        let &[first, end] = self.before.get(bucket..)?.first_chunk()?;
        let started = self.bounds[first as usize..end as usize].partition_point(|(start, _)| *start <= address);
        let row = (first + started as u32).checked_sub(1)?;
        let (start, size) = self.bounds[row as usize];
        (address - start < size.into()).then_some(row)
    }

    pub fn start(&self, row: u32) -> u64 {
        self.bounds[row as usize].0
    }
}
