//! The fields of a sample record, in the order of `perf_event.h`, up to the branch stack.

use gimli::{LittleEndian, Reader as _};
use linux_perf_data::linux_perf_event_reader::{BranchSampleFormat, SampleFormat};

use super::header::{Bytes, Event};
use crate::profile::perf::addresses::Addresses;
use crate::profile::perf::sample::{Frame, Record, Sample};

/// From here up, an entry of a call chain says whose frames follow.
const FIRST_MARK: u64 = -4095i64 as u64;
const DEFERRED_MARK: u64 = -640i64 as u64;

/// Bits of a branch's flags.
const MISPREDICTED: u64 = 1;
const SPECULATION: u64 = 3 << 24;
const WRONG_PATH: u64 = 1 << 24;
const NOT_TAKEN: u64 = 1 << 33;

/// `None` if the record ends too soon.
pub fn read(
    body: &[u8],
    event: &Event,
    wants_stack: bool,
    sample: &mut Sample,
    addresses: &mut Addresses,
) -> Option<()> {
    let (mut bytes, format) = (Bytes::new(body, LittleEndian), event.layout.sample_format);
    let mut field = |which| if format.contains(which) { bytes.read_u64().ok().map(Some) } else { Some(None) };
    field(SampleFormat::IDENTIFIER)?;
    let (instruction, thread) = (field(SampleFormat::IP)?, field(SampleFormat::TID)?);
    for unused in [
        SampleFormat::TIME,
        SampleFormat::ADDR,
        SampleFormat::ID,
        SampleFormat::STREAM_ID,
        SampleFormat::CPU,
        SampleFormat::PERIOD,
    ] {
        field(unused)?;
    }
    if format.contains(SampleFormat::READ) {
        skip_counters(&mut bytes, event.read_format)?;
    }
    sample.clear();
    addresses.switch_to(thread.map(|both| u64::from(both as u32)));
    if format.contains(SampleFormat::CALLCHAIN) {
        let length = bytes.read_u64().ok()?;
        let chain = words(&mut bytes, length)?.iter().map(|&word| u64::from_le_bytes(word));
        if wants_stack {
            let entries = chain.take_while(|&entry| entry != DEFERRED_MARK);
            sample.frames.extend(entries.filter(|&entry| entry < FIRST_MARK).map(Frame::at));
        }
    }
    if sample.frames.is_empty() {
        sample.frames.extend(instruction.map(Frame::at));
    }
    if format.contains(SampleFormat::RAW) {
        let size = bytes.read_u32().ok()?;
        bytes.skip(size as usize).ok()?;
    }
    if format.contains(SampleFormat::BRANCH_STACK) {
        read_branches(&mut bytes, event.layout.branch_sample_format, sample, addresses)?;
    }
    Some(())
}

fn words<'a>(bytes: &mut Bytes<'a>, count: u64) -> Option<&'a [[u8; 8]]> {
    Some(bytes.split(usize::try_from(count).ok()?.checked_mul(8)?).ok()?.slice().as_chunks().0)
}

/// The counters that `:S` adds.
fn skip_counters(bytes: &mut Bytes, read_format: u64) -> Option<()> {
    const TIMES: u64 = 0b11;
    const ID_AND_LOST: u64 = 0b10100;
    const GROUP: u64 = 0b1000;
    let counters = if read_format & GROUP != 0 { bytes.read_u64().ok()? } else { 1 };
    words(bytes, (read_format & TIMES).count_ones().into())?;
    words(bytes, counters.checked_mul(1 + u64::from((read_format & ID_AND_LOST).count_ones()))?).map(drop)
}

fn read_branches(
    bytes: &mut Bytes,
    format: BranchSampleFormat,
    sample: &mut Sample,
    addresses: &mut Addresses,
) -> Option<()> {
    let count = bytes.read_u64().ok()?;
    if format.contains(BranchSampleFormat::HW_INDEX) {
        bytes.read_u64().ok()?;
    }
    let records =
        words(bytes, count.checked_mul(3)?)?.as_chunks::<3>().0.iter().map(|record| record.map(u64::from_le_bytes));
    if format.contains(BranchSampleFormat::CALL_STACK) {
        // The records are the open calls, and take the place of the chain beyond its first user frame.
        let leaf = sample.frames.iter().position(|frame| !frame.is_in_kernel());
        sample.frames.truncate(leaf.map_or(usize::MAX, |leaf| leaf + 1));
        sample.frames.extend(records.map(|[from, ..]| Frame::at(from)));
        sample.holds_calls = true;
        return Some(());
    }
    for [from, to, flags] in records.filter(|[.., flags]| flags & SPECULATION != WRONG_PATH) {
        let (is_mispredicted, is_taken) = (flags & MISPREDICTED != 0, flags & NOT_TAKEN == 0);
        sample.push_branch(Record { from, to, is_mispredicted, is_taken }, addresses);
    }
    Some(())
}
