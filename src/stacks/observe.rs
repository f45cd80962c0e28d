//! One pass over the samples: the distinct stacks with what their own branch records prove, and the sampled edges.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::code::{Code, Owner, Transfer};
use super::{Evidence, Options, Origin, Proof};
use crate::problem::Problem;
use crate::profile::perf::{self, Addresses, Branch, FOREIGN, Image, Sample, Sink};

/// A frame, and what is known of the gap between it and the next one towards the root.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    pub address: u64,
    pub origin: Origin,
    pub gap: Gap,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gap {
    Open,
    /// The branch records show that nothing is missing.
    Closed,
    /// The next frame is not the caller's, but the one before that.
    LacksCaller,
}

/// A call or tail call that some sample recorded.
pub struct Edge {
    pub site: u64,
    pub is_tail: bool,
    pub target: Owner,
}

pub struct Observed {
    /// Each leaf first, with its count.
    pub stacks: Vec<(Box<[Link]>, u64)>,
    /// Each sample's row of `stacks`.
    pub order: Vec<u32>,
    pub edges: Vec<Edge>,
    pub warnings: Vec<Problem>,
}

pub fn observe(code: Code, path: &Path, options: &Options) -> Result<Observed, Problem> {
    let (observers, warnings) = perf::scan(path, &Image::of(code.binary), || Observer::new(code, options))?;
    let (fitting, misfitting) =
        observers.iter().fold((0, 0), |sum, one| (sum.0 + one.checked[1], sum.1 + one.checked[0]));
    // On another build nearly all miss; on the right one, only what a broken frame-pointer chain picks up.
    if misfitting > fitting {
        let cause = format!("most of its calls and branches are not in the code of {}", code.binary.path().display());
        return Err(Problem::new("wrong_old_binary", cause, "give the very build that was sampled").in_file(path));
    }
    let mut observed = Observed { stacks: Vec::new(), order: Vec::new(), edges: Vec::new(), warnings };
    let mut runs = Vec::new();
    for observer in observers {
        let first = observed.stacks.len();
        observed.stacks.resize(first + observer.stacks.len(), Default::default());
        for (links, (row, count)) in observer.stacks {
            observed.stacks[first + row as usize] = (links, count);
        }
        runs.extend(observer.runs.into_iter().map(|(position, rows)| (position, first as u32, rows)));
        let calls =
            observer.steps.into_iter().filter(|(_, step)| matches!(step.transfer, Transfer::Call | Transfer::TailCall));
        observed.edges.extend(calls.filter(|(_, step)| step.source.is_some()).map(|((site, to), step)| Edge {
            site,
            is_tail: step.transfer == Transfer::TailCall,
            target: code.callee_at(to),
        }));
    }
    runs.sort_unstable_by_key(|&(position, ..)| position);
    observed.order =
        runs.into_iter().flat_map(|(_, first, rows)| rows.into_iter().map(move |row| first + row)).collect();
    if observed.stacks.iter().map(|(links, count)| links.len() as u128 * u128::from(*count)).sum::<u128>()
        > i64::MAX as u128
    {
        return Err(Problem::new("counts_too_large", "its frames' counts add up to 2^63 or more", "check the file")
            .in_file(path));
    }
    Ok(observed)
}

/// What a recorded branch did.
#[derive(Clone, Copy)]
struct Step {
    transfer: Transfer,
    source: Owner,
    target: Owner,
    /// For a return, the call that it goes back to.
    call: u64,
}

/// What is at the address of a frame.
#[derive(Clone, Copy)]
struct Spot {
    owner: Owner,
    is_instruction: bool,
    call_before: Option<u64>,
}

struct Observer<'a> {
    code: Code<'a>,
    options: &'a Options,
    steps: FxHashMap<(u64, u64), Step>,
    spots: FxHashMap<u64, Spot>,
    frameless: FxHashMap<u64, bool>,
    /// Each with its row and count.
    stacks: FxHashMap<Box<[Link]>, (u32, u64)>,
    /// The rows of consecutive samples, and where in the file they start.
    runs: Vec<(u64, Vec<u32>)>,
    /// How many addresses in the binary did not, and did, fit its code.
    checked: [u64; 2],
    /// For the sample at hand: the sampled instruction and the calls above it, its branches, and the result.
    chain: Vec<u64>,
    taken: Vec<(u64, Step)>,
    links: Vec<Link>,
}

impl Sink for Observer<'_> {
    fn take(&mut self, sample: &Sample, addresses: &mut Addresses) -> bool {
        self.read_branches(&sample.branches);
        self.read_chain(sample, addresses);
        self.link_frames();
        let next_row = self.stacks.len() as u32;
        let (row, count) = match self.stacks.get_mut(&self.links[..]) {
            Some(known) => known,
            None => self.stacks.entry(self.links[..].into()).or_insert((next_row, 0)),
        };
        *count = count.saturating_add(sample.count);
        if let Some((_, rows)) = self.runs.last_mut() {
            rows.push(*row);
        }
        self.links.iter().any(|link| link.address != FOREIGN)
    }

    fn seek(&mut self, position: u64) {
        if self.options.keep_order {
            self.runs.push((position, Vec::new()));
        }
    }
}

impl<'a> Observer<'a> {
    fn new(code: Code<'a>, options: &'a Options) -> Self {
        let (steps, spots, frameless, stacks, runs, checked, chain, taken, links) = Default::default();
        Self { code, options, steps, spots, frameless, stacks, runs, checked, chain, taken, links }
    }

