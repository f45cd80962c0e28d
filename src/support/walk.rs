//! A depth-first walk of a graph on dense indices.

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
