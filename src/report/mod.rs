//! What people read in the morning: the summary that a run prints, and one self-contained HTML page.

mod fleet;
mod functions;
mod nights;
mod summary;
mod texts;

use anyhow::Result;
use jiff::civil::Date;
pub(crate) use summary::{write_pruned, write_summary};

use crate::lake::Lake;

/// The page for `date`, or else for the lake's newest date.
pub fn page(lake: &Lake, date: Option<Date>) -> Result<String> {
    // The script sets names only as text. Without `<`, no name can end the element that carries them either.
    let data = serde_json::to_string(&fleet::Fleet::read(lake, date)?)?.replace('<', "\\u003c");
    Ok(format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        script = [include_str!("page/elements.js"), include_str!("page/details.js"), include_str!("page/view.js")]
            .join("\n"),
        data = data
    ))
}