    fn read_branches(&mut self, branches: &[Branch]) {
        let code = self.code;
        self.taken.clear();
        for &Branch { from, to, .. } in branches {
            let step = *self.steps.entry((from, to)).or_insert_with(|| Step {
                transfer: code.transfer(from, to),
                source: code.owner(from),
                target: code.owner(to),
                call: code.call_before(to).unwrap_or(FOREIGN),
            });
            self.checked[usize::from(step.transfer != Transfer::Impossible)] += u64::from(step.source.is_some());
            self.taken.push((from, step));
        }
    }

    fn spot(&mut self, address: u64) -> Spot {
        let code = self.code;
        *self.spots.entry(address).or_insert_with(|| Spot {
            owner: code.owner(address),
            is_instruction: code.is_instruction(address),
            call_before: code.call_before(address),
        })
    }

    /// The instruction that a frame stands for, if the code has one there.
    fn site(&mut self, address: u64, is_leaf: bool) -> Option<u64> {
        let spot = self.spot(address);
        if is_leaf { spot.owner.and(spot.is_instruction.then_some(address)) } else { spot.call_before }
    }

    fn read_chain(&mut self, sample: &Sample, addresses: &mut Addresses) {
        let in_kernel = sample.frames.iter().take_while(|&&frame| {
            frame.is_in_kernel() && addresses.at_run_time(frame).and_then(|address| self.code.owner(address)).is_none()
        });
        let frames = &sample.frames[in_kernel.count()..];
        // perf prints a stack's frames as file offsets, other tools as addresses. The reading that fits the code wins.
        let (mut as_addresses, mut as_offsets) = (0, 0);
        for (row, &frame) in frames.iter().enumerate() {
            as_addresses +=
                usize::from(addresses.at_run_time(frame).and_then(|address| self.site(address, row == 0)).is_some());
            as_offsets +=
                usize::from(addresses.in_file(frame).and_then(|address| self.site(address, row == 0)).is_some());
        }
        let are_offsets = as_offsets > as_addresses;
        self.chain.clear();
        for (row, &frame) in frames.iter().enumerate() {
            let address = if are_offsets { addresses.in_file(frame) } else { addresses.at_run_time(frame) };
            let site = address.and_then(|address| self.site(address, row == 0));
            if !are_offsets && address.is_some_and(|address| self.spot(address).owner.is_some()) {
                self.checked[usize::from(site.is_some())] += 1;
            }
            if site.is_some() || self.chain.last() != Some(&FOREIGN) {
                self.chain.push(site.unwrap_or(FOREIGN));
            }
        }
        let newest = sample.branches.first().zip(self.taken.first());
        match (self.chain.first_mut(), newest) {
            (None, Some((branch, (_, step)))) if step.target.is_some() => self.chain.push(branch.to),
            (None, _) => self.chain.push(FOREIGN),
            // An offset in another file can pass for one of our instructions, but the newest branch tells.
            (Some(leaf), Some((_, (_, step)))) if are_offsets && step.target.is_none() => {
                *leaf = FOREIGN;
                self.chain.dedup_by(|a, b| (*a, *b) == (FOREIGN, FOREIGN));
            }
            _ => {}
        }
    }

    /// Joins the chain with the calls and tail calls that the branch records show.
    fn link_frames(&mut self) {
        let (code, leaf) = (self.code, self.chain[0]);
        let is_frameless = *self.frameless.entry(leaf).or_insert_with(|| code.is_frameless(leaf));
        self.links.clear();
        self.links.push(Link {
            address: leaf,
            origin: Origin::Seen,
            gap: if is_frameless { Gap::LacksCaller } else { Gap::Open },
        });
        let used = if self.options.uses(Evidence::OwnRecords) { self.replay() } else { 1 };
        self.links.extend(self.chain[used..].iter().map(|&address| Link {
            address,
            origin: Origin::Seen,
            gap: Gap::Open,
        }));
    }

    /// Walks back in time through the branches for as long as they join up. Returns how much of the chain that covers.
    fn replay(&mut self) -> usize {
        let mut running = self.spot(self.chain[0]).owner;
        let mut used = 1;
        // Calls that had returned by the time of the sample, innermost last.
        let mut finished = smallvec::SmallVec::<[u64; 32]>::new();
        for &(from, step) in &self.taken {
            if step.target != running {
                break;
            }
            running = step.source;
            let address = if step.source.is_some() { from } else { FOREIGN };
            let Some(inner) = self.links.last_mut() else { break };
            match step.transfer {
                Transfer::Local => {}
                Transfer::Unknown | Transfer::Impossible => break,
                Transfer::Return => finished.push(step.call),
                Transfer::TailCall if !finished.is_empty() => {}
                Transfer::TailCall => {
                    let gap = std::mem::replace(&mut inner.gap, Gap::Closed);
                    self.links.push(Link { address, origin: Origin::Tail(Proof::OwnRecords), gap });
                }
                Transfer::Call if !finished.is_empty() => {
                    if finished.pop() != Some(address) {
                        break;
                    }
                }
                Transfer::Call => {
                    // In a recursion, the call that the chain lacks looks like the next one that it has.
                    let lacks_this = inner.gap == Gap::LacksCaller && step.source == step.target;
                    let is_in_chain = self.chain.get(used) == Some(&address) && !lacks_this;
                    if address == FOREIGN && !is_in_chain && inner.gap != Gap::LacksCaller {
                        break;
                    }
                    inner.gap = Gap::Closed;
                    used += usize::from(is_in_chain);
                    self.links.push(Link {
                        address,
                        origin: if is_in_chain { Origin::Seen } else { Origin::Restored },
                        gap: Gap::Open,
                    });
                }
            }
        }
        used
    }
}
