//! One mapping of the manifest, read key by key, with messages that give the line.

use rapidfuzz::distance::osa;
use serde::de::DeserializeOwned;
use serde_yaml::{Mapping, Value};

use super::invalid;
use crate::support::Problem;
use crate::support::yaml::Lines;

pub(super) struct Keys<'a> {
    what: &'static str,
    mapping: &'a Mapping,
    lines: &'a Lines,
    /// Where to look for a key that is not here.
    fallback: Option<&'a Keys<'a>>,
}

impl<'a> Keys<'a> {
    /// Refuses any key that is in none of the `known` groups.
    pub fn new(what: &'static str, value: &'a Value, lines: &'a Lines, known: &[&[&str]]) -> Result<Self, Problem> {
        let known = known.concat();
        let all_keys = || format!("the keys are {}", known.join(", "));
        let not_a_mapping = || invalid(format!("{what} must be a mapping of keys to values"), all_keys());
        let keys =
            Self::unchecked(what, value, lines).ok_or_else(|| Problem { line: lines.first(), ..not_a_mapping() })?;
        for key in keys.mapping.keys() {
            let key = key.as_str().map_or_else(|| shown(key), str::to_owned);
            if !known.contains(&key.as_str()) {
                let remedy = nearest(&key, &known).map_or_else(all_keys, |near| format!("did you mean `{near}`?"));
                return Err(
                    keys.at(&key, Problem::new("unknown_key", format!("unknown key `{key}` in {what}"), remedy))
                );
            }
        }
        Ok(keys)
    }

    pub fn unchecked(what: &'static str, value: &'a Value, lines: &'a Lines) -> Option<Self> {
        Some(Self { what, mapping: value.as_mapping()?, lines, fallback: None })
    }

    pub fn fallback(&self) -> Option<&'a Keys<'a>> {
        self.fallback
    }

    pub fn inheriting(self, fallback: &'a Keys<'a>) -> Self {
        Self { fallback: Some(fallback), ..self }
    }

    /// The mapping that sets any of these keys: this one, or else one that it inherits from.
    pub fn setting(&self, keys: &[&str]) -> Option<&Self> {
        if keys.iter().any(|key| self.mapping.contains_key(key)) { Some(self) } else { self.fallback?.setting(keys) }
    }

    /// Only this mapping's own value.
    pub fn raw(&self, key: &str) -> Option<&'a Value> {
        self.mapping.get(key).filter(|value| !value.is_null())
    }

    pub fn lines(&self) -> &'a Lines {
        self.lines
    }

    /// A key with no value switches an inherited one off.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Problem> {
        let value = self.setting(&[key]).and_then(|keys| keys.raw(key));
        value.map(|value| self.convert(key, value)).transpose()
    }

    pub fn require<T: DeserializeOwned>(&self, key: &str) -> Result<T, Problem> {
        self.get(key)?.ok_or_else(|| self.missing(key))
    }

    /// One value, or a list of them.
    pub fn list<T: DeserializeOwned>(&self, key: &str) -> Result<Vec<T>, Problem> {
        match self.setting(&[key]).and_then(|keys| keys.raw(key)) {
            Some(Value::Sequence(values)) => values.iter().map(|value| self.convert(key, value)).collect(),
            value => value.into_iter().map(|value| self.convert(key, value)).collect(),
        }
    }

    /// A number for which `is_allowed` holds, as `expected` describes.
    pub fn number(&self, key: &str, is_allowed: fn(f64) -> bool, expected: &str) -> Result<Option<f64>, Problem> {
        match self.get::<f64>(key)? {
            Some(number) if !number.is_finite() || !is_allowed(number) => {
                Err(self.at(key, invalid(format!("`{key}` is {number}"), format!("it must be {expected}"))))
            }
            number => Ok(number),
        }
    }

    /// A value that is spelt as on the command line.
    pub fn parsed<T>(&self, key: &str, parse: fn(&str) -> Result<T, &'static str>) -> Result<Option<T>, Problem> {
        let Some(value) = self.get::<Value>(key)? else { return Ok(None) };
        let text = value.as_str().map_or_else(|| shown(&value), str::to_owned);
        parse(&text).map(Some).map_err(|remedy| self.at(key, invalid(format!("`{key}` cannot be `{text}`"), remedy)))
    }

    fn convert<T: DeserializeOwned>(&self, key: &str, value: &Value) -> Result<T, Problem> {
        T::deserialize(value).map_err(|error| {
            let remedy = match key {
                "profile_date" => "write it as YYYY-MM-DD",
                _ if error.to_string().ends_with("expected a string") && !value.is_mapping() => "put it in quotes",
                _ if value.is_string() && error.to_string().ends_with("64") => "write a plain number, without quotes",
                _ => "correct the value",
            };
            self.at(key, invalid(format!("`{key}` cannot be `{}`: {error}", shown(value)), remedy))
        })
    }

    pub fn missing(&self, key: &str) -> Problem {
        self.at(key, invalid(format!("{} has no `{key}`", self.what), "add it"))
    }

    /// Places a problem at a key, or at the start of the mapping if the key is absent.
    pub fn at(&self, key: &str, problem: Problem) -> Problem {
        let line = self.setting(&[key]).and_then(|keys| keys.lines.key(key).line());
        Problem { line: line.or(self.lines.first()), ..problem }
    }
}

fn shown(value: &Value) -> String {
    serde_yaml::to_string(value).unwrap_or_default().trim().chars().take(60).collect::<String>().replace('\n', " ")
}

fn nearest<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    let key = key.to_lowercase().replace(['-', ' '], "_");
    let distances = known.iter().map(|known| (osa::distance(key.chars(), known.chars()), *known));
    let close = distances.filter(|(edits, known)| *edits <= known.len().div_ceil(3) || known.starts_with(&key));
    close.min().map(|(_, known)| known)
}
