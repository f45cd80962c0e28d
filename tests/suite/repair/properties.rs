//! What holds for any two programs: no count is lost, and the output fits the binary.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::edit::Edit;

const FUNCTIONS: usize = 4;

/// A statement's kind, and two numbers that it may use.
type Statement = (u8, usize, u8);

/// Calls go only to later functions, and jumps back are not always taken, so every program ends.
fn program(bodies: &[Vec<Statement>], renamed: usize) -> String {
    let name = |function: usize| if function == renamed { format!("other{function}") } else { format!("f{function}") };
    let function = |(index, body): (usize, &Vec<Statement>)| {
        let statement = |(at, &(kind, place, percent)): (usize, &Statement)| match kind {
            0 if index + 1 < FUNCTIONS => format!("l{at}: call {}", name(index + 1 + place % (FUNCTIONS - index - 1))),
            1 => format!("l{at}: cmp {place}; je {percent} l{}", at + 1 + place % (body.len() - at)),
            2 => format!("l{at}: cmp {place}; jl {} l{}", percent / 3, at - place % (at + 1).min(3)),
            3 => format!("l{at}: mov {place}; xor"),
            _ => format!("l{at}: add shl"),
        };
        let statements: Vec<_> = body.iter().enumerate().map(statement).collect();
        format!("{} {{ {}; l{}: ret }}", name(index), statements.join("; "), body.len())
    };
    bodies.iter().enumerate().map(function).collect()
}

fn statement() -> impl Strategy<Value = Statement> {
    (0..5u8, 0..20usize, 0..=100u8)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn counts_are_conserved_and_the_output_fits(
        old in prop::collection::vec(prop::collection::vec(statement(), 2..9), FUNCTIONS),
        edits in prop::collection::vec((0..FUNCTIONS, 0..9usize, statement(), any::<bool>()), 1..6),
        renamed in 1..2 * FUNCTIONS,
    ) {
        let mut new = old.clone();
        for (function, at, statement, replaces) in edits {
            let at = at % new[function].len();
            new[function].splice(at..at + usize::from(replaces), [statement]);
        }
        let edit = Edit::with_runs(&program(&old, FUNCTIONS), &program(&new, renamed), 200);
        let binary = profmatch::Binary::open(&edit.new.binary, &Default::default()).unwrap();
        // Each of these also checks that the ledger's buckets add up to the input.
        for outcome in edit.repairs() {
            let profile = &outcome.repair.profile;
            let truth = edit.repair_from(&edit.new.yaml, false, &Default::default()).repair.profile;
            prop_assert_eq!(profmatch::evaluate::evaluate(&binary, &truth, profile).map_or(0, |it| it.rejected), 0);
            for function in &profile.functions {
                let mut reached = vec![0];
                for _ in &function.blocks {
                    let from = function.blocks.iter().filter(|block| reached.contains(&block.index));
                    let next = from.flat_map(|block| &block.successors).filter(|edge| edge.count > 0).map(|edge| edge.target);
                    reached = next.chain([0]).collect();
                }
                let unfed = function.blocks.iter().find(|block| block.weight() > 2 && !reached.contains(&block.index));
                prop_assert!(unfed.is_none(), "nothing enters {unfed:?} of {}", function.name);
            }
        }
    }
}
