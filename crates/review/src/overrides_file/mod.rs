//! An overrides file as a person typed it, and changes to single values of it.

mod edit;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

pub use edit::{to_json, with_content};
use gradeline_grade::assignment::overrides::{self, MARK_KEYS};
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Refusal;

const STUDENTS: &str = "students";
const WORK: &str = "work";

pub(crate) struct OverridesFile {
    pub path: PathBuf,
    /// Empty while there is no file.
    bytes: Vec<u8>,
    pub document: Document,
    content: Value,
}

/// Sets one value under a student's id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Change {
    pub student: String,
    /// Such as `["score"]` or `["tests", "style"]`.
    pub key: Vec<String>,
    /// Every scalar in it is text. `null` takes the value away.
    pub value: Value,
    /// What the sender believes is there. Anything else means that somebody was quicker.
    pub was: Value,
}

impl Change {
    /// The score in `3` or in `{score: 3}`.
    pub(crate) fn points(&self) -> Option<f64> {
        self.value.get("score").unwrap_or(&self.value).as_str()?.parse().ok()
    }

    fn path(&self) -> Vec<&str> {
        [STUDENTS, &self.student].into_iter().chain(self.key.iter().map(String::as_str)).collect()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}: {}", self.student, self.key.join(": "), edit::flow(&self.value))
    }
}

impl OverridesFile {
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        Self::parse(path, overrides::read_bytes(path)?)
    }

    fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, Failure> {
        let document = Document::parse(&path.display().to_string(), &bytes)?;
        Ok(Self { path: path.to_owned(), bytes, content: to_json(&document.root), document })
    }

    pub(crate) fn is_current(&self) -> bool {
        overrides::read_bytes(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }

    pub(crate) fn digest(&self) -> String {
        overrides::digest(&self.bytes)
    }

    /// Everything under a student's id; `null` if there is nothing.
    pub(crate) fn student(&self, id: &str) -> &Value {
        &self.content[STUDENTS][id]
    }

    /// What stands where `change` would go.
    pub(crate) fn value(&self, change: &Change) -> &Value {
        get(&self.content, &change.path())
    }

    /// The file with `changes` made, not yet saved, and the changes that undo them. `work_of` gives
    /// the digest of a student's work, which is noted beside their first mark.
    pub(crate) fn changed(
        &self,
        changes: Vec<Change>,
        work_of: &dyn Fn(&str) -> Option<String>,
    ) -> Result<(Self, Vec<Change>), Refusal> {
        let mut content =
            if self.content.is_null() { json!({"version": "1"}) } else { self.content.clone() };
        let mut undo = Vec::new();
        for change in changes {
            let found = get(&content, &change.path());
            if !(1..=2).contains(&change.key.len()) {
                return Err("A decision has a key of one or two parts.".to_owned().into());
            } else if *found == change.value {
                continue;
            } else if *found != change.was {
                let now = Change { value: found.clone(), ..change };
                let message = format!("Not saved: this was decided elsewhere meanwhile, as {now}");
                return Err(Refusal { message, is_conflict: true });
            }
            set(&mut content, &change.path(), change.value.clone());
            undo.push(Change { value: change.was, was: change.value, ..change });
        }
        for id in undo.iter().map(|change| change.student.clone()).collect::<BTreeSet<_>>() {
            let decided = &content[STUDENTS][&id];
            let (has_marks, noted) =
                (MARK_KEYS.iter().any(|key| !decided[key].is_null()), decided[WORK].clone());
            let work = Value::from(work_of(&id));
            if has_marks == noted.is_null() {
                set(
                    &mut content,
                    &[STUDENTS, &id, WORK],
                    if has_marks { work.clone() } else { Value::Null },
                );
            }
            // Marks on earlier work must not come back as marks on this.
            if !has_marks && !noted.is_null() && noted != work {
                undo.push(Change {
                    student: id,
                    key: vec![WORK.into()],
                    value: noted,
                    was: Value::Null,
                });
            }
        }
        undo.reverse();
        Ok((self.holding(&content)?, undo))
    }

    fn holding(&self, content: &Value) -> Result<Self, Refusal> {
        let text = with_content(&self.document, content).unwrap_or_default();
        let bytes = self.document.encoding.encode(&text).unwrap_or_else(|| text.into_bytes());
        let changed = Self::parse(&self.path, bytes).ok();
        changed.filter(|changed| edit::is_same(&changed.content, content)).ok_or_else(|| {
            let path = self.path.display();
            format!("Not saved: in {path}, this can't change alone. Does an alias share it?").into()
        })
    }

    pub(crate) fn save(&self) -> Result<(), Failure> {
        atomic_file::write(&self.path, &self.bytes).map_err(|error| {
            Failure::Machine(format!("can't write {}: {error}", self.path.display()))
        })
    }
}

fn get<'a>(content: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(content, |value, key| &value[key])
}

/// A map that loses its last entry goes too.
fn set(content: &mut Value, path: &[&str], value: Value) {
    let [key, rest @ ..] = path else { return *content = value };
    if !content.is_object() {
        *content = Value::Object(Map::new());
    }
    set(&mut content[key], rest, value);
    if let Some(entries) = content.as_object_mut()
        && edit::is_empty(&entries[*key])
    {
        entries.shift_remove(*key);
    }
}

#[cfg(test)]
mod tests;
