//! Stacks as a flame graph: one box for each function under each chain of callers, however its frames were found.

use std::collections::BTreeMap;
use std::io::{self, Write};

use quick_xml::escape::escape;
use xxhash_rust::xxh3::xxh3_64;

use super::{Labels, Origin, Stacks};
use crate::support::printable;

const ROW: usize = 18;
/// Above the graph: the title, the key and the search.
const HEAD: usize = 84;
/// Narrower boxes are left out, as shares of all samples. They would be a tenth of a pixel wide.
const NARROWEST: f64 = 1e-4;

#[derive(Default)]
struct Node<'a> {
    /// Places in the list of nodes.
    callees: BTreeMap<&'a str, usize>,
    samples: u64,
    inferred: u64,
    inlined: u64,
    is_mark: bool,
}

/// The root comes first.
fn tree<'a>(stacks: &'a Stacks, labels: &'a Labels) -> Vec<Node<'a>> {
    let mut nodes = vec![Node { is_mark: true, ..Node::default() }];
    for stack in &stacks.stacks {
        nodes[0].samples += stack.count;
        let mut at = 0;
        for label in labels.of(&stack.frames) {
            let next = nodes.len();
            at = *nodes[at].callees.entry(&label.name).or_insert(next);
            if at == next {
                nodes.push(Node::default());
            }
            let node = &mut nodes[at];
            node.samples += stack.count;
            match label.origin {
                Origin::Seen => {}
                Origin::Restored | Origin::Tail(_) => node.inferred += stack.count,
                Origin::Inlined => node.inlined += stack.count,
                Origin::Ambiguous | Origin::UnknownCaller => node.is_mark = true,
            }
        }
    }
    nodes
}

/// One SVG file, which zooms and searches in a browser.
pub fn write_svg(stacks: &Stacks, labels: &Labels, title: &str, out: &mut dyn Write) -> io::Result<()> {
    let nodes = tree(stacks, labels);
    let total = nodes[0].samples.max(1) as f64;
    // Each with its name, its depth, and the samples to its left.
    let (mut boxes, mut waiting) = (Vec::new(), vec![(&nodes[0], "all", 0, 0)]);
    while let Some(shown @ (node, _, depth, mut start)) = waiting.pop() {
        boxes.push(shown);
        for (name, callee) in node.callees.iter().map(|(name, at)| (*name, &nodes[*at])) {
            if callee.samples as f64 >= NARROWEST * total {
                waiting.push((callee, name, depth + 1, start));
            }
            start += callee.samples;
        }
    }
    let deepest = boxes.iter().map(|(_, _, depth, _)| *depth).max().unwrap_or(0);
    let (height, title) = (HEAD + ROW * (deepest + 1), as_xml(title));
    write!(out, include_str!("flame.svg"), height = height, title = title, style = include_str!("flame.css"))?;
    for (node, name, depth, start) in boxes {
        let [left, width] = [start, node.samples].map(|samples| 100.0 * samples as f64 / total);
        let (top, samples) = (HEAD + ROW * (deepest - depth), node.samples);
        write!(out, r#"<svg class="frame" x="{left:.4}%" y="{top}" width="{width:.4}%" height="{}""#, ROW - 1)?;
        write!(out, r#" data-start="{start}" data-samples="{samples}" data-depth="{depth}">"#)?;
        write_box(node, name, width, out)?;
        writeln!(out, "</svg>")?;
    }
    writeln!(out, "<script><![CDATA[\n{}]]></script>\n</svg>", include_str!("flame.js"))
}

fn write_box(node: &Node, name: &str, percent: f64, out: &mut dyn Write) -> io::Result<()> {
    let shade = xxh3_64(name.as_bytes());
    let fill = if node.is_mark {
        "#ccc".to_owned()
    } else {
        format!("hsl({},85%,{}%)", 15 + shade % 35, 64 + (shade >> 8) % 10)
    };
    let (name, parts) = (as_xml(name), [("inferred", node.inferred), ("inlined", node.inlined)]);
    write!(out, "<title>{name} ({} samples, {percent:.2}%)", node.samples)?;
    for (kind, samples) in parts.iter().filter(|(_, samples)| *samples > 0) {
        write!(out, ", {samples} {kind}")?;
    }
    write!(out, r#"</title><rect width="100%" height="100%" fill="{fill}"/>"#)?;
    let mut left = 0.0;
    for (kind, samples) in parts.iter().filter(|(_, samples)| *samples > 0) {
        let width = 100.0 * *samples as f64 / node.samples as f64;
        write!(out, r#"<rect x="{left:.2}%" width="{width:.2}%" height="100%" fill="url(#{kind})"/>"#)?;
        left += width;
    }
    write!(out, r#"<rect class="edge" width="100%" height="100%"/><text x="4" y="13">{name}</text>"#)
}

fn as_xml(text: &str) -> String {
    escape(printable(text)).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
