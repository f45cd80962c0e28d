//! What comes before the records: the events, and the build ids of the files that were sampled.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use gimli::{EndianSlice, LittleEndian, Reader as _};
use linux_perf_data::linux_perf_event_reader::{AttrFlags, RecordParseInfo, SampleFormat};
use linux_perf_data::{DsoKey, Endianness, Feature, PerfFile, PerfFileReader, UserRecordType};
use rustc_hash::FxHashMap;

use crate::profile::input::Input;
use crate::profile::perf::image::KERNEL;
use crate::profile::text;
use crate::support::Problem;

const PIPE_HEADER_SIZE: usize = 16;
/// Of a record's type, flags and size.
pub const RECORD_HEADER_SIZE: usize = 8;
/// The descriptions of thousands of events and processors fit many times over.
const LARGEST_PIPE_PREAMBLE: usize = 64 << 20;
const BUFFER_SIZE: usize = 256 << 10;

pub type Bytes<'a> = EndianSlice<'a, LittleEndian>;
pub type Source = BufReader<Box<dyn Read + Send>>;

pub struct Header {
    /// At least one.
    pub events: Vec<Event>,
    /// The row of `events` for each id that records carry.
    pub event_rows: FxHashMap<u64, usize>,
    /// In hex, by path.
    pub build_ids: FxHashMap<Vec<u8>, String>,
}

pub struct Event {
    pub name: String,
    pub layout: RecordParseInfo,
    /// As the file has it: the crate drops bits that decide a sample's length.
    pub read_format: u64,
    excludes_user_chain: bool,
}

impl Event {
    /// Whether it was recorded with `--call-graph dwarf`.
    pub fn copies_stacks(&self) -> bool {
        self.excludes_user_chain && self.layout.sample_format.contains(SampleFormat::STACK_USER)
    }
}

/// An event's `perf_event_attr` and its ids, as bytes.
type Attribute<'a> = (&'a [u8], &'a [u8]);

pub fn damaged(detail: impl std::fmt::Display) -> Problem {
    Problem::new("malformed_samples", format!("this perf.data is damaged: {detail}"), "copy or record it again")
}

