//! The short table that ends a run.

use std::io::{self, Write};

use crate::lake::{Status, TargetRow};
use crate::support::printable;

const MOST_ROWS: usize = 20;

/// Held targets first, then what to re-profile first.
pub(crate) fn write_summary(out: &mut dyn Write, targets: &[&TargetRow]) -> io::Result<()> {
    let mut ranked = targets.to_vec();
    ranked.sort_by(|one, other| other.is_held().cmp(&one.is_held()).then(one.by_urgency(other)));
    let shown = &ranked[..ranked.len().min(MOST_ROWS)];

    let header = ["target", "verdict", "weight", "exact", "matched", "weak", "dropped", "seconds", "loss", "held"];
    let header = header.map(String::from);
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
    let ok = targets.iter().filter(|row| row.status == Status::Ok).count();
    write!(out, "\n{ok} ok, {} failed", targets.len() - ok)?;
    match targets.iter().filter(|row| row.is_held()).count() {
        0 => writeln!(out),
        held => writeln!(out, "; {held} held, and not given to builds"),
    }
}

/// `verb` begins the line, which is left out if there are no names.
pub(crate) fn write_pruned(out: &mut dyn Write, verb: &str, names: &[String]) -> io::Result<()> {
    let (shown, others) = names.split_at(names.len().min(MOST_ROWS));
    let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    if shown.is_empty() { Ok(()) } else { writeln!(out, "{verb} {}{others}", printable(&shown.join(", "))) }
}

fn cells(row: &TargetRow) -> [String; 10] {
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
        row.expected_loss.map_or("-".to_owned(), |loss| format!("{:.1}%", 100.0 * loss)),
        row.held_reason.as_deref().unwrap_or("-").to_owned(),
    ]
}
