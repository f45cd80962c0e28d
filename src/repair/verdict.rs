//! What the owner of a profile should do about it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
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
    pub fn name(self) -> &'static str {
        match self {
            Self::Fresh => "fresh",
            Self::Repaired => "repaired",
            Self::Reprofile => "reprofile",
            Self::Thin => "thin",
            Self::WrongBinary => "wrong_binary",
        }
    }

    /// Whether `--fail-on gate` fails this verdict: the gate's own and every worse one do.
    pub fn fails(self, gate: Verdict) -> bool {
        self >= gate
    }
}
