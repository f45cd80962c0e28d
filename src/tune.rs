//! Weights under calibration.
#[macro_export]
macro_rules! tune {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::OnceLock<f32> = std::sync::OnceLock::new();
        *VALUE.get_or_init(|| std::env::var(concat!("T_", $name)).map_or($default, |v| v.parse().unwrap()))
    }};
}
pub struct Timer(&'static str, std::time::Instant, f64);
fn cpu() -> f64 {
    let mut t = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut t) };
    t.tv_sec as f64 * 1e3 + t.tv_nsec as f64 / 1e6
}
impl Timer {
    pub fn new(name: &'static str) -> Self {
        Self(name, std::time::Instant::now(), cpu())
    }
}
impl Drop for Timer {
    fn drop(&mut self) {
        if tune!("time", 0.0) > 0.0 {
            eprintln!("{:>24} {:7.1} ms wall {:7.1} cpu", self.0, self.1.elapsed().as_secs_f64() * 1e3, cpu() - self.2);
        }
    }
}
