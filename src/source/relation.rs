//! What a conditional branch asks, in terms that hold on every architecture.

use crate::binary::{Architecture, Condition};

/// When the branch is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    #[default]
    Other,
}

impl Relation {
    /// `bit` is the one that the branch instruction itself tests, if it does.
    pub fn of(architecture: Architecture, Condition(code): Condition, bit: Option<i32>) -> Self {
        use Architecture::{AArch64, X86_64};
        let tests_sign = matches!(bit, Some(31 | 63));
        match (architecture, code) {
            (AArch64, 18) if tests_sign => Self::AtLeast,
            (AArch64, 19) if tests_sign => Self::Less,
            (X86_64, 4) | (AArch64, 0 | 16 | 18) => Self::Equal, // e; eq, cbz, tbz
            (X86_64, 5) | (AArch64, 1 | 17 | 19) => Self::NotEqual,
            (X86_64, 2 | 8 | 12) | (AArch64, 3 | 4 | 11) => Self::Less, // b, s, l; lo, mi, lt
            (X86_64, 3 | 9 | 13) | (AArch64, 2 | 5 | 10) => Self::AtLeast,
            (X86_64, 6 | 14) | (AArch64, 9 | 13) => Self::AtMost, // be, le; ls, le
            (X86_64, 7 | 15) | (AArch64, 8 | 12) => Self::Greater,
            _ => Self::Other,
        }
    }

    /// Compilers write `x <= 9` and `x < 10` at will. Both get the constant 10.
    pub fn bound(self, constant: i32) -> i32 {
        constant.wrapping_add(matches!(self, Self::AtMost | Self::Greater).into())
    }

    /// 1 for a test of equality and -1 for its opposite; otherwise 0.
    pub fn equality(self) -> f32 {
        match self {
            Self::Equal => 1.0,
            Self::NotEqual => -1.0,
            _ => 0.0,
        }
    }

    /// 1 where the first operand is the smaller and -1 where it is the larger; otherwise 0.
    pub fn order(self) -> f32 {
        match self {
            Self::Less | Self::AtMost => 1.0,
            Self::Greater | Self::AtLeast => -1.0,
            _ => 0.0,
        }
    }
}
