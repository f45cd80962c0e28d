//! A binary's profile as a sample profile, by llvm-profgen's rules.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::locations;
use crate::binary::{Binary, Block, Callee, Cfg, Exit, FuncId, Lines, Role};
use crate::names;
use crate::profile::llvm_sample::{Record, SampleProfile};
use crate::profile::{BlockProfile, FunctionProfile, Kind, Profile};
use crate::source::flow::Flow;
use crate::source::graph::SourceGraph;
use crate::support::Problem;

/// LLVM's branch weights have 32 bits, and it multiplies a count by an unrolling factor.
const LARGEST_COUNT: f64 = (1u64 << 28) as f64;
/// A block's runs, from clock samples, are its samples for so many instructions.
const SAMPLED_INSTRUCTIONS: f64 = 100.0;
/// A block without clock samples is cold only where the function's hottest has so many for each instruction.
const TELLING_SAMPLES: f64 = 10.0;

/// From one release to the next, calls grow by less than this factor.
const MORE_CALLS: f64 = 1.3;

struct Counted<'a> {
    id: FuncId,
    cfg: &'a Cfg,
    listed: &'a FunctionProfile,
    flow: Flow,
}

struct Exporter<'a> {
    binary: &'a Binary,
    kind: Kind,
    scale: f64,
    /// The functions that the profile's ids stand for.
    ids: FxHashMap<u32, FuncId>,
    names: Vec<OnceLock<Option<Arc<str>>>>,
}

/// `profile` must be of `binary`. Also returns warnings. Fails rather than give an empty profile, which stops clang.
pub fn to_sample_profile(binary: &Binary, profile: &Profile) -> Result<(SampleProfile, Vec<Problem>), Problem> {
    locations::check_discriminators(binary)?;
    let kind = profile.header.kind;
    let count = |listed| Counted::of(binary, listed, kind);
    let functions: Vec<Counted> = profile.functions.par_iter().filter_map(count).collect();
    let hottest = functions.iter().flat_map(|function| &function.flow.nodes).copied().fold(0.0, f64::max);
    let named = profile.functions.iter().map(|function| (function.id, &function.name));
    let named = named.chain(profile.callee_names.iter().map(|(id, name)| (*id, name)));
    let exporter = Exporter {
        binary,
        kind,
        scale: (LARGEST_COUNT / hottest).min(if kind == Kind::Samples { SAMPLED_INSTRUCTIONS } else { 1.0 }),
        ids: named.filter_map(|(id, name)| Some((id, binary.find(name)?))).collect(),
        names: binary.functions().iter().map(|_| OnceLock::new()).collect(),
    };

    let records: Vec<_> = functions.par_iter().map(|function| exporter.record(function)).collect();
    let (mut samples, mut has_discriminators, mut left_out) = (SampleProfile::default(), false, 0);
    for (function, record) in functions.iter().zip(records) {
        match record {
            Some((name, record, discriminates)) => {
                samples.0.entry(name).or_default().merge(record, u64::max);
                has_discriminators |= discriminates;
            }
            None => left_out += function.listed.weight(kind),
        }
    }
    if samples.0.is_empty() {
        return Err(locations::no_first_lines(binary));
    }
    for record in samples.0.values_mut() {
        raise_to_calls(record);
    }
    let warnings = warnings(binary, has_discriminators, left_out as f64 / profile.weight() as f64);
    Ok((samples, warnings))
}

/// A warning if `carried` makes far more calls than `recorded` did. Then the profiled build had a sample profile and
/// `binary` has none, and the compiler needs the inline contexts of such a build to make its choices again.
pub fn check_inlining(binary: &Binary, recorded: &Profile, carried: &Profile) -> Option<Problem> {
    let calls = |profile: &Profile| profile.functions.iter().map(|function| function.entries as f64).sum::<f64>();
    let factor = calls(carried) / calls(recorded);
    let cause =
        format!("makes {factor:.1} times the calls of the profiled build, which inlined more, so some gain is lost");
    let remedy = "build it with that build's -fprofile-sample-use, -mllvm -salvage-stale-profile and -mllvm -salvage-unused-profile";
    let is_told = recorded.header.kind == Kind::Branches && factor.is_finite();
    (is_told && factor > MORE_CALLS).then(|| Problem::new("inlined_less", cause, remedy).in_file(binary.path()))
}

/// A call that the compiler copied has the count of its hottest copy, and the targets of all.
fn raise_to_calls(record: &mut Record) {
    for line in record.lines.values_mut() {
        line.count = line.count.max(line.calls.values().copied().fold(0, u64::saturating_add));
    }
}

fn warnings(binary: &Binary, has_discriminators: bool, left_out: f64) -> Vec<Problem> {
    let mut warnings = Vec::new();
    let mut warn = |code, cause: &str, remedy| warnings.push(Problem::new(code, cause, remedy).in_file(binary.path()));
    if binary.compiler().is_some_and(|tools| !tools.contains("clang") && !tools.contains("rustc")) {
        let cause = "was not built by LLVM, which numbers the blocks of a line in its own way";
        warn("other_compiler", cause, "give a build by the compiler that is to read the profile");
    } else if !has_discriminators {
        let cause =
            "has no discriminators, so the blocks of a line share one count, which costs up to a third of the gain";
        warn("no_discriminators", cause, "build it with -fdebug-info-for-profiling");
    }
    if left_out > 0.05 {
        let cause = format!("has no lines for {:.0}% of the profile's weight, which is left out", 100.0 * left_out);
        warn("no_debug_data", &cause, "build its libraries with -g -fdebug-info-for-profiling too");
    }
    warnings
}

