//! The model, or a faulty version of it, as files to lay beside some tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use gradeline_console::language::Language;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_text::failure::Failure;

use crate::Grader;
use crate::assignment::Test;
use crate::prepare::lay;
use crate::reason::{Verdict, our_fault};

const MAX_BYTES: u64 = 64 << 20;

/// Each file's content, by its path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Version(pub BTreeMap<String, Vec<u8>>);

impl Version {
    /// A single file is taken for `name`, if that is in its language.
    pub(super) fn read(path: &Path, name: Option<&str>) -> Result<Self, Failure> {
        let unreadable = |why| Failure::Input(format!("can't read {}: {why}", path.display()));
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.filter(|it| Language::of_source(it) == Language::of_source(&own));
        let sources = match path.is_dir() {
            true => files::list(path).into_iter().map(|it| (path.join(&it), it)).collect(),
            false => vec![(path.to_owned(), name.unwrap_or(&own).to_owned())],
        };
        let (mut version, mut size) = (Self::default(), 0);
        for (source, name) in sources {
            size += source.metadata().map_err(|it| unreadable(it.to_string()))?.len();
            if size > MAX_BYTES {
                return Err(unreadable(format!("it is larger than {} MB", MAX_BYTES >> 20)));
            }
            let bytes = fs::read(source).map_err(|it| unreadable(it.to_string()))?;
            version.add(name, bytes);
        }
        Ok(version)
    }

    pub(super) fn add(&mut self, name: String, bytes: Vec<u8>) {
        let is_java = Language::of_source(&name) == Some(Language::Java);
        self.0.insert(name, if is_java { gradeline_text::decode(&bytes).0.into() } else { bytes });
    }

    pub(super) fn is_in(&self, language: Language) -> bool {
        self.0.keys().any(|name| Language::of_source(name) == Some(language))
    }

    /// These files, with `others` over them.
    pub(super) fn with(&self, others: &Self) -> Self {
        Self(self.0.clone().into_iter().chain(others.0.clone()).collect())
    }

    /// A new folder that holds it, and the files that `test` lays.
    pub(super) fn lay_out(&self, grader: &Grader, test: &Test) -> Verdict<TestDir> {
        let test_dir = grader.host.test_dir().map_err(our_fault)?;
        for file in &grader.assignment.support {
            lay(&test_dir, &file.name, &file.content).map_err(our_fault)?;
        }
        for (name, bytes) in &self.0 {
            test_dir.write(Path::new(name), bytes.as_slice(), mode_of(bytes)).map_err(our_fault)?;
        }
        for file in &test.files {
            lay(&test_dir, &file.name, &file.content).map_err(our_fault)?;
        }
        Ok(test_dir)
    }
}

fn mode_of(bytes: &[u8]) -> u32 {
    if bytes.starts_with(b"#!") { 0o755 } else { 0o644 }
}
