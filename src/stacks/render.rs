//! Stacks as folded text, and sample by sample.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{Frame, Labels, Origin, Stacks};
use crate::binary::Binary;
use crate::names;

/// One line for each distinct stack: names from root to leaf joined by `;`, then a count.
pub fn write_folded(stacks: &Stacks, labels: &Labels, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = BTreeMap::<String, u64>::new();
    for stack in &stacks.stacks {
        let names: Vec<_> = labels.of(&stack.frames).map(|label| &*label.name).collect();
        *lines.entry(names.join(";")).or_default() += stack.count;
    }
    lines.iter().try_for_each(|(line, count)| writeln!(out, "{line} {count}"))
}

/// One line for each sample, with symbols and offsets: `main+0x2c;relay+0x11[tail];leaf+0x9`.
pub fn write_samples(stacks: &Stacks, binary: &Binary, out: &mut dyn Write) -> io::Result<()> {
    let lines: Vec<_> = stacks.stacks.iter().map(|stack| exact_line(&stack.frames, binary)).collect();
    stacks.order.iter().try_for_each(|&row| out.write_all(&names::to_bytes(&lines[row as usize])))
}

/// In this notation a tail call is one jump below one call, so those for which either is not known are left out.
fn exact_line(frames: &[Frame], binary: &Binary) -> String {
    let mut is_call_known = true;
    let names = frames.iter().filter_map(|frame| {
        let symbol = frame
            .function
            .map(|function| super::labels::without_separators(names::symbol(&binary.function(function).name)));
        if !matches!(frame.origin, Origin::Tail(_) | Origin::Ambiguous) {
            is_call_known = frame.origin == Origin::Seen || frame.offset.is_some();
        }
        match (symbol, frame.offset, frame.origin) {
            (Some(symbol), Some(offset), Origin::Tail(_)) => {
                is_call_known.then(|| format!("{symbol}+{offset:#x}[tail]"))
            }
            (_, _, Origin::Tail(_) | Origin::Ambiguous | Origin::UnknownCaller) => None,
            (Some(symbol), Some(offset), _) => Some(format!("{symbol}+{offset:#x}")),
            (Some(symbol), None, _) => Some(format!("{symbol}+?")),
            (None, ..) => Some("[external]".into()),
        }
    });
    names.collect::<Vec<_>>().join(";") + "\n"
}
