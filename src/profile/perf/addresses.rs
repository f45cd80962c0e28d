//! From a sampled address to the binary's own.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::image::Image;
use super::mappings::{Content, Mappings, is_kernel_address};

/// Gives link-time addresses for what one process's samples hold.
pub(crate) struct Addresses<'a> {
    pub(super) mappings: &'a Mappings,
    pub(super) image: &'a Image<'a>,
    process: Option<u64>,
    /// The binary's mapping that was last used, and what turns its addresses into link-time ones.
    recent: (Range<u64>, u64),
    recent_other: Range<u64>,
}

impl<'a> Addresses<'a> {
    pub(super) fn new(mappings: &'a Mappings, image: &'a Image) -> Self {
        Self { mappings, image, process: None, recent: (0..0, 0), recent_other: 0..0 }
    }

    pub(super) fn switch_to(&mut self, process: Option<u64>) {
        if std::mem::replace(&mut self.process, process) != process {
            (self.recent.0, self.recent_other) = (0..0, 0..0);
        }
    }

    /// Whether a frame without a file name may be an offset in the binary.
    pub(super) fn may_be_offsets(&self) -> bool {
        !self.mappings.is_perf_data && (self.mappings.has_ours || self.mappings.is_empty())
    }

    /// Whether any process had code there, as far as the recording tells.
    pub(super) fn is_mapped(&self, address: u64) -> bool {
        self.mappings.is_empty() || self.mappings.any_process.find(address).is_some()
    }

    #[inline]
    pub(super) fn translate(&mut self, address: u64) -> Option<u64> {
        if self.recent.0.contains(&address) {
            Some(address.wrapping_add(self.recent.1))
        } else if self.recent_other.contains(&address) {
            None
        } else {
            self.look_up(address)
        }
    }

    fn look_up(&mut self, address: u64) -> Option<u64> {
        let Self { mappings, image, process, .. } = *self;
        // Without mappings, addresses can only be link-time ones.
        if mappings.is_empty() {
            return Some(address);
        }
        let space = process.and_then(|process| mappings.by_process.get(&process));
        let own = space.and_then(|space| space.find(address));
        let is_complete = mappings.is_perf_data && space.is_some_and(|space| !space.mappings.is_empty());
        if own.is_none() && is_complete && !is_kernel_address(address) {
            return None;
        }
        let (start, mapping) = own.or_else(|| mappings.any_process.find(address))?;
        if own.is_none() && mapping.is_contested {
            mappings.has_contested_sample.store(true, Ordering::Relaxed);
        }
        let linked = match mapping.content {
            Content::Ours { to_offset } => Some(image.map.address_of_file_offset(address.wrapping_add(to_offset))?),
            Content::OurKernel { to_linked } => Some(address.wrapping_add(to_linked)),
            Content::Anonymous => {
                let owner = if own.is_some() { space } else { mappings.by_process.get(&mapping.process?) };
                let linked = address.wrapping_add(owner?.to_linked?);
                return image.map.is_code(linked).then_some(linked);
            }
            Content::Other => None,
        };
        // Any part of another process's mapping may be covered by one of this process's own.
        if own.is_some() || process.is_none() || is_kernel_address(start) {
            match linked {
                Some(linked) => self.recent = (start..mapping.end, linked.wrapping_sub(address)),
                None => self.recent_other = start..mapping.end,
            }
        }
        linked
    }
}
