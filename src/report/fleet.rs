//! What the page shows, read from the lake.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::civil::Date;
use serde::Serialize;

use super::functions::{self, Hottest};
use super::nights::{self, Night, Track};
use super::texts::Texts;
use crate::lake::{DiagnosticRow, EvaluationRow, Labels, Lake, Owned, Severity, Status, Table, TargetRow};
use crate::repair::Verdict;
use crate::support::Problem;

/// How many functions each list of a target has. Only the first targets by priority get long lists, to bound the page.
const LONG_LIST: usize = 10;
const SHORT_LIST: usize = 2;
const TARGETS_WITH_LONG_LISTS: usize = 2000;

#[derive(Serialize)]
pub(super) struct Fleet {
    date: Date,
    /// Oldest first, ending with `date`.
    nights: Vec<Night>,
    /// In the order of the view `reprofile_first`, then those that it leaves out.
    targets: Vec<Target>,
    /// Where a field below is a `usize`, it is a place in this.
    texts: Vec<String>,
}

#[derive(Serialize)]
struct Target {
    name: usize,
    state: &'static str,
    weight: f64,
    labels: Option<Labels>,
    /// When it became failed, held or missing.
    since: Option<Date>,
    last_good: Option<Date>,
    trend: Vec<Option<u16>>,
    /// Absent for a missing target.
    #[serde(flatten)]
    tonight: Option<Tonight>,
}

#[derive(Serialize)]
struct Tonight {
    verdict: Option<Verdict>,
    loss: Option<f64>,
    /// Exact, matched, weak and dropped.
    buckets: [u64; 4],
    /// Its state on its previous date.
    was: Option<&'static str>,
    change: Option<f64>,
    worse: bool,
    age: Option<i32>,
    kept_last_good: bool,
    has_old_binary: bool,
    facts: Vec<usize>,
    /// Whether it is an error, and its place, cause and remedy.
    problems: Vec<(bool, [usize; 3])>,
    backtests: Vec<EvaluationRow>,
    lost: Hottest,
    weak: Hottest,
}

/// Each target is in exactly one of these.
fn state(row: &TargetRow) -> &'static str {
    match row.verdict {
        _ if row.status == Status::Failed => "failed",
        _ if row.is_held() => "held",
        Some(verdict) => verdict.name(),
        None => "sampled",
    }
}

impl Fleet {
    pub fn read(lake: &Lake, asked: Option<Date>) -> Result<Self> {
        let (mut dates, date) = (lake.dates()?, if asked.is_some() { asked } else { lake.newest_date()? });
        let date = date.filter(|date| dates.contains(date)).ok_or_else(|| {
            let cause = asked.map_or("has no published date".to_owned(), |date| format!("has no rows for {date}"));
            lake.location().blame(Problem::new("unknown_date", cause, "check the lake, or run `profmatch run` first"))
        })?;
        dates.retain(|known| *known <= date);
        let (nights, mut tracks) = nights::read(lake, &dates)?;
        let is_missing = |track: &Track| track.missing_since.is_some();
        tracks.sort_by(|one, other| is_missing(one).cmp(&is_missing(other)).then(one.row.by_urgency(&other.row)));

        let mut texts = Texts::default();
        let mut targets: Vec<_> = tracks.iter().map(|track| Target::new(track, date, &mut texts)).collect();
        let ranked = tracks.iter().zip(&mut targets).enumerate();
        let mut present: BTreeMap<_, _> = ranked
            .filter_map(|(rank, (track, target))| Some((track.row.target.as_str(), (rank, target.tonight.as_mut()?))))
            .collect();
        for Owned { target, row, .. } in lake.rows::<Owned<DiagnosticRow>>(Table::Diagnostics, date)? {
            if let Some((_, tonight)) = present.get_mut(target.as_str()) {
                let cause = row.message.strip_suffix(&format!("; {}", row.remedy)).unwrap_or(&row.message);
                let parts = [&row.place().unwrap_or_default(), cause, &row.remedy].map(|text| texts.add(text));
                tonight.problems.push((row.severity == Severity::Error, parts));
            }
        }
        for Owned { target, row, .. } in lake.rows(Table::Evaluations, date)? {
            if let Some((_, tonight)) = present.get_mut(target.as_str()) {
                tonight.backtests.push(row);
            }
        }
        functions::read(lake, date, |rows| {
            if let Some((rank, tonight)) = present.get_mut(rows[0].target.as_str()) {
                let most = if *rank < TARGETS_WITH_LONG_LISTS { LONG_LIST } else { SHORT_LIST };
                (tonight.lost, tonight.weak) =
                    (Hottest::lost(rows, most, &mut texts), Hottest::weak(rows, most, &mut texts));
            }
        })?;
        Ok(Self { date, nights, targets, texts: texts.list })
    }
}

impl Target {
    fn new(track: &Track, date: Date, texts: &mut Texts) -> Self {
        let (row, is_present) = (&track.row, track.missing_since.is_none());
        Self {
            name: texts.add(&row.target),
            state: if is_present { state(row) } else { "missing" },
            weight: row.service_weight,
            labels: row.labels.clone(),
            since: track.missing_since.or(track.held_since),
            last_good: track.last_good,
            trend: track.trend.clone(),
            tonight: is_present.then(|| Tonight::new(track, date, texts)),
        }
    }
}

impl Tonight {
    fn new(track: &Track, date: Date, texts: &mut Texts) -> Self {
        let row = &track.row;
        let facts = [&row.verdict_reason, &row.output, &row.compiler];
        Self {
            verdict: row.verdict,
            loss: row.loss(),
            buckets: [row.weight_exact, row.weight_matched, row.weight_weak, row.weight_dropped],
            was: track.previous.as_ref().map(state),
            change: track.loss_change(),
            worse: track.got_worse(),
            age: row.profile_date.map(|recorded| (date - recorded).get_days()),
            kept_last_good: row.kept_last_good,
            has_old_binary: row.old_binary_digest.is_some(),
            facts: facts.into_iter().flatten().map(|fact| texts.add(fact)).collect(),
            problems: Vec::new(),
            backtests: Vec::new(),
            lost: Hottest::default(),
            weak: Hottest::default(),
        }
    }
}
