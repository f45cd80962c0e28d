//! `profmatch functions`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;

use super::options::bolt_version;
use crate::binary::{Binary, FuncId, OpenOptions, without_symbols};
use crate::names;
use crate::support::printable;

/// List a binary's functions with the names, hashes and block counts that llvm-bolt gives them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  profmatch functions build/frontend --format csv > functions.csv")]
pub struct Args {
    /// An ELF executable or shared library
    binary: PathBuf,
    /// How to print the list
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// List each function's blocks instead
    #[arg(long)]
    blocks: bool,
    /// The llvm-bolt release whose hashes to give, 18 to 23 [default: 22]
    #[arg(long, value_name = "N", value_parser = bolt_version)]
    bolt_version: Option<u32>,
    /// Where to look for the debug file of a stripped binary (repeatable)
    #[arg(long, value_name = "DIR")]
    debug_dir: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
}

/// Each column with its width in a table, which has the name last and leaves out those of width 0.
type Columns = &'static [(&'static str, usize)];

const FUNCTION_COLUMNS: Columns = &[
    ("name", 0),
    ("address", 18),
    ("size", 8),
    ("hash", 18),
    ("block_count", 11),
    ("instruction_count", 0),
    ("call_count", 0),
    ("is_simple", 0),
    ("perf2bolt_hash", 0),
    ("dfs_hash", 0),
    ("aliases", 0),
];

const BLOCK_COLUMNS: Columns =
    &[("name", 0), ("block", 6), ("offset", 8), ("instruction_count", 17), ("hash", 18), ("successors", 12)];

/// Functions decoded between two writes, which bounds the memory that the text takes.
const BATCH: usize = 2048;

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let binary =
        Binary::open(&args.binary, &OpenOptions { debug_dirs: args.debug_dir, bolt_version: args.bolt_version })?;
    if binary.is_stripped() {
        let cause = "has no symbols, so its functions are named by their addresses";
        super::warn(&[without_symbols("stripped_binary", cause).in_file(&args.binary)]);
    }
    let columns = if args.blocks { BLOCK_COLUMNS } else { FUNCTION_COLUMNS };
    let mut output = BufWriter::new(io::stdout().lock());
    let header = columns.iter().map(|(name, _)| name.to_string()).collect();
    output.write_all(&render(args.format, columns, &[header])?)?;

    let functions = binary.functions().iter().zip(0..).filter(|(function, _)| !function.is_plt_stub);
    let ids: Vec<FuncId> = functions.map(|(_, id)| FuncId(id)).collect();
    for batch in ids.chunks(BATCH) {
        let texts = batch.par_chunks(16).map(|ids| {
            let rows = |&id| if args.blocks { block_rows(&binary, id) } else { vec![function_row(&binary, id)] };
            render(args.format, columns, &ids.iter().flat_map(rows).collect::<Vec<_>>())
        });
        texts.collect::<Vec<_>>().into_iter().try_for_each(|text| output.write_all(&text?))?;
    }
    output.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn hex(hash: u64) -> String {
    format!("0x{hash:016X}")
}

fn function_row(binary: &Binary, id: FuncId) -> Vec<String> {
    let function = binary.function(id);
    let mut row = vec![function.name.clone(), format!("{:#x}", function.address), function.size.to_string()];
    if let Some(cfg) = binary.peek_cfg(id) {
        row.push(hex(cfg.hash));
        row.extend([cfg.blocks.len(), cfg.instructions.len(), cfg.calls.len()].map(|count| count.to_string()));
        row.extend([cfg.is_simple.to_string(), hex(cfg.strict_mode_hash), hex(binary.dfs_order(&cfg).1)]);
    }
    row.resize(FUNCTION_COLUMNS.len() - 1, String::new());
    row.push(binary.aliases(id).collect::<Vec<_>>().join(" "));
    row
}

fn block_rows(binary: &Binary, id: FuncId) -> Vec<Vec<String>> {
    let Some(cfg) = binary.peek_cfg(id) else { return Vec::new() };
    let rows = cfg.blocks.iter().enumerate().map(|(index, block)| {
        let successors: Vec<String> = cfg.successors(block).iter().map(u32::to_string).collect();
        let (name, offset) = (binary.function(id).name.clone(), format!("{:#x}", block.offset));
        vec![
            name,
            index.to_string(),
            offset,
            block.instruction_count.to_string(),
            hex(block.hash.0),
            successors.join(" "),
        ]
    });
    rows.collect()
}

fn render(format: Format, columns: Columns, rows: &[Vec<String>]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    if format == Format::Csv {
        let mut writer = csv::Writer::from_writer(&mut text);
        rows.iter().try_for_each(|row| writer.write_record(row.iter().map(|cell| spreadsheet_text(cell))))?;
        writer.flush()?;
    } else {
        for row in rows {
            for (cell, &(_, width)) in row.iter().zip(columns).filter(|(_, column)| column.1 > 0) {
                write!(text, "{:>width$}  ", if cell.is_empty() { "-" } else { cell })?;
            }
            // A name must not steer the terminal.
            match names::to_bytes(&row[0]) {
                name if printable(&row[0]) != row[0] || *name != *row[0].as_bytes() => {
                    writeln!(text, "{}", name.escape_ascii())?
                }
                _ => writeln!(text, "{}", row[0])?,
            }
        }
    }
    Ok(text)
}

/// A name's own bytes, behind an apostrophe if a spreadsheet would take them for a formula.
fn spreadsheet_text(cell: &str) -> Vec<u8> {
    let guard: &[u8] = if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { b"'" } else { b"" };
    [guard, &names::to_bytes(cell)].concat()
}
