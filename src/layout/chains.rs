//! Greedy joining of chains, best gain first. Block orders and function orders differ only in their [`Objective`].

use std::cmp::Reverse;

use std::collections::hash_map::Entry;
use std::mem::take;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::queue::{Offer, Queue};

/// Gains up to this are rounding error.
pub const NO_GAIN: f64 = 1e-8;

/// A block or a function.
#[derive(Clone, Copy)]
pub struct Item {
    /// At least 1.
    pub size: u64,
    pub count: f64,
}

/// A branch or a call between two different items.
#[derive(Clone, Copy)]
pub struct Jump {
    pub from: u32,
    pub to: u32,
    /// Where it leaves, from the start of `from`.
    pub offset: u32,
    pub count: f64,
}

#[derive(Clone, Default)]
pub struct Chain {
    pub items: Vec<u32>,
    pub size: u64,
    pub count: f64,
    /// Jumps with both ends in the chain.
    pub inner: Vec<u32>,
    /// Rows of `Links::rows`, spent ones included.
    links: Vec<u32>,
    changed_at: u32,
}

impl Chain {
    pub fn density(&self) -> f64 {
        self.count / self.size as f64
    }
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub chain: u32,
    pub index: u32,
    /// In bytes from the start of the chain.
    pub start: u64,
}

/// How chain X, cut into X1 and X2, is put together with chain Y.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    X1YX2,
    YX2X1,
    X2X1Y,
}

#[derive(Clone, Copy)]
pub struct Join {
    pub gain: f64,
    pub x: u32,
    pub y: u32,
    /// The number of items in X1.
    pub cut: u32,
    pub shape: Shape,
}

impl Join {
    /// `x`, whole, and then `y`.
    pub fn append(x: u32, y: u32, gain: f64) -> Self {
        Self { gain, x, y, cut: 0, shape: Shape::X2X1Y }
    }
}

pub trait Objective {
    /// How many gains may be worked out again as soon as their chains change. Past that, which only huge inputs
    /// reach, a gain is brought up to date when its turn comes, so that the cost stays near linear.
    const EAGER_UPDATES: usize;

    /// The best way to join the two chains that the jumps `between` connect. `a` holds the source of the first.
    fn best_join(&self, chains: &Chains, a: u32, b: u32, between: &[u32]) -> Option<Join>;

    /// Of joins with equal gains, the one with the lowest rank goes first.
    fn rank(&self, chains: &Chains, _a: u32, _b: u32, join: &Join) -> (u32, u32) {
        (chains.chain(join.x).items[0], chains.chain(join.y).items[0])
    }
}

pub struct Chains<'a> {
    pub items: &'a [Item],
    pub jumps: &'a [Jump],
    chains: Vec<Chain>,
    places: Vec<Place>,
}

/// The jumps between two chains. It is spent once it has none.
struct Link {
    ends: [u32; 2],
    jumps: SmallVec<[u32; 4]>,
    scored_at: u32,
}

#[derive(Default)]
struct Links {
    rows: Vec<Link>,
    by_ends: FxHashMap<(u32, u32), u32>,
}

impl Links {
    fn stands(&self, offer: &Offer) -> bool {
        let link = &self.rows[offer.link as usize];
        !link.jumps.is_empty() && link.scored_at == offer.scored_at
    }
}

