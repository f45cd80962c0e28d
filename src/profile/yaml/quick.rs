//! Reads the layout that llvm-bolt and merge-fdata write. At anything else it gives up, and says only where.

use memchr::memmem;
use rayon::prelude::*;

use super::general;
use super::scanner::{Scanner, Seen};
use crate::binary::BlockHash;
use crate::profile::text::pieces;
use crate::profile::{BlockProfile, Call, Edge, FunctionProfile, Profile};

const PIECE_SIZE: usize = 128 << 10;
const FUNCTIONS_KEY: &[u8] = b"\nfunctions:";
const FUNCTION_START: &[u8] = b"  - ";
const FUNCTION_INDENT: usize = 4;
const BLOCK_INDENT: usize = 8;

/// A document whose list of functions starts as BOLT's does.
pub struct Layout<'a> {
    text: &'a [u8],
    /// Where the first function starts.
    start: usize,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a [u8]) -> Option<Self> {
        let key_end = memmem::find(text, FUNCTIONS_KEY)? + FUNCTIONS_KEY.len();
        let mut scanner = Scanner(&text[key_end..]);
        scanner.end_line()?;
        scanner.0.strip_prefix(b"  - name:  ")?;
        Some(Self { text, start: text.len() - scanner.0.len() })
    }

    /// The profile, or else the offset at which the text departs from the layout.
    pub fn read(&self) -> Result<Profile, usize> {
        let (head, body) = self.text.split_at(self.start);
        let parsed: Vec<_> = (pieces(body, PIECE_SIZE, b"\n  - ").into_par_iter())
            .map(|piece| {
                let mut scanner = Scanner(&body[piece.clone()]);
                (functions(&mut scanner), piece.end - scanner.0.len(), piece.end)
            })
            .collect();
        let mut all = Vec::with_capacity(parsed.iter().flat_map(|piece| &piece.0).map(Vec::len).sum());
        let mut end = 0;
        for (functions, stop, piece_end) in parsed {
            all.extend(functions.ok_or(head.len() + stop)?);
            end = stop;
            if stop < piece_end {
                break;
            }
        }
        let tail = &body[end..];
        let rest = [head, b"  []\n", tail].concat();
        let profile = general::check_size(&rest).and_then(|()| general::read(&rest)).map_err(|_| head.len() + end)?;
        // Otherwise what looked like the list lies within quotes or brackets.
        general::is_complete(head).then_some(Profile { functions: all, ..profile }).ok_or(head.len())
    }
}

/// Reads up to the first line that is not indented.
fn functions(scanner: &mut Scanner) -> Option<Vec<FunctionProfile>> {
    let (mut functions, mut blocks) = (Vec::new(), Vec::new());
    while scanner.0.starts_with(b" ") {
        scanner.expect(FUNCTION_START)?;
        functions.push(function(scanner, &mut blocks)?);
    }
    Some(functions)
}

fn function(scanner: &mut Scanner, blocks: &mut Vec<BlockProfile>) -> Option<FunctionProfile> {
    let mut function = FunctionProfile::default();
    let mut seen = Seen::default();
    loop {
        match scanner.key()? {
            b"name" => function.name = seen.once(0, scanner.name())?,
            b"fid" => function.id = seen.once(1, scanner.integer())?,
            b"hash" => function.hash = seen.once(2, scanner.integer())?,
            b"exec" => function.entries = seen.once(3, scanner.integer())?,
            b"nblocks" => function.block_count = seen.once(4, scanner.integer())?,
            b"extern" => function.external_entries = seen.once(5, scanner.integer())?,
            b"blocks" => {
                seen.once(6, scanner.end_line())?;
                while scanner.expect(b"      - ").is_some() {
                    blocks.push(block(scanner)?);
                }
                // Sized exactly, while the scratch list keeps its room for the next function.
                function.blocks = Vec::with_capacity(blocks.len());
                function.blocks.append(blocks);
                if scanner.indented_by(FUNCTION_INDENT) {
                    continue;
                }
                break;
            }
            key => scanner.unused(key, &mut function.unused)?,
        }
        scanner.end_line()?;
        if !scanner.indented_by(FUNCTION_INDENT) {
            break;
        }
    }
    seen.has_first(5).then_some(function)
}

fn block(scanner: &mut Scanner) -> Option<BlockProfile> {
    let mut block = BlockProfile::default();
    let mut seen = Seen::default();
    loop {
        match scanner.key()? {
            b"bid" => block.index = seen.once(0, scanner.integer())?,
            b"insns" => block.instructions = seen.once(1, scanner.integer())?,
            b"hash" => block.hash = BlockHash(seen.once(2, scanner.integer())?),
            b"exec" => block.count = seen.once(3, scanner.integer())?,
            b"events" => block.samples = seen.once(4, scanner.integer())?,
            b"succ" => seen.once(5, scanner.list(|scanner| edge(scanner).map(|edge| block.successors.push(edge))))?,
            b"calls" => {
                block.calls.reserve_exact(1);
                seen.once(6, scanner.list(|scanner| call(scanner).map(|call| block.calls.push(call))))?;
            }
            key => scanner.unused(key, &mut block.unused)?,
        }
        scanner.end_line()?;
        if !scanner.indented_by(BLOCK_INDENT) {
            return seen.has_first(2).then_some(block);
        }
    }
}

fn edge(scanner: &mut Scanner) -> Option<Edge> {
    let mut edge = Edge::default();
    let mut seen = Seen::default();
    scanner.mapping(|scanner, key| {
        match key {
            b"bid" => edge.target = seen.once(0, scanner.integer())?,
            b"cnt" => edge.count = seen.once(1, scanner.integer())?,
            b"mis" => edge.mispredictions = seen.once(2, scanner.integer())?,
            _ => return None,
        }
        Some(())
    })?;
    seen.has_first(2).then_some(edge)
}

fn call(scanner: &mut Scanner) -> Option<Call> {
    let mut call = Call::default();
    let mut seen = Seen::default();
    scanner.mapping(|scanner, key| {
        match key {
            b"off" => call.offset = seen.once(0, scanner.integer())?,
            b"fid" => call.callee = seen.once(1, scanner.integer())?,
            b"cnt" => call.count = seen.once(2, scanner.integer())?,
            b"disc" => call.entry = seen.once(3, scanner.integer())?,
            b"mis" => call.mispredictions = seen.once(4, scanner.integer())?,
            b"pp" => call.probe.id = seen.once(5, scanner.integer())?,
            b"ppn" => call.probe.inline_node = seen.once(6, scanner.integer())?,
            b"ind" => call.probe.is_indirect = seen.once(7, scanner.expect(b"true").map(|()| true))?,
            _ => return None,
        }
        Some(())
    })?;
    seen.has_first(3).then_some(call)
}
