//! An owner's word on what a function has become, which no stage or vote may overturn.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};

use crate::binary::Binary;
use crate::names::{self, lookup};
use crate::profile::Profile;
use crate::support::yaml::{self, Lines};
use crate::support::{Problem, files, sorted_set};
use crate::tables::{NewFn, OldFn};

/// About 10,000 entries.
const LARGEST_FILE: usize = 1 << 20;
const FORM: &str =
    "write each entry as `- {old: NAME, new: NAME}` or with `new: null`, and quote names with punctuation";

/// The entries of an overrides file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    path: PathBuf,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, expecting = "an entry with `old` and `new`")]
struct Entry {
    old: String,
    #[serde(deserialize_with = "name_or_null")]
    new: Option<String>,
    #[serde(skip)]
    line: Option<u64>,
}

/// `null` must be spelt out, so that a forgotten key or value drops nothing.
fn name_or_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(String::deserialize(deserializer)?).filter(|name| !["null", "Null", "NULL", "~"].contains(&name.as_str())))
}

/// What the entries come to for one profile and one binary.
#[derive(Default)]
pub(crate) struct Rulings {
    pub pairs: Vec<(OldFn, NewFn)>,
    /// Sorted.
    pub dropped: Vec<OldFn>,
    /// Of the entries that match nothing.
    pub warnings: Vec<Problem>,
}

impl Overrides {
    /// Reads a YAML list of `{old: NAME, new: NAME}`, where `new: null` drops the function.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let entries = parse(&files::map(path)?).map_err(|problem| problem.in_file(path))?;
        Ok(Self { path: path.to_owned(), entries })
    }

    /// Fails for a name that several functions have, and for entries that contradict each other.
    pub(crate) fn resolve(&self, profile: &Profile, binary: &Binary) -> Result<Rulings, Problem> {
        if self.entries.is_empty() {
            return Ok(Rulings::default());
        }
        let old = Side::new("the profile", profile.functions.iter().map(|function| function.name.as_str()));
        let mut new = Side::new("the new binary", binary.functions().iter().map(|function| function.name.as_str()));
        let aliases = self.entries.iter().filter_map(|entry| entry.new.as_deref());
        new.by_name.extend(aliases.filter_map(|name| Some((name, binary.find(name)?.0))));
        let (mut ruled, mut rulings) = (BTreeMap::new(), Rulings::default());
        for entry in &self.entries {
            let place = |problem: Problem| Problem { line: entry.line, ..problem.in_file(&self.path) };
            let found = old.find(&entry.old).and_then(|from| {
                Ok((OldFn(from), entry.new.as_deref().map(|name| new.find(name)).transpose()?.map(NewFn)))
            });
            match found {
                Ok((from, to)) if *ruled.entry(from).or_insert(to) != to => {
                    let cause = format!("an earlier entry says otherwise of `{}`", entry.old);
                    return Err(place(invalid(cause, "keep one of them")));
                }
                Ok(_) => {}
                Err(problem) if problem.code == UNUSED => rulings.warnings.push(place(problem)),
                Err(problem) => return Err(place(problem)),
            }
        }
        for (from, to) in ruled {
            match to {
                Some(to) => rulings.pairs.push((from, to)),
                None => rulings.dropped.push(from),
            }
        }
        Ok(rulings)
    }
}

impl Rulings {
    /// The profile without the dropped functions' counts, so that no kind of evidence learns from them.
    pub fn censor<'a>(&self, profile: &'a Profile) -> Cow<'a, Profile> {
        let mut profile = Cow::Borrowed(profile);
        for old in &self.dropped {
            let function = &mut profile.to_mut().functions[old.0 as usize];
            (function.entries, function.external_entries, function.blocks) = Default::default();
        }
        profile
    }
}

const UNUSED: &str = "unused_override";

struct Side<'a> {
    what: &'static str,
    all: Vec<(&'a str, u32)>,
    by_name: FxHashMap<&'a str, u32>,
    /// By symbol, and by the last word of the plain name. Demangling is slow, so it waits for an entry that needs it.
    by_word: OnceCell<FxHashMap<String, Vec<(&'a str, u32)>>>,
}

impl<'a> Side<'a> {
    fn new(what: &'static str, names: impl Iterator<Item = &'a str>) -> Self {
        let all: Vec<_> = names.zip(0..).collect();
        Self { what, by_name: all.iter().copied().collect(), all, by_word: OnceCell::new() }
    }

    /// All that the name could mean, and more.
    fn candidates(&self, name: &str) -> &[(&'a str, u32)] {
        let word = lookup::last_word(name);
        if word.is_empty() || word.contains("operator") || word.contains('{') {
            return &self.all;
        }
        let by_word = self.by_word.get_or_init(|| {
            let words = |name| {
                sorted_set(vec![names::symbol(name).to_owned(), lookup::last_word(&names::base(name)).to_owned()])
            };
            let mut by_word = FxHashMap::<_, Vec<_>>::default();
            for (word, &function) in self.all.iter().flat_map(|it| words(it.0).into_iter().map(move |word| (word, it)))
            {
                by_word.entry(word).or_default().push(function);
            }
            by_word
        });
        by_word.get(word).map_or(&[], Vec::as_slice)
    }

    fn find(&self, name: &str) -> Result<u32, Problem> {
        if let Some(&row) = self.by_name.get(name) {
            return Ok(row);
        }
        match &lookup::meant(name, self.candidates(name))[..] {
            [(_, row)] => Ok(*row),
            [] => {
                let cause = format!("this override matches nothing, since {} has no function `{name}`", self.what);
                Err(Problem::new(UNUSED, cause, "correct or remove it; `profmatch explain` suggests near names"))
            }
            several => {
                let cause = format!("{} functions of {} are called `{name}`", several.len(), self.what);
                Err(invalid(cause, format!("give one of these names: {}", lookup::list(several.iter().map(|it| it.0)))))
            }
        }
    }
}

fn invalid(cause: impl Into<String>, remedy: impl Into<String>) -> Problem {
    Problem::new("bad_overrides", cause, remedy)
}

fn parse(bytes: &[u8]) -> Result<Vec<Entry>, Problem> {
    if bytes.len() > LARGEST_FILE {
        return Err(invalid(format!("is larger than {} MiB", LARGEST_FILE >> 20), "check the path"));
    }
    let text = yaml::text(bytes).ok_or_else(|| invalid("is not UTF-8 text", "save it as UTF-8"))?;
    yaml::check(text, |cause| invalid(cause, FORM))?;
    let entries = serde_yaml::from_str::<Option<Vec<Entry>>>(text).map_err(|error| Problem {
        line: error.location().map(|place| place.line() as u64),
        ..invalid(format!("is not a list of overrides: {error}"), FORM)
    })?;
    let lines = Lines::of(text);
    let tidy = |(index, Entry { old, new, .. }): (usize, Entry)| {
        let (old, new, line) =
            (old.trim().to_owned(), new.map(|name| name.trim().to_owned()), lines.item(index).first());
        if old.is_empty() || new.as_deref() == Some("") {
            return Err(Problem { line, ..invalid("a name is empty", FORM) });
        }
        Ok(Entry { old, new, line })
    };
    entries.into_iter().flatten().enumerate().map(tidy).collect()
}
