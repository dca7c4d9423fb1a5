//! A room's file: one line of JSON for its game, then one for each event.
//!
//! An event is written before anybody is told of it, so killing the server loses nothing that a
//! player saw accepted.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::limits;
use super::rules::{Event, Game, Millis, Room};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header<G> {
    version: u32,
    game: G,
    /// In seconds since 1970. Earlier versions did not write it.
    created: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Entry<E> {
    at: Millis,
    #[serde(flatten)]
    event: E,
}

pub(super) struct Journal {
    file: File,
    length: u64,
}

/// A room as its file left it.
pub(super) struct Saved {
    pub(super) room: Room,
    pub(super) clock: Millis,
    pub(super) created: Option<u64>,
    /// Of the file, without a last line that a crash cut short.
    length: usize,
}

impl Journal {
    /// Never replaces a file.
    pub(super) fn create(path: &Path, game: &Game, created: u64) -> io::Result<Self> {
        let file = OpenOptions::new().append(true).create_new(true).mode(0o600).open(path)?;
        let mut journal = Self { file, length: 0 };
        journal.write_line(&Header { version: VERSION, game, created: Some(created) })?;
        journal.file.sync_data()?;
        Ok(journal)
    }

    /// Reads a room back to go on with it. A file that can't be read is left as it is.
    pub(super) fn resume(path: &Path) -> io::Result<(Self, Saved)> {
        let mut file = OpenOptions::new().read(true).append(true).open(path)?;
        let about = file.metadata()?;
        if !about.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        check_size(about.len())?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let mut saved = replay(&bytes).map_err(io::Error::other)?;
        saved.created = saved.created.or(about.modified().ok().map(seconds));
        if saved.length < bytes.len() {
            file.set_len(saved.length as u64)?;
        } else if !bytes.ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        Ok((Self { length: file.metadata()?.len(), file }, saved))
    }

    pub(super) fn append(&mut self, at: Millis, event: &Event) -> io::Result<()> {
        self.write_line(&Entry { at, event })
    }

    fn write_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.length += line.len() as u64;
        check_size(self.length)?;
        self.file.write_all(&line)
    }
}

/// Since 1970.
pub(super) fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > limits::ROOM_FILE_BYTES {
        let limit = limits::ROOM_FILE_BYTES >> 20;
        return Err(io::Error::other(format!("a room's file may be {limit} MiB at most")));
    }
    Ok(())
}

fn replay(bytes: &[u8]) -> Result<Saved, String> {
    let mut lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let first = lines.next().ok_or("it is empty")?;
    let (room, created) = read_header(first)?;
    let mut saved = Saved { room, created, clock: 0, length: first.len() };
    for (number, line) in (2..).zip(lines) {
        let entry: Entry<Event> = match serde_json::from_slice(line) {
            Ok(entry) => entry,
            Err(error) if error.is_eof() && !line.ends_with(b"\n") => break,
            Err(_) => return Err(format!("line {number} is damaged")),
        };
        if entry.at < saved.clock || saved.room.apply(entry.at, &entry.event).is_err() {
            return Err(format!("line {number} does not follow from the lines before it"));
        }
        saved.clock = entry.at;
        saved.length += line.len();
    }
    Ok(saved)
}

fn read_header(line: &[u8]) -> Result<(Room, Option<u64>), String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    const DAMAGED: &str = "line 1 is damaged";
    let Versioned { version } = serde_json::from_slice(line).map_err(|_| DAMAGED)?;
    if version != VERSION {
        return Err(format!("it has version {version}, and this gradeline reads {VERSION}"));
    }
    let header: Header<Game> = serde_json::from_slice(line).map_err(|_| DAMAGED)?;
    Ok((Room::new(header.game).map_err(|_| DAMAGED)?, header.created))
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const SAMPLE: &[u8] = include_bytes!("../../../tests/data/quiz/stored-v1/BCDFG.jsonl");

    #[test]
    fn a_file_cut_anywhere_after_its_first_line_keeps_every_whole_line() {
        let header = SAMPLE.iter().position(|byte| *byte == b'\n').unwrap();
        for cut in header + 1..SAMPLE.len() {
            let kept = replay(&SAMPLE[..cut]).unwrap().length;
            assert!(!SAMPLE[kept..cut].contains(&b'\n'), "{cut}");
        }
    }

    #[test]
    fn arbitrary_damage_is_read_or_refused() {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let mut refused = 0;
        for _ in 0..1000 {
            let mut bytes = SAMPLE.to_vec();
            let place = rng.random_range(0..bytes.len());
            bytes[place] = if rng.random() { rng.random() } else { rng.random_range(b'0'..=b'9') };
            match replay(&bytes) {
                Ok(saved) => assert!(!saved.room.standings().is_empty()),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 100, "{refused}");
    }
}
