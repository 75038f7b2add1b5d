//! Settings of the whole process, which only the program may touch, and never the library.

#![cfg_attr(unix, allow(unsafe_code, reason = "no crate wraps these two calls safely"))]

use std::ffi::c_int;

#[cfg(unix)]
pub fn ignores(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn ignores(_: c_int) -> bool {
    false
}

/// `ulimit -t` sets the soft limit to the hard one, which kills without a warning. A lower soft
/// limit brings SIGXCPU first, about a second ahead.
pub fn ask_for_notice_of_the_cpu_limit() {
    #[cfg(unix)]
    if let Ok((soft, hard)) = rlimit::Resource::CPU.get()
        && soft == hard
        && (2..rlimit::INFINITY).contains(&hard)
    {
        let cpus = std::thread::available_parallelism().map_or(1, usize::from) as u64;
        let _ = rlimit::Resource::CPU.set(hard - cpus.min(hard / 2), hard);
    }
}

/// glibc reserves 64 MiB of address space for each thread's heap. Under `ulimit -v` that would
/// starve the count, so there the threads share one heap.
pub fn spare_the_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if crate::machine::address_space_left().is_some() {
        // SAFETY: it only sets a number, and no other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
