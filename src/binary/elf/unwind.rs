//! Function bounds from `.eh_frame`, and landing pads from the exception tables that it points to.

use std::ops::Range;

use gimli::{
    BaseAddresses, CieOrFde, DebugFrame, DwEhPe, EhFrame, EndianSlice, LittleEndian, Pointer, Reader, UnwindSection,
};

use super::Elf;

/// A frame description entry.
pub struct Frame {
    pub address: u64,
    pub size: u64,
    pub exception_table: Option<u64>,
    /// Of the entry, in its section.
    pub offset: u32,
}

fn section(elf: &Elf) -> Option<(EhFrame<EndianSlice<'_, LittleEndian>>, BaseAddresses)> {
    let section = elf.section(".eh_frame")?;
    let mut eh_frame = EhFrame::new(elf.contents(section), LittleEndian);
    eh_frame.set_address_size(8);
    // This only admits the rule for signed return addresses, whose number no other architecture here uses.
    eh_frame.set_vendor(gimli::Vendor::AArch64);
    Some((eh_frame, BaseAddresses::default().set_eh_frame(section.address)))
}

/// In address order. Damage ends the list early: symbols still give most functions' bounds.
pub fn frames(elf: &Elf) -> Vec<Frame> {
    let Some((eh_frame, bases)) = section(elf) else { return Vec::new() };
    let (mut frames, mut shared) = (Vec::new(), Vec::new());
    let mut entries = eh_frame.entries(&bases);
    while let Ok(Some(entry)) = entries.next() {
        match entry {
            CieOrFde::Cie(cie) => shared.push(cie),
            CieOrFde::Fde(partial) => {
                let parsed = partial.parse(|section, bases, offset| {
                    match shared.binary_search_by_key(&offset.0, |cie| cie.offset()) {
                        Ok(row) => Ok(shared[row].clone()),
                        Err(_) => section.cie_from_offset(bases, offset),
                    }
                });
                let Ok(fde) = parsed else { continue };
                let exception_table = match fde.lsda() {
                    Some(Pointer::Direct(address)) => Some(address),
                    _ => None,
                };
                let (address, size, offset) = (fde.initial_address(), fde.len(), fde.offset() as u32);
                frames.push(Frame { address, size, exception_table, offset });
            }
        }
    }
    frames.sort_by_key(|frame| frame.address);
    frames
}

/// What the unwind data says of one register at one instruction.
pub struct FrameRule {
    /// The frame's address counts from it.
    pub is_base: bool,
    pub is_saved: bool,
}

/// `frame` is a [`Frame::offset`], and `register` has DWARF's numbering.
pub fn frame_rule(elf: &Elf, frame: u32, address: u64, register: gimli::Register) -> Option<FrameRule> {
    let (eh_frame, bases) = section(elf)?;
    rule_in(&eh_frame, &bases, frame as usize, address, register)
}

fn rule_in<'a, S: UnwindSection<EndianSlice<'a, LittleEndian>>>(
    section: &S,
    bases: &BaseAddresses,
    entry: usize,
    address: u64,
    register: gimli::Register,
) -> Option<FrameRule> {
    let fde = section.fde_from_offset(bases, entry.into(), S::cie_from_offset).ok()?;
    let mut context = gimli::UnwindContext::new();
    let row = fde.unwind_info_for_address(section, bases, &mut context, address).ok()?;
    Some(FrameRule {
        is_base: matches!(*row.cfa(), gimli::CfaRule::RegisterAndOffset { register: base, .. } if base == register),
        is_saved: matches!(row.register(register), Some(gimli::RegisterRule::Offset(_))),
    })
}

/// `.debug_frame`, where Go and `-fno-asynchronous-unwind-tables` keep unwind data. llvm-bolt does not read it, so it
/// gives no function its bounds.
#[derive(Default)]
pub struct DebugFrames {
    bytes: Vec<u8>,
    /// Each entry's first address and its offset, sorted.
    entries: Vec<(u64, usize)>,
}

impl DebugFrames {
    pub fn read(elf: &Elf) -> Self {
        let bytes = elf.inflated(".debug_frame").unwrap_or_default().into_owned();
        let (section, bases, mut found) = (Self::section(&bytes), BaseAddresses::default(), Vec::new());
        let mut entries = section.entries(&bases);
        while let Ok(Some(entry)) = entries.next() {
            if let CieOrFde::Fde(partial) = entry
                && let Ok(fde) = partial.parse(DebugFrame::cie_from_offset)
            {
                found.push((fde.initial_address(), fde.offset()));
            }
        }
        found.sort_unstable();
        Self { entries: found, bytes }
    }

    fn section(bytes: &[u8]) -> DebugFrame<EndianSlice<'_, LittleEndian>> {
        let mut section = DebugFrame::new(bytes, LittleEndian);
        section.set_address_size(8);
        section.set_vendor(gimli::Vendor::AArch64);
        section
    }

    /// Like [`frame_rule`].
    pub fn rule(&self, address: u64, register: gimli::Register) -> Option<FrameRule> {
        let &(_, entry) = self.entries[..self.entries.partition_point(|&(start, _)| start <= address)].last()?;
        rule_in(&Self::section(&self.bytes), &BaseAddresses::default(), entry, address, register)
    }
}

/// Code whose calls unwind to one landing pad.
pub struct CallRange {
    /// From the start of the function.
    pub offsets: Range<u64>,
    pub landing_pad: u64,
}

/// The call-site table of the function at `function`, or `None` if it is damaged.
pub fn call_ranges(elf: &Elf, table: u64, function: u64) -> Option<Vec<CallRange>> {
    let mut reader = EndianSlice::new(elf.bytes_at(table)?, LittleEndian);
    let base = match DwEhPe(reader.read_u8().ok()?) {
        gimli::DW_EH_PE_omit => function,
        encoding if encoding.application() == gimli::DW_EH_PE_pcrel => {
            read_value(&mut reader, encoding)?.wrapping_add(table + 1)
        }
        encoding => read_value(&mut reader, encoding)?,
    };
    if DwEhPe(reader.read_u8().ok()?) != gimli::DW_EH_PE_omit {
        reader.read_uleb128().ok()?;
    }
    let encoding = DwEhPe(reader.read_u8().ok()?);
    let length = reader.read_uleb128().ok()?;
    let mut sites = reader.split(length as usize).ok()?;

    let mut ranges: Vec<CallRange> = Vec::new();
    let mut previous_end = 0;
    while !sites.is_empty() {
        let [start, length, pad] = [(); 3].map(|()| read_value(&mut sites, encoding));
        let offsets = start?..start?.checked_add(length?)?;
        // With basic-block sections, one table's length also spans the tables of the function's later parts.
        if offsets.start < previous_end {
            break;
        }
        previous_end = offsets.end;
        sites.read_uleb128().ok()?;
        if pad? != 0 {
            ranges.push(CallRange { offsets, landing_pad: base.wrapping_add(pad?) });
        }
    }
    Some(ranges)
}

fn read_value(reader: &mut EndianSlice<LittleEndian>, encoding: DwEhPe) -> Option<u64> {
    match encoding.format() {
        gimli::DW_EH_PE_uleb128 => reader.read_uleb128().ok(),
        gimli::DW_EH_PE_udata4 => reader.read_u32().ok().map(u64::from),
        gimli::DW_EH_PE_sdata4 => reader.read_i32().ok().map(|value| value as u64),
        gimli::DW_EH_PE_absptr | gimli::DW_EH_PE_udata8 | gimli::DW_EH_PE_sdata8 => reader.read_u64().ok(),
        _ => None,
    }
}
