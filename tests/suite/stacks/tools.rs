//! Against the true stacks of a traced program, and llvm-profgen's answers for them.

use crate::support::{Expect, profmatch, repo};

fn tails(arguments: &[&str]) -> String {
    let case = repo("datasets/tails");
    let mut command = profmatch();
    command.args(["stacks", "--format", "samples", "--binary"]).arg(case.join("tails"));
    command.arg("--samples").arg(case.join("samples.txt.zst")).args(arguments).succeeds()
}

#[test]
#[ignore = "needs python3 and zstd"]
fn a_quarter_of_llvm_profgens_misses_and_no_wrong_frame() {
    let answers = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&answers, tails(&[])).unwrap();
    let mut scorer = std::process::Command::new(repo("benches/score_stacks.py"));
    let score: serde_json::Value =
        serde_json::from_str(&scorer.arg(repo("datasets/tails")).arg(answers.path()).succeeds()).unwrap();
    let count = |key: &str| score[key].as_u64().unwrap();
    assert!(count("wrong") == 0 && count("unrecovered") * 4 <= count("profgen_unrecovered"), "{score}");
}

#[test]
fn the_unique_path_rule_alone_gives_llvm_profgens_answers_without_its_flaws() {
    let ours = tails(&["--evidence", "unique-path"]);
    let gaps = std::fs::read_to_string(repo("datasets/tails/gaps.tsv")).unwrap();
    for row in gaps.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))) {
        let expected = match (row[0], row[1]) {
            ("case_cycle_side+0xd", "leaf_cycle") => "cycle_pong+0x11;cycle_ping+0x20",
            ("case_conditional+0x4", _) => row[3],
            ("case_mixed+0x4", _) => "-",
            _ => row[4],
        };
        let tails: String =
            expected.split(';').filter(|&frame| frame != "-").map(|frame| format!("{frame}[tail];")).collect();
        assert!(ours.contains(&format!(";{};{tails}{}+", row[0], row[1])), "{row:?}");
    }
}