fn pair(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

impl<'a> Chains<'a> {
    /// Starts from `runs`, which hold every item once.
    pub fn new(items: &'a [Item], jumps: &'a [Jump], runs: impl Iterator<Item = Vec<u32>>) -> Self {
        let mut this = Self { items, jumps, chains: Vec::new(), places: vec![Place::default(); items.len()] };
        for run in runs {
            let count = run.iter().map(|&item| items[item as usize].count).sum();
            this.chains.push(Chain { items: run, count, ..Chain::default() });
            this.measure(this.chains.len() as u32 - 1);
        }
        this
    }

    pub fn chain(&self, id: u32) -> &Chain {
        &self.chains[id as usize]
    }

    pub fn place(&self, item: u32) -> Place {
        self.places[item as usize]
    }

    /// The distance from a jump to its target, if the two chains that it connects are joined whole with `first` first.
    pub fn distance(&self, jump: &Jump, first: u32) -> u64 {
        let shift = self.chain(first).size;
        let address = |item: u32| {
            let place = self.place(item);
            place.start + if place.chain == first { 0 } else { shift }
        };
        (address(jump.from) + u64::from(jump.offset)).abs_diff(address(jump.to))
    }

    /// Joins chains for as long as `objective` sees a gain, and returns those that are left.
    pub fn join_all<O: Objective>(mut self, objective: &O) -> Vec<Chain> {
        let mut links = self.link();
        let offers = (0..links.rows.len() as u32).filter_map(|link| self.offer(objective, &links, link));
        let mut queue = Queue::default();
        queue.extend(offers.map(|(offer, _)| offer));
        let (mut clock, mut eager_updates) = (0, O::EAGER_UPDATES);
        while let Some(old) = queue.pop(|offer| links.stands(offer)) {
            let link = &links.rows[old.link as usize];
            let outdated = link.ends.iter().any(|&end| self.chain(end).changed_at > old.scored_at);
            links.rows[old.link as usize].scored_at = clock;
            let Some((offer, join)) = self.offer(objective, &links, old.link) else { continue };
            // Waiting for every small loss would score a hub's links again after each of its joins.
            if outdated && join.gain < 0.7 * f64::from_bits(old.gain) {
                queue.push(offer);
                continue;
            }
            clock += 1;
            let (joined, mut changed) = self.relink(&mut links, old.link);
            self.concatenate(&join, joined);
            let chain = &mut self.chains[joined as usize];
            chain.changed_at = clock;
            eager_updates = eager_updates.saturating_sub(chain.links.len());
            if eager_updates > 0 {
                chain.links.retain(|&link| !links.rows[link as usize].jumps.is_empty());
                changed.clone_from(&chain.links);
            }
            for link in changed {
                links.rows[link as usize].scored_at = clock;
                queue.extend(self.offer(objective, &links, link).map(|(offer, _)| offer));
            }
        }
        self.chains.retain(|chain| !chain.items.is_empty());
        self.chains
    }

    fn link(&mut self) -> Links {
        let mut links = Links::default();
        links.by_ends.reserve(self.jumps.len());
        for (id, jump) in (0..).zip(self.jumps) {
            let ends = [self.place(jump.from).chain, self.place(jump.to).chain];
            if ends[0] == ends[1] {
                self.chains[ends[0] as usize].inner.push(id);
                continue;
            }
            let link = *links.by_ends.entry(pair(ends[0], ends[1])).or_insert_with(|| {
                let link = links.rows.len() as u32;
                ends.iter().for_each(|&end| self.chains[end as usize].links.push(link));
                links.rows.push(Link { ends, jumps: SmallVec::new(), scored_at: 0 });
                link
            });
            links.rows[link as usize].jumps.push(id);
        }
        links
    }

    fn offer(&self, objective: &impl Objective, links: &Links, link: u32) -> Option<(Offer, Join)> {
        let Link { ends: [a, b], ref jumps, scored_at } = links.rows[link as usize];
        let join = objective.best_join(self, a, b, jumps).filter(|join| join.gain > NO_GAIN)?;
        let rank = Reverse(objective.rank(self, a, b, &join));
        Some((Offer { gain: join.gain.to_bits(), rank, link, scored_at }, join))
    }

    /// Hands the links of one end of `link` to the end that has more. Returns that end and the links that grew.
    fn relink(&mut self, links: &mut Links, link: u32) -> (u32, Vec<u32>) {
        let [a, b] = links.rows[link as usize].ends;
        let (kept, gone) = if self.chain(a).links.len() >= self.chain(b).links.len() { (a, b) } else { (b, a) };
        let mut inner = take(&mut self.chains[gone as usize].inner);
        inner.extend(take(&mut links.rows[link as usize].jumps));
        self.chains[kept as usize].inner.append(&mut inner);
        let mut changed = Vec::new();
        for moved in take(&mut self.chains[gone as usize].links) {
            let row = &mut links.rows[moved as usize];
            if row.jumps.is_empty() {
                continue;
            }
            links.by_ends.remove(&pair(row.ends[0], row.ends[1]));
            row.ends = row.ends.map(|end| if end == gone { kept } else { end });
            match links.by_ends.entry(pair(row.ends[0], row.ends[1])) {
                Entry::Vacant(free) => {
                    self.chains[kept as usize].links.push(moved);
                    free.insert(moved);
                }
                Entry::Occupied(twin) => {
                    let jumps = take(&mut row.jumps);
                    links.rows[*twin.get() as usize].jumps.extend(jumps);
                    changed.push(*twin.get());
                }
            }
        }
        (kept, changed)
    }

    fn concatenate(&mut self, join: &Join, into: u32) {
        let [x, y] = [join.x, join.y].map(|chain| take(&mut self.chains[chain as usize].items));
        let (x1, x2) = x.split_at(join.cut as usize);
        let count = self.chain(join.x).count + self.chain(join.y).count;
        let chain = &mut self.chains[into as usize];
        chain.count = count;
        chain.items = match join.shape {
            Shape::X1YX2 => [x1, &y, x2].concat(),
            Shape::YX2X1 => [&y, x2, x1].concat(),
            Shape::X2X1Y => [x2, x1, &y].concat(),
        };
        self.measure(into);
    }

    fn measure(&mut self, id: u32) {
        let chain = &mut self.chains[id as usize];
        chain.size = 0;
        for (index, &item) in (0..).zip(&chain.items) {
            self.places[item as usize] = Place { chain: id, index, start: chain.size };
            chain.size += self.items[item as usize].size;
        }
    }
}

/// Densest first; equals by their first item.
pub fn sort_by_density(chains: &mut [Chain]) {
    chains.sort_unstable_by(|a, b| b.density().total_cmp(&a.density()).then(a.items[0].cmp(&b.items[0])));
}