/// For a recording that only perf can decode, given these options.
pub fn left_to_perf(what: &str, options: &str) -> Problem {
    let remedy = format!("give the output of `perf script --show-mmap-events {options}` instead");
    Problem::new("undecoded_perf_data", format!("this perf.data holds {what}"), remedy)
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The header, and the records behind it.
pub fn open(input: Input) -> Result<(Header, Source), Problem> {
    if input.start().get(8..PIPE_HEADER_SIZE) == Some(&(PIPE_HEADER_SIZE as u64).to_le_bytes()) {
        open_pipe(input.into_reader())
    } else {
        open_file(input.into_file()?)
    }
}

fn open_file(mut file: File) -> Result<(Header, Source), Problem> {
    // SAFETY: as for every input, nothing rewrites the file while we read it.
    let bytes = unsafe { memmap2::Mmap::map(&file) }.map_err(damaged)?;
    let (attributes, data) = check_sections(&bytes).ok_or_else(|| {
        let cause = "this perf.data is cut short or damaged: its header points past its end";
        Problem::new("truncated_profile", cause, "copy it again, and let perf record end by itself or with SIGINT")
    })?;
    if data.is_empty() {
        let cause = "this perf.data has no records, as when perf record was killed or is still running";
        return Err(Problem::new("empty_profile", cause, "let perf record end by itself or with SIGINT"));
    }
    let header = describe(PerfFileReader::parse_file(Cursor::new(&*bytes)).map_err(damaged)?.perf_file, &attributes)?;
    file.seek(SeekFrom::Start(data.start as u64)).map_err(damaged)?;
    Ok((header, BufReader::with_capacity(BUFFER_SIZE, Box::new(file.take(data.len() as u64)))))
}

/// The attributes and the place of the records, if every section lies within the file. The crate would size its
/// buffers by whatever the header claims.
fn check_sections(file: &[u8]) -> Option<(Vec<Attribute<'_>>, Range<usize>)> {
    let section = |bytes: &mut Bytes| {
        let (start, size) = (bytes.read_u64().ok()? as usize, bytes.read_u64().ok()? as usize);
        Some(start..start.checked_add(size).filter(|&end| end <= file.len())?)
    };
    let mut header = Bytes::new(file.get(16..104)?, LittleEndian);
    let entry_size = Some(header.read_u64().ok()? as usize).filter(|&size| size > 16)?;
    let (entries, data, event_types) = (section(&mut header)?, section(&mut header)?, section(&mut header)?);
    if data.is_empty() {
        return Some((Vec::new(), data));
    }
    let mut attributes = Vec::new();
    for entry in file[entries].chunks_exact(entry_size) {
        let (attribute, ids) = entry.split_at(entry_size - 16);
        attributes.push((attribute, &file[section(&mut Bytes::new(ids, LittleEndian))?]));
    }
    let mut features = Bytes::new(&file[data.end..], LittleEndian);
    let mut total = attributes.iter().map(|(_, ids)| ids.len()).sum::<usize>();
    for feature in (0..256).filter(|&bit| header.slice()[bit / 8] >> (bit % 8) & 1 == 1) {
        let content = &file[section(&mut features)?];
        check_feature(feature as u64, content)?;
        total += content.len();
    }
    (event_types.is_empty() && total <= file.len()).then_some((attributes, data))
}

fn check_feature(feature: u64, content: &[u8]) -> Option<()> {
    if feature == u64::from(Feature::EVENT_DESC.0) {
        let mut bytes = Bytes::new(content, LittleEndian);
        let (events, attribute_size) = (bytes.read_u32().ok()?, bytes.read_u32().ok()?);
        for _ in 0..events {
            bytes.skip(attribute_size as usize).ok()?;
            let (ids, name_size) = (bytes.read_u32().ok()?, bytes.read_u32().ok()?);
            bytes.skip(name_size as usize + 8 * ids as usize).ok()?;
        }
    }
    Some(())
}

/// A pipe starts with records that stand for a file's sections.
fn open_pipe(mut pipe: impl Read + Send + 'static) -> Result<(Header, Source), Problem> {
    let (mut preamble, mut spans, mut next) = (vec![0; PIPE_HEADER_SIZE], Vec::new(), [0; RECORD_HEADER_SIZE]);
    pipe.read_exact(&mut preamble).map_err(damaged)?;
    loop {
        pipe.read_exact(&mut next).map_err(|_| text::no_records())?;
        let (kind, _, size) = record_header(next)?;
        let is_attribute = kind == UserRecordType::PERF_HEADER_ATTR.record_type().0;
        if !is_attribute && kind != UserRecordType::PERF_HEADER_FEATURE.record_type().0 {
            break;
        }
        if preamble.len() > LARGEST_PIPE_PREAMBLE {
            return Err(damaged("its descriptions have no end"));
        }
        preamble.extend(next);
        let body = preamble.len()..preamble.len() + size;
        preamble.resize(body.end, 0);
        pipe.read_exact(&mut preamble[body.clone()]).map_err(|_| text::cut_off())?;
        spans.push((is_attribute, body));
    }
    let mut attributes = Vec::new();
    for (is_attribute, body) in spans {
        let checked = preamble[body.clone()].split_first_chunk::<8>().and_then(|(first, rest)| {
            let first = u64::from_le_bytes(*first);
            if is_attribute {
                attributes.push(preamble[body].split_at_checked((first >> 32) as usize)?);
                return Some(());
            }
            check_feature(first & u64::from(u32::MAX), rest)
        });
        checked.ok_or_else(|| damaged("a description is shorter than its fields"))?;
    }
    let header = describe(PerfFileReader::parse_pipe(&preamble[..]).map_err(damaged)?.perf_file, &attributes)?;
    Ok((header, BufReader::with_capacity(BUFFER_SIZE, Box::new(Cursor::new(next).chain(pipe)))))
}

/// A record's type, its flags and the size of its body.
pub fn record_header([a, b, c, d, e, f, g, h]: [u8; RECORD_HEADER_SIZE]) -> Result<(u32, u16, usize), Problem> {
    let size = usize::from(u16::from_le_bytes([g, h])).checked_sub(RECORD_HEADER_SIZE);
    Ok((
        u32::from_le_bytes([a, b, c, d]),
        u16::from_le_bytes([e, f]),
        size.ok_or_else(|| damaged("a record has no size"))?,
    ))
}

fn describe(file: PerfFile, attributes: &[Attribute]) -> Result<Header, Problem> {
    const READ_FORMAT_AT: usize = 32;
    if file.features().has_feature(Feature::DIR_FORMAT) {
        return Err(left_to_perf(
            "only the head of a recording made with --threads",
            "-i FOLDER -F pid,event,ip,sym,dso",
        ));
    }
    let described = file.event_attributes();
    if described.len() != attributes.len() {
        return Err(damaged("its two lists of events differ"));
    }
    let mut header = Header { events: Vec::new(), event_rows: FxHashMap::default(), build_ids: FxHashMap::default() };
    for (row, (description, (bytes, ids))) in described.iter().zip(attributes).enumerate() {
        let read_format = bytes.get(READ_FORMAT_AT..).and_then(<[u8]>::first_chunk).copied();
        let unnamed = || if described.len() > 1 { format!("event-{row}") } else { String::new() };
        header.events.push(Event {
            name: description.name.clone().unwrap_or_else(unnamed),
            layout: RecordParseInfo::new(&description.attr, Endianness::LittleEndian),
            read_format: read_format.map_or(0, u64::from_le_bytes),
            excludes_user_chain: description.attr.flags.contains(AttrFlags::EXCLUDE_CALLCHAIN_USER),
        });
        header.event_rows.extend(ids.as_chunks().0.iter().map(|&id| (u64::from_le_bytes(id), row)));
    }
    for (key, info) in file.build_ids().map_err(damaged)? {
        header.build_ids.insert(if key == DsoKey::Kernel { KERNEL.to_vec() } else { info.path }, hex(&info.build_id));
    }
    Ok(header)
}
