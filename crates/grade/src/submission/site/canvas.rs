//! Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, all in one folder.
//!
//! A group's name may end in `_<digits>`, and a file's may start with `<digits>_`. So
//! `red_1_101_9001_game.py` has two readings, and the rest of the download decides between them.

use std::collections::{HashMap, HashSet};

use gradeline_results::Student;
use regex::Captures;

use super::{Download, Pattern, Site, Sorter, named, pattern};
use crate::submission::tree::Files;

const TAIL: &str = r"_(?:(?<attachment>[0-9]+)_(?<file>.+)|(?<typed>(?:text|link)\.html))$";

static ANONYMOUS: Pattern =
    Pattern::new(|| pattern(&format!(r"^(?<late>(?i:late)_)?anon_(?<id>[[:alnum:]]+){TAIL}")));
static NAMED: Pattern =
    Pattern::new(|| pattern(&format!(r"^(?<name>.*?)(?<late>_(?i:late))?_(?<id>[0-9]+){TAIL}")));
static NAMED_WITH_NUMBER: Pattern =
    Pattern::new(|| pattern(&format!(r"^(?<name>.*?_[0-9]+)_(?<id>[0-9]+){TAIL}")));

/// One way to read an entry's name.
#[derive(Clone, Copy)]
struct Reading<'a> {
    name: &'a str,
    is_late: bool,
    id: &'a str,
    /// `None` for what was typed into the site.
    attachment: Option<u64>,
    file: &'a str,
}

impl<'a> Reading<'a> {
    fn new(found: &Captures<'a>) -> Self {
        let part = |name| found.name(name).map(|part| part.as_str());
        Self {
            name: part("name").unwrap_or_default(),
            is_late: part("late").is_some(),
            id: part("id").unwrap_or_default(),
            attachment: part("attachment").map(|digits| digits.parse().unwrap_or(u64::MAX)),
            file: part("file").or(part("typed")).unwrap_or_default(),
        }
    }

    /// The reading with the shortest name, and the one whose name takes the first number, if any.
    fn both(entry: &'a str) -> Option<(Self, Option<Self>)> {
        if let Some(found) = ANONYMOUS.captures(entry) {
            return Some((Self::new(&found), None));
        }
        let short = Self::new(&NAMED.captures(entry)?);
        let long = NAMED_WITH_NUMBER.captures(entry).map(|found| Self::new(&found));
        let takes_the_id = |long: &Self| long.name == format!("{}_{}", short.name, short.id);
        Some((short, long.filter(takes_the_id)))
    }
}

/// What the whole download says about its ids.
#[derive(Default)]
struct Evidence<'a> {
    /// The names and ids of entries that have one reading.
    certain: HashSet<(&'a str, &'a str)>,
    /// Their attachment ids, sorted. Those of one assignment lie close together.
    attachments: Vec<u64>,
    /// By the short readings.
    names_by_id: HashMap<&'a str, HashSet<&'a str>>,
    uses_of_attachment: HashMap<Option<u64>, usize>,
    /// By the long readings.
    ids_by_name: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Evidence<'a> {
    fn add(&mut self, short: Reading<'a>, long: Option<Reading<'a>>) {
        self.names_by_id.entry(short.id).or_default().insert(short.name);
        *self.uses_of_attachment.entry(short.attachment).or_default() += 1;
        match long {
            Some(long) => _ = self.ids_by_name.entry(long.name).or_default().insert(long.id),
            None => {
                self.certain.insert((short.name, short.id));
                self.attachments.extend(short.attachment);
            }
        }
    }

    fn favours_long(&self, short: Reading, long: Reading) -> bool {
        let is_certain = |reading: Reading| self.certain.contains(&(reading.name, reading.id));
        // An id has one name and a name one id, and an attachment comes once.
        let is_short_impossible =
            self.names_by_id[short.id].len() > 1 || self.uses_of_attachment[&short.attachment] > 1;
        if is_certain(short) || is_certain(long) || is_short_impossible {
            return !is_certain(short);
        }
        if self.ids_by_name[long.name].len() > 1 {
            return false;
        }
        let is_small_number = short.id.len() <= 2 && short.id.len() < long.id.len();
        let (Some(by_short), Some(by_long)) = (short.attachment, long.attachment) else {
            return is_small_number;
        };
        match self.attachments.get(self.attachments.len() / 2) {
            Some(usual) => usual.abs_diff(by_long) < usual.abs_diff(by_short),
            None => is_small_number && by_long > by_short,
        }
    }
}

pub(super) fn sort(files: &Files) -> Download {
    let mut sorter = Sorter::new(Site::Canvas);
    let mut evidence = Evidence::default();
    let mut entries = Vec::new();
    for (name, node) in files {
        // A folder of this form is more likely `name_2025_01_lab` than an unpacked upload.
        match Reading::both(name).filter(|_| !node.is_folder()) {
            Some((short, long)) => {
                evidence.add(short, long);
                entries.push((short, long, node));
            }
            None => sorter.pass_over(name, node),
        }
    }
    evidence.attachments.sort_unstable();
    let choose = |(short, long, node): (_, Option<_>, _)| {
        (long.filter(|long| evidence.favours_long(short, *long)).unwrap_or(short), node)
    };
    let mut entries: Vec<(Reading, _)> = entries.into_iter().map(choose).collect();
    // Attachment ids grow with time, so of two files with one name the later stays.
    entries.sort_by_key(|(reading, _)| reading.attachment);
    for (reading, node) in entries {
        let student = Student { late: reading.is_late, ..named(reading.name) };
        let upload = sorter.upload_of(reading.id, student);
        match reading.attachment {
            Some(_) => upload.add_file(reading.file, node),
            None => upload.add_text(reading.file, node),
        }
    }
    sorter.finish()
}
