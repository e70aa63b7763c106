//! The limit on memory of a container or a batch job. Linux grants more than that, and then kills.

use std::fs::read_to_string;
use std::path::Path;

/// The most memory that this process has held, where the system tells.
pub(super) fn peak() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1_024 * kibibytes.trim().strip_suffix(" kB")?.parse::<u64>().ok()?)
}

/// How much more this process may take, if a control group limits it.
pub(super) fn left_in_container() -> Option<u64> {
    let limit =
        lowest_limit(&read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))?;
    let status = read_to_string("/proc/self/status").ok()?;
    let held = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(limit.saturating_sub(1_024 * held.trim().strip_suffix(" kB")?.parse::<u64>().ok()?))
}

/// `groups` has a line `NUMBER:CONTROLLERS:PATH` for each hierarchy. Every group above limits too.
fn lowest_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group| read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(limit_in).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_group_and_those_above_it_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("job/memory.max", "700\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "300\n"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        assert_eq!(lowest_limit("0::/job/step\n", root.path()), Some(700));
        assert_eq!(lowest_limit("0::/\n", root.path()), None);
        assert_eq!(lowest_limit("5:cpu:/job\n4:memory:/docker/1\n", root.path()), Some(300));
    }
}
