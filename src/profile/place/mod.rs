//! Ties counts to a binary's blocks, and notices when they were recorded on other code.

mod blocks;
mod keyed;
mod misfit;
mod normalise;
mod outline;

pub use misfit::GIVE_OLD_BINARY;
pub use normalise::{fits_throughout, normalise};
use rayon::prelude::*;

use self::blocks::Placement;
use self::keyed::{Group, Keyed};
use self::misfit::Misfit;
use super::records::Records;
use super::{FunctionProfile, Hashes, Header, Kind, Loaded, Profile};
use crate::binary::{Binary, Block, Cfg, Role};
use crate::support::Problem;

/// The offset of a block's last instruction before any padding, which is where fdata's edges start.
pub fn last_instruction(cfg: &Cfg, block: &Block) -> u32 {
    let last = cfg.instructions_in(block).iter().rfind(|instruction| instruction.role != Role::Nop);
    last.map_or(block.offset, |instruction| instruction.offset)
}

impl Keyed<'_> {
    fn finish(&self, functions: Vec<FunctionProfile>, mut unplaced: Vec<(String, u64)>, hashes: Hashes) -> Loaded {
        let calls = functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.calls);
        let has_entry = |id: u32| functions.binary_search_by_key(&id, |function| function.id).is_ok();
        let mut callees: Vec<_> = calls.map(|call| call.callee).filter(|&id| id != 0 && !has_entry(id)).collect();
        callees.sort_unstable();
        callees.dedup();
        let callee_names = callees.into_iter().map(|id| (id, self.name(id).to_owned())).collect();
        let kind = self.records.kind;
        let origin = if kind == Kind::Branches { "branch records" } else { "sample records" }.into();
        let mut header = Header { kind, origin, events: self.records.events.clone(), hashes, ..Header::default() };
        if hashes == Hashes::Xxh3 {
            header.binary_name = self.binary.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
            header.build_id = self.binary.build_id();
        }
        unplaced.retain(|&(_, weight)| weight > 0);
        Loaded { profile: Profile { header, functions, callee_names }, unplaced, ..Loaded::default() }
    }

    fn place(&self) -> Vec<(Group<'_>, Placement)> {
        self.groups().into_par_iter().map(|group| (group, blocks::place(self, group))).collect()
    }

    fn place_all(&self) -> Result<Loaded, Problem> {
        let (mut loaded, misfit) = self.keep_fitting(self.place());
        if misfit.is_beyond_noise() {
            return Err(misfit.wrong_binary(self.binary));
        }
        loaded.warnings.extend(misfit.warning(self.binary));
        Ok(loaded)
    }

    /// Keeps what fits, and says how much did not.
    fn keep_fitting(&self, placements: Vec<(Group, Placement)>) -> (Loaded, Misfit) {
        let (mut functions, mut unplaced, mut misfit) = (Vec::new(), Vec::new(), Misfit::default());
        for (group, placement) in placements {
            let placed = placement.function.as_ref().map_or(0, |function| function.weight(self.records.kind));
            let weight = placed.saturating_add(placement.dropped);
            let fits = !placement.is_of_other_code();
            misfit.count(group.name, weight, fits);
            unplaced.push((group.name.to_owned(), if fits { placement.dropped } else { weight }));
            if fits {
                functions.extend(placement.function);
            }
        }
        (self.finish(functions, unplaced, Hashes::Xxh3), misfit)
    }
}

/// Places records on the binary that they were recorded on, as `llvm-bolt -w` would.
pub fn on_recorded(records: Records, binary: &Binary) -> Result<Loaded, Problem> {
    Keyed::by_name(records, binary).place_all()
}

/// Like [`on_recorded`], for records that are to be carried onto another build.
pub fn on_earlier(records: Records, binary: &Binary) -> Result<Loaded, Problem> {
    let mut keyed = Keyed::by_name(records, binary);
    keyed.keeps_skipped = true;
    keyed.place_all()
}

/// Like [`on_recorded`], for records whose places are already named by a function's row plus 1.
pub fn on_recorded_by_id(records: Records, binary: &Binary) -> Result<Loaded, Problem> {
    Keyed::new(records, binary).place_all()
}

/// Places each function on the one of its name in a build that may be another, if all its records fit, and outlines the rest.
pub fn by_name(records: Records, binary: &Binary) -> Loaded {
    let keyed = Keyed::by_name(records, binary);
    let placements = keyed.place();
    let records: usize = placements.iter().map(|(_, placement)| placement.records).sum();
    let strays: usize = placements.iter().map(|(_, placement)| placement.misfits).sum();
    if strays * 1000 <= records && !placements.iter().any(|(_, placement)| placement.is_of_other_code()) {
        return keyed.keep_fitting(placements).0;
    }
    let (functions, unplaced) = (placements.into_par_iter())
        .map(|(group, placement)| match placement.function {
            Some(function) if placement.misfits == 0 => (function, (group.name.to_owned(), placement.dropped)),
            _ => (outline::outline(&keyed, group), (String::new(), 0)),
        })
        .unzip();
    keyed.finish(functions, unplaced, Hashes::Absent)
}
