//! The layouts of course sites' downloads, one file a site.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use gradeline_results::Student;
use regex::Regex;

use super::tree::{Files, Node};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Blackboard,
    Brightspace,
    Canvas,
    Gradescope,
    Moodle,
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

/// A download, sorted by who handed in what.
pub(super) struct Download {
    pub site: Site,
    pub uploads: Vec<Upload>,
    /// The names that went to nobody, and why.
    pub rest: Vec<(String, String)>,
}

/// What one student or group handed in.
#[derive(Default)]
pub(super) struct Upload {
    /// Each with the id that the site's gradebook knows them by.
    pub students: Vec<(String, Student)>,
    pub files: Files,
    /// What earlier attempts held, where a site keeps them as parts of the work.
    pub earlier: Files,
    /// False when there is only typed text or a link.
    pub has_files: bool,
    pub notes: Vec<String>,
}

/// Sorts `files` by the first layout that fits any of them, the most distinctive first.
pub(super) fn recognise(files: &Files) -> Option<Download> {
    [gradescope::sort, moodle::sort, brightspace::sort, blackboard::sort, canvas::sort]
        .into_iter()
        .map(|sort| sort(files))
        .find(|download| !download.uploads.is_empty())
}

/// Gathers a download's entries by student.
struct Sorter {
    site: Site,
    /// By id and name: entries with different names are never one student.
    uploads: BTreeMap<(String, Option<String>), Upload>,
    rest: Vec<(String, String)>,
}

impl Sorter {
    fn new(site: Site) -> Self {
        Self { site, uploads: BTreeMap::new(), rest: Vec::new() }
    }

    fn upload_of(&mut self, id: &str, student: Student) -> &mut Upload {
        let upload = self.uploads.entry((id.to_owned(), student.name.clone())).or_default();
        match upload.students.first_mut() {
            Some((_, known)) => known.late |= student.late,
            None => upload.students.push((id.to_owned(), student)),
        }
        upload
    }

    fn pass_over(&mut self, name: &str, node: &Node) {
        let reason = match node {
            Node::Refused(reason) => reason.clone(),
            _ => format!("its name is not one that {} gives a submission", self.site),
        };
        self.rest.push((name.to_owned(), reason));
    }

    fn finish(mut self) -> Download {
        let ids: Vec<String> = self.uploads.keys().map(|(id, _)| id.clone()).collect();
        let shared: Vec<&String> =
            ids.windows(2).filter(|it| it[0] == it[1]).map(|it| &it[0]).collect();
        // The id can be right for one of them at most, so none keeps it.
        for ((id, name), upload) in
            self.uploads.iter_mut().filter(|((id, _), _)| shared.contains(&id))
        {
            upload.notes.push(format!("The download gives the id {id} to more than one name."));
            for (own, _) in &mut upload.students {
                *own = format!("{id}-{}", name.as_deref().unwrap_or_default());
            }
        }
        Download { site: self.site, uploads: self.uploads.into_values().collect(), rest: self.rest }
    }
}

impl Upload {
    fn add_file(&mut self, name: &str, node: &Node) {
        self.has_files = true;
        self.add(name, node);
    }

    fn add_folder_content(&mut self, folder: &Node) {
        self.has_files = true;
        match folder.children() {
            Ok(files) => files.iter().for_each(|(name, node)| self.add(name, node)),
            Err(reason) => self.add("folder", &Node::Refused(reason)),
        }
    }

    /// Keeps what was typed into the site rather than uploaded.
    fn add_text(&mut self, name: &str, node: &Node) {
        self.notes.push(format!("{name} was typed into the course site, and is not graded."));
        self.add(name, node);
    }

    /// The name was cut out of a longer one, so it has to be checked again.
    fn add(&mut self, name: &str, node: &Node) {
        let is_path = matches!(name, "" | "." | "..") || name.contains(['/', '\0']);
        let node = match node {
            Node::Refused(_) => node.clone(),
            _ if is_path => Node::Refused(format!("it holds a file named {name}")),
            _ => node.clone(),
        };
        if self.files.insert(name.to_owned(), node).is_some() {
            self.notes.push(format!("{name} was handed in twice; the later one was graded."));
        }
    }
}

type Pattern = LazyLock<Regex>;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

fn named(name: &str) -> Student {
    let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    Student { name, ..Student::default() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NAME: &str = "(_|_|[0-9]{1,3}|é|a|\\.|LATE|anon|text\\.html|\\.txt|submission\
        |_assignsubmission_file|_attempt_2025-01-02-03-04-05){1,9}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_name_panics_or_becomes_a_path(names in prop::collection::vec(NAME, 1..6)) {
            let files: Files = names.into_iter().map(|name| (name, Node::Special)).collect();
            for upload in recognise(&files).into_iter().flat_map(|download| download.uploads) {
                prop_assert!(upload.students.iter().all(|(id, _)| !id.is_empty()));
                for (name, node) in upload.files {
                    prop_assert!(matches!(node, Node::Refused(_)) || !["", ".", ".."].contains(&&*name));
                }
            }
        }
    }
}
