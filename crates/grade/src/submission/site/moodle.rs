//! Moodle: `<name>_<participant id>_assignsubmission_file`, as a folder or before each file's name.

use super::{Download, Pattern, Site, Sorter, named, pattern};
use crate::submission::tree::Files;

/// The default group has no id.
static ENTRY: Pattern = Pattern::new(|| {
    pattern(r"^(?<name>.+?)_(?:(?<id>[0-9]*)_)?assignsubmission_(?<plugin>[a-z0-9]+)_?(?<file>.*)$")
});

pub(super) fn sort(files: &Files) -> Download {
    let mut sorter = Sorter::new(Site::Moodle);
    for (name, node) in files {
        let Some(found) = ENTRY.captures(name) else {
            sorter.pass_over(name, node);
            continue;
        };
        let id = found.name("id").map(|id| id.as_str()).filter(|id| !id.is_empty());
        let upload = sorter.upload_of(id.unwrap_or(&found["name"]), named(&found["name"]));
        match (&found["plugin"], &found["file"]) {
            ("file", "") if node.is_folder() => upload.add_folder_content(node),
            ("file", file) => upload.add_file(file, node),
            (plugin, "") => upload.add_text(plugin, node),
            (_, file) => upload.add_text(file, node),
        }
    }
    sorter.finish()
}
