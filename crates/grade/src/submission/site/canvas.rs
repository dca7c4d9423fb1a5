//! Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, all in one folder.

use gradeline_results::Student;

use super::{Download, Pattern, Site, Sorter, named, pattern};
use crate::submission::tree::Files;

const TAIL: &str = r"_(?:(?<attachment>[0-9]+)_(?<file>.+)|(?<typed>(?:text|link)\.html))$";

static NAMED: Pattern =
    Pattern::new(|| pattern(&format!(r"^(?<name>.*?)(?<late>_(?i:late))?_(?<id>[0-9]+){TAIL}")));
static ANONYMOUS: Pattern =
    Pattern::new(|| pattern(&format!(r"^(?<late>(?i:late)_)?anon_(?<id>[[:alnum:]]+){TAIL}")));

pub(super) fn sort(files: &Files) -> Download {
    let mut sorter = Sorter::new(Site::Canvas);
    let mut entries = Vec::new();
    for (name, node) in files {
        // A folder of this form is more likely `name_2025_01_lab` than an unpacked upload.
        let found = ANONYMOUS.captures(name).or_else(|| NAMED.captures(name));
        match found.filter(|_| !node.is_folder()) {
            Some(found) => entries.push((found, node)),
            None => sorter.pass_over(name, node),
        }
    }
    // Attachment ids grow with time, so of two files with one name the later stays.
    entries.sort_by_key(|(found, _)| found.name("attachment")?.as_str().parse::<u64>().ok());
    for (found, node) in entries {
        let name = found.name("name").map_or("", |name| name.as_str());
        let student = Student { late: found.name("late").is_some(), ..named(name) };
        let upload = sorter.upload_of(&found["id"], student);
        match found.name("file") {
            Some(file) => upload.add_file(file.as_str(), node),
            None => upload.add_text(&found["typed"], node),
        }
    }
    sorter.finish()
}
