//! Any valid YAML, through serde_yaml.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, Unexpected, Visitor};
use serde_yaml::{Mapping, Value};

use super::{REGENERATE, leading_integer, write};
use crate::binary::BlockHash;
use crate::names;
use crate::profile::{self, BlockProfile, CallProbe, Edge, FunctionProfile, Hashes, Kind, Profile, Unused};
use crate::support::Problem;
use crate::support::yaml;

/// serde_yaml needs about 18 bytes of memory for each byte of a profile.
const LARGEST_DOCUMENT: usize = 64 << 20;

fn too_large(cause: String) -> Problem {
    Problem::new("profile_too_large", cause, REGENERATE)
}

pub fn check_size(text: &[u8]) -> Result<(), Problem> {
    if text.len() <= LARGEST_DOCUMENT {
        return Ok(());
    }
    let limit = LARGEST_DOCUMENT >> 20;
    Err(too_large(format!("the profile leaves BOLT's layout, and other YAML is read only up to {limit} MiB")))
}

/// The value of a `name:` line that needs YAML's rules for quoting.
pub fn name(value: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }

    let mapping = format!("name: {}", names::from_bytes(value));
    check_size(value).and_then(|()| yaml::check(&mapping, too_large)).ok()?;
    serde_yaml::from_str(&mapping).ok().map(|Named { name }| name)
}

/// Whether the start of a document that was read leaves no quote or bracket open.
pub fn is_complete(start: &[u8]) -> bool {
    serde_yaml::from_str::<IgnoredAny>(&names::from_bytes(start)).is_ok()
}

pub fn read(text: &[u8]) -> Result<Profile, Problem> {
    let text = names::from_bytes(text);
    yaml::check(&text, too_large)?;
    let document: Document = serde_yaml::from_str(&text).map_err(|error| Problem {
        line: error.location().map(|location| location.line() as u64),
        ..Problem::new("malformed_profile", format!("not a BOLT YAML profile: {error}"), REGENERATE)
    })?;
    let Header { version: Int(version), binary_name, binary_build_id, flags, origin, events, .. } = document.header;
    if version != 1 {
        let remedy = "write the profile with llvm-bolt or perf2bolt 16 to 23";
        return Err(Problem::new("unsupported_profile", format!("`profile-version` is {version}, not 1"), remedy));
    }
    let header = profile::Header {
        binary_name,
        build_id: Some(binary_build_id).filter(|id| !["", "<unknown>"].contains(&id.as_str())),
        kind: if flags.contains(&Flag::Sample) && !flags.contains(&Flag::Lbr) { Kind::Samples } else { Kind::Branches },
        origin,
        events,
        dfs_order: document.header.dfs_order.unwrap_or(true),
        hashes: if document.header.hash_func == Some(HashFunction::Xxh3) { Hashes::Xxh3 } else { Hashes::Std },
        memory_events: flags.contains(&Flag::Memevent),
        unused: unused(document.header.rest),
        unused_sections: unused(document.rest),
    };
    let functions = document.functions.into_iter().map(Function::into_model).collect();
    Ok(Profile { header, functions, callee_names: Vec::new() })
}

