//! The values on a cluster file's lines, and the errors that clang gives for them.

use super::model::{BlockCount, BlockId, PrefetchHint};
use crate::support::Problem;

pub fn syntax(cause: impl Into<String>, remedy: &str) -> Problem {
    Problem::new("bad_clusters", cause, remedy)
}

/// Text from the file, short and printable.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).flat_map(char::escape_debug).collect();
    format!("'{start}{}'", if text.chars().count() > 60 { "..." } else { "" })
}

pub fn add_all<'a, T>(
    list: &mut Vec<T>,
    values: impl Iterator<Item = &'a str>,
    mut parse: impl FnMut(&str) -> Result<T, Problem>,
) -> Result<(), Problem> {
    for value in values {
        list.push(parse(value)?);
    }
    Ok(())
}

const ONLY_NUMBERS: &str = "write decimal numbers with single spaces between them, and comments on lines of their own";

pub fn decimal(text: &str) -> Option<u64> {
    if text.starts_with('+') { None } else { text.parse().ok() }
}

pub fn unsigned(text: &str) -> Result<u64, Problem> {
    decimal(text).ok_or_else(|| syntax(format!("unsigned integer expected: {}", quoted(text)), ONLY_NUMBERS))
}

/// Like clang, keeps the low 32 bits of each number.
pub fn block_id(text: &str) -> Result<BlockId, Problem> {
    let (base, clone) = text.split_once('.').unwrap_or((text, "0"));
    if clone.contains('.') {
        return Err(syntax(format!("unable to parse basic block id: {}", quoted(text)), "write BLOCK or BLOCK.CLONE"));
    }
    let number = |what: &str, text: &str| {
        let cause = || format!("unable to parse {what} id: {}: unsigned integer expected", quoted(text));
        decimal(text).map(|number| number as u32).ok_or_else(|| syntax(cause(), ONLY_NUMBERS))
    };
    Ok(BlockId { base: number("BB", base)?, clone: number("clone", clone)? })
}

pub fn block_count(text: &str) -> Result<BlockCount, Problem> {
    let mut successors = Vec::new();
    add_all(&mut successors, text.split(','), |pair| {
        let (block, count) = pair.split_once(':').unwrap_or((pair, ""));
        Ok((block_id(block)?, unsigned(count)?))
    })?;
    let (block, count) = successors.remove(0);
    Ok(BlockCount { block, count, successors })
}

pub fn block_hash(text: &str) -> Result<(u32, u64), Problem> {
    let (block, hash) = text.split_once(':').unwrap_or((text, ""));
    let block = unsigned(block)? as u32;
    let wrong =
        || syntax(format!("unsigned integer expected in hex format: {}", quoted(hash)), "write BLOCK:HASH, without 0x");
    if hash.starts_with('+') {
        return Err(wrong());
    }
    Ok((block, u64::from_str_radix(hash, 16).map_err(|_| wrong())?))
}

pub fn prefetch_target(text: &str) -> Result<(BlockId, u32), Problem> {
    let wrong = || syntax(format!("Callsite target expected: {}", quoted(text)), "write BLOCK,CALL");
    let (block, call) = text.split_once(',').filter(|(_, call)| !call.contains(',')).ok_or_else(wrong)?;
    Ok((block_id(block)?, unsigned(call)? as u32))
}

pub fn prefetch_hint(text: &str) -> Result<PrefetchHint, Problem> {
    let wrong = || syntax(format!("Prefetch hint expected: {}", quoted(text)), "write BLOCK,CALL FUNCTION,BLOCK,CALL");
    let (site, target) = text.split_once(' ').ok_or_else(wrong)?;
    let (function, target) = target.split_once(',').filter(|(name, _)| !name.contains(' ')).ok_or_else(wrong)?;
    Ok(PrefetchHint { site: prefetch_target(site)?, function: function.to_owned(), target: prefetch_target(target)? })
}
