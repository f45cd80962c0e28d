//! `.llvm_bb_addr_map`, versions 1 to 5: where the compiler's blocks lie, and their ids.

use gimli::{EndianSlice, LittleEndian, Reader as _};

use crate::support::Problem;

const ENTRY_COUNT: u16 = 1;
const FREQUENCIES: u16 = 1 << 1;
const PROBABILITIES: u16 = 1 << 2;
const SEVERAL_RANGES: u16 = 1 << 3;
const NO_BLOCKS: u16 = 1 << 4;
const CALL_ENDS: u16 = 1 << 5;
const HASHES: u16 = 1 << 6;
const COUNTS: u16 = 1 << 7;
/// The feature bits that each version knows, from version 1.
const KNOWN_FEATURES: [u16; 5] = [0, 0x1f, 0x3f, 0x7f, 0xff];

/// A function's entry in `.llvm_bb_addr_map`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MappedFunction {
    pub(crate) version: u8,
    pub address: u64,
    pub entry_count: Option<u64>,
    /// Range after range. Empty if the compiler was told to leave blocks out.
    pub blocks: Vec<MappedBlock>,
}

/// A block as the compiler numbered it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MappedBlock {
    /// A clone has its original's.
    pub id: u32,
    /// Which piece of a split function the block is in.
    pub range: u32,
    pub address: u64,
    pub size: u32,
    /// From the start of the block.
    pub call_ends: Vec<u32>,
    pub(crate) returns: bool,
    pub(crate) has_tail_call: bool,
    pub is_landing_pad: bool,
    pub(crate) can_fall_through: bool,
    pub has_indirect_branch: bool,
    pub hash: Option<u64>,
    pub frequency: Option<u64>,
    /// From the `g` line that the function was compiled with.
    pub count: Option<u64>,
    /// Each one's id, probability out of 2^31, and count from the `g` line.
    pub successors: Option<Vec<(u32, u32, Option<u64>)>>,
}

enum Fault {
    Version(u8),
    Features(u8, u16),
    Damaged,
}

impl From<gimli::Error> for Fault {
    fn from(_: gimli::Error) -> Self {
        Self::Damaged
    }
}

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

/// Decodes the bytes of `.llvm_bb_addr_map`, of version 1 to 5.
pub fn parse_address_map(section: &[u8]) -> Result<Vec<MappedFunction>, Problem> {
    let (mut bytes, mut functions) = (Bytes::new(section, LittleEndian), Vec::new());
    while !bytes.is_empty() {
        let offset = section.len() - bytes.len();
        let problem = |code, what: String, remedy| {
            Problem::new(code, format!("the record at byte {offset} of .llvm_bb_addr_map {what}"), remedy)
        };
        let supported = "build with a clang from 16 to 23";
        functions.push(function(&mut bytes).map_err(|fault| match fault {
            Fault::Version(version) => {
                problem("unknown_address_map", format!("has version {version}, and only 1 to 5 are known"), supported)
            }
            Fault::Features(version, features) => problem(
                "unknown_address_map",
                format!("has features {features:#x}, which version {version} cannot have"),
                supported,
            ),
            Fault::Damaged => problem("bad_address_map", "is cut short or damaged".to_owned(), "link the binary again"),
        })?);
    }
    Ok(functions)
}

fn function(bytes: &mut Bytes) -> Result<MappedFunction, Fault> {
    let version = bytes.read_u8()?;
    let known = KNOWN_FEATURES.get(usize::from(version).wrapping_sub(1)).ok_or(Fault::Version(version))?;
    let features = if version >= 5 { bytes.read_u16()? } else { bytes.read_u8()?.into() };
    let has = |feature: u16| features & feature != 0;
    if has(!known) || (has(NO_BLOCKS) && has(FREQUENCIES | PROBABILITIES)) {
        return Err(Fault::Features(version, features));
    }
    let mut function = MappedFunction { version, ..MappedFunction::default() };
    for range in 0..if has(SEVERAL_RANGES) { bytes.read_uleb128_u32()? } else { 1 } {
        let mut end = bytes.read_u64()?;
        if range == 0 {
            function.address = end;
        }
        let block_count = bytes.read_uleb128_u32()?;
        for position in 0..if has(NO_BLOCKS) { 0 } else { block_count } {
            let id = if version >= 2 { bytes.read_uleb128_u32()? } else { position };
            let block = MappedBlock { id, range, ..block(bytes, end, features)? };
            end = block.address.wrapping_add(block.size.into());
            function.blocks.push(block);
        }
    }
    function.entry_count = number_if(bytes, has(ENTRY_COUNT))?;
    for block in &mut function.blocks {
        block.frequency = number_if(bytes, has(FREQUENCIES))?;
        block.count = number_if(bytes, has(FREQUENCIES) && has(COUNTS))?;
        if let Some(count) = number_if(bytes, has(PROBABILITIES))? {
            let successor =
                |_| Ok((bytes.read_uleb128_u32()?, bytes.read_uleb128_u32()?, number_if(bytes, has(COUNTS))?));
            block.successors = Some((0..count).map(successor).collect::<Result<_, Fault>>()?);
        }
    }
    Ok(function)
}

/// Addresses wrap because linkers give discarded functions one that is all ones.
fn block(bytes: &mut Bytes, previous_end: u64, features: u16) -> Result<MappedBlock, Fault> {
    let address = previous_end.wrapping_add(bytes.read_uleb128_u32()?.into());
    let (mut size, mut call_ends) = (0u32, Vec::new());
    for _ in 0..number_if(bytes, features & CALL_ENDS != 0)?.unwrap_or(0) {
        size = size.checked_add(bytes.read_uleb128_u32()?).ok_or(Fault::Damaged)?;
        call_ends.push(size);
    }
    size = size.checked_add(bytes.read_uleb128_u32()?).ok_or(Fault::Damaged)?;
    let flags = Some(bytes.read_uleb128()?).filter(|&flags| flags < 32).ok_or(Fault::Damaged)?;
    let [returns, has_tail_call, is_landing_pad, can_fall_through, has_indirect_branch] =
        std::array::from_fn(|bit| flags >> bit & 1 == 1);
    let hash = (features & HASHES != 0).then(|| bytes.read_u64()).transpose()?;
    Ok(MappedBlock {
        address,
        size,
        call_ends,
        returns,
        has_tail_call,
        is_landing_pad,
        can_fall_through,
        has_indirect_branch,
        hash,
        ..MappedBlock::default()
    })
}

fn number_if(bytes: &mut Bytes, is_there: bool) -> Result<Option<u64>, Fault> {
    Ok(is_there.then(|| bytes.read_uleb128()).transpose()?)
}
