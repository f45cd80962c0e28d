//! The lines between samples that say what is mapped where.

use memchr::memmem;

use super::fields::{after, hex};
use crate::profile::numbers::leading_number;
use crate::profile::perf::image::Image;
use crate::profile::perf::mappings::{Mapped, Mappings};

pub const MARK: &[u8] = b"PERF_RECORD_";

/// Skips the kinds of line that change no mapping. `None` if the line is damaged.
pub fn apply(line: &[u8], mappings: &mut Mappings, image: &Image) -> Option<()> {
    let Some(line) = after(line, MARK) else { return Some(()) };
    let number = |text| leading_number::<10>(text).map(|(number, _)| number);
    if line.starts_with(b"MMAP") {
        map(after(line, b" ")?.trim_ascii_start(), mappings, image)?;
    } else if let Some(rest) = line.strip_prefix(b"FORK(") {
        // `FORK(CHILD:THREAD):(PARENT:THREAD)`
        mappings.fork(number(after(rest, b"(")?)?, number(rest)?);
    } else if line.starts_with(b"COMM exec:") {
        // `COMM exec: NAME:PROCESS/THREAD`
        mappings.exec(number(&line[memchr::memrchr(b':', line)? + 1..])?);
    }
    Some(())
}

/// `7/7: [0x1000(0x2000) @ 0 00:00 0 0]: r-xp /bin/app`
fn map(text: &[u8], mappings: &mut Mappings, image: &Image) -> Option<()> {
    let process = leading_number::<10>(text).map(|(process, _)| process);
    let (start, rest) = hex(after(text, b"[")?)?;
    let (size, rest) = hex(after(rest, b"(")?)?;
    let (offset, rest) = hex(after(rest, b"@ ")?)?;
    let (identity, rest) = rest.split_at(memmem::find(rest, b"]: ")?);
    let rest = rest[3..].trim_ascii();
    let (protection, path) = (&rest[..memchr::memchr(b' ', rest)?], after(rest, b" ")?);
    let build_id = after(identity, b"<").and_then(|id| id.strip_suffix(b">")).unwrap_or_default();
    if protection.contains(&b'x') {
        mappings.map(&Mapped { process, start, size, offset, path, build_id }, image);
    }
    Some(())
}
