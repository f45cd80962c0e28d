use std::sync::{Barrier, Mutex};

use profmatch::batch::{Budget, schedule};

/// Each task is its own memory estimate.
fn tasks(sizes: &[u64]) -> Vec<(u64, u64)> {
    sizes.iter().map(|size| (*size, *size)).collect()
}

fn grants(sizes: &[u64], threads: usize, memory_bytes: u64) -> Vec<(u64, usize)> {
    let seen = Mutex::new(Vec::new());
    let work = |size, threads| seen.lock().map(|mut seen| seen.push((size, threads))).map_err(drop);
    schedule(tasks(sizes), Budget { threads, memory_bytes }, work).unwrap();
    seen.into_inner().unwrap()
}

#[test]
fn large_tasks_go_first_and_one_that_runs_alone_gets_every_thread() {
    assert_eq!(grants(&[1, 30, 2, 20], 1, 100), [(30, 1), (20, 1), (2, 1), (1, 1)]);
    assert_eq!(grants(&[60, 500, 70], 4, 100), [(500, 4), (70, 4), (60, 4)]);
}

#[test]
fn tasks_that_fit_together_run_together() {
    let barrier = Barrier::new(3);
    let work = |_, threads| if (barrier.wait(), threads).1 == 2 { Ok(()) } else { Err(threads) };
    assert_eq!(schedule(tasks(&[30, 30, 30]), Budget { threads: 6, memory_bytes: 100 }, work), Ok(()));
}

#[test]
fn the_budget_is_never_exceeded() {
    let sizes: Vec<_> = (0..300).map(|n| n * 37 % 90 + 1).collect();
    let (in_use, done) = (Mutex::new((0, 0)), Mutex::new(0));
    let work = |size, threads| {
        let now = in_use.lock().map(|mut used| (*used = (used.0 + size, used.1 + threads), *used).1).unwrap();
        std::thread::yield_now();
        in_use.lock().map(|mut used| *used = (used.0 - size, used.1 - threads)).unwrap();
        *done.lock().unwrap() += 1;
        if now.0 <= 100 && now.1 <= 5 { Ok(()) } else { Err(now) }
    };
    assert_eq!(schedule(tasks(&sizes), Budget { threads: 5, memory_bytes: 100 }, work), Ok(()));
    assert_eq!(done.into_inner().unwrap(), 300);
}
