//! A profile of a build that an earlier night repaired for scores that repair.

use profmatch::lake::Table;
use serde_json::Value;

use super::fleet::{DATE, Fleet, target};
use crate::support::Expect;

const EARLIER: &str = "2026-12-30";

#[test]
fn an_earlier_repair_gets_the_score_that_evaluate_gives_it() {
    let fleet = Fleet::of(
        &["fresh", "with_build", "profile_only", "fed_back", "still_stale"].map(|name| target(name, "router")),
    );
    fleet.run_on(EARLIER, &[]).succeeds();
    let repaired = format!("lake/outputs/dt={EARLIER}/fresh/profile.yaml");
    // The old build stands in for the one after the new build.
    fleet.write(
        "fleet.yaml",
        format!(
            "defaults: {{ binary: router/old/binary, profile: router/new/profile.yaml }}
targets:
  - {{ name: fresh, binary: router/new/binary }}
  - {{ name: with_build, old_binary: router/new/binary }}
  - {{ name: profile_only }}
  - {{ name: never_seen }}
  - {{ name: fed_back, profile: {repaired} }}
  - {{ name: still_stale, binary: router/new/binary, profile: router/old/profile.yaml }}
"
        ),
    );
    fleet.run(&[]).succeeds();
    assert_eq!(fleet.targets_in(Table::Evaluations), ["fresh", "profile_only", "with_build"]);

    let evaluate =
        ["evaluate", "--binary", "router/new/binary", "--truth", "router/new/profile.yaml", "--format", "json"];
    let expected: Value =
        serde_json::from_str(&fleet.command(&evaluate).args(["--profile", &repaired]).succeeds()).unwrap();
    let rows = fleet.rows(Table::Evaluations);
    for row in &rows {
        let error = |column: &str| (row[column].as_f64().unwrap() - expected[column].as_f64().unwrap()).abs();
        let allowed = if row["target"] == "profile_only" { 0.1 } else { 1e-3 };
        assert!(error("overlap") < allowed && error("gain_kept") < allowed, "{row} against {expected}");
        assert_eq!(
            (&row["repair_date"], &row["binary_digest"]),
            (&EARLIER.into(), &fleet.row("fresh")["binary_digest"])
        );
    }
    fleet.run(&[]).succeeds();
    assert_eq!(fleet.rows_on(DATE, Table::Evaluations), rows);
}

#[test]
fn a_repair_that_retention_deleted_is_not_scored() {
    let fleet = Fleet::of(&[target("a", "stackvm")]);
    fleet.run_on(EARLIER, &[]).succeeds();
    std::fs::remove_dir_all(fleet.path(&format!("lake/outputs/dt={EARLIER}"))).unwrap();
    fleet.write("stackvm/old/profile.yaml", fleet.read("stackvm/new/profile.yaml"));
    fleet.run(&[]).succeeds();
    assert!(fleet.rows(Table::Evaluations).is_empty() && fleet.rows(Table::Diagnostics).is_empty());
}
