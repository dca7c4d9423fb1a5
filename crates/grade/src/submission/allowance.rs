//! How much a submission, and a whole class, may hold.

use gradeline_text::failure::Failure;

const MEGABYTE: u64 = 1 << 20;

pub(super) const SUBMISSION_BYTES: u64 = 256 * MEGABYTE;
/// Files, folders and links together.
pub(super) const SUBMISSION_ENTRIES: usize = 20_000;
pub(super) const FOLDER_DEPTH: usize = 32;
/// Zips within zips, not counting a class download.
pub(super) const ZIP_DEPTH: usize = 3;
pub(super) const SUBMISSION_ZIPS: usize = 50;
pub(super) const CLASS_ENTRIES: usize = 200_000;
pub(super) const CLASS_BYTES: u64 = 16 * 1024 * MEGABYTE;

/// Why a submission could not be made ready.
#[derive(Debug)]
pub(super) enum Trouble {
    /// The submission's own fault, which costs only itself.
    Damaged(String),
    /// Something that stops the command, such as a full disk.
    Fatal(Failure),
}

impl Trouble {
    /// Says which of the submission's files the damage is in.
    pub fn about(self, name: &str) -> Self {
        match self {
            Self::Damaged(reason) => Self::Damaged(format!("{name}: {reason}")),
            fatal => fatal,
        }
    }
}

impl From<String> for Trouble {
    fn from(reason: String) -> Self {
        Self::Damaged(reason)
    }
}

/// What one submission has used of its limits so far, nested zips included.
#[derive(Default, Clone, Copy)]
pub(super) struct Allowance {
    bytes: u64,
    entries: usize,
    zips: usize,
}

impl Allowance {
    pub fn count_entry(&mut self, bytes: u64, depth: usize) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes > SUBMISSION_BYTES {
            Err(format!("its files pass the size limit of {} MB", SUBMISSION_BYTES / MEGABYTE))
        } else if self.entries > SUBMISSION_ENTRIES {
            Err(too_many(SUBMISSION_ENTRIES))
        } else if depth > FOLDER_DEPTH {
            Err(too_deep())
        } else {
            Ok(())
        }
    }

    pub fn count_zip(&mut self, depth: usize) -> Result<(), String> {
        self.zips += 1;
        if depth > ZIP_DEPTH {
            Err(format!("its zips are nested past the depth limit of {ZIP_DEPTH}"))
        } else if self.zips > SUBMISSION_ZIPS {
            Err(format!("it passes the limit of {SUBMISSION_ZIPS} zips"))
        } else {
            Ok(())
        }
    }
}

pub(super) fn too_many(limit: usize) -> String {
    format!("it passes the limit of {limit} files")
}

pub(super) fn too_deep() -> String {
    format!("its folders are nested past the depth limit of {FOLDER_DEPTH}")
}
