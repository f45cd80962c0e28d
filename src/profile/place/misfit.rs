//! Whether a profile was recorded on a binary.

use crate::binary::Binary;
use crate::support::Problem;

pub const GIVE_OLD_BINARY: &str = "give the very build that was profiled, before BOLT, as the old binary";

/// How much of a profile is of other code than a binary's.
#[derive(Default)]
pub struct Misfit {
    pub functions: usize,
    pub all_functions: usize,
    weight: u128,
    all_weight: u128,
    heaviest: Option<(u64, String)>,
}

impl Misfit {
    pub fn count(&mut self, name: &str, weight: u64, fits: bool) {
        self.all_functions += 1;
        self.all_weight += u128::from(weight);
        if !fits {
            self.functions += 1;
            self.weight += u128::from(weight);
            if self.heaviest.as_ref().is_none_or(|(heaviest, _)| weight > *heaviest) {
                self.heaviest = Some((weight, name.to_owned()));
            }
        }
    }

    /// On the right binary, only stray hardware records leave a function out.
    pub fn is_beyond_noise(&self) -> bool {
        self.functions * 50 > self.all_functions || self.weight * 20 > self.all_weight
    }

    fn describe(&self, code: &str, binary: &Binary) -> Problem {
        let cause = format!(
            "{} of its {} functions, with {:.1}% of its counts, do not fit the code of {}, among them `{}`",
            self.functions,
            self.all_functions,
            100.0 * self.weight as f64 / self.all_weight.max(1) as f64,
            binary.path().display(),
            self.heaviest.as_ref().map_or("", |(_, name)| name),
        );
        let if_stripped = "it is stripped: give the unstripped build, or its debug file with --debug-dir";
        Problem::new(code, cause, if binary.is_stripped() { if_stripped } else { GIVE_OLD_BINARY })
    }

    pub fn wrong_binary(&self, binary: &Binary) -> Problem {
        let problem = self.describe("wrong_old_binary", binary);
        Problem { cause: format!("the profile was not recorded on this binary: {}", problem.cause), ..problem }
    }

    pub fn warning(&self, binary: &Binary) -> Option<Problem> {
        (self.functions > 0).then(|| self.describe("functions_do_not_fit", binary))
    }
}
