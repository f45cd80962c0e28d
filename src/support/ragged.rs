//! A list of values for each row, stored as N+1 offsets and one vector, like an Arrow list column.

use std::marker::PhantomData;
use std::ops::Range;

use super::ids::Id;

#[derive(Clone, Debug)]
pub struct Ragged<I, T> {
    offsets: Vec<u32>,
    values: Vec<T>,
    row: PhantomData<I>,
}

impl<I, T> Default for Ragged<I, T> {
    fn default() -> Self {
        Self { offsets: vec![0], values: Vec::new(), row: PhantomData }
    }
}

impl<I: Id, T> Ragged<I, T> {
    /// Sorts values into their rows. Each row keeps the order of `items`.
    pub fn group(rows: usize, items: impl Iterator<Item = (I, T)> + Clone) -> Self
    where
        T: Clone + Default,
    {
        let mut offsets = vec![0u32; rows + 2];
        items.clone().for_each(|(row, _)| offsets[row.index() + 2] += 1);
        for at in 2..offsets.len() {
            offsets[at] += offsets[at - 1];
        }
        let mut values = vec![T::default(); offsets[rows + 1] as usize];
        items.for_each(|(row, value)| {
            let next = &mut offsets[row.index() + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        offsets.pop();
        Self { offsets, values, row: PhantomData }
    }

    /// Builds the rows one after another. `fill` adds a row's values to an empty vector.
    pub fn build(rows: usize, mut fill: impl FnMut(I, &mut Vec<T>)) -> Self {
        let (mut all, mut values) = (Self::with_capacity(rows, 0), Vec::new());
        for row in I::range(0..rows) {
            fill(row, &mut values);
            all.push(values.drain(..));
        }
        all
    }

    pub fn with_capacity(rows: usize, values: usize) -> Self {
        let mut all = Self { values: Vec::with_capacity(values), ..Self::default() };
        all.offsets.reserve(rows);
        all
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.values.extend(row);
        self.offsets.push(self.values.len() as u32);
    }

    /// The same rows with other values. `convert` also gets each value's place in [`Self::values`].
    pub fn map<U>(&self, convert: impl Fn(usize, &T) -> U) -> Ragged<I, U> {
        let values = self.values.iter().enumerate().map(|(at, value)| convert(at, value)).collect();
        Ragged { offsets: self.offsets.clone(), values, row: PhantomData }
    }

    pub fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where a row lies in [`Self::values`].
    pub fn span(&self, row: I) -> Range<usize> {
        self.offsets[row.index()] as usize..self.offsets[row.index() + 1] as usize
    }

    pub fn of(&self, row: I) -> &[T] {
        &self.values[self.span(row)]
    }

    pub fn of_mut(&mut self, row: I) -> &mut [T] {
        let span = self.span(row);
        &mut self.values[span]
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Ragged;

    proptest! {
        #![proptest_config(crate::support::seeded(100))]
        #[test]
        fn grouping_equals_filtering(items in prop::collection::vec((0..6u32, 0..100u8), 0..40)) {
            let grouped = Ragged::group(6, items.iter().copied());
            for row in 0..6 {
                let own: Vec<_> = items.iter().filter(|item| item.0 == row).map(|item| item.1).collect();
                prop_assert_eq!(grouped.of(row), own);
            }
        }
    }
}