#[derive(Deserialize)]
struct Document {
    header: Header,
    functions: Vec<Function>,
    #[serde(flatten)]
    rest: Mapping,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Header {
    #[serde(rename = "profile-version")]
    version: Int<u32>,
    binary_name: String,
    #[serde(default)]
    binary_build_id: String,
    #[serde(rename = "profile-flags")]
    flags: Vec<Flag>,
    #[serde(default, rename = "profile-origin")]
    origin: String,
    #[serde(default, rename = "profile-events")]
    events: String,
    dfs_order: Option<bool>,
    hash_func: Option<HashFunction>,
    #[serde(flatten)]
    rest: Mapping,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Flag {
    Lbr,
    Sample,
    Memevent,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum HashFunction {
    StdHash,
    Xxh3,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    fid: Int<u32>,
    hash: Int<u64>,
    exec: Int<u64>,
    #[serde(default)]
    r#extern: Int<u64>,
    nblocks: Int<u32>,
    #[serde(default)]
    blocks: Vec<Block>,
    #[serde(flatten)]
    rest: Mapping,
}

#[derive(Deserialize)]
struct Block {
    bid: Int<u32>,
    insns: Int<u32>,
    #[serde(default)]
    hash: Int<u64>,
    #[serde(default)]
    exec: Int<u64>,
    #[serde(default)]
    events: Int<u64>,
    #[serde(default)]
    calls: Vec<Call>,
    #[serde(default)]
    succ: Vec<Successor>,
    #[serde(flatten)]
    rest: Mapping,
}

#[derive(Deserialize)]
struct Call {
    off: Int<u32>,
    fid: Int<u32>,
    #[serde(default)]
    disc: Int<u32>,
    cnt: Int<u64>,
    #[serde(default)]
    mis: Int<u64>,
    #[serde(default)]
    pp: Int<u32>,
    #[serde(default)]
    ppn: Int<u32>,
    #[serde(default)]
    ind: bool,
}

#[derive(Deserialize)]
struct Successor {
    bid: Int<u32>,
    cnt: Int<u64>,
    #[serde(default)]
    mis: Int<u64>,
}

impl Function {
    fn into_model(self) -> FunctionProfile {
        FunctionProfile {
            name: self.name,
            id: self.fid.0,
            hash: self.hash.0,
            entries: self.exec.0,
            external_entries: self.r#extern.0,
            block_count: self.nblocks.0,
            blocks: self.blocks.into_iter().map(Block::into_model).collect(),
            outlines: Vec::new(),
            unused: unused(self.rest),
        }
    }
}

impl Block {
    fn into_model(self) -> BlockProfile {
        let call = |call: Call| profile::Call {
            offset: call.off.0,
            callee: call.fid.0,
            entry: call.disc.0,
            count: call.cnt.0,
            mispredictions: call.mis.0,
            probe: CallProbe { id: call.pp.0, inline_node: call.ppn.0, is_indirect: call.ind },
        };
        let edge = |edge: Successor| Edge { target: edge.bid.0, count: edge.cnt.0, mispredictions: edge.mis.0 };
        BlockProfile {
            index: self.bid.0,
            instructions: self.insns.0,
            hash: BlockHash(self.hash.0),
            count: self.exec.0,
            samples: self.events.0,
            calls: self.calls.into_iter().map(call).collect(),
            successors: self.succ.into_iter().map(edge).collect(),
            unused: unused(self.rest),
        }
    }
}

fn unused(rest: Mapping) -> Unused {
    let mut unused = Unused::default();
    for (key, value) in &rest {
        unused.push(on_one_line(key), on_one_line(value));
    }
    unused
}

/// A value in flow style, spaced as LLVM spaces it.
fn on_one_line(value: &Value) -> String {
    match value {
        Value::Null => "~".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => write::scalar(text, true).into_owned(),
        Value::Sequence(items) => format!("[ {} ]", items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")),
        Value::Mapping(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", on_one_line(key), on_one_line(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Tagged(tagged) => on_one_line(&tagged.value),
    }
}

/// An integer in LLVM's notation, which is not quite YAML's.
#[derive(Default)]
struct Int<T>(T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Int<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(IntVisitor(PhantomData))
    }
}

struct IntVisitor<T>(PhantomData<T>);

impl<T: TryFrom<u64>> Visitor<'_> for IntVisitor<T> {
    type Value = Int<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a whole number from 0 to 2^{} - 1", 8 * size_of::<T>())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Int<T>, E> {
        let whole = leading_integer(text.as_bytes()).filter(|(_, rest)| rest.is_empty());
        let value = whole.and_then(|(value, _)| T::try_from(value).ok());
        value.map(Int).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}
