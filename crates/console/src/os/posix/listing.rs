//! The machine's processes, as `ps` lists them. POSIX has no other way to see them.

use std::collections::BTreeMap;
use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::os::forking::spawn;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Process {
    pub pid: i32,
    pub parent: i32,
    pub group: i32,
    /// As `Thread::state`.
    pub state: u8,
    /// In bytes.
    pub memory: u64,
    pub cpu: Duration,
}

pub(super) fn all() -> io::Result<Vec<Process>> {
    let mut command = Command::new("ps");
    // On macOS a process's state is that of its busiest thread; on Linux, that of its first.
    command.arg("-A").args(cfg!(target_os = "linux").then_some("-L"));
    for column in ["pid=", "ppid=", "pgid=", "state=", "rss=", "time="] {
        command.args(["-o", column]);
    }
    command.env_clear().env("PATH", "/bin:/usr/bin");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let output = spawn(&mut command)?.wait_with_output()?;
    let processes = parse(&String::from_utf8_lossy(&output.stdout));
    if processes.is_empty() { Err(io::Error::other("it lists nothing")) } else { Ok(processes) }
}

/// The process group of `leader`, and all that descends from it.
pub(super) fn family(leader: i32, mut others: Vec<Process>) -> Vec<Process> {
    let mut found: Vec<_> = others.extract_if(.., |it| it.group == leader).collect();
    let mut next = 0;
    while let Some(&Process { pid, .. }) = found.get(next) {
        found.extend(others.extract_if(.., |it| it.parent == pid));
        next += 1;
    }
    found
}

/// Rows with the same pid are the threads of one process.
fn parse(text: &str) -> Vec<Process> {
    let mut processes = BTreeMap::new();
    for row in text.lines().filter_map(parse_row) {
        let add_thread = |process: &mut Process| {
            process.cpu += row.cpu;
            process.memory = process.memory.max(row.memory);
            if row.state == b'R' || matches!(process.state, b'S' | b'Z') {
                process.state = row.state;
            }
        };
        processes.entry(row.pid).and_modify(add_thread).or_insert(row);
    }
    processes.into_values().collect()
}

fn parse_row(line: &str) -> Option<Process> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [pid, parent, group, state, kilobytes, time] = words[..] else { return None };
    Some(Process {
        pid: pid.parse().ok()?,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        // macOS has letters of its own for a long sleep, and for a wait inside the kernel.
        state: match state.bytes().next()? {
            b'I' => b'S',
            b'U' => b'D',
            letter => letter,
        },
        memory: kilobytes.parse::<u64>().ok()?.saturating_mul(1024),
        cpu: parse_time(time)?,
    })
}

/// POSIX writes `[days-]hh:mm:ss`, and macOS `minutes:ss.cc`.
fn parse_time(text: &str) -> Option<Duration> {
    let (days, rest) = text.split_once('-').unwrap_or(("0", text));
    let add_part = |sum: f64, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
    let seconds = rest.split(':').try_fold(0.0, add_part)?;
    Duration::try_from_secs_f64(days.parse::<f64>().ok()? * 86_400.0 + seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_of_macos_and_of_linux_are_read() {
        let rows = "  7   1   7 Is+  2048  61:02.50\n  8   7   7 U  4   0:00.00\n\
                    9 1 9 S 10 00:00:01\n9 1 9 R 10 1-00:00:02\n9 1 9 S 10 00:00:00\nps: no\n";
        let read: Vec<_> = parse(rows)
            .iter()
            .map(|it| (it.pid, it.state, it.memory, it.cpu.as_millis()))
            .collect();
        assert_eq!(
            read,
            [(7, b'S', 2 << 20, 3_662_500), (8, b'D', 4096, 0), (9, b'R', 10_240, 86_403_000)]
        );
    }

    #[test]
    fn a_family_holds_orphans_of_the_group_and_children_that_left_it() {
        let rows = [(2, 12, 2), (10, 5, 10), (11, 1, 10), (12, 11, 12), (13, 5, 13)]
            .map(|(pid, parent, group)| format!("{pid} {parent} {group} S 0 0:00\n"));
        let pids: Vec<_> = family(10, parse(&rows.concat())).iter().map(|it| it.pid).collect();
        assert_eq!(pids, [10, 11, 12, 2]);
    }
}
