//! Carries each of a target's inputs onto its new binary, and writes the outputs and the tables' parts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Inputs, tables};
use crate::batch::hold::Judgement;
use crate::batch::job::{CLUSTER_FILES, ClusterFiles, Recording, RepairJob, SampleFiles, Summary};
use crate::batch::manifest::OutputFormat;
use crate::batch::{UNEXPECTED, problem_of};
use crate::binary::Binary;
use crate::callgraph::{self, Algorithm, ProfiledCalls, Reader};
use crate::lake::{self, Columns, Table};
use crate::matching::{MatchOptions, Overrides};
use crate::profile::{self, Profile};
use crate::propeller;
use crate::repair::{self, Ledger, Origin, Source, Verdict};
use crate::stacks::{self, Labels};
use crate::support::Problem;
use crate::support::files;

struct Work<'a> {
    job: &'a RepairJob,
    inputs: &'a Inputs,
    new: &'a Binary,
    folder: &'a Path,
    matching: MatchOptions,
    summary: Summary,
}

pub(super) fn work(job: &RepairJob, inputs: &Inputs, folder: &Path) -> Result<Summary> {
    let files: Vec<_> = job.sources.iter().map(|files| inputs.profile_files(files)).collect();
    let opened = repair::Inputs::open(inputs.path(job.binary), &files, &inputs.opening)?;
    let new = &opened.binary;
    let overrides = job.overrides.map(|id| Overrides::read(inputs.path(id))).transpose()?.unwrap_or_default();
    let matching = MatchOptions { overrides, ..job.matching.clone() };
    let mut work = Work { job, inputs, new, folder, matching, summary: Summary::default() };
    if !job.sources.is_empty() {
        work.carry_profiles(&opened)?;
    }
    if let Some(files) = &job.clusters {
        work.add_part(|work| work.carry_clusters(files))?;
    }
    if let Some(files) = &job.samples {
        work.add_part(|work| work.recover_stacks(files))?;
    }
    let mut summary = work.summary;
    summary.row.binary_build_id = new.build_id();
    summary.row.compiler = new.compiler();
    summary.row.peak_memory_bytes = crate::support::timing::peak_memory_bytes();
    Ok(summary)
}

