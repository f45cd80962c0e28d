#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Huge pages, which mimalloc asks for, add a third to the peak memory of a run this short. In a virtual machine
    // that has handed its free ones back to the host, they also make it much slower.
    // SAFETY: this only sets a flag of the process.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1, 0, 0, 0);
    }
    // Our joins take milliseconds, which is less than a second pool of threads would cost.
    if std::env::var_os("POLARS_MAX_THREADS").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("POLARS_MAX_THREADS", "1") };
    }
    profmatch::cli::main()
}
