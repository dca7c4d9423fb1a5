//! What keeps the library small for its users, and its modules apart.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Each module may use only those before it.
#[rustfmt::skip]
const LAYERS: [&str; 10] = [
    "limits", "os", "process", "clock", "terminal", "sandbox", "language", "console", "session", "program",
];

#[test]
fn the_library_needs_few_crates_and_no_argument_parser() {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--package=gradeline-console", "--edges=normal,build"])
        .args(["--prefix=none", "--format={p}"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let crates: BTreeSet<_> = text.lines().filter_map(|line| line.split(" (").next()).collect();
    assert!(crates.len() <= 60, "{crates:?}");
    assert!(!crates.iter().any(|name| name.starts_with("clap")), "{crates:?}");
}

#[test]
fn modules_form_no_cycle_and_only_the_linux_back_end_reads_proc() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let folder = Path::new("crates/console/src").join(layer);
        let start = if folder.is_dir() { folder } else { folder.with_extension("rs") };
        visit(&start, &mut |path, source| {
            for later in &LAYERS[index + 1..] {
                assert!(!source.contains(&format!("crate::{later}")), "{path:?} uses {later}");
            }
            let is_for_linux = path.starts_with("crates/console/src/os/linux");
            assert!(is_for_linux || !source.contains("\"/proc"), "{path:?} reads /proc");
        });
    }
}

fn visit(path: &Path, check: &mut dyn FnMut(&Path, &str)) {
    match fs::read_dir(path) {
        Ok(entries) => entries.for_each(|entry| visit(&entry.unwrap().path(), check)),
        Err(_) => check(path, &fs::read_to_string(path).unwrap()),
    }
}
