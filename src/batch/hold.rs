//! The one place that decides whether a result may reach builds.

use serde::{Deserialize, Serialize};

use crate::repair::Verdict;
use crate::support::Problem;

/// How good a repair is. Gates are no part of a job, so that changing one redoes no work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Judgement {
    pub verdict: Verdict,
    pub reason: String,
    pub expected_loss: f64,
    /// Why no file was written, if none was.
    pub refusal: Option<Problem>,
    /// The sign that a profile's only file is cut short, which a person may overrule and a build must not.
    pub cut_short: Option<Problem>,
}

/// What an owner asks of a result, beyond its being usable.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gates {
    pub fail_on: Option<Verdict>,
    pub max_loss: Option<f64>,
}

impl Gates {
    /// Why the result must be held, if it must.
    pub(super) fn stop(&self, judged: &Judgement) -> Option<Problem> {
        let Judgement { verdict, reason, expected_loss, refusal, cut_short } = judged;
        if let Some(problem) = refusal.as_ref().or(cut_short.as_ref()) {
            return Some(problem.clone());
        }
        let name = verdict.name();
        if matches!(verdict, Verdict::Thin | Verdict::WrongBinary) {
            let remedy = "record a new profile of this program, under a real workload";
            return Some(Problem::new(name, format!("the verdict is `{name}`: {reason}"), remedy));
        }
        let remedy = "record a new profile, or loosen the gate";
        if let Some(gate) = self.fail_on.filter(|gate| verdict.fails(*gate)) {
            return Some(Problem::new(
                "fail_on",
                format!("`{name}` fails --fail-on {}: {reason}", gate.name()),
                remedy,
            ));
        }
        let limit = self.max_loss.filter(|limit| expected_loss > limit)?;
        let cause = format!("the expected loss of {expected_loss:.4} is above the max_loss of {limit}");
        Some(Problem::new("max_loss", cause, remedy))
    }
}
