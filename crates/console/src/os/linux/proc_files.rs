//! Reads the small files in /proc.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Enough for a supervisor and two threads, and few enough for many jobs to share 1,024.
const MOST_KEPT: usize = 8;

/// Keeps the files of a tree's first threads open, as opening one costs as much as reading it.
#[derive(Default)]
pub(super) struct ThreadFiles(Mutex<HashMap<(i32, &'static str), File>>);

impl ThreadFiles {
    /// Read a thread's `status` first: only that shows that its id has gone to another thread.
    pub(super) fn read(&self, pid: i32, tid: i32, name: &'static str) -> Option<String> {
        let mut kept = self.lock();
        if let Some(file) = kept.get(&(tid, name)) {
            match read_open(file) {
                None => kept.retain(|(owner, _), _| *owner != tid),
                text => return text,
            }
        }
        let file = File::open(format!("/proc/{pid}/task/{tid}/{name}")).ok()?;
        let text = read_open(&file)?;
        if kept.len() < MOST_KEPT && (name == "status" || kept.contains_key(&(tid, "status"))) {
            kept.insert((tid, name), file);
        }
        Some(text)
    }

    pub(super) fn forget_all_but(&self, is_alive: impl Fn(i32) -> bool) {
        self.lock().retain(|(tid, _), _| is_alive(*tid));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<(i32, &'static str), File>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn read_proc(path: &str) -> Option<String> {
    read_open(&File::open(path).ok()?)
}

/// Reads from the start, with no more calls than it takes.
fn read_open(file: &File) -> Option<String> {
    let (mut bytes, mut buffer) = (Vec::new(), [0; 4096]);
    loop {
        let count = file.read_at(&mut buffer, bytes.len() as u64).ok()?;
        bytes.extend_from_slice(&buffer[..count]);
        if count < buffer.len() / 2 {
            let lossy = |error: std::string::FromUtf8Error| {
                String::from_utf8_lossy(error.as_bytes()).into_owned()
            };
            return Some(String::from_utf8(bytes).unwrap_or_else(lossy));
        }
    }
}

pub(super) fn numbers_in(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}
