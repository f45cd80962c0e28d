//! What the binary says about the addresses in a sample.

use super::{Frame, Origin};
use crate::binary::{Binary, Block, Callee, Cfg, Exit, FuncId, Instruction, Memory, Role, Thunk};
use crate::profile::Sampled;
use crate::profile::perf::FOREIGN;

/// The function that owns a stack frame: a fragment or a basic-block section runs in its parent's. `None` is all code
/// outside the binary, and the stubs and thunks that only pass a call on.
pub type Owner = Option<FuncId>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Call,
    TailCall,
    Return,
    /// A jump that keeps the frame.
    Local,
    /// From a function that cannot be decoded, or by a call or return that is none.
    Unknown,
    /// From an instruction that is no branch.
    Impossible,
}

/// A call or tail call in the code.
#[derive(Clone, Copy)]
pub struct Site {
    pub address: u64,
    pub is_tail: bool,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Fixed(Owner),
    Indirect,
}

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub binary: &'a Binary,
    pub sampled: &'a Sampled<'a>,
}

/// An instruction, in its block.
struct Decoded<'a> {
    cfg: &'a Cfg,
    block: &'a Block,
    instruction: &'a Instruction,
    start: u64,
    end: u64,
}

impl Decoded<'_> {
    fn is_return(&self) -> bool {
        self.block.exit == Exit::Return
            && self.cfg.instructions_in(self.block).last().is_some_and(|last| last.offset == self.instruction.offset)
    }
}

impl<'a> Code<'a> {
    pub fn new(sampled: &'a Sampled) -> Self {
        Self { binary: sampled.binary, sampled }
    }

    /// Where a sampled address is in `binary`, which is what the other methods take unless they say otherwise.
    pub fn original(self, sampled: u64, is_branch_source: bool) -> u64 {
        match self.sampled.locate(sampled, is_branch_source) {
            Some((id, offset)) => self.binary.function(id).address + u64::from(offset),
            // BOLT's output keeps each function's old copy in its place, and some of those still run.
            None if self.is_bolted() && self.binary.containing(sampled).is_none() => FOREIGN,
            None => sampled,
        }
    }

    /// BOLT changes the lengths of instructions and adds jumps, so an address leads back only to near its place.
    fn is_bolted(self) -> bool {
        self.sampled.translation().is_some()
    }

    fn function_at(self, address: u64) -> Option<FuncId> {
        self.binary.containing(address).filter(|&id| !self.binary.function(id).is_plt_stub)
    }

    pub fn owner_of(self, function: FuncId) -> FuncId {
        self.binary.frame_owner(function)
    }

    pub fn owner(self, address: u64) -> Owner {
        self.function_at(address).filter(|&id| self.binary.thunk(id).is_none()).map(|id| self.owner_of(id))
    }

    /// Where a call to this function ends up. A shared library calls its own exported functions through the PLT, and a
    /// veneer may lead to a stub.
    fn callee(self, mut id: FuncId) -> Target {
        if self.binary.thunk(id) == Some(Thunk::Veneer) {
            let Some(target) = self.binary.stub_target(id) else { return Target::Indirect };
            id = target;
        }
        match self.binary.thunk(id) {
            Some(Thunk::Indirect | Thunk::Veneer) => Target::Indirect,
            Some(Thunk::Return) => Target::Fixed(None),
            None if self.binary.function(id).is_plt_stub => {
                Target::Fixed(self.binary.stub_target(id).map(|id| self.owner_of(id)))
            }
            None => Target::Fixed(Some(self.owner_of(id))),
        }
    }

    pub fn callee_at(self, address: u64) -> Owner {
        match self.callee(self.binary.containing(address)?) {
            Target::Fixed(owner) => owner,
            Target::Indirect => None,
        }
    }

    pub fn frame(self, address: u64, origin: Origin) -> Frame {
        let Some(id) = self.function_at(address) else { return Frame::EXTERNAL };
        Frame { function: Some(id), offset: Some((address - self.binary.function(id).address) as u32), origin }
    }

