//! A roster of GitHub Classroom or Classroom 50, which says whose each repository is.

use std::path::Path;

use gradeline_results::Student;
use gradeline_text::failure::Failure;

use crate::table::Table;

const LOGIN: [&str; 4] = ["github_username", "github_login", "username", "login"];

pub struct Roster(Vec<Member>);

struct Member {
    /// In lower case, as `login` is.
    repository: String,
    login: String,
    /// What the instructor knows them by: an id, an address or a name.
    identifier: String,
    name: String,
    email: String,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let table = Table::read(path, &LOGIN)?;
        let member = |(_, row): &(usize, Vec<String>)| {
            let cell = |titles: &[&str]| table.column(titles).map_or("", |column| &row[column]);
            Member {
                repository: cell(&["student_repository_name"]).to_lowercase(),
                login: cell(&LOGIN).to_lowercase(),
                identifier: cell(&["roster_identifier", "identifier", "student_id", "id"]).into(),
                name: [cell(&["first_name", "name"]), cell(&["last_name"])].join(" ").trim().into(),
                email: cell(&["email"]).into(),
            }
        };
        Ok(Self(table.rows.iter().map(member).collect()))
    }

    /// Fills in who is behind the folder `id`. False if the roster does not say.
    pub fn identify(&self, id: &str, student: &mut Student) -> bool {
        let members = self.members(&id.to_lowercase(), student.logins.first());
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        // A login on GitHub may be another student's at the school, so it is the last resort.
        let known_by = |it: &&Member| {
            [&it.identifier, &it.email, &it.name, &it.login].into_iter().find_map(given)
        };
        student.logins = members.iter().filter_map(known_by).collect();
        student.logins.dedup();
        if let ([member, ..], [_]) = (&members[..], &student.logins[..]) {
            // A person chooses their name on GitHub, so it says less than an identifier.
            student.name = given(&member.name).filter(|_| member.identifier.is_empty());
            student.email = given(&member.email);
        }
        !members.is_empty()
    }

    fn members(&self, id: &str, login: Option<&String>) -> Vec<&Member> {
        let all = || self.0.iter();
        let by_repository: Vec<_> = all().filter(|member| member.repository == id).collect();
        if !by_repository.is_empty() {
            return by_repository;
        }
        let fits = |member: &&Member| match login {
            Some(login) => login.eq_ignore_ascii_case(&member.login),
            None => id == member.login || id.ends_with(&format!("-{}", member.login)),
        };
        // `lab-mary-ann` is mary-ann's, and not ann's.
        let with_login = all().filter(|member| !member.login.is_empty());
        Vec::from_iter(with_login.filter(fits).max_by_key(|member| member.login.len()))
    }
}
