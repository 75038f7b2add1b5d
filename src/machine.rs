//! What this machine is and has.

use sysinfo::{CpuRefreshKind, System};

/// The most threads that a count takes.
pub const MAX_THREADS: usize = 4096;
pub const PROGRAM: &str = concat!("queens ", env!("CARGO_PKG_VERSION"));

/// The CPUs that this process may use, by its affinity and its cgroup's quota.
pub fn usable_cpus() -> usize {
    num_cpus::get().min(MAX_THREADS)
}

/// Half of what is free, or of what the container allows.
pub fn default_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    system.available_memory().min(allowed) / 2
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