    /// The instruction that covers this address.
    fn decode(self, address: u64) -> Option<Decoded<'a>> {
        let id = self.function_at(address)?;
        let (cfg, base) = (self.binary.any_cfg(id)?, self.binary.function(id).address);
        let offset = (address - base) as u32;
        let block = &cfg.blocks[cfg.block_at(offset)? as usize];
        let instructions = cfg.instructions_in(block);
        let next = instructions.partition_point(|instruction| instruction.offset <= offset);
        let instruction = instructions.get(next.checked_sub(1)?)?;
        let end = instructions.get(next).map_or(block.offset + block.size, |next| next.offset);
        Some(Decoded {
            cfg,
            block,
            instruction,
            start: base + u64::from(instruction.offset),
            end: base + u64::from(end),
        })
    }

    /// The instruction at a sampled address.
    pub fn instruction(self, sampled: u64) -> Option<u64> {
        let address = self.original(sampled, false);
        match self.decode(address) {
            Some(decoded) => (decoded.start == address || self.is_bolted()).then_some(decoded.start),
            None => self.function_at(address).map(|_| address),
        }
    }

    /// The call that left a sampled return address.
    pub fn call_before(self, return_address: u64) -> Option<u64> {
        let inside = self.original(return_address.checked_sub(1)?, true);
        match self.decode(inside) {
            Some(call) => (call.instruction.role == Role::Call && (call.end == inside + 1 || self.is_bolted()))
                .then_some(call.start),
            None => self.function_at(inside).map(|_| inside),
        }
    }

    /// The call that starts or ends at a sampled address, which is how an unwinder or the processor gives a caller.
    pub fn call_at(self, sampled: u64) -> Option<u64> {
        let address = self.original(sampled, true);
        let Some(call) = self.decode(address) else { return self.function_at(address).map(|_| address) };
        let is_at_an_end = address == call.start || address + 1 == call.end || self.is_bolted();
        (call.instruction.role == Role::Call && is_at_an_end).then_some(call.start)
    }

    /// Whether the frame pointer is still, or already again, the caller's.
    pub fn is_frameless(self, address: u64) -> bool {
        let Some(id) = self.function_at(address) else { return false };
        let is_at_an_end = || {
            let is_entry = address == self.binary.function(self.owner_of(id)).address;
            is_entry || self.decode(address).is_some_and(|decoded| decoded.is_return())
        };
        self.binary.has_frame_at(address).map_or_else(is_at_an_end, |has_frame| !has_frame)
    }

    pub fn transfer(self, from: u64, to: u64) -> Transfer {
        let (source, target) = (self.owner(from), self.owner(to));
        let is_to_entry = target.is_some_and(|id| self.binary.function(id).address == to);
        if source.is_none() {
            let thunk = self.binary.containing(from).and_then(|id| self.binary.thunk(id));
            return match target {
                Some(_) if thunk == Some(Thunk::Return) => Transfer::Return,
                Some(_) if self.binary.containing(from).is_some() => Transfer::Local,
                Some(_) if is_to_entry => Transfer::Call,
                Some(_) => Transfer::Return,
                None => Transfer::Local,
            };
        }
        let Some(decoded) = self.decode(from) else {
            return if source == target && !is_to_entry { Transfer::Local } else { Transfer::Unknown };
        };
        // A direct jump to a function's own start is a loop, but an indirect one is a call that happens to recur.
        let is_indirect = matches!(decoded.block.exit, Exit::TailCall | Exit::Unknown);
        match decoded.instruction.role {
            _ if decoded.start != from => Transfer::Impossible,
            // An inlined retpoline calls a label of its own, and leaves by returning to a function's start.
            _ if decoded.is_return() && is_to_entry => Transfer::Unknown,
            Role::Call if source == target && !is_to_entry && !self.is_bolted() => Transfer::Unknown,
            _ if decoded.is_return() => Transfer::Return,
            Role::Call => Transfer::Call,
            Role::Jump if source != target || is_to_entry && is_indirect => Transfer::TailCall,
            Role::Jump => Transfer::Local,
            _ if self.is_bolted() && source == target => Transfer::Local,
            _ => Transfer::Impossible,
        }
    }

    /// The functions whose address this one takes.
    pub fn function_pointers(self, function: FuncId) -> impl Iterator<Item = FuncId> {
        let base = self.binary.function(function).address;
        self.binary.any_cfg(function).into_iter().flat_map(|cfg| &cfg.instructions).filter_map(move |instruction| {
            let Memory::Global(distance) = instruction.memory else { return None };
            let address = base.wrapping_add_signed(distance.into());
            self.owner(address).filter(|&target| self.binary.function(target).address == address)
        })
    }

    /// The calls and tail calls of a function and its fragments, by address. `None` if it cannot be decoded.
    pub fn sites(self, owner: FuncId) -> Option<Vec<Site>> {
        let (mut parts, mut sites) = (vec![owner], Vec::new());
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            let Some(cfg) = self.binary.any_cfg(part) else {
                if part == owner {
                    return None;
                }
                continue;
            };
            let base = self.binary.function(part).address;
            for block in &cfg.blocks {
                for call in cfg.calls_in(block) {
                    let target = match call.callee {
                        Callee::Direct { function, .. } if call.is_tail && self.owner_of(function) == owner => {
                            if !parts.contains(&function) {
                                parts.push(function);
                            }
                            continue;
                        }
                        Callee::Direct { function, .. } | Callee::Slot { function: Some(function), .. } => {
                            self.callee(function)
                        }
                        Callee::Slot { import, .. } if import != 0 => Target::Fixed(None),
                        Callee::Slot { .. } | Callee::Indirect => Target::Indirect,
                    };
                    sites.push(Site {
                        address: base + u64::from(block.offset + call.offset),
                        is_tail: call.is_tail,
                        target,
                    });
                }
            }
        }
        sites.sort_by_key(|site| site.address);
        Some(sites)
    }
}
