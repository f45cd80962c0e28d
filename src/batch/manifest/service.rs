//! A target's `weight` and `labels`, which describe the service and so outlast a fault in its other keys.

use serde_yaml::{Mapping, Value};

use super::invalid;
use super::keys::Keys;
use crate::lake::Labels;
use crate::support::{Problem, printable};

#[derive(Clone, Debug, Default)]
pub(crate) struct Service {
    pub weight: Option<f64>,
    pub labels: Option<Labels>,
    /// Readable, and not from the defaults.
    pub has_own_weight: bool,
    pub has_own_labels: bool,
}

impl Service {
    /// As much as can be read.
    pub(super) fn read(keys: &Keys) -> Self {
        let (weight, labels) = (weight(keys).ok().flatten(), labels(keys).ok().flatten());
        let has_own_weight = weight.is_some() && keys.raw("weight").is_some();
        let has_own_labels = labels.is_some() && keys.raw("labels").is_some();
        Self { weight, labels, has_own_weight, has_own_labels }
    }
}

pub(super) fn weight(keys: &Keys) -> Result<Option<f64>, Problem> {
    keys.number("weight", |weight| weight >= 0.0, "0 or more")
}

/// A target's labels are added to the default ones. One with no value is removed.
pub(super) fn labels(keys: &Keys) -> Result<Option<Labels>, Problem> {
    let Some(holder) = keys.setting(&["labels"]) else { return Ok(None) };
    let Some(own) = holder.raw("labels") else { return Ok(None) };
    let fault = |cause: String, remedy: &str| holder.at("labels", invalid(cause, remedy));
    let not_a_mapping = || fault("`labels` is not a mapping".to_owned(), "write it as `labels: { team: search }`");
    let own: &Mapping = own.as_mapping().ok_or_else(not_a_mapping)?;
    let mut all = holder.fallback().map_or(Ok(None), labels)?.unwrap_or_default();
    for (key, value) in own {
        let remedy = "give one line of text or a whole number, in quotes if need be";
        let key = text(key)
            .filter(|key| !key.is_empty())
            .ok_or_else(|| fault("a label has no usable name".into(), remedy))?;
        if value.is_null() {
            all.remove(&key);
        } else {
            let value = text(value).ok_or_else(|| fault(format!("the label `{key}` has no usable value"), remedy))?;
            all.insert(key, value);
        }
    }
    Ok((!all.is_empty()).then_some(all))
}

/// No fractions, since YAML does not keep `1.10` and `1.1` apart.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if printable(text) == *text => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}
