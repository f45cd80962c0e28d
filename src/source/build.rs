//! Makes a function's source graph from its CFG and its lines.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::graph::{Line, Part, Scope, Site, SourceGraph, Step, Symbol, has_conditional_tail_call, plain_name};
use super::relation::Relation;
use crate::binary::{Binary, Block, Callee, Cfg, Condition, Exit, FuncId, InlineFrame, Lines, Memory, Role};
use crate::names;

/// Makes the graphs of one binary.
pub struct Graphs<'a> {
    pub binary: &'a Binary,
    /// Whether padding and plain jumps are steps, as they are in a sample profile.
    pub keeps_layout: bool,
    callee_names: Vec<OnceLock<u32>>,
}

impl<'a> Graphs<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        Self { binary, keeps_layout: false, callee_names: binary.functions().iter().map(|_| OnceLock::new()).collect() }
    }

    /// `None` without a CFG or lines.
    pub fn of(&self, id: FuncId) -> Option<SourceGraph> {
        self.with_lines(id, &self.binary.lines(id)?)
    }

    pub fn with_lines(&self, id: FuncId, lines: &Lines) -> Option<SourceGraph> {
        let (name, cfg) = (&self.binary.function(id).name, self.binary.any_cfg(id)?);
        let graph = SourceGraph {
            name: lines.frames[0].plain_name as u32,
            symbol: Symbol::of(name),
            is_fragment: names::is_fragment(name),
            ..SourceGraph::shape_of(cfg)
        };
        let mut builder = Builder {
            graphs: self,
            cfg,
            lines,
            graph,
            node: 0,
            row: 0,
            calls: Vec::new(),
            sites: FxHashMap::default(),
        };
        builder.locate_inlined_calls();
        builder.add_blocks();
        Some(builder.graph)
    }

    /// A jump to another part of the same function is no call.
    pub fn callee_name(&self, callee: Callee) -> Option<u32> {
        let function = callee.function().filter(|&function| self.binary.parent(function).is_none())?;
        Some(*self.callee_names[function.index()].get_or_init(|| plain_name(&self.binary.function(function).name)))
    }
}

struct Builder<'a> {
    graphs: &'a Graphs<'a>,
    cfg: &'a Cfg,
    lines: &'a Lines,
    graph: SourceGraph,
    /// The node that is being filled.
    node: usize,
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
        for block in &self.cfg.blocks {
            let (first, relation) = (self.graph.steps.len(), self.relation(block));
            self.add_instructions(block, relation);
            self.close_node(first, relation);
        }
        for block in self.cfg.blocks.iter().filter(|block| has_conditional_tail_call(block)) {
            let callee = self.cfg.calls_in(block).last().and_then(|call| self.graphs.callee_name(call.callee));
            self.graph.steps.push(Step { callee, ..Step::default() });
            self.close_node(self.graph.steps.len() - 1, Relation::Other);
        }
    }

    fn close_node(&mut self, first_step: usize, relation: Relation) {
        let node = &mut self.graph.nodes[self.node];
        (node.steps, node.relation) = (first_step as u32..self.graph.steps.len() as u32, relation);
        self.node += 1;
    }

    /// When the block's first edge is followed.
    fn relation(&self, block: &Block) -> Relation {
        let Exit::Branch(Condition(code)) = block.exit else { return Relation::Other };
        let branch = self.cfg.instructions_in(block).iter().find(|each| each.role == Role::Jump);
        // The only edge of a conditional tail call is the one not taken.
        let condition = Condition(if has_conditional_tail_call(block) { code ^ 1 } else { code });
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
                Role::Nop | Role::Jump if call.is_none() && self.graphs.keeps_layout => Part::Copy,
                Role::Nop | Role::Jump if call.is_none() => continue,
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
            self.add_step(
                instruction.offset,
                Step { part, field, constant, callee, is_call: call.is_some(), ..Step::default() },
            );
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

        let (node, mut frame) = (Some(self.node), row.frame as usize);
        while let Some(parent) = lines.frames[frame].parent
            && step.part != Part::Copy
            && self.calls[frame].1 != node
        {
            self.graph.steps.push(self.calls[frame].0);
            (self.calls[frame].1, frame) = (node, parent as usize);
        }
    }
}
