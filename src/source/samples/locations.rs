//! Where LLVM takes an instruction to be: its line from the function's first, and a block of that line.

use crate::binary::{Binary, InlineFrame, LineRow, Lines};
use crate::profile::llvm_sample::Location;
use crate::support::Problem;

const REBUILD: &str = "build it with clang -g -fdebug-info-for-profiling, or rustc -Cdebuginfo=limited";

/// A number in a packed discriminator, and the bits above it. It is 0 and one bit long if the lowest is set. Otherwise
/// it is five bits in seven or, if the seventh is set, twelve bits in fourteen.
fn unpack(packed: u32) -> (u32, u32) {
    let low = packed >> 1 & 0x1F;
    match (packed & 1, packed & 0x40) {
        (1, _) => (0, packed >> 1),
        (_, 0) => (low, packed >> 7),
        _ => (low | (packed >> 7 & 0x7F) << 5, packed >> 14),
    }
}

fn location(function: &InlineFrame, line: u32, discriminator: u32) -> Location {
    Location { offset: line.wrapping_sub(function.first_line) as u16, discriminator: unpack(discriminator).0 }
}

pub fn of_row(lines: &Lines, row: &LineRow) -> Location {
    location(&lines.frames[row.frame as usize], row.line, row.discriminator)
}

/// Of the call, in its caller. `None` for the function itself.
pub fn of_call(lines: &Lines, frame: &InlineFrame) -> Option<Location> {
    Some(location(&lines.frames[frame.parent? as usize], frame.call_line, frame.call_discriminator))
}

/// How many rounds of its loop one run of an unrolled or vectorised instruction stands for.
pub fn duplication(row: &LineRow) -> u32 {
    unpack(unpack(row.discriminator).1).0.max(1)
}

pub fn row_at(lines: &Lines, offset: u32) -> &LineRow {
    &lines.rows[lines.rows.partition_point(|row| row.offset <= offset).saturating_sub(1)]
}

/// Refuses a binary whose discriminators mean something else.
pub fn check_discriminators(binary: &Binary) -> Result<(), Problem> {
    let (cause, flag) = if binary.section(".pseudo_probe").is_some() {
        ("has pseudo-probes", "-fpseudo-probe-for-profiling")
    } else if binary.data_symbols().any(|name| name == "__llvm_fs_discriminator__") {
        ("has flow-sensitive discriminators", "-mllvm -enable-fs-discriminator")
    } else {
        return Ok(());
    };
    let remedy = format!("build it with -fdebug-info-for-profiling and without {flag}");
    let cause = format!("{cause}, and only sample profiles by line are supported");
    Err(Problem::new("unsupported_debug_data", cause, remedy).in_file(binary.path()))
}

pub fn no_first_lines(binary: &Binary) -> Problem {
    let cause = "has no debug data that says on which line its functions start, which a sample profile counts from";
    Problem::new("no_debug_data", cause, REBUILD).in_file(binary.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discriminators_are_unpacked() {
        let unpacked =
            |discriminator| (unpack(discriminator).0, duplication(&LineRow { discriminator, ..Default::default() }));
        // Nothing; base 3; factor 4; base 1 and factor 8; base 33; base 33 and factor 2.
        assert_eq!([0, 6, 17, 2050, 194, 65730].map(unpacked), [(0, 1), (3, 1), (0, 4), (1, 8), (33, 1), (33, 2)]);
    }
}
