//! Pairs submissions with a gradebook's students, and pairs nobody on a doubt.

use std::collections::{BTreeSet, HashMap};

use gradeline_results::SubmissionResult;

use super::layout::{Person, Site};
use super::names;

/// The students that a submission belongs to.
#[derive(Debug, PartialEq)]
pub(super) enum Match {
    /// By id, login or address.
    Key(usize),
    Name(usize),
    Group(Vec<usize>),
    /// The id is in this row, and the name is not.
    Contradicted(usize),
    Several,
    Nobody,
}

impl Match {
    pub(super) fn people(&self) -> &[usize] {
        match self {
            Self::Key(person) | Self::Name(person) => std::slice::from_ref(person),
            Self::Group(members) => members,
            Self::Contradicted(_) | Self::Several | Self::Nobody => &[],
        }
    }
}

type Index = HashMap<String, BTreeSet<usize>>;

/// A gradebook's students, ready to be looked up.
pub(super) struct People<'a> {
    site: Site,
    people: &'a [Person],
    by_key: Index,
    by_name: Index,
    by_group: Index,
}

impl<'a> People<'a> {
    pub(super) fn new(site: Site, people: &'a [Person]) -> Self {
        let [mut by_key, mut by_name, mut by_group] = <[Index; 3]>::default();
        for (position, person) in people.iter().enumerate() {
            let add = |index: &mut Index, key: String| {
                if !key.is_empty() {
                    index.entry(key).or_default().insert(position);
                }
            };
            for key in &person.keys {
                add(&mut by_key, key.to_lowercase());
                // A folder is often named for the part of an address before the @.
                let local_part = key.split_once('@').map_or("", |(local_part, _)| local_part);
                add(&mut by_name, names::words(local_part).concat());
            }
            names::spellings(&person.name).into_iter().for_each(|name| add(&mut by_name, name));
            person.groups.iter().for_each(|group| add(&mut by_group, names::loose_group(group)));
        }
        Self { site, people, by_key, by_name, by_group }
    }

    pub(super) fn find(&self, submission: &SubmissionResult) -> Match {
        let student = &submission.student;
        if let [_, _, ..] = &student.logins[..] {
            return self.team(&student.logins);
        }
        let name = student.name.as_ref().or(student.logins.first()).unwrap_or(&submission.id);
        let by_name = look_up(&self.by_name, names::spellings(name));
        let by_id = look_up(&self.by_key, [submission.id.to_lowercase()]);
        let fits = |person: &usize| self.id_fits(submission, *person, &by_name);
        let (mut by_key, contradicted): (Vec<usize>, Vec<usize>) =
            by_id.into_iter().partition(fits);
        // A group's number is no participant's, so the group comes first. But a column that may
        // hold groups may also hold markers, of whom one can be a student's namesake.
        let is_own_name = |person: &usize| by_name.contains(person);
        let is_group_sure = self.people.first().is_some_and(|person| person.groups.len() == 1);
        if let Some(group) = self.group(name)
            && (is_group_sure || !by_key.iter().any(is_own_name))
        {
            return group;
        }
        let others = student.email.iter().chain(&student.logins).map(|key| key.to_lowercase());
        by_key.extend(look_up(&self.by_key, others));
        by_key.sort_unstable();
        by_key.dedup();
        if by_key.len() > 1 && by_key.iter().any(is_own_name) {
            by_key.retain(is_own_name);
        }
        // A site's id that is not in its gradebook is somebody else, even of the same name. Only
        // Brightspace's downloads have ids that its gradebook lacks.
        let needs_id = is_number(&submission.id) && self.site != Site::Brightspace;
        match (&by_key[..], &by_name[..]) {
            ([only], _) => Match::Key(*only),
            ([], [only]) if !needs_id => Match::Name(*only),
            ([], _) if needs_id || by_name.is_empty() => {
                contradicted.first().map_or(Match::Nobody, |person| Match::Contradicted(*person))
            }
            _ => Match::Several,
        }
    }

    /// Whether the row that has a submission's id also has its name. Sites number their users,
    /// groups and participants separately, so one number can mean several people.
    fn id_fits(&self, submission: &SubmissionResult, row: usize, by_name: &[usize]) -> bool {
        let person = &self.people[row];
        let name = submission.student.name.as_deref().filter(|_| is_number(&submission.id));
        let Some(name) = name else { return true };
        let agrees = |listed: &String| names::agree(name, listed);
        if by_name.contains(&row) || agrees(&person.name) || person.alias.iter().any(agrees) {
            return true;
        }
        match self.site {
            Site::Moodle => person.name.is_empty() && person.groups.is_empty(),
            Site::Brightspace => {
                submission.student.email.is_some() && !names::differ(name, &person.name)
            }
            // A group's work has the group's name, run together, and the id of one member.
            Site::Canvas => {
                let is_from_canvas = !name.contains(|it: char| it == ' ' || it.is_uppercase());
                by_name.is_empty() && (is_from_canvas || !names::differ(name, &person.name))
            }
        }
    }

    fn group(&self, name: &str) -> Option<Match> {
        let (loose, exact) = (names::loose_group(name), names::group(name));
        let spelling = |person: usize| {
            let groups = self.people[person].groups.iter();
            Some((person, groups.into_iter().find(|group| names::loose_group(group) == loose)?))
        };
        let mut members: Vec<_> =
            self.by_group.get(&loose)?.iter().copied().filter_map(spelling).collect();
        // `Team 1-1` and `Team 11` are two groups.
        if members.iter().any(|(_, group)| names::group(group) == exact) {
            members.retain(|(_, group)| names::group(group) == exact);
        }
        Some(match members.iter().all(|(_, group)| *group == members[0].1) {
            true => Match::Group(members.into_iter().map(|(person, _)| person).collect()),
            false => Match::Several,
        })
    }

    /// The members of a repository's team. Whoever is not found is listed as having no submission.
    fn team(&self, logins: &[String]) -> Match {
        let member = |login: &String| {
            let by_key = look_up(&self.by_key, [login.to_lowercase()]);
            let by_name = look_up(&self.by_name, names::spellings(login));
            match (&by_key[..], &by_name[..]) {
                ([only], _) | ([], [only]) => Some(*only),
                _ => None,
            }
        };
        let members: BTreeSet<usize> = logins.iter().filter_map(member).collect();
        if members.is_empty() { Match::Nobody } else { Match::Group(Vec::from_iter(members)) }
    }
}

fn is_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}

fn look_up(index: &Index, keys: impl IntoIterator<Item = String>) -> Vec<usize> {
    let found = keys.into_iter().filter_map(|key| index.get(&key)).flatten().copied();
    found.collect::<BTreeSet<_>>().into_iter().collect()
}
