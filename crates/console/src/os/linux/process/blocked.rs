//! Asks the kernel what a sleeping thread waits for.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};

use crate::os::launch::Blocked;
use crate::os::linux::proc_files::{ThreadFiles, read_proc};
use crate::os::snapshot::Thread;

/// No console program waits on more.
const MAX_DESCRIPTORS: u64 = 1024;

enum Call {
    Read,
    Poll,
    Select,
    Epoll,
}

impl Thread {
    /// `terminal` is the device number of the program's terminal.
    pub(super) fn blocked(&self, kept: &ThreadFiles, terminal: u64) -> Blocked {
        if !self.is_asleep() {
            return Blocked::Elsewhere;
        }
        let Some(line) = kept.read(self.pid, self.tid, "syscall") else { return Blocked::Unknown };
        let mut words = line.split_whitespace();
        let Some(call) = words.next().and_then(|word| call(word.parse().ok()?)) else {
            return Blocked::Elsewhere;
        };
        let mut argument =
            || words.next().and_then(|word| u64::from_str_radix(word.get(2..)?, 16).ok());
        let (first, second) = (argument().unwrap_or(0), argument().unwrap_or(0));
        let files = match call {
            Call::Read => Some(vec![first as i32]),
            Call::Poll => self.polled(first, second),
            Call::Select => self.selected(u64::from(first as u32), second),
            Call::Epoll => self.registered(first as i32),
        };
        let Some(files) = files else { return Blocked::Unknown };
        let with_terminal = files.iter().any(|&file| self.is_terminal(file, terminal));
        match call {
            Call::Epoll if files.len() > 1 || !with_terminal => {
                Blocked::EventLoop { with_terminal }
            }
            _ if with_terminal => Blocked::Terminal,
            _ => Blocked::Elsewhere,
        }
    }

    fn polled(&self, address: u64, count: u64) -> Option<Vec<i32>> {
        let bytes = self.memory_at(address, count.min(MAX_DESCRIPTORS) * 8)?;
        let entry = |&[a, b, c, d, e, f, _, _]: &[u8; 8]| {
            let wants_input = i16::from_ne_bytes([e, f]) & (libc::POLLIN | libc::POLLRDNORM) != 0;
            wants_input.then_some(i32::from_ne_bytes([a, b, c, d]))
        };
        Some(bytes.as_chunks().0.iter().filter_map(entry).collect())
    }

    fn selected(&self, count: u64, address: u64) -> Option<Vec<i32>> {
        let count = if address == 0 { 0 } else { count.min(MAX_DESCRIPTORS) };
        let bits = self.memory_at(address, count.div_ceil(8))?;
        Some((0..count as i32).filter(|&it| bits[it as usize / 8] >> (it % 8) & 1 != 0).collect())
    }

    fn registered(&self, epoll: i32) -> Option<Vec<i32>> {
        let entry = |line: &str| {
            let mut words = line.strip_prefix("tfd:")?.split_whitespace();
            let file = words.next()?.parse().ok()?;
            let events = i32::from_str_radix(words.nth(1)?, 16).unwrap_or(libc::EPOLLIN);
            (events & libc::EPOLLIN != 0).then_some(file)
        };
        Some(read_proc(&self.path(&format!("fdinfo/{epoll}")))?.lines().filter_map(entry).collect())
    }

    fn memory_at(&self, address: u64, length: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        if length > 0 {
            File::open(self.path("mem")).ok()?.read_exact_at(&mut bytes, address).ok()?;
        }
        Some(bytes)
    }

    fn is_terminal(&self, file: i32, terminal: u64) -> bool {
        let dev_tty = libc::makedev(5, 0);
        fs::metadata(self.path(&format!("fd/{file}"))).is_ok_and(|found| {
            found.file_type().is_char_device() && [terminal, dev_tty].contains(&found.rdev())
        })
    }

    fn path(&self, name: &str) -> String {
        format!("/proc/{}/task/{}/{name}", self.pid, self.tid)
    }
}

fn call(number: libc::c_long) -> Option<Call> {
    Some(match number {
        libc::SYS_read | libc::SYS_readv | libc::SYS_preadv2 | libc::SYS_splice => Call::Read,
        libc::SYS_ppoll => Call::Poll,
        libc::SYS_pselect6 => Call::Select,
        libc::SYS_epoll_pwait | libc::SYS_epoll_pwait2 => Call::Epoll,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => Call::Poll,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => Call::Select,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => Call::Epoll,
        _ => return None,
    })
}
