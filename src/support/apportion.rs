//! Shares a whole number out, so that the parts add up.

/// Hands out parts of a total by rounding the running sum of their shares.
pub struct Apportion {
    total: u64,
    share: f64,
    given: u64,
}

impl Apportion {
    pub fn new(total: u64) -> Self {
        Self { total, share: 0.0, given: 0 }
    }

    /// The part for a share of the total, from 0 to 1. Shares that come to 1 but for rounding take all of it.
    pub fn take(&mut self, share: f64) -> u64 {
        self.share += share;
        let rounded = ((self.total as f64 * self.share).round() as u64).min(self.total);
        let upto = if self.share > 1.0 - 1e-5 { self.total } else { rounded };
        upto - std::mem::replace(&mut self.given, upto)
    }

    pub fn left(&self) -> u64 {
        self.total - self.given
    }

    pub fn share_left(&self) -> f64 {
        1.0 - self.share
    }
}

#[test]
fn thirds_add_up() {
    let mut hundred = Apportion::new(100);
    assert_eq!([(); 3].map(|()| hundred.take(1.0 / 3.0)), [33, 34, 33]);
    assert_eq!(hundred.left(), 0);
}
