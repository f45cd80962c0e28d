//! A function's control flow, with each instruction reduced to where it is written and what it names.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::relation::Relation;
use crate::binary::{
    Binary, Block, Callee, Cfg, Condition, Exit, FuncId, InlineFrame, Lines, Memory, Role, plain_name_hash, rows,
};
use crate::names;

/// A function as it is written: hashes of its plain name and of its file's. Overloads in one file share a scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    pub name: u32,
    pub file: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub scope: Scope,
    pub number: u32,
}

/// A line in one inline context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub line: Line,
    /// The site of the inlined call around it, which has a lower row, and that call's column.
    pub caller: Option<u32>,
    pub call_column: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Work,
    /// A move between registers or to the stack, whose line is often a neighbour's.
    Copy,
    /// What decides the block's branch.
    Compare,
    Branch,
    /// Not an instruction, but an inlined call that some of the block's instructions lie in.
    InlinedCall,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// `None` on line 0, where the compiler merged code from several lines.
    pub site: Option<u32>,
    pub column: u32,
    pub part: Part,
    pub field: Option<i32>,
    pub constant: Option<i32>,
    /// The name of a [`Scope`].
    pub callee: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub steps: Range<u32>,
    /// Rows of [`SourceGraph::edges`].
    pub edges: Range<u32>,
    pub relation: Relation,
    pub is_entry: bool,
}

/// Has a node for each block, in their order, and then one for each conditional tail call.
#[derive(Default)]
pub struct SourceGraph {
    /// The name of its own scope, and a hash of its stable name, which tells a template's instances apart.
    pub name: u32,
    pub symbol: u64,
    pub is_fragment: bool,
    pub sites: Vec<Site>,
    pub steps: Vec<Step>,
    pub nodes: Vec<Node>,
    /// A block's successors, then any conditional tail call.
    pub edges: Vec<u32>,
}

impl SourceGraph {
    pub fn steps_of(&self, node: u32) -> &[Step] {
        &self.steps[rows(&self.nodes[node as usize].steps)]
    }

    pub fn successors(&self, node: u32) -> &[u32] {
        &self.edges[rows(&self.nodes[node as usize].edges)]
    }

    /// The site itself, then the inlined calls around it from the inside.
    pub fn chain(&self, site: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(site), |&site| self.sites[site as usize].caller)
    }
}

/// Makes the graphs of one binary.
pub struct Graphs<'a> {
    pub binary: &'a Binary,
    callee_names: Vec<OnceLock<u32>>,
}

impl<'a> Graphs<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        Self { binary, callee_names: binary.functions().iter().map(|_| OnceLock::new()).collect() }
    }

    /// `None` without a CFG or lines.
    pub fn of(&self, id: FuncId) -> Option<SourceGraph> {
        let (lines, cfg) = (self.binary.lines(id)?, self.binary.any_cfg(id)?);
        let name = &self.binary.function(id).name;
        let graph = SourceGraph {
            name: lines.frames[0].plain_name as u32,
            symbol: xxhash_rust::xxh3::xxh3_64(names::stable(name).as_bytes()),
            is_fragment: names::is_fragment(name),
            ..SourceGraph::default()
        };
        let mut builder =
            Builder { graphs: self, cfg, lines: &lines, graph, row: 0, calls: Vec::new(), sites: FxHashMap::default() };
        builder.locate_inlined_calls();
        builder.add_blocks();
        Some(builder.graph)
    }

    /// A jump to another part of the same function is no call.
    fn callee_name(&self, callee: Callee) -> Option<u32> {
        let (Callee::Direct { function, entry: 0 } | Callee::Slot { function: Some(function), .. }) = callee else {
            return None;
        };
        if self.binary.parent(function).is_some() {
            return None;
        }
        Some(*self.callee_names[function.index()].get_or_init(|| {
            let name = &self.binary.function(function).name;
            plain_name_hash(names::base(name.strip_suffix("@PLT").unwrap_or(name)).as_bytes()) as u32
        }))
    }
}

struct Builder<'a> {
    graphs: &'a Graphs<'a>,
    cfg: &'a Cfg,
    lines: &'a Lines,
    graph: SourceGraph,
    /// The row of `lines` that the last instruction was in.
    row: usize,
    /// For each frame its call, and the last node that was given that step.
    calls: Vec<(Step, Option<usize>)>,
    sites: FxHashMap<Site, u32>,
}

