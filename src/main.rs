#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Our joins take milliseconds, which is less than a second pool of threads would cost.
    if std::env::var_os("POLARS_MAX_THREADS").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("POLARS_MAX_THREADS", "1") };
    }
    profmatch::cli::main()
}
