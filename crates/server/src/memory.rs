//! How much more memory this process may take. Linux promises more than it has, and then kills someone, so an engine
//! must stop short by itself. Other systems have none of these files, and count as having no limit.

use std::fs;
use std::path::Path;

const KIB: u64 = 1 << 10;
/// Of each limit, a thirty-second is left to others, but no more than this.
const MOST_RESERVED: u64 = 1 << 30;

/// The keys of `ulimit -v` and `ulimit -d` among the limits of a process, and of their use in its status.
const PROCESS_LIMITS: [(&str, &str); 2] = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];

/// The files in which one version of control groups keeps its figures.
struct GroupFiles {
    /// Its second field in `/proc/self/cgroup`.
    controller: &'static str,
    folder: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The keys in `memory.stat` of the cached files, which count as used but give way.
    caches: [&'static str; 2],
}

const GROUP_FILES: [GroupFiles; 2] = [
    GroupFiles {
        controller: "",
        folder: "sys/fs/cgroup",
        limit: "memory.max",
        usage: "memory.current",
        caches: ["active_file ", "inactive_file "],
    },
    GroupFiles {
        controller: "memory",
        folder: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        usage: "memory.usage_in_bytes",
        caches: ["total_active_file ", "total_inactive_file "],
    },
];

/// The least that is left of the machine's memory, of a batch job's or a user's share, and of `ulimit`.
pub fn room() -> u64 {
    room_under(Path::new("/"))
}

/// The bytes that this process has in memory.
pub fn resident() -> u64 {
    figure(Path::new("/proc/self/status"), "VmRSS:").unwrap_or(0) * KIB
}

/// If the kernel must kill a process after all, it then takes this one, and neither the server nor someone else's.
pub fn volunteer() {
    _ = fs::write("/proc/self/oom_score_adj", "1000");
}

fn room_under(root: &Path) -> u64 {
    let in_groups = GROUP_FILES.iter().map(|files| room_in_groups(root, files));
    let in_process = PROCESS_LIMITS.map(|(limit, usage)| room_in_process(root, limit, usage));
    in_groups.chain(in_process).chain([room_in_machine(root)]).flatten().min().unwrap_or(u64::MAX)
}

fn room_in_machine(root: &Path) -> Option<u64> {
    let file = root.join("proc/meminfo");
    let total = figure(&file, "MemTotal:")?;
    Some(left_of(total * KIB, total.saturating_sub(figure(&file, "MemAvailable:")?) * KIB))
}

fn room_in_process(root: &Path, limit: &str, usage: &str) -> Option<u64> {
    let limit = figure(&root.join("proc/self/limits"), limit)?;
    Some(left_of(limit, figure(&root.join("proc/self/status"), usage)? * KIB))
}

/// The limit of a group binds all groups within it.
fn room_in_groups(root: &Path, files: &GroupFiles) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let own = memberships
        .lines()
        .find_map(|line| line.split_once(':')?.1.strip_prefix(files.controller)?.strip_prefix(":/"))?;
    let room_in = |group: &Path| {
        let folder = root.join(files.folder).join(group);
        let limit = figure(&folder.join(files.limit), "")?;
        let cached: u64 = files.caches.iter().filter_map(|key| figure(&folder.join("memory.stat"), key)).sum();
        Some(left_of(limit, figure(&folder.join(files.usage), "")?.saturating_sub(cached)))
    };
    Path::new(own).ancestors().filter_map(room_in).min()
}

fn left_of(limit: u64, used: u64) -> u64 {
    limit.saturating_sub(used).saturating_sub((limit / 32).min(MOST_RESERVED))
}

/// The number after a key at the start of a line. A word such as `unlimited` gives none.
fn figure(file: &Path, key: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 3200 kB\nMemFree: 7 kB\nMemAvailable: 2100 kB\n");

    fn room_with(files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        room_under(root.path())
    }

    #[test]
    fn the_machine_keeps_a_reserve_and_other_systems_have_no_limit() {
        assert_eq!(room_with(&[MACHINE, ("proc/self/limits", "Max address space unlimited unlimited")]), 2000 * KIB);
        assert_eq!(room_with(&[]), u64::MAX);
    }

    #[test]
    fn a_limit_on_the_address_space_counts() {
        let limits = ("proc/self/limits", "Max file size 1 1 bytes\nMax address space 32768 unlimited bytes\n");
        assert_eq!(room_with(&[MACHINE, limits, ("proc/self/status", "VmSize:\t 11 kB\n")]), 20 * KIB);
    }

    #[test]
    fn an_outer_group_binds_and_its_cached_files_give_way() {
        let second_version = [
            MACHINE,
            ("proc/self/cgroup", "0::/user/shell\n"),
            ("sys/fs/cgroup/user/shell/memory.max", "max\n"),
            ("sys/fs/cgroup/user/memory.max", "3200\n"),
            ("sys/fs/cgroup/user/memory.current", "3000\n"),
            ("sys/fs/cgroup/user/memory.stat", "anon 900\ninactive_file 2000\nactive_file 100\n"),
        ];
        assert_eq!(room_with(&second_version), 2200);
        let first_version = [
            MACHINE,
            ("proc/self/cgroup", "5:cpu:/\n4:memory:/job\n0::/\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "6400\n"),
            ("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "6000\n"),
            ("sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 800\n"),
        ];
        assert_eq!(room_with(&first_version), 1000);
    }
}
