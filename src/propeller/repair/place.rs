//! One function's entry, rewritten for its new blocks.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::propeller::clones::Cloning;
use crate::propeller::machine::{FlowCounts, Machine};
use crate::propeller::model::{BlockCount, BlockId, Entry};

/// A new order replaces the old one if it takes at most this share of its branches.
const WORTHWHILE: f64 = 0.95;

pub struct Carrier<'a> {
    pub entry: &'a Entry,
    pub old: &'a Machine<'a>,
    pub new: &'a Machine<'a>,
    /// For each old block, the new one.
    pub moved: Vec<Option<u32>>,
    /// The inferred counts of the new blocks.
    pub counts: &'a FlowCounts,
}

pub struct Carried {
    /// Without names and module.
    pub entry: Entry,
    /// The new number of each old cluster that is left.
    pub cluster_numbers: Vec<Option<u32>>,
    pub lost_paths: usize,
}

impl Carrier<'_> {
    pub fn carry(mut self) -> Carried {
        let is_unchanged = self.is_unchanged();
        if is_unchanged {
            self.moved = (0..self.old.blocks.len() as u32).map(Some).collect();
        }
        let (clone_paths, copies) = self.clone_paths();
        let rename = |block: BlockId| {
            if block.clone == 0 { self.new_id(block.base).map(BlockId::from) } else { copies.get(&block).copied() }
        };
        let mut clusters = self.renamed_clusters(rename);
        if !is_unchanged && !clusters.is_empty() {
            self.add_new_blocks(&mut clusters);
            if clone_paths.is_empty() {
                for cluster in clusters.iter_mut() {
                    self.reorder(cluster);
                }
            }
        }
        let mut numbers = 0..;
        let cluster_numbers =
            clusters.iter().map(|cluster| if cluster.is_empty() { None } else { numbers.next() }).collect();
        clusters.retain(|cluster| !cluster.is_empty());

        let rename_count = |value: &BlockCount| {
            let successors =
                value.successors.iter().filter_map(|&(block, count)| Some((rename(block)?, count))).collect();
            Some(BlockCount { block: rename(value.block)?, count: value.count, successors })
        };
        let count_line = if is_unchanged || !self.entry.has_counts() {
            self.entry.counts.iter().filter_map(rename_count).collect()
        } else {
            self.new.count_line(self.counts)
        };
        let hashes = if self.entry.hashes.is_empty() { Vec::new() } else { self.new.hash_line() };
        let prefetch_targets =
            self.entry.prefetch_targets.iter().filter_map(|&(block, call)| Some((rename(block)?, call))).collect();
        let lost_paths = self.entry.clone_paths.len() - clone_paths.len();
        Carried {
            entry: Entry { clusters, clone_paths, counts: count_line, hashes, prefetch_targets, ..Entry::default() },
            cluster_numbers,
            lost_paths,
        }
    }

    /// Whether the function has the same blocks in the same places, whatever their ids.
    fn is_unchanged(&self) -> bool {
        let ends = |machine: &Machine| machine.edges.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>();
        let stays = |(row, moved): (u32, &Option<u32>)| moved.is_none_or(|moved| moved == row);
        self.old.blocks.len() == self.new.blocks.len()
            && (0..).zip(&self.moved).all(stays)
            && ends(self.old) == ends(self.new)
    }

    fn new_id(&self, old_id: u32) -> Option<u32> {
        Some(self.new.block(self.moved[self.old.row(old_id)? as usize]?).id)
    }

    /// The paths that are still paths, and the new name of each copy that they make.
    fn clone_paths(&self) -> (Vec<Vec<u32>>, FxHashMap<BlockId, BlockId>) {
        let (mut before, mut after) = (Cloning::new(self.old), Cloning::new(self.new));
        let (mut paths, mut copies) = (Vec::new(), FxHashMap::default());
        for path in &self.entry.clone_paths {
            let Ok(old_copies) = before.apply(path) else { continue };
            let moved: Option<Vec<_>> = path.iter().map(|&id| self.new_id(id)).collect();
            if let Some(path) = moved.filter(|path| after.obstacle(path).is_none()) {
                copies.extend(old_copies.into_iter().zip(after.apply(&path).unwrap_or_default()));
                paths.push(path);
            }
        }
        (paths, copies)
    }

    /// A copy that is no longer made leaves its place to its original, unless that has one.
    fn renamed_clusters(&self, rename: impl Fn(BlockId) -> Option<BlockId>) -> Vec<Vec<BlockId>> {
        let own_place: FxHashSet<_> = self.entry.listed_blocks().filter_map(&rename).collect();
        let stand_in = |block: BlockId| rename(block.base.into()).filter(|original| !own_place.contains(original));
        let mut placed = FxHashSet::default();
        let mut rename_all = |cluster: &Vec<BlockId>| {
            cluster
                .iter()
                .filter_map(|&block| rename(block).or_else(|| stand_in(block)))
                .filter(|&block| placed.insert(block))
                .collect()
        };
        self.entry.clusters.iter().map(&mut rename_all).collect()
    }

    /// Puts each new block that is thought to run beside its heaviest neighbour, or else last in that one's cluster.
    fn add_new_blocks(&self, clusters: &mut [Vec<BlockId>]) {
        let (machine, counts) = (self.new, self.counts);
        let mut waiting: Vec<_> = counts.blocks.iter().map(|&count| count > 0).collect();
        for &row in self.moved.iter().flatten() {
            waiting[row as usize] = false;
        }
        let id = |row: u32| BlockId::from(machine.block(row).id);
        let old_entry = self.old.block(0).id.into();
        if let Some(main) = self.entry.clusters.iter().position(|cluster| cluster.contains(&old_entry)) {
            for cluster in clusters.iter_mut() {
                cluster.retain(|&block| block != id(0));
            }
            clusters[main].insert(0, id(0));
        }
        let mut lists = Lists::new(clusters);
        let weight = |from: Option<BlockId>, to: Option<BlockId>| {
            let edge = from.zip(to).and_then(|(from, to)| machine.edge(machine.row(from.base)?, machine.row(to.base)?));
            edge.map_or(0, |edge| i128::from(machine.fall_through_weight(counts, edge)))
        };
        let mut touching = vec![Vec::new(); machine.blocks.len()];
        for (row, edge) in machine.edges.iter().enumerate().filter(|&(row, _)| counts.edges[row] > 0) {
            for end in [edge.from, edge.to] {
                touching[end as usize].push((counts.edges[row], std::cmp::Reverse(row)));
            }
        }
        let mut queue: BinaryHeap<_> = machine
            .originals()
            .filter(|&row| lists.has(id(row)))
            .flat_map(|row| touching[row as usize].clone())
            .collect();
        let mut unconnected = machine.originals();
        loop {
            let (row, cluster, spot) = if let Some((_, std::cmp::Reverse(edge))) = queue.pop() {
                let (from, to) = (machine.edges[edge].from, machine.edges[edge].to);
                if lists.has(id(from)) {
                    (to, lists.cluster(id(from)), Some(id(from)))
                } else {
                    (from, lists.cluster(id(to)), lists.before(id(to)))
                }
            } else if let Some(row) = unconnected.next() {
                (row, 0, None)
            } else {
                break;
            };
            if !std::mem::take(&mut waiting[row as usize]) || lists.has(id(row)) {
                continue;
            }
            let pays = |&after: &BlockId| {
                let (block, next) = (Some(id(row)), lists.after(after));
                weight(Some(after), block) + weight(block, next) >= weight(Some(after), next)
            };
            lists.insert(id(row), cluster, spot.filter(pays));
            queue.extend(&touching[row as usize]);
        }
        lists.write_to(clusters);
    }

    /// The old order stays unless real counts show that a new one takes clearly fewer branches. Made-up counts only
    /// join the loose ends that the change has left: a new order made from them loses more on SQLite than the old one.
    fn reorder(&self, cluster: &mut Vec<BlockId>) {
        let rows: Vec<_> = cluster.iter().filter_map(|block| self.new.row(block.base)).collect();
        let flow = self.new.flow(self.counts, &rows);
        let kept = flow.order_with_loose_ends_joined();
        let is_better =
            |best: &Vec<u32>| (flow.taken_branches(best) as f64) < WORTHWHILE * flow.taken_branches(&kept) as f64;
        let best = self.entry.has_counts().then(|| flow.best_order()).filter(is_better);
        *cluster = best.unwrap_or(kept).into_iter().map(|index| cluster[index as usize]).collect();
    }
}

