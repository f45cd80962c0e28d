//! What the owner of a profile should do about it.

use serde::{Deserialize, Serialize};

use super::rows::{Ledger, Relation};
use crate::model::Model;

/// With less weight than this, most branches have been seen a few times or never.
const THIN_BELOW: u64 = 1000;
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
    /// The profile was recorded on this code.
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

/// The verdict on a repair, and the reason for it.
pub(crate) fn judge(ledger: &Ledger, is_repair: bool) -> (Verdict, String) {
    let totals = ledger.totals();
    let percent = |weight: u64| 100.0 * weight as f64 / totals.total().max(1) as f64;
    let (loss, sure) = (ledger.expected_loss(), percent(totals.exact + totals.matched));
    if is_foreign(ledger) {
        (Verdict::WrongBinary, format!("only {sure:.0}% of its weight fits the binary"))
    } else if totals.total() < THIN_BELOW {
        (Verdict::Thin, format!("its weight is {}, and at least {THIN_BELOW} is needed", totals.total()))
    } else if !is_repair {
        (Verdict::Fresh, "every function has its name and its body".into())
    } else {
        let (weak, dropped) = (percent(totals.weak), percent(totals.dropped));
        let verdict = if loss > REPROFILE_ABOVE { Verdict::Reprofile } else { Verdict::Repaired };
        (verdict, format!("{weak:.1}% of its weight is weakly matched and {dropped:.1}% dropped"))
    }
}

/// Unrelated programs share `main`, their runtime and some library code. So the fewer names a profile has in common
/// with a binary, the more of its weight must fit by the bodies alone.
pub(crate) fn is_foreign(ledger: &Ledger) -> bool {
    let totals = ledger.totals();
    let (mut named, mut all) = (0.0, 0.0);
    for row in ledger.functions.iter().filter(|row| row.old_name.is_some()) {
        let say = (row.weight.total() as f64).ln_1p();
        let kept_name = row.relation == Relation::Same || row.method.contains("name_and_hash") || row.method == "name";
        named += if kept_name { say } else { 0.0 };
        all += if kept_name || row.new.is_none() || row.relation == Relation::Renamed { say } else { 0.0 };
    }
    let sure = (totals.exact + totals.matched) as f64 / totals.total() as f64;
    let unnamed = if all > 0.0 { 1.0 - named / all } else { 1.0 };
    let weights = &Model::embedded().ledger;
    totals.total() > 0 && sure < weights.foreign_floor + weights.foreign_per_lost_name * unnamed * unnamed
}
