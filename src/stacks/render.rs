//! Stacks as folded text, as a flame graph, and sample by sample.

use std::collections::BTreeMap;
use std::io::{self, Write};

use inferno::flamegraph::color::{Color, PaletteMap};

use super::{Frame, Label, Labels, Origin, Stacks};
use crate::binary::Binary;
use crate::names;

/// Each line without its count, in order. `suffix` tells labels of one name apart.
fn fold(stacks: &Stacks, labels: &Labels, mut suffix: impl FnMut(&Label) -> &'static str) -> BTreeMap<String, u64> {
    let mut lines = BTreeMap::<String, u64>::new();
    for stack in &stacks.stacks {
        let mut line = String::new();
        labels.of(&stack.frames).for_each(|label| line.extend([&*label.name, suffix(label), ";"]));
        line.pop();
        *lines.entry(line).or_default() += stack.count;
    }
    lines
}

/// One line for each distinct stack: names from root to leaf joined by `;`, then a count.
pub fn write_folded(stacks: &Stacks, labels: &Labels, out: &mut dyn Write) -> io::Result<()> {
    fold(stacks, labels, |_| "").iter().try_for_each(|(line, count)| writeln!(out, "{line} {count}"))
}

/// A flame graph, with inferred frames in their own colour.
pub fn write_svg(stacks: &Stacks, labels: &Labels, title: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut palette = PaletteMap::default();
    // inferno colours by name, and hides suffixes of this form.
    let lines = fold(stacks, labels, |label| {
        let (suffix, color) = match label.origin {
            Origin::Seen => return "",
            Origin::Restored | Origin::Tail(_) => ("_[j]", Color::new(100, 170, 240)),
            Origin::Inlined => ("_[i]", Color::new(120, 205, 150)),
            Origin::Ambiguous | Origin::UnknownCaller => ("", Color::new(190, 190, 190)),
        };
        palette.insert(format!("{}{suffix}", label.name), color);
        suffix
    });
    let lines: Vec<_> = lines.into_iter().map(|(line, count)| format!("{line} {count}")).collect();
    let mut options = inferno::flamegraph::Options::default();
    options.title = title.into();
    options.subtitle = Some("Blue frames are inferred, green ones are inlined, and grey marks an ambiguous gap".into());
    options.deterministic = true;
    options.palette_map = Some(&mut palette);
    inferno::flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), out)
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