impl Work<'_> {
    /// A fault in any input but the target's first costs only that input's files.
    fn add_part(&mut self, add: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let Some(first) = &self.summary.judgement else { return add(self) };
        if first.refusal.is_some() {
            return Ok(());
        }
        let (outputs, tables) = (self.summary.outputs.len(), self.summary.tables.len());
        let Err(error) = add(self) else { return Ok(()) };
        let problem = problem_of(&error);
        // The machine's troubles must not be cached as a property of the input.
        if [UNEXPECTED, "unwritable_output"].contains(&problem.code.as_str()) {
            return Err(error);
        }
        self.summary.outputs.truncate(outputs);
        self.summary.tables.truncate(tables);
        self.summary.errors.push(problem);
        Ok(())
    }

    fn carry_profiles(&mut self, opened: &repair::Inputs) -> Result<()> {
        let (sources, repair) = (&opened.sources, opened.repair(&self.matching)?);
        self.summary.recordings = sources.iter().map(recording).collect();
        self.summary.row.profile_build_id = self.summary.recordings[0].build_id.clone();
        self.summary.warnings.extend_from_slice(&repair.warnings);
        if matches!(self.job.output_format, OutputFormat::Yaml) && repair.refusal().is_none() {
            self.summary.warnings.extend(opened.assumed_release.clone());
        }
        let old_binaries: Vec<_> = sources.iter().map(|source| source.old_binary.as_ref()).collect();
        let judged = judgement(&repair.ledger, repair.verdict, &repair.verdict_reason, repair.refusal());
        let sole_files = sources.iter().zip(&self.job.sources).filter(|(_, files)| files.profiles.len() == 1);
        let mut warnings = sole_files.flat_map(|(source, _)| &source.loaded.warnings);
        let cut_short = warnings.find(|warning| warning.code == "truncated_profile").cloned();
        self.summary.warnings.retain(|warning| Some(warning) != cut_short.as_ref());
        self.record_ledger(&repair.ledger, &old_binaries, Judgement { cut_short, ..judged })?;
        if repair.refusal().is_some() {
            return Ok(());
        }
        self.save_profile(&repair.profile, opened.bolt_version)?;
        let counts = repair.all_counts();
        self.save_orders(counts)?;
        if self.job.pgo {
            self.add_part(|work| work.save_sample_profile(counts))?;
        }
        Ok(())
    }

    fn save_sample_profile(&mut self, repaired: &Profile) -> Result<()> {
        let (samples, warnings) = crate::source::to_sample_profile(self.new, repaired)?;
        self.summary.warnings.extend(warnings);
        Ok(samples.save(&self.output("profile.prof"))?)
    }

    fn record_ledger(&mut self, ledger: &Ledger, old: &[Option<&Binary>], judged: Judgement) -> Result<()> {
        let (row, totals, is_written) = (&mut self.summary.row, ledger.totals(), judged.refusal.is_none());
        (row.verdict, row.verdict_reason) = (Some(judged.verdict), Some(judged.reason.clone()));
        (row.weight_total, row.weight_exact, row.weight_matched) = (totals.total(), totals.exact, totals.matched);
        (row.weight_weak, row.weight_dropped) = (totals.weak, totals.dropped);
        if is_written {
            (row.weight_written, row.weight_inferred) = (ledger.weight_written, ledger.weight_inferred);
        }
        if judged.verdict != Verdict::WrongBinary && totals.total() > 0 {
            row.expected_loss = Some(judged.expected_loss);
        }
        row.check_range()?;
        self.summary.judgement = Some(judged);
        self.table(Table::FunctionMatches, tables::function_matches(ledger, self.new, old))?;
        if is_written { self.table(Table::BlockMatches, tables::block_matches(ledger, self.new)) } else { Ok(()) }
    }

    fn save_profile(&mut self, repaired: &Profile, bolt_version: Option<u32>) -> Result<()> {
        let path = self.output(match self.job.output_format {
            OutputFormat::Yaml => "profile.yaml",
            OutputFormat::Fdata => "profile.fdata",
        });
        profile::save(repaired, self.new, &path, bolt_version)
    }

    fn save_orders(&mut self, repaired: &Profile) -> Result<()> {
        self.table(Table::Functions, tables::functions(self.new, repaired, self.job.all_functions))?;
        let calls = ProfiledCalls::new(self.new, repaired)?;
        let order = calls.order(Algorithm::default());
        for (name, reader) in [("order.bolt.txt", Reader::Bolt), ("order.lld.txt", Reader::Lld)] {
            let lines = callgraph::order_lines(self.new, &order, reader);
            files::write_whole(&self.output(name), |out| callgraph::write_lines(out, &lines))?;
        }
        self.table(Table::CallArcs, tables::call_arcs(self.new, &calls))
    }

    fn carry_clusters(&mut self, files: &ClusterFiles) -> Result<()> {
        let (inputs, path) = (self.inputs, self.inputs.path(files.clusters));
        let (old, order) = (inputs.binary(files.old_binary)?, files.symbol_order.map(|id| inputs.path(id)));
        let old_build_id = old.build_id();
        let repair = propeller::repair_clusters(self.new, old, path, order, &self.matching)?;
        self.summary.warnings.extend_from_slice(&repair.warnings);
        let judged = judgement(&repair.ledger, repair.verdict, &repair.verdict_reason, None);
        // A cluster file's weights are of another kind than a profile's, so a target's ledger is of one or the other.
        if self.job.sources.is_empty() {
            self.summary.row.profile_build_id = old_build_id;
            self.record_ledger(&repair.ledger, &[], judged)?;
        } else {
            if judged.verdict == Verdict::Reprofile {
                let warning = Problem::new("stale_clusters", &judged.reason, "make the clusters from a new profile");
                self.summary.warnings.push(warning.in_file(path));
            }
            self.summary.clusters_judgement = Some(judged);
        }
        let [clusters, order] = CLUSTER_FILES.map(|name| self.output(name));
        repair.layout.save(&clusters, Some(&order))?;
        self.table(Table::Clusters, tables::clusters(&repair.layout))
    }

    fn recover_stacks(&mut self, files: &SampleFiles) -> Result<()> {
        let (new, old) = (self.new, files.old_binary.map(|id| self.inputs.binary(id)).transpose()?);
        let sampled = old.as_ref().unwrap_or(new);
        let bolted = files.bolted_binary.map(|id| self.inputs.path(id).to_owned());
        let options = stacks::Options { bolted, ..stacks::Options::default() };
        let stacks = stacks::recover(sampled, self.inputs.path(files.samples), &options)?;
        self.summary.warnings.extend_from_slice(&stacks.warnings);
        let labels = Labels::new(&stacks, sampled, true);
        files::write_whole(&self.output("stacks.folded"), |out| stacks::write_folded(&stacks, &labels, out))?;

        let seen: BTreeSet<_> =
            stacks.stacks.iter().flat_map(|stack| &stack.frames).flat_map(|it| it.function).collect();
        let names: Vec<_> = seen.iter().map(|id| sampled.function(*id).name.as_str()).collect();
        let carried = match &old {
            Some(old) => repair::carry_names(&names, Some(old), new, &self.matching)?,
            None => seen.iter().copied().map(Some).collect(),
        };
        let carried: BTreeMap<_, _> = seen.into_iter().zip(carried).collect();
        let new_name = |id| Some(new.function((*carried.get(&id)?)?).name.as_str());
        self.table(Table::Frames, tables::frames(&stacks, &labels, sampled, new_name))
    }

    fn output(&mut self, name: &str) -> PathBuf {
        self.summary.outputs.push(name.to_owned());
        self.folder.join(name)
    }

    fn table(&mut self, table: Table, columns: Columns) -> Result<()> {
        self.summary.tables.push(table);
        lake::write_part(self.folder, table, columns)
    }
}

fn judgement(ledger: &Ledger, verdict: Verdict, reason: &str, refusal: Option<Problem>) -> Judgement {
    Judgement { verdict, reason: reason.to_owned(), expected_loss: ledger.expected_loss(), refusal, cut_short: None }
}

fn recording(source: &Source) -> Recording {
    let header = &source.loaded.profile.header;
    Recording {
        build_id: source.old_binary.as_ref().and_then(Binary::build_id).or_else(|| header.build_id.clone()),
        is_repair: Origin::of(header).is_some(),
    }
}
