//! What the owner of a profile should do about it.

use serde::{Deserialize, Serialize};

use super::rows::{Buckets, FunctionMatch, Ledger, Relation};
use crate::model::Model;
use crate::tables::{Method, Stage};

/// With less weight than this, most branches have been seen a few times or never.
const THIN_BELOW: u64 = 1000;
/// The same for clock samples, each of which tells of one block and no branch.
const THIN_BELOW_SAMPLES: u64 = 10_000;
/// The expected loss above which a new profile is worth recording.
const REPROFILE_ABOVE: f64 = 0.15;

/// What the owner of a profile should do about it, from the best case to the worst.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Verdict {
    /// The profile was recorded on this code, and every count is kept.
    Fresh,
    /// The repaired profile is good to use.
    Repaired,
    /// Too much was lost or guessed: record a new profile.
    Reprofile,
    /// Too few counts to optimise from.
    Thin,
    /// The profile is of another program.
    WrongBinary,
}

impl Verdict {
    /// As the tables and `--fail-on` spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether `--fail-on gate` fails this verdict: the gate's own and every worse one do.
    pub fn fails(self, gate: Verdict) -> bool {
        self >= gate
    }
}

pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// The figures behind it, as a phrase.
    pub reason: String,
    /// The first input that is of another program.
    pub foreign: Option<usize>,
    /// Whether the result is expected to do worse than no profile.
    pub is_harmful: bool,
}

/// The only judge, for every command and kind of input.
pub(crate) fn judge(ledger: &Ledger) -> Judgement {
    let sources = ledger.functions.chunk_by(|a, b| a.source == b.source);
    let foreign = sources.filter_map(|rows| Some((rows[0].source as usize, share_if_foreign(rows)?))).next();
    let (totals, loss) = (ledger.totals(), ledger.expected_loss());
    let counted = || ledger.recordings.iter().filter(|recording| recording.weight > 0);
    let recorded = counted().map(|recording| recording.recorded).fold(0, u64::saturating_add);
    let has_clock_samples = counted().any(|recording| recording.is_clock_samples);
    let least = if has_clock_samples { THIN_BELOW_SAMPLES } else { THIN_BELOW };
    let percent = |weight: u64| 100.0 * weight as f64 / totals.total().max(1) as f64;
    let (verdict, reason) = if let Some((_, share)) = foreign {
        (Verdict::WrongBinary, format!("only {:.0}% of its weight fits the binary", 100.0 * share))
    } else if recorded < least {
        (Verdict::Thin, format!("its weight is {recorded}, and at least {least} is needed"))
    } else if totals.exact == totals.total() && !has_clock_samples && counted().all(|it| it.earlier_loss.is_none()) {
        (Verdict::Fresh, "every function has its name and its body, and every count is kept".into())
    } else {
        let (weak, dropped, lost) = (percent(totals.weak), percent(totals.dropped), 100.0 * loss);
        let inferred = if has_clock_samples { "its branches are inferred from clock samples; " } else { "" };
        let reason = format!(
            "{inferred}{weak:.1}% of its weight is weakly matched and {dropped:.1}% dropped; about {lost:.0}% of the gain is lost"
        );
        (if loss > REPROFILE_ABOVE { Verdict::Reprofile } else { Verdict::Repaired }, reason)
    };
    let weights = &Model::current().ledger;
    let is_too_doubtful = if has_clock_samples {
        loss > weights.harm_with_pgo_from_clock || recorded < least
    } else if ledger.build.follows_plain_build {
        loss > weights.harm_with_first_pgo
    } else {
        loss > weights.harm_with_pgo
    };
    let is_harmful = ledger.loss_or_harm() > 1.0 || ledger.build.is_pgo() && is_too_doubtful;
    Judgement { verdict, reason, foreign: foreign.map(|(source, _)| source), is_harmful }
}

/// Unrelated programs share `main`, their runtime and some library code. So the fewer names a profile has in common
/// with a binary, the more of its weight must fit by the bodies alone. Returns the share that does, if it is too little.
fn share_if_foreign(rows: &[FunctionMatch]) -> Option<f64> {
    let by_name =
        [Stage::NameAndHash.name(), Stage::StableNameAndHash.name(), Stage::Name.name(), Method::Override.name()];
    let (mut named, mut all, mut totals) = (0.0, 0.0, Buckets::default());
    for row in rows.iter().filter(|row| row.old_name.is_some() && row.reason != Some("override")) {
        totals += row.weight;
        let say = (row.weight.total() as f64).ln_1p();
        if row.relation == Relation::Same || by_name.contains(&row.method) {
            (named, all) = (named + say, all + say);
        } else if row.new.is_none() || row.relation == Relation::Renamed {
            all += say;
        }
    }
    let (sure, weights) = ((totals.exact + totals.matched) as f64 / totals.total() as f64, &Model::current().ledger);
    let unnamed = if all > 0.0 { 1.0 - named / all } else { 1.0 };
    (sure < weights.foreign_floor + weights.foreign_per_lost_name * unnamed * unnamed).then_some(sure)
}

#[test]
fn the_loss_that_counts_as_harm_depends_on_the_build() {
    use crate::tables::Build;
    let is_harmful = |forecast, build| judge(&Ledger { forecast, build, ..Ledger::default() }).is_harmful;
    let pgo = Build { has_profile: 1.0, ..Build::default() };
    let builds = [Build::default(), pgo, Build { follows_plain_build: true, ..pgo }];
    assert_eq!(builds.map(|build| is_harmful(0.3, build)), [false, false, false]);
    assert_eq!(builds.map(|build| is_harmful(0.6, build)), [false, false, true]);
    assert_eq!(builds.map(|build| is_harmful(0.9, build)), [false, true, true]);
}
