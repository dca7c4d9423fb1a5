//! Gradescope's `submission_metadata.json`, which tells an autograder when the work came.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use gradeline_text::failure::Failure;
use serde::Deserialize;

use crate::assignment::Moment;

/// It holds the results of an earlier submission too.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
pub struct Metadata {
    pub created_at: Option<String>,
    assignment: Option<Dates>,
    #[serde(default)]
    users: Vec<User>,
}

#[derive(Deserialize)]
struct User {
    assignment: Option<Dates>,
}

#[derive(Deserialize)]
struct Dates {
    due_date: Option<String>,
}

impl Metadata {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let refuse = |why: &dyn std::fmt::Display| {
            Failure::Input(format!("can't read {} as Gradescope's metadata: {why}", path.display()))
        };
        let file = File::open(path).map_err(|error| refuse(&error))?;
        let read: Self = serde_json::from_reader(BufReader::new(file.take(MOST_BYTES)))
            .map_err(|it| refuse(&it))?;
        let unread = read
            .due()
            .into_iter()
            .chain(read.created_at.as_deref())
            .find(|it| Moment::parse(it).is_none());
        match unread {
            Some(text) => Err(refuse(&format!("{text:?} is no time"))),
            None => Ok(read),
        }
    }

    pub fn due(&self) -> Option<&str> {
        self.assignment.as_ref()?.due_date.as_deref()
    }

    /// The latest deadline that one of the submitters has for themselves.
    pub fn extension(&self) -> Option<Moment> {
        let own =
            self.users.iter().filter_map(|user| user.assignment.as_ref()?.due_date.as_deref());
        let own = own.filter(|due| Some(*due) != self.due());
        Moment::parse_deadline(own.max_by_key(|due| due.parse::<jiff::Timestamp>().ok())?)
    }
}
