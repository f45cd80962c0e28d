//! Function bounds from `.eh_frame`, and landing pads from the exception tables that it points to.

use std::ops::Range;

use gimli::{BaseAddresses, CieOrFde, DwEhPe, EhFrame, EndianSlice, LittleEndian, Pointer, Reader, UnwindSection};

use super::Elf;

/// A frame description entry.
pub struct Frame {
    pub address: u64,
    pub size: u64,
    pub exception_table: Option<u64>,
}

/// In address order. Damage ends the list early: symbols still give most functions' bounds.
pub fn frames(elf: &Elf) -> Vec<Frame> {
    let Some(section) = elf.section(".eh_frame") else { return Vec::new() };
    let mut eh_frame = EhFrame::new(elf.contents(section), LittleEndian);
    eh_frame.set_address_size(8);
    let bases = BaseAddresses::default().set_eh_frame(section.address);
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
                frames.push(Frame { address: fde.initial_address(), size: fde.len(), exception_table });
            }
        }
    }
    frames.sort_by_key(|frame| frame.address);
    frames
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
