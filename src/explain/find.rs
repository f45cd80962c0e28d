//! The function that a user means by a name.

use rapidfuzz::distance::levenshtein;
use rayon::prelude::*;

use crate::binary::{Binary, FuncId};
use crate::names::{self, lookup};
use crate::profile::Profile;
use crate::support::Problem;

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    New(FuncId),
    /// A name that only the profile has.
    Old(&'a str),
}

pub fn function<'a>(name: &str, new: &'a Binary, old: &'a Profile) -> Result<Subject<'a>, Problem> {
    let name = name.trim();
    if let Some(function) = new.find(name) {
        return Ok(Subject::New(function));
    }
    let new_names = new.functions().iter().zip(0..).map(|(it, row)| (it.name.as_str(), Subject::New(FuncId(row))));
    let gone = old.functions.iter().map(|it| it.name.as_str()).filter(|name| new.find(name).is_none());
    let all: Vec<_> = new_names.chain(gone.map(|name| (name, Subject::Old(name)))).collect();
    let mut found = lookup::meant(name, &all);
    if found.iter().any(|(_, subject)| matches!(subject, Subject::New(_))) {
        found.retain(|(_, subject)| matches!(subject, Subject::New(_)));
    }
    match found[..] {
        [] => {}
        [(_, subject)] => return Ok(subject),
        _ => {
            let cause = format!("{} functions are called `{name}`", found.len());
            let remedy = format!("give one of these names: {}", lookup::list(found.iter().map(|it| it.0)));
            return Err(Problem::new("ambiguous_function", cause, remedy));
        }
    }
    let word = lookup::last_word(name);
    let distance = |other: &str| levenshtein::distance(word.bytes(), names::base(other).bytes());
    let mut near: Vec<_> =
        all.par_iter().map(|&(other, _)| (distance(other), other)).filter(|it| 2 * it.0 <= word.len()).collect();
    near.sort_unstable();
    let remedy = match near.is_empty() {
        true => "`profmatch functions` lists the names".into(),
        false => format!("the nearest are {}", lookup::list(near.iter().map(|it| it.1))),
    };
    Err(Problem::new("unknown_function", format!("neither it nor the profile has a function `{name}`"), remedy)
        .in_file(new.path()))
}