/// Clusters as linked lists, so that each insertion takes constant time.
struct Lists {
    places: FxHashMap<BlockId, Neighbours>,
    last: Vec<Option<BlockId>>,
}

#[derive(Clone, Copy)]
struct Neighbours {
    cluster: usize,
    before: Option<BlockId>,
    after: Option<BlockId>,
}

impl Lists {
    fn new(clusters: &[Vec<BlockId>]) -> Self {
        let mut lists = Self { places: FxHashMap::default(), last: vec![None; clusters.len()] };
        for (cluster, blocks) in clusters.iter().enumerate() {
            for &block in blocks.iter() {
                lists.insert(block, cluster, None);
            }
        }
        lists
    }

    fn has(&self, block: BlockId) -> bool {
        self.places.contains_key(&block)
    }

    fn cluster(&self, block: BlockId) -> usize {
        self.places.get(&block).map_or(0, |place| place.cluster)
    }

    fn before(&self, block: BlockId) -> Option<BlockId> {
        self.places.get(&block)?.before
    }

    fn after(&self, block: BlockId) -> Option<BlockId> {
        self.places.get(&block)?.after
    }

    /// Inserts behind `before`, or at the end of the cluster.
    fn insert(&mut self, block: BlockId, cluster: usize, before: Option<BlockId>) {
        let before = before.or(self.last[cluster]);
        let after = before.and_then(|before| self.places.get_mut(&before)?.after.replace(block));
        match after.and_then(|after| self.places.get_mut(&after)) {
            Some(next) => next.before = Some(block),
            None => self.last[cluster] = Some(block),
        }
        self.places.insert(block, Neighbours { cluster, before, after });
    }

    fn write_to(&self, clusters: &mut [Vec<BlockId>]) {
        for (cluster, &last) in clusters.iter_mut().zip(&self.last) {
            *cluster = std::iter::successors(last, |&block| self.before(block)).collect();
            cluster.reverse();
        }
    }
}
