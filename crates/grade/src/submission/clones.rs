//! Students' Git repositories, as GitHub Classroom and Classroom 50 clone them.

use std::path::Path;
use std::process::{Command, Stdio};

use jiff::Timestamp;

use super::Submission;

/// Gives each clone the login at the end of its name. `folder` is the name of what holds them.
pub(super) fn find_logins(submissions: &mut [Submission], folder: &str) {
    let by_folder = folder.strip_suffix("submissions").filter(|slug| slug.ends_with('-'));
    let is_used = |slug: &&str| submissions.iter().any(|it| it.id.starts_with(slug));
    let prefix = by_folder.filter(is_used).map(str::to_owned);
    let Some(prefix) = prefix.or_else(|| shared_prefix(submissions)) else { return };
    for submission in submissions {
        let login = submission.id.strip_prefix(&prefix).filter(|login| !login.is_empty());
        submission.student.logins.extend(login.map(str::to_owned));
    }
}

/// What the names of two or more clones all start with, up to a hyphen.
fn shared_prefix(submissions: &[Submission]) -> Option<String> {
    let mut names = submissions.iter().filter(|it| it.is_clone()).map(|it| it.id.as_str());
    let (first, others) = (names.next()?, names.collect::<Vec<_>>());
    let mut prefixes = first.rmatch_indices('-').map(|(at, _)| &first[..=at]);
    let is_shared = |prefix: &&str| others.iter().all(|name| name.starts_with(prefix));
    prefixes.find(is_shared).filter(|_| !others.is_empty()).map(str::to_owned)
}

impl Submission {
    fn is_clone(&self) -> bool {
        !self.in_download && self.origin.join(".git").exists()
    }

    /// When the last commit was made, if this is a repository and Git is installed.
    pub fn last_commit(&self) -> Option<Timestamp> {
        self.is_clone().then(|| commit_time(&self.origin.join(".git")))?
    }
}

/// The repository's settings may be the student's. `rev-list` runs no hook, pager or filter, and
/// with no protocol allowed it fetches nothing.
fn commit_time(repository: &Path) -> Option<Timestamp> {
    let mut git = Command::new("git");
    git.args(["--no-pager", "rev-list", "--max-count=1", "--timestamp", "HEAD", "--"]);
    git.env("GIT_DIR", repository).env("GIT_ALLOW_PROTOCOL", "").env("GIT_NO_LAZY_FETCH", "1");
    let output = git.stdin(Stdio::null()).output().ok()?;
    let seconds = str::from_utf8(&output.stdout).ok()?.split(' ').next()?.parse().ok()?;
    Timestamp::from_second(seconds).ok()
}
