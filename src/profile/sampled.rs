//! The program that ran while raw addresses were sampled: a build, or what BOLT made of it.

use std::path::Path;

use anyhow::Result;

use super::perf::Image;
use crate::binary::{Binary, FuncId, OpenOptions, Translation};

pub(crate) struct Sampled<'a> {
    pub binary: &'a Binary,
    translation: Option<Translation>,
}

impl<'a> Sampled<'a> {
    pub fn open(binary: &'a Binary, bolted: Option<&Path>) -> Result<Self> {
        let translation =
            bolted.map(|path| Translation::open(path, Some(binary), &OpenOptions::default())).transpose()?;
        Ok(Self { binary, translation })
    }

    pub fn translation(&self) -> Option<&Translation> {
        self.translation.as_ref()
    }

    /// The file that mapping lines name.
    pub fn image(&self) -> Image<'_> {
        Image::new(self.translation().map_or(self.binary.load_map(), Translation::load_map))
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
