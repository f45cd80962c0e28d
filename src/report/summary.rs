//! The short table that ends a run.

use std::io::{self, Write};

use crate::lake::{Status, TargetRow};

const MOST_ROWS: usize = 20;

/// Failures first, then what to re-profile first.
pub(crate) fn write_summary(out: &mut dyn Write, targets: &[&TargetRow]) -> io::Result<()> {
    let mut ranked = targets.to_vec();
    let is_ok = |row: &TargetRow| row.status == Status::Ok;
    ranked.sort_by(|one, other| is_ok(one).cmp(&is_ok(other)).then(other.priority().total_cmp(&one.priority())));
    let shown = &ranked[..ranked.len().min(MOST_ROWS)];

    let header = ["target", "verdict", "weight", "exact", "matched", "weak", "dropped", "seconds"].map(String::from);
    let lines: Vec<_> = std::iter::once(header).chain(shown.iter().map(|row| cells(row))).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    for line in &lines {
        write!(out, "{:<2$}  {:<3$}", line[0], line[1], width(0), width(1))?;
        (2..line.len()).try_for_each(|column| write!(out, "  {:>1$}", line[column], width(column)))?;
        writeln!(out)?;
    }
    if ranked.len() > shown.len() {
        writeln!(out, "... and {} more", ranked.len() - shown.len())?;
    }
    let ok = targets.iter().filter(|row| is_ok(row)).count();
    writeln!(out, "\n{ok} ok, {} failed", targets.len() - ok)
}

fn cells(row: &TargetRow) -> [String; 8] {
    let share = |part: u64| match row.weight_total {
        0 => "-".to_owned(),
        total => format!("{:.1}%", 100.0 * part as f64 / total as f64),
    };
    let without_verdict = if row.status == Status::Ok { "-" } else { "failed" };
    [
        row.printable_name(),
        row.verdict.map_or(without_verdict, |verdict| verdict.name()).to_owned(),
        row.weight_total.to_string(),
        share(row.weight_exact),
        share(row.weight_matched),
        share(row.weight_weak),
        share(row.weight_dropped),
        format!("{:.2}", row.seconds),
    ]
}
