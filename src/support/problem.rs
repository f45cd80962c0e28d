//! What went wrong with an input, and what the user can do about it.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// An error or a warning about an input. Errors travel inside [`anyhow::Error`] and become `diagnostics` rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// A stable snake_case name for this kind of problem, for SQL and scripts.
    pub code: String,
    /// The file or URL at fault.
    pub input: Option<String>,
    /// Counted from 1.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

impl Problem {
    /// A problem with no file or line yet.
    pub fn new(code: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code: code.to_owned(), input: None, line: None, cause: cause.into(), remedy: remedy.into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { input: Some(path.display().to_string()), ..self }
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }
}

/// One line that is safe on a terminal, whatever the names in it hold.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.input.as_deref().map(printable), self.line) {
            (Some(input), Some(line)) => write!(f, "{input}:{line}: ")?,
            (Some(input), None) => write!(f, "{input}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}; {}", printable(&self.cause), printable(&self.remedy))
    }
}

impl std::error::Error for Problem {}

/// Spells out, as `\n` or `\u{1b}`, each character that would end a line, steer a terminal or reverse the text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problem_is_one_line_of_plain_text() {
        let problem = Problem::new("code", "`é\x1b[2J\u{9b}\u{202E}`", "ask\r").in_file("a\nerror: forged".as_ref());
        assert_eq!(problem.to_string(), r"a\nerror: forged: `é\u{1b}[2J\u{9b}\u{202e}`; ask\r");
    }
}
