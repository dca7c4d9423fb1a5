//! Blackboard: `<assignment>_<user name>_attempt_<time>_<file>`, and a note for each attempt.
//!
//! The word `attempt` and the note's labels are localised, so only their places are relied on.

use std::collections::{BTreeMap, BTreeSet};

use gradeline_results::Student;

use super::{Download, Pattern, Site, Sorter, named, pattern};
use crate::submission::tree::{self, Files, Node};

const NOTE_BYTES: u64 = 1 << 20;

static ENTRY: Pattern = Pattern::new(|| {
    pattern(r"^(?<head>.+?_.+?)_[\p{L} ]+_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)$")
});
static NOTE_NAME: Pattern = Pattern::new(|| pattern(r"^(?<name>.*)\((?<user>[^()]+)\)$"));

/// One time that a student handed in.
#[derive(Default)]
struct Attempt<'a> {
    /// Each uploaded file's name in the download, and the name that the student gave it.
    files: BTreeMap<&'a str, String>,
    note_file: Option<&'a str>,
    /// The full name and the user name, from the note.
    person: Option<(String, String)>,
}

pub(super) fn sort(files: &Files) -> Download {
    // By `<assignment>_<user name>`, then by time.
    let mut attempts: BTreeMap<String, BTreeMap<String, Attempt>> = BTreeMap::new();
    for name in files.keys() {
        let Some(found) = ENTRY.captures(name) else { continue };
        let of_student = attempts.entry(found["head"].to_owned()).or_default();
        let attempt = of_student.entry(found["time"].to_owned()).or_default();
        match found.name("file") {
            Some(file) => _ = attempt.files.entry(name).or_insert(file.as_str().to_owned()),
            None => attempt.read_note(name, files),
        }
    }

    let assignment = assignment_prefix(&attempts);
    let mut sorter = Sorter::new(Site::Blackboard);
    let mut sorted = BTreeSet::new();
    for (head, mut of_student) in attempts {
        let Some((time, latest)) = of_student.pop_last() else { continue };
        let last_word = head.rsplit('_').find(|word| !word.is_empty()).unwrap_or(&head);
        let user = head.strip_prefix(&assignment).filter(|_| !assignment.is_empty());
        let user = user.filter(|user| !user.is_empty()).unwrap_or(last_word);
        let (name, user) = latest.person.clone().unwrap_or((String::new(), user.to_owned()));
        let (day, hour) = time.split_at("2025-01-02".len());
        let handed_in = Some(format!("{day}T{}", hour[1..].replace('-', ":")));
        let upload = sorter.upload_of(&user, Student { handed_in, ..named(&name) });
        for (stored, original) in &latest.files {
            upload.add_file(original, &files[*stored]);
        }
        if !of_student.is_empty() {
            upload.notes.push(format!("The last of {} attempts was graded.", of_student.len() + 1));
        }
        sorted.extend(latest.names());
        for name in of_student.values().flat_map(Attempt::names) {
            if sorted.insert(name) {
                sorter.rest.push((name.to_owned(), format!("{user} made a later attempt")));
            }
        }
    }
    for (name, node) in files.iter().filter(|(name, _)| !sorted.contains(name.as_str())) {
        sorter.pass_over(name, node);
    }
    sorter.finish()
}

impl<'a> Attempt<'a> {
    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.files.keys().copied().chain(self.note_file)
    }

    /// Blackboard mangles some file names; the note gives the original on the line before each.
    fn read_note(&mut self, note_file: &'a str, files: &'a Files) {
        self.note_file = Some(note_file);
        let Node::File(content) = &files[note_file] else { return };
        let text = tree::composed(&content.text(NOTE_BYTES).unwrap_or_default());
        let lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
        let values: Vec<&str> =
            lines.map(|line| line.split_once(':').map_or("", |(_, v)| v.trim())).collect();
        let person = values.first().and_then(|value| NOTE_NAME.captures(value));
        self.person = person.map(|found| (found["name"].to_owned(), found["user"].to_owned()));
        // A student's comment is in the note too, so it can't be allowed to claim others' files.
        let own_prefix = note_file.trim_end_matches(".txt");
        for pair in values.windows(2) {
            if let Some((stored, _)) = files.get_key_value(pair[1])
                && (stored.starts_with(own_prefix) || !ENTRY.is_match(stored))
                && stored != note_file
                && let Some(original) = pair[0].rsplit(['/', '\\']).next().filter(|n| !n.is_empty())
            {
                self.files.insert(stored, original.to_owned());
            }
        }
    }
}

/// The `<assignment>_` that every name starts with, since both it and a user name may hold `_`.
fn assignment_prefix(attempts: &BTreeMap<String, BTreeMap<String, Attempt>>) -> String {
    let from_a_note = attempts.iter().find_map(|(head, of_student)| {
        let (_, user) = of_student.values().find_map(|attempt| attempt.person.as_ref())?;
        head.strip_suffix(user.as_str())
    });
    if let Some(prefix) = from_a_note {
        return prefix.to_owned();
    }
    let words = |head: Option<&'_ String>| -> Vec<String> {
        head.into_iter().flat_map(|head| head.split_inclusive('_')).map(str::to_owned).collect()
    };
    // The heads are sorted, so what the first and the last share, all do.
    let (first, last) = (words(attempts.keys().next()), words(attempts.keys().next_back()));
    let shared = first.iter().zip(&last).take_while(|(a, b)| a == b && a.ends_with('_'));
    shared.map(|(word, _)| word.as_str()).collect()
}
