//! What the model's source defines, and which part of it a call can reach.

use std::collections::BTreeSet;

use gradeline_console::language::Language;
use tree_sitter::Node;

use crate::source_check;
use crate::value::syntax::{FUNCTIONS, children};

const CLASSES: [&str; 6] = [
    "class_definition",
    "class",
    "module",
    "class_declaration",
    "record_declaration",
    "enum_declaration",
];
const VARIABLES: [&str; 2] = ["assignment", "variable_declarator"];

pub(in crate::compare) struct ModelSource {
    /// Of its functions, methods and classes.
    pub names: BTreeSet<String>,
    definitions: Vec<Definition>,
}

struct Definition {
    name: String,
    file: String,
    text: String,
}

impl ModelSource {
    pub fn new(files: &[(String, String)], language: Language) -> Self {
        let mut source = Self { names: BTreeSet::new(), definitions: Vec::new() };
        for (file, text) in
            files.iter().filter(|(name, _)| Language::of_source(name) == Some(language))
        {
            let Some(tree) = source_check::parse(text, language) else { continue };
            let mut due = vec![(tree.root_node(), "")];
            while let Some((node, class)) = due.pop() {
                let name = name_of(node, text);
                let (is_class, is_function) =
                    (CLASSES.contains(&node.kind()), FUNCTIONS.contains(&node.kind()));
                if is_class || is_function {
                    source.names.insert(name.to_owned());
                }
                if is_function || VARIABLES.contains(&node.kind()) {
                    let name = if matches!(name, "__init__" | "initialize") { class } else { name };
                    let (file, text) = (file.clone(), text[node.byte_range()].to_owned());
                    source.definitions.push(Definition { name: name.to_owned(), file, text });
                } else {
                    let class = if is_class { name } else { class };
                    due.extend(children(node).into_iter().map(|child| (child, class)));
                }
            }
        }
        source
    }

    /// By file, the definitions of these names and of all that those mention. So the limits of one
    /// function are never taken for another's.
    pub fn reached_from(&self, names: &BTreeSet<String>) -> Vec<(String, String)> {
        let mut seen: BTreeSet<&str> = names.iter().map(String::as_str).collect();
        let (mut due, mut reached) =
            (Vec::from_iter(seen.iter().copied()), Vec::<(String, String)>::new());
        while let Some(name) = due.pop() {
            for Definition { file, text, .. } in
                self.definitions.iter().filter(|it| it.name == name)
            {
                let words = text.split(|it: char| !it.is_alphanumeric() && !"_?!".contains(it));
                due.extend(words.map(|it| it.trim_start_matches('!')).filter(|it| seen.insert(it)));
                match reached.iter_mut().find(|(known, _)| known == file) {
                    Some((_, all)) => *all += &format!("\n{text}"),
                    None => reached.push((file.clone(), text.clone())),
                }
            }
        }
        reached
    }
}

fn name_of<'a>(node: Node, text: &'a str) -> &'a str {
    let name = node.child_by_field_name("name").or(node.child_by_field_name("left"));
    name.map_or("", |name| &text[name.byte_range()])
}
