//! Answers that many threads need and one works out.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

/// A panic elsewhere ends the program anyway, so a poisoned lock is no news.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Slot<Value> = Arc<Mutex<Option<Arc<Value>>>>;

pub struct Memo<Key, Value>(Mutex<BTreeMap<Key, Slot<Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Ord + Clone, Value> Memo<Key, Value> {
    /// Errors are not kept. `make` must not use rayon, which could hand its thread a task that waits for this key.
    pub fn get(&self, key: &Key, make: impl FnOnce() -> Result<Value>) -> Result<Arc<Value>> {
        let slot = lock(&self.0).entry(key.clone()).or_default().clone();
        let mut slot = lock(&slot);
        match &*slot {
            Some(value) => Ok(value.clone()),
            None => Ok(slot.insert(Arc::new(make()?)).clone()),
        }
    }
}
