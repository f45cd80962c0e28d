//! One pass over the samples: the distinct stacks with what their own branch records prove, and the sampled edges.

use std::hash::{Hash, Hasher};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::chain::{Chain, ChainReader, Fit};
use super::code::{Code, Owner, Transfer};
use super::{Evidence, Options, Origin, Proof};
use crate::profile::perf::{self, Addresses, Branch, FOREIGN, Input, Sample, Scanned, Sink};
use crate::support::Problem;

/// A frame, and what is known of the gap between it and the next one towards the root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Link {
    pub address: u64,
    pub origin: Origin,
    pub gap: Gap,
}

/// Addresses nearly always tell two stacks apart.
impl Hash for Link {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.address);
    }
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
    let Scanned { sinks: observers, warnings, .. } =
        perf::scan(Input::open(path)?, &code.sampled.image(), &|| Observer::new(code, options))?;
    let (mut fit, mut unnamed_fit) = (Fit::default(), Fit::default());
    for observer in &observers {
        fit.add(observer.reader.fit);
        unnamed_fit.add(observer.reader.unnamed_fit);
    }
    // The loader's few samples may always land in our code. A library's many would fill code that never ran.
    if unnamed_fit.misfitting > 2 && unnamed_fit.misfitting * 100 > unnamed_fit.fitting {
        return Err(perf::unnamed_files().in_file(path));
    }
    // On another build nearly all miss; on the right one, only what a broken frame-pointer chain picks up.
    if fit.misfitting > fit.fitting {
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
        let calls = observer
            .steps
            .iter()
            .filter(|step| step.source.is_some() && matches!(step.transfer, Transfer::Call | Transfer::TailCall));
        observed.edges.extend(calls.map(|step| Edge {
            site: step.from,
            is_tail: step.transfer == Transfer::TailCall,
            target: code.callee_at(step.to),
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
struct Step {
    from: u64,
    to: u64,
    transfer: Transfer,
    source: Owner,
    target: Owner,
    /// For a return, the call that it goes back to.
    call: u64,
}

impl Step {
    #[cold]
    fn new(code: Code, from: u64, to: u64) -> Self {
        let call = code.call_before(to).unwrap_or(FOREIGN);
        let (from, to) = (code.original(from, true), code.original(to, false));
        Self { from, to, transfer: code.transfer(from, to), source: code.owner(from), target: code.owner(to), call }
    }
}

struct Observer<'a> {
    code: Code<'a>,
    options: &'a Options,
    steps: Vec<Step>,
    step_rows: FxHashMap<(u64, u64), u32>,
    reader: ChainReader<'a>,
    /// For each sampled instruction, its owner and whether it runs without a frame.
    leaves: FxHashMap<u64, (Owner, bool)>,
    /// Each with its row and count.
    stacks: FxHashMap<Box<[Link]>, (u32, u64)>,
    /// The rows of consecutive samples, and where in the file they start.
    runs: Vec<(u64, Vec<u32>)>,
    /// For the sample at hand: the sampled instruction and the calls above it, its steps' rows, and the result.
    chain: Chain,
    taken: Vec<u32>,
    links: Vec<Link>,
}

impl Sink for Observer<'_> {
    const READS_STACKS: bool = true;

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
        let (steps, step_rows, leaves, stacks, runs, chain, taken, links) = Default::default();
        Self {
            code,
            options,
            steps,
            step_rows,
            reader: ChainReader::new(code),
            leaves,
            stacks,
            runs,
            chain,
            taken,
            links,
        }
    }

    fn read_branches(&mut self, branches: &[Branch]) {
        let code = self.code;
        self.taken.clear();
        // The laps of a loop that makes no call say no more than one.
        let mut lap = None;
        for &Branch { from, to, .. } in branches {
            if lap == Some((from, to)) {
                continue;
            }
            let row = *self.step_rows.entry((from, to)).or_insert_with(|| {
                self.steps.push(Step::new(code, from, to));
                self.steps.len() as u32 - 1
            });
            let step = &self.steps[row as usize];
            if step.source.is_some() {
                self.reader.fit.count(step.transfer != Transfer::Impossible);
            }
            lap = (step.transfer == Transfer::Local).then_some((from, to));
            self.taken.push(row);
        }
    }

    fn read_chain(&mut self, sample: &Sample, addresses: &mut Addresses) {
        let newest = self.taken.first().map(|&row| &self.steps[row as usize]);
        self.reader.read(sample, addresses, newest.map(|step| step.target.is_some()), &mut self.chain);
        if self.chain.sites.is_empty() {
            self.chain.sites.push(newest.filter(|step| step.target.is_some()).map_or(FOREIGN, |step| step.to));
        }
    }

    /// Joins the chain with the calls and tail calls that the branch records show.
    fn link_frames(&mut self) {
        let (code, leaf) = (self.code, self.chain.sites[0]);
        let (owner, is_frameless) =
            *self.leaves.entry(leaf).or_insert_with(|| (code.owner(leaf), code.is_frameless(leaf)));
        self.links.clear();
        self.links.push(Link {
            address: leaf,
            origin: Origin::Seen,
            gap: if is_frameless && !self.chain.is_unwound { Gap::LacksCaller } else { Gap::Open },
        });
        let used = if self.options.uses(Evidence::OwnRecords) { self.replay(owner) } else { 1 };
        self.links.extend(self.chain.sites[used..].iter().map(|&address| Link {
            address,
            origin: Origin::Seen,
            gap: Gap::Open,
        }));
    }

    /// Walks back in time through the branches for as long as they join up. Returns how much of the chain that covers.
    fn replay(&mut self, mut running: Owner) -> usize {
        let mut used = 1;
        // Calls that had returned by the time of the sample, innermost last.
        let mut finished = smallvec::SmallVec::<[u64; 32]>::new();
        for step in self.taken.iter().map(|&row| &self.steps[row as usize]) {
            if step.target != running {
                break;
            }
            running = step.source;
            let address = if step.source.is_some() { step.from } else { FOREIGN };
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
                    let is_in_chain = self.chain.sites.get(used) == Some(&address) && !lacks_this;
                    if address == FOREIGN && !is_in_chain && inner.gap != Gap::LacksCaller {
                        break;
                    }
                    inner.gap = Gap::Closed;
                    if is_in_chain {
                        used += 1;
                    }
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
