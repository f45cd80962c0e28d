//! How often each block and edge of a new flow graph runs.

use super::ids::NewNode;
use crate::support::{Column, Ragged};

pub struct Flow {
    pub entries: f64,
    pub nodes: Column<NewNode, f64>,
    pub edges: Ragged<NewNode, f64>,
}
