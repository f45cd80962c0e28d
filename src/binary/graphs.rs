//! A binary's CFGs, which are built when they are first asked for.

use std::borrow::Cow;

use super::cfg::Cfg;
use super::ids::FuncId;
use super::references::References;
use super::{Binary, architectures, build};

impl Binary {
    /// Decoded on first use and kept. `None` where llvm-bolt builds no CFG.
    pub fn cfg(&self, id: FuncId) -> Option<&Cfg> {
        if build::is_skipped(&self.image, id) {
            return None;
        }
        self.any_cfg(id).filter(|cfg| !cfg.is_skipped)
    }

    /// Like [`Self::cfg`], but also for the functions that llvm-bolt could read and chooses not to.
    pub fn any_cfg(&self, id: FuncId) -> Option<&Cfg> {
        self.cfgs[id.index()].get_or_init(|| self.build_cfg(id).map(Box::new)).as_deref()
    }

    /// Like [`Self::cfg`], but keeps nothing new: for a pass over functions of which few are needed again.
    pub fn peek_cfg(&self, id: FuncId) -> Option<Cow<'_, Cfg>> {
        if self.cfgs[id.index()].get().is_some() || build::is_skipped(&self.image, id) {
            return self.cfg(id).map(Cow::Borrowed);
        }
        self.build_cfg(id).filter(|cfg| !cfg.is_skipped).map(Cow::Owned)
    }

    /// For what [`Self::peek_cfg`] has built.
    pub(crate) fn keep_cfg(&self, id: FuncId, cfg: Cfg) {
        self.cfgs[id.index()].get_or_init(|| Some(Box::new(cfg)));
    }

    /// Builds CFGs as another release would, to tell which wrote a profile.
    pub(crate) fn cfgs_as_of(&self, release: u32) -> impl Fn(FuncId) -> Option<Cfg> + Sync {
        let decoder = architectures::decoder(self.architecture(), release);
        // Release 21 began to follow the loader's relocations into functions.
        let references = ((release < 21) != (self.release() < 21)).then(|| References::find(&self.image, &*decoder));
        move |id| build::cfg(&self.image, &*decoder, references.as_ref().unwrap_or(&self.references), id)
    }

    fn build_cfg(&self, id: FuncId) -> Option<Cfg> {
        build::cfg(&self.image, &*self.decoder, &self.references, id)
    }

    /// The blocks in the order that a `dfs-order` profile numbers them, and the function hash in that order.
    /// Blocks that no entry reaches have no number.
    pub fn dfs_order(&self, cfg: &Cfg) -> (Vec<u32>, u64) {
        let order = build::depth_first_order(&*self.decoder, cfg);
        let code = order.iter().map(|&block| cfg.instructions_in(&cfg.blocks[block as usize]));
        let hash = build::function_hash(&*self.decoder, code);
        (order, hash)
    }
}
