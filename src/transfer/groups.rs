//! Two small tools for graphs on dense indices.

/// Values grouped by an index, in two flat arrays.
#[derive(Default)]
pub struct Groups<T> {
    first: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Each group keeps the order of `items`.
    pub fn new(groups: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut first = vec![0u32; groups + 2];
        items.clone().for_each(|(group, _)| first[group as usize + 2] += 1);
        (2..first.len()).for_each(|at| first[at] += first[at - 1]);
        let mut values = vec![T::default(); first[groups + 1] as usize];
        items.for_each(|(group, value)| {
            let next = &mut first[group as usize + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        first.pop();
        Self { first, values }
    }

    /// Builds the groups one after another. `fill` adds a group's values to an empty vector.
    pub fn collect(groups: usize, mut fill: impl FnMut(u32, &mut Vec<T>)) -> Self {
        let mut all = Self { first: Vec::with_capacity(groups + 1), values: Vec::new() };
        all.first.push(0);
        let mut values = Vec::new();
        for group in 0..groups as u32 {
            fill(group, &mut values);
            all.values.append(&mut values);
            all.first.push(all.values.len() as u32);
        }
        all
    }

    /// The same groups with other values. `convert` also gets each value's row.
    pub fn map<U>(&self, convert: impl Fn(usize, &T) -> U) -> Groups<U> {
        Groups {
            first: self.first.clone(),
            values: self.values.iter().enumerate().map(|(row, value)| convert(row, value)).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.first.len() - 1
    }

    /// Where a group lies among [`Self::values`].
    pub fn rows(&self, group: u32) -> std::ops::Range<usize> {
        self.first[group as usize] as usize..self.first[group as usize + 1] as usize
    }

    pub fn of(&self, group: u32) -> &[T] {
        &self.values[self.rows(group)]
    }

    pub fn of_mut(&mut self, group: u32) -> &mut [T] {
        let rows = self.rows(group);
        &mut self.values[rows]
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

/// A depth-first walk.
pub struct Walk {
    pub preorder: Vec<u32>,
    pub postorder: Vec<u32>,
    /// Each node's place in `preorder`, and the place after its last descendant.
    spans: Vec<std::ops::Range<u32>>,
}

impl Walk {
    /// `successor` gives a node's successor at a position, until there are no more.
    pub fn from(start: u32, nodes: usize, successor: impl Fn(u32, usize) -> Option<u32>) -> Self {
        let mut walk = Self { preorder: vec![start], postorder: Vec::new(), spans: vec![u32::MAX..u32::MAX; nodes] };
        walk.spans[start as usize].start = 0;
        let mut path = vec![(start, 0)];
        while let Some((node, at)) = path.pop() {
            let Some(next) = successor(node, at) else {
                walk.spans[node as usize].end = walk.preorder.len() as u32;
                walk.postorder.push(node);
                continue;
            };
            path.push((node, at + 1));
            if walk.spans[next as usize].start == u32::MAX {
                walk.spans[next as usize].start = walk.preorder.len() as u32;
                walk.preorder.push(next);
                path.push((next, 0));
            }
        }
        walk
    }

    /// Whether `node` is `ancestor` or was reached through it.
    pub fn is_under(&self, node: u32, ancestor: u32) -> bool {
        self.spans[ancestor as usize].contains(&self.spans[node as usize].start)
    }
}
