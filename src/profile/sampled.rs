//! The program that ran while raw addresses were sampled: a build, or what BOLT made of it.

use std::path::Path;

use anyhow::Result;

use super::perf::Image;
use crate::binary::{Binary, FuncId, OpenOptions, Translation};

pub(crate) struct Sampled<'a> {
    pub binary: &'a Binary,
    bolted: Option<(&'a Path, Translation)>,
}

impl<'a> Sampled<'a> {
    pub fn open(binary: &'a Binary, bolted: Option<&'a Path>) -> Result<Self> {
        let translation =
            bolted.map(|path| Translation::open(path, Some(binary), &OpenOptions::default())).transpose()?;
        Ok(Self { binary, bolted: bolted.zip(translation) })
    }

    pub fn translation(&self) -> Option<&Translation> {
        self.bolted.as_ref().map(|(_, translation)| translation)
    }

    /// The file that mapping lines name.
    pub fn image(&self) -> Image<'_> {
        let binary = self.binary;
        match &self.bolted {
            Some((path, bolted)) => Image::new(path, bolted.build_id(), |offset| bolted.address_of_file_offset(offset)),
            None => Image::new(binary.path(), binary.build_id(), |offset| binary.address_of_file_offset(offset)),
        }
    }

    /// The function of `binary`, and the offset in it, that a sampled address stands for.
    pub fn locate(&self, address: u64, is_branch_source: bool) -> Option<(FuncId, u32)> {
        let Some(translation) = self.translation() else {
            let id = self.binary.containing(address)?;
            return Some((id, (address - self.binary.function(id).address) as u32));
        };
        let origin = translation.locate(address, is_branch_source)?;
        Some((self.binary.find(origin.name)?, origin.offset))
    }
}
