//! What this machine is and has.

mod memory;

use sysinfo::{CpuRefreshKind, System};

pub use memory::{address_space_left, default_memory};

/// The most threads that a count takes.
pub const MAX_THREADS: usize = 4096;
pub const PROGRAM: &str = concat!("queens ", env!("CARGO_PKG_VERSION"));

/// The commit that this was built from, if the build could tell.
pub const COMMIT: Option<&str> = option_env!("QUEENS_COMMIT");

/// The CPUs that this process may use, by its affinity and the quotas of its cgroups.
pub fn usable_cpus() -> usize {
    let cpus = std::thread::available_parallelism().map_or(1, usize::from);
    // There the standard library ignores the affinity mask, which covers up to 64 CPUs.
    #[cfg(windows)]
    let cpus = core_affinity::get_core_ids()
        .map(|cores| cores.len())
        .filter(|&cores| cores > 0 && cpus <= 64)
        .unwrap_or(cpus);
    cpus.min(MAX_THREADS)
}

pub fn host_name() -> String {
    System::host_name().unwrap_or_else(|| "unknown".into())
}

pub fn cpu_model() -> String {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let brand =
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    brand.unwrap_or("unknown").into()
}
