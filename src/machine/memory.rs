//! How much memory this process may count on.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// What is taken to be free where the system does not say.
const ASSUMED_FREE: u64 = 2 << 30;

/// Half of what is free, or of the lowest limit of this process's cgroups.
pub fn default_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let free = match system.total_memory() {
        0 => ASSUMED_FREE,
        // There, "available" includes the pages that other programs are using.
        total if cfg!(target_os = "macos") => total.saturating_sub(system.used_memory()),
        _ => system.available_memory(),
    };
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    free.min(cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).unwrap_or(u64::MAX)) / 2
}

/// The lowest limit of the cgroups listed in `groups` and of their ancestors, in either version.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let limits_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, files) = match controllers {
            "" => (root.to_owned(), &["memory.max", "memory.high"][..]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"][..])
            }
            _ => return None,
        };
        let folders =
            Path::new(group.trim_start_matches('/')).ancestors().map(|group| root.join(group));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limits_of).min()
}

/// What `ulimit -v` and `ulimit -d` still allow, if either is set.
#[cfg(unix)]
pub fn address_space_left() -> Option<u64> {
    let left = |(resource, field): (rlimit::Resource, &str)| {
        let limit = resource.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY)?;
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let in_use = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB")?.parse().ok());
        Some(limit.saturating_sub(in_use.unwrap_or(16 << 10) << 10))
    };
    [(rlimit::Resource::AS, "VmSize:"), (rlimit::Resource::DATA, "VmData:")]
        .into_iter()
        .filter_map(left)
        .min()
}

/// Other systems have no such limit.
#[cfg(not(unix))]
pub fn address_space_left() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_on_the_way_up_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/job/memory.max", "5000\n"),
            ("slurm/memory.high", "7000\n"),
            ("other/memory.max", "10\n"),
            ("memory/old/memory.limit_in_bytes", "3000\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let limit = |groups: &str| cgroup_limit(groups, root.path());
        assert_eq!(limit("0::/slurm/job/step\n"), Some(5000));
        assert_eq!(limit("0::/slurm\n"), Some(7000));
        assert_eq!(limit("5:cpu:/other\n4:blkio,memory:/old/inner\n"), Some(3000));
        assert_eq!([limit("0::/\n"), limit("")], [None; 2]);
    }
}
