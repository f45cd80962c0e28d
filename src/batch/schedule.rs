//! Shares threads and memory out among workers, largest first.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::{fs, thread};

use crate::support::lock;

/// What all workers may use together.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// At least 1.
    pub threads: usize,
    /// Compared with an estimate from the sizes of each target's inputs.
    pub memory_bytes: u64,
}

impl Budget {
    /// Every core, and three quarters of the machine's or the container's memory.
    pub fn of_this_machine() -> Self {
        // SAFETY: sysconf only reads the system's settings.
        let pages = unsafe { [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| libc::sysconf(name)) };
        let physical = (pages[0].max(0) as u64).saturating_mul(pages[1].max(0) as u64);
        let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
        let limits = limits.iter().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok());
        let threads = thread::available_parallelism().map_or(1, usize::from);
        Self { threads, memory_bytes: limits.fold(physical, u64::min) / 4 * 3 }
    }
}

struct Queue<Task> {
    /// With their memory estimates, largest first.
    waiting: VecDeque<(u64, Task)>,
    free: Budget,
    running: usize,
}

impl<Task> Queue<Task> {
    /// The largest task that fits, and what it is given. One that exceeds the whole budget runs alone.
    fn admit(&mut self) -> Option<(Task, Budget)> {
        let Budget { threads, memory_bytes } = self.free;
        let first_fitting = self.waiting.partition_point(|(estimate, _)| *estimate > memory_bytes);
        let position = if self.running == 0 { 0 } else { first_fitting };
        let (estimate, task) = (threads > 0).then(|| self.waiting.remove(position)).flatten()?;
        let granted = estimate.min(memory_bytes);
        // Separate processes scale better than one worker's threads, so threads go to tasks that could start now.
        let mut left = memory_bytes - granted;
        let smallest_first = self.waiting.iter().rev().take(threads - 1);
        let others = smallest_first.map_while(|(estimate, _)| left.checked_sub(*estimate).map(|rest| left = rest));
        let grant = Budget { threads: threads.div_ceil(1 + others.count()), memory_bytes: granted };
        self.free = Budget { threads: threads - grant.threads, memory_bytes: memory_bytes - granted };
        self.running += 1;
        Some((task, grant))
    }

    fn release(&mut self, grant: Budget) {
        self.free.threads += grant.threads;
        self.free.memory_bytes += grant.memory_bytes;
        self.running -= 1;
    }
}

/// Calls `work` for each task with the threads that it may use, and stops admitting tasks at the first error.
pub fn schedule<Task: Send, Error: Send>(
    mut tasks: Vec<(u64, Task)>,
    budget: Budget,
    work: impl Fn(Task, usize) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    tasks.sort_by_key(|(estimate, _)| std::cmp::Reverse(*estimate));
    let slots = budget.threads.min(tasks.len());
    let (shared, changed) = (Mutex::new(Queue { waiting: tasks.into(), free: budget, running: 0 }), Condvar::new());
    let slot = || {
        let mut queue = lock(&shared);
        while !queue.waiting.is_empty() {
            let Some((task, grant)) = queue.admit() else {
                queue = changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(queue);
            let outcome = work(task, grant.threads);
            queue = lock(&shared);
            queue.release(grant);
            changed.notify_all();
            outcome.inspect_err(|_| queue.waiting.clear())?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let slots: Vec<_> = (0..slots).map(|_| scope.spawn(slot)).collect();
        slots.into_iter().try_for_each(|slot| slot.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