impl Builder<'_> {
    fn site(&mut self, frame: u32, file: u64, number: u32) -> u32 {
        let scope = Scope { name: self.lines.frames[frame as usize].plain_name as u32, file: file as u32 };
        let (call, _) = self.calls[frame as usize];
        let site = Site { line: Line { scope, number }, caller: call.site, call_column: call.column };
        *self.sites.entry(site).or_insert_with(|| {
            self.graph.sites.push(site);
            self.graph.sites.len() as u32 - 1
        })
    }

    fn locate_inlined_calls(&mut self) {
        for &InlineFrame { parent, plain_name, call_file, call_line, call_column, .. } in &self.lines.frames {
            let site = parent.map(|parent| self.site(parent, call_file, call_line));
            let callee = Some(plain_name as u32);
            self.calls
                .push((Step { site, column: call_column, part: Part::InlinedCall, callee, ..Step::default() }, None));
        }
    }

    fn add_blocks(&mut self) {
        let (cfg, mut tail_calls) = (self.cfg, Vec::new());
        for block in &cfg.blocks {
            let (first_step, first_edge) = (self.graph.steps.len() as u32, self.graph.edges.len() as u32);
            let relation = self.relation(block);
            self.add_instructions(block, relation);
            self.graph.edges.extend(cfg.successors(block));
            if matches!(block.exit, Exit::Branch(_)) && block.edges.len() == 1 {
                self.graph.edges.push((cfg.blocks.len() + tail_calls.len()) as u32);
                tail_calls.push(cfg.calls_in(block).last().and_then(|call| self.graphs.callee_name(call.callee)));
            }
            let (steps, edges) = (first_step..self.graph.steps.len() as u32, first_edge..self.graph.edges.len() as u32);
            self.graph.nodes.push(Node {
                steps,
                edges,
                relation,
                is_entry: block.entry.is_some() || block.is_landing_pad,
            });
        }
        for callee in tail_calls {
            let row = self.graph.steps.len() as u32;
            self.graph.steps.push(Step { callee, ..Step::default() });
            self.graph.nodes.push(Node { steps: row..row + 1, ..Node::default() });
        }
    }

    /// When the block's first edge is followed.
    fn relation(&self, block: &Block) -> Relation {
        let Exit::Branch(Condition(code)) = block.exit else { return Relation::Other };
        let branch = self.cfg.instructions_in(block).iter().find(|each| each.role == Role::Jump);
        // The only edge of a conditional tail call is the one not taken.
        let condition = Condition(if block.edges.len() == 1 { code ^ 1 } else { code });
        Relation::of(self.graphs.binary.architecture(), condition, branch.and_then(|branch| branch.immediate))
    }

    fn add_instructions(&mut self, block: &Block, relation: Relation) {
        let instructions = self.cfg.instructions_in(block);
        let branches = block.edges.len() > 1 || matches!(block.exit, Exit::Branch(_));
        let branch = instructions.iter().position(|each| branches && each.role == Role::Jump);
        // Without a compare, the flags or the register that is tested come from the last real work.
        let before_branch = &instructions[..branch.unwrap_or(0)];
        let last_with = |role| before_branch.iter().rposition(|each| each.role == role);
        let compare = last_with(Role::Compare).or_else(|| last_with(Role::Other));
        let mut calls = self.cfg.calls_in(block).iter().peekable();
        for (at, instruction) in instructions.iter().enumerate() {
            let call = calls.next_if(|call| block.offset + call.offset == instruction.offset);
            let callee = call.and_then(|call| self.graphs.callee_name(call.callee));
            let part = match instruction.role {
                _ if Some(at) == branch => Part::Branch,
                _ if Some(at) == compare => Part::Compare,
                // Padding and plain jumps come with the layout, and take the line of whatever lies before them.
                Role::Nop => continue,
                Role::Jump if callee.is_none() => continue,
                Role::Shuffle => Part::Copy,
                _ => Part::Work,
            };
            let constant = match (instruction.immediate, instruction.role) {
                (Some(bound), Role::Compare) if part == Part::Compare => Some(relation.bound(bound)),
                (Some(bit @ 0..31), Role::Jump) => Some(1 << bit),
                (_, Role::Jump) => None,
                (constant, _) => constant,
            };
            // One architecture compares with 0 and stores it where another has an instruction or a register for that.
            let constant = constant.filter(|&constant| constant != 0);
            let field = if let Memory::Field(field) = instruction.memory { Some(field) } else { None };
            self.add_step(instruction.offset, Step { part, field, constant, callee, ..Step::default() });
        }
    }

    /// Adds the step with its location, and the inlined calls around it.
    fn add_step(&mut self, offset: u32, step: Step) {
        let lines = self.lines;
        while lines.rows.get(self.row + 1).is_some_and(|next| next.offset <= offset) {
            self.row += 1;
        }
        let row = &lines.rows[self.row];
        let site = (row.line != 0).then(|| self.site(row.frame, row.file, row.line));
        self.graph.steps.push(Step { site, column: row.column, ..step });

        let (node, mut frame) = (Some(self.graph.nodes.len()), row.frame as usize);
        while let Some(parent) = lines.frames[frame].parent
            && step.part != Part::Copy
            && self.calls[frame].1 != node
        {
            self.graph.steps.push(self.calls[frame].0);
            (self.calls[frame].1, frame) = (node, parent as usize);
        }
    }
}
