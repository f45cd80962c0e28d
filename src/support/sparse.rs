//! Sparse vectors: tokens with their weights, sorted by token.

pub fn dot(ours: &[(u32, f32)], theirs: &[(u32, f32)]) -> f32 {
    let (short, long) = if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
    // One huge block is compared with thousands of small ones.
    if long.len() > 8 * short.len() {
        let weight_of = |token| Some(long[long.binary_search_by_key(&token, |each| each.0).ok()?].1);
        return short.iter().filter_map(|&(token, weight)| Some(weight * weight_of(token)?)).sum();
    }
    let (mut i, mut j, mut sum) = (0, 0, 0.0);
    while let (Some(a), Some(b)) = (ours.get(i), theirs.get(j)) {
        sum += f32::from(a.0 == b.0) * a.1 * b.1;
        i += usize::from(a.0 <= b.0);
        j += usize::from(b.0 <= a.0);
    }
    sum
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::support::seeded(100))]
    #[test]
    fn dot_equals_nested_loops(
        ours in proptest::collection::btree_map(0..20u32, 0..9u8, 0..12),
        theirs in proptest::collection::btree_map(0..20u32, 0..9u8, 0..12),
    ) {
        let naive: f32 = ours.iter().filter_map(|(token, &a)| Some(f32::from(a * theirs.get(token)?))).sum();
        let [ours, theirs] = [ours, theirs].map(|bag| Vec::from_iter(bag.into_iter().map(|(k, v)| (k, f32::from(v)))));
        proptest::prop_assert_eq!(dot(&ours, &theirs), naive);
    }
}
