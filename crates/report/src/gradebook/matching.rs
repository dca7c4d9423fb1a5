//! Pairs submissions with a gradebook's students, and pairs nobody on a doubt.

use std::collections::{BTreeSet, HashMap};

use gradeline_results::SubmissionResult;
use unicode_normalization::UnicodeNormalization;

use super::layout::Person;

/// The students that a submission belongs to.
#[derive(Debug, PartialEq)]
pub(super) enum Match {
    /// By id, login or address.
    Key(usize),
    Name(usize),
    Group(Vec<usize>),
    Several,
    Nobody,
}

impl Match {
    pub(super) fn people(&self) -> &[usize] {
        match self {
            Self::Key(person) | Self::Name(person) => std::slice::from_ref(person),
            Self::Group(members) => members,
            Self::Several | Self::Nobody => &[],
        }
    }
}

type Index = HashMap<String, BTreeSet<usize>>;

#[derive(Default)]
pub(super) struct Roster {
    by_key: Index,
    by_name: Index,
    by_group: Index,
}

impl Roster {
    pub(super) fn new(people: &[Person]) -> Self {
        let mut roster = Self::default();
        for (position, person) in people.iter().enumerate() {
            let add = |index: &mut Index, key: String| {
                if !key.is_empty() {
                    index.entry(key).or_default().insert(position);
                }
            };
            for key in &person.keys {
                add(&mut roster.by_key, key.to_lowercase());
                // A folder is often named for the part of an address before the @.
                let local_part = key.split_once('@').map_or("", |(local_part, _)| local_part);
                add(&mut roster.by_name, words(local_part).concat());
            }
            spellings(&person.name).into_iter().for_each(|name| add(&mut roster.by_name, name));
            add(&mut roster.by_group, words(&person.group).concat());
        }
        roster
    }

    pub(super) fn find(&self, submission: &SubmissionResult) -> Match {
        let student = &submission.student;
        let name = student.name.as_deref().unwrap_or(&submission.id);
        // A group's number is no participant's, so the group comes first.
        let members = look_up(&self.by_group, [words(name).concat()]);
        if !members.is_empty() {
            return Match::Group(members);
        }
        let keys = [Some(&submission.id), student.email.as_ref()];
        let mut by_key =
            look_up(&self.by_key, keys.into_iter().flatten().map(|key| key.to_lowercase()));
        let by_name = look_up(&self.by_name, spellings(name));
        if by_key.len() > 1 && by_key.iter().any(|person| by_name.contains(person)) {
            by_key.retain(|person| by_name.contains(person));
        }
        // A site's id that is not in its gradebook is somebody else, even of the same name.
        let has_site_id = submission.id.bytes().all(|byte| byte.is_ascii_digit());
        match (&by_key[..], &by_name[..]) {
            ([only], _) => Match::Key(*only),
            ([], []) => Match::Nobody,
            ([], _) if has_site_id => Match::Nobody,
            ([], [only]) => Match::Name(*only),
            _ => Match::Several,
        }
    }
}

fn look_up(index: &Index, keys: impl IntoIterator<Item = String>) -> Vec<usize> {
    let found = keys.into_iter().filter_map(|key| index.get(&key)).flatten().copied();
    found.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Whether two names have so little in common that they may be two people's.
pub(super) fn names_differ(submitted: &str, listed: &str) -> bool {
    let (submitted, listed) = (words(submitted).concat(), words(listed));
    !listed.is_empty() && !listed.iter().any(|word| submitted.contains(word))
}

/// Canvas runs `Last, First` together; other sites may put the words in another order.
fn spellings(name: &str) -> [String; 2] {
    let mut words = words(name);
    let as_written = words.concat();
    words.sort();
    [as_written, words.join(" ")]
}

fn words(name: &str) -> Vec<String> {
    let name = name.nfc().collect::<String>().to_lowercase();
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}
