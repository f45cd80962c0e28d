//! What the old profile says of each new function as a whole.

use super::shares::Job;
use crate::binary::FuncId;
use crate::matching::Sides;

#[derive(Clone, Copy, Default)]
pub struct Past {
    pub entries: f64,
    /// The entries that no recorded call accounts for. They came from functions whose insides were not recorded.
    pub unexplained: f64,
    /// How many such functions can call it.
    pub blind_callers: u32,
    pub blocks_run: u32,
}

pub struct History(Vec<Option<Past>>);

impl History {
    pub fn new(sides: &Sides, jobs: &[Job]) -> Self {
        let functions = &sides.profile.functions;
        let mut called = vec![0.0; functions.len()];
        for call in functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.calls) {
            sides.row_of_id(call.callee).into_iter().for_each(|row| called[row as usize] += call.count as f64);
        }
        let mut pasts = vec![None::<Past>; sides.new.functions().len()];
        for job in jobs {
            let (old, past) = (sides.old(job.old), pasts[job.new.index()].get_or_insert_default());
            past.entries += old.entries as f64;
            past.unexplained += (old.entries as f64 - called[job.old as usize]).max(0.0);
            past.blocks_run = past.blocks_run.max(old.blocks.len() as u32);
        }
        for job in jobs.iter().filter(|job| super::is_blind(sides.old(job.old))) {
            for callee in &sides.sketch(job.new).callees {
                pasts[callee.index()].iter_mut().for_each(|past| past.blind_callers += 1);
            }
        }
        Self(pasts)
    }

    /// `None` if the function is new or never ran.
    pub fn of(&self, function: FuncId) -> Option<Past> {
        self.0[function.index()]
    }
}
