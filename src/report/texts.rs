//! The page's texts, each kept once: a fleet repeats its messages, files and library functions many times.

use rustc_hash::FxHashMap;

use crate::support::printable;

#[derive(Default)]
pub(super) struct Texts {
    pub list: Vec<String>,
    places: FxHashMap<String, usize>,
}

impl Texts {
    /// Its place in the list, where control characters are spelt out.
    pub fn add(&mut self, text: &str) -> usize {
        if let Some(place) = self.places.get(text) {
            return *place;
        }
        self.places.insert(text.to_owned(), self.list.len());
        self.list.push(printable(text).into_owned());
        self.list.len() - 1
    }
}
