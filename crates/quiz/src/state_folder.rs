//! The private folder that holds the host's key and a file for each room.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gradeline_text::failure::Failure;

use super::secret;

/// A start this long after the last game is a new day's, and makes a new key.
const NEW_KEY_AFTER: Duration = Duration::from_secs(12 * 60 * 60);

pub(super) struct StateFolder {
    path: PathBuf,
    /// Locked for as long as this server runs.
    key_file: File,
}

impl StateFolder {
    /// Opens `chosen`, or else the user's own folder. A second server gets one named for its port.
    pub(super) fn open(chosen: Option<&Path>, port: u16) -> Result<Self, Failure> {
        let candidates = match chosen {
            Some(path) => vec![path.to_owned()],
            None => {
                let base = user_state_home()?.join("gradeline");
                let by_port = base.join(format!("host-{port}"));
                if by_port.exists() { vec![by_port] } else { vec![base.join("host"), by_port] }
            }
        };
        for path in &candidates {
            match Self::lock(path) {
                Ok(folder) => return Ok(folder),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(unusable(path, &error)),
            }
        }
        let path = candidates[0].display();
        Err(Failure::Input(format!(
            "another `gradeline host` is using {path}; stop it, or name another folder with --state"
        )))
    }

    fn lock(path: &Path) -> Result<Self, TryLockError> {
        DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(TryLockError::Error)?;
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).truncate(false).mode(0o600);
        let key_file = options.open(path.join("host-key")).map_err(TryLockError::Error)?;
        key_file.try_lock()?;
        Ok(Self { path: path.to_owned(), key_file })
    }

    /// The saved key while a game is recent, so that the host's page outlives a restart. Else a
    /// new one, so that a key which a pupil once saw does not work for ever.
    pub(super) fn host_key(&mut self) -> Result<String, Failure> {
        let in_play = self.room_codes()?.iter().any(|code| {
            let changed = fs::metadata(self.room_file(code)).and_then(|about| about.modified());
            changed.is_ok_and(|changed| changed.elapsed().unwrap_or_default() < NEW_KEY_AFTER)
        });
        let mut saved = String::new();
        let readable = (&self.key_file).take(64).read_to_string(&mut saved).is_ok();
        if in_play && readable && secret::is_secret(&saved) {
            return Ok(saved);
        }
        let key = secret::new_secret();
        let file = &mut self.key_file;
        let written = file.set_len(0).and(file.rewind()).and(file.write_all(key.as_bytes()));
        written.map_err(|error| unusable(&self.path, &error))?;
        Ok(key)
    }

    pub(super) fn room_file(&self, code: &str) -> PathBuf {
        self.path.join(format!("{code}.jsonl"))
    }

    pub(super) fn room_codes(&self) -> Result<Vec<String>, Failure> {
        let entries = fs::read_dir(&self.path).map_err(|error| unusable(&self.path, &error))?;
        let codes = entries.flatten().filter_map(|entry| {
            Some(entry.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned())
        });
        Ok(codes.filter(|code| secret::is_room_code(code)).collect())
    }
}

fn user_state_home() -> Result<PathBuf, Failure> {
    let named = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    (named.filter(|path| path.is_absolute()))
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")))
        .ok_or_else(|| {
            Failure::Input("there is no home folder to save games in; use --state".into())
        })
}

fn unusable(path: &Path, error: &io::Error) -> Failure {
    let path = path.display();
    Failure::Machine(format!(
        "can't save games in {path}: {error}; name another folder with --state"
    ))
}
