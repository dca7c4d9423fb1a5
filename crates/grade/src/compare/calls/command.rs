//! Writes a command that makes a call without gradeline.

use std::path::Path;

use gradeline_console::language::Language;
use tree_sitter::Node;

use crate::value::syntax::{Parsed, children};

/// `calls` are made in turn, and the last one's value is shown.
pub(super) fn to_repeat(calls: &[&str], entry: &str, language: Language) -> Option<String> {
    let source = calls.join(if language == Language::Java { ";\n" } else { "\n" });
    let parsed = Parsed::new(&source, language).ok()?;
    let last = children(parsed.root()).into_iter().rfind(|it| it.start_byte() < source.len())?;
    let (before, last) = source.split_at(last.start_byte());
    let module = Path::new(entry).with_extension("").to_string_lossy().replace('/', ".");
    Some(match language {
        Language::Python => {
            let load = match module.chars().all(|it| it.is_alphanumeric() || "_.".contains(it)) {
                true => format!("from {module} import *"),
                false => format!("import runpy; globals().update(runpy.run_path({entry:?}))"),
            };
            let between = if source.contains('\n') { "\n" } else { "; " };
            format!("python3 -c {}", quoted(&format!("{load}{between}{before}print(repr({last}))")))
        }
        Language::Ruby => format!(
            "ruby -r {} -e {}",
            quoted(&format!("./{entry}")),
            quoted(&format!("{before}p({last})"))
        ),
        Language::Java => {
            let (mut starts, class) = (Vec::new(), module.rsplit('.').next()?);
            unqualified_calls(parsed.root(), &mut starts);
            let mut source = source.clone();
            starts.iter().rev().for_each(|&at| source.insert_str(at, &format!("{class}.")));
            let folder = Path::new(entry).with_file_name("*.java");
            format!("echo {} | jshell {}", quoted(&source), folder.display())
        }
    })
}

fn unqualified_calls(node: Node, starts: &mut Vec<usize>) {
    if node.kind() == "method_invocation" && node.child_by_field_name("object").is_none() {
        starts.push(node.start_byte());
    }
    children(node).into_iter().for_each(|child| unqualified_calls(child, starts));
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