impl<'a> Counted<'a> {
    fn of(binary: &'a Binary, listed: &'a FunctionProfile, kind: Kind) -> Option<Self> {
        let id = binary.find(&listed.name).filter(|&id| listed.weight(kind) > 0 && !binary.function(id).is_plt_stub)?;
        let cfg = binary.any_cfg(id)?;
        Some(Self { id, cfg, listed, flow: Flow::read(&SourceGraph::shape_of(cfg), cfg, listed, kind)? })
    }
}

impl Exporter<'_> {
    /// What ran stays above 0, since a line at 0 is cold.
    fn scaled(&self, count: f64) -> u64 {
        ((count * self.scale).round() as u64).max((count > 0.0).into())
    }

    /// With its name, and whether any of its lines has a discriminator.
    fn record(&self, function: &Counted) -> Option<(Arc<str>, Record, bool)> {
        let lines = self.binary.lines(function.id).filter(|lines| lines.frames[0].first_line != 0)?;
        let name = self.name_in(function.id, Some(&lines))?;
        let mut records = vec![Record::default(); lines.frames.len()];
        if !names::is_fragment(&self.binary.function(function.id).name) {
            records[0].head = self.scaled(function.flow.entries);
        }
        let hottest = function.flow.nodes.iter().copied().fold(0.0, f64::max);
        let mut listed = function.listed.blocks.iter().peekable();
        for ((block, &runs), index) in function.cfg.blocks.iter().zip(&function.flow.nodes).zip(0..) {
            let listed = listed.next_if(|listed| listed.index == index);
            // A line that is left out is unknown to the compiler, which then infers its count.
            let is_known = function.flow.is_counted && (self.kind == Kind::Branches || hottest >= TELLING_SAMPLES);
            if runs > 0.0 || is_known {
                self.add_lines(&mut records, &lines, function.cfg, block, runs);
                self.add_calls(&mut records, &lines, function.cfg, (block, listed), runs);
            }
        }
        while records.len() > 1
            && let Some(record) = records.pop()
        {
            let frame = &lines.frames[records.len()];
            let (caller, call) = (&mut records[frame.parent? as usize], locations::of_call(&lines, frame)?);
            caller.total = caller.total.saturating_add(record.total);
            if record != Record::default() && SampleProfile::can_spell(&frame.name) {
                caller.inlined.entry((call, frame.name.clone())).or_default().merge(record, u64::max);
            }
        }
        Some((name, records.pop()?, lines.rows.iter().any(|row| row.discriminator != 0)))
    }

    /// `records` are by frame.
    fn add_lines(&self, records: &mut [Record], lines: &Lines, cfg: &Cfg, block: &Block, runs: f64) {
        let instructions = cfg.instructions_in(block);
        let running = match block.exit {
            Exit::FallThrough | Exit::Branch(_) => instructions.len(),
            _ => instructions.iter().rposition(|each| each.role != Role::Nop).map_or(0, |last| last + 1),
        };
        for (at, instruction) in instructions.iter().enumerate() {
            let (row, runs) = (locations::row_at(lines, instruction.offset), if at < running { runs } else { 0.0 });
            let end = instructions.get(at + 1).map_or(block.offset + block.size, |next| next.offset);
            let record = &mut records[row.frame as usize];
            record.total = record.total.saturating_add(self.scaled(runs) * u64::from(end - instruction.offset));
            let line = record.lines.entry(locations::of_row(lines, row)).or_default();
            line.count = line.count.max(self.scaled(runs) * u64::from(locations::duplication(row)));
        }
    }

    fn add_calls(
        &self,
        records: &mut [Record],
        lines: &Lines,
        cfg: &Cfg,
        (block, listed): (&Block, Option<&BlockProfile>),
        runs: f64,
    ) {
        let counted = listed.map_or(&[][..], |listed| &listed.calls);
        for site in cfg.calls_in(block) {
            let counted = crate::profile::calls_at(counted, site.offset).iter().filter(|call| call.entry == 0);
            let calls: Vec<(FuncId, f64)> = match site.callee {
                Callee::Direct { function, entry: 0 } if self.kind == Kind::Samples => vec![(function, runs)],
                Callee::Direct { function, .. } => counted.map(|call| (function, call.count as f64)).collect(),
                _ => counted.filter_map(|call| Some((*self.ids.get(&call.callee)?, call.count as f64))).collect(),
            };
            let row = locations::row_at(lines, block.offset + site.offset);
            for (callee, count) in calls.into_iter().filter(|&(_, count)| count > 0.0) {
                let Some(name) = self.callee_name(callee) else { continue };
                let line = records[row.frame as usize].lines.entry(locations::of_row(lines, row)).or_default();
                line.add_calls(name, self.scaled(count));
            }
        }
    }

    /// `None` for a function of another binary, and for a part of the caller itself.
    fn callee_name(&self, callee: FuncId) -> Option<Arc<str>> {
        let id = self.binary.stub_target(callee).unwrap_or(callee);
        if self.binary.function(id).is_plt_stub || self.binary.parent(id).is_some() {
            return None;
        }
        self.names[id.index()].get_or_init(|| self.name_in(id, self.binary.lines(id).as_ref())).clone()
    }

    /// The name that the compiler knew a function by, before it or the linker added a suffix.
    fn name_in(&self, id: FuncId, lines: Option<&Lines>) -> Option<Arc<str>> {
        let name = match lines.map(|lines| &lines.frames[0]) {
            Some(own) if own.first_line != 0 => own.name.clone(),
            _ => names::symbol(&self.binary.function(id).name).into(),
        };
        // Their numbers change with every build.
        let is_initialiser = name.starts_with("__cxx_global_var_init") || name.starts_with("__tls_init");
        (SampleProfile::can_spell(&name) && !is_initialiser).then_some(name)
    }
}
