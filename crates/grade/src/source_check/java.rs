//! Outlines a Java file.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::outline::{Function, Outline, Owner, Place, children, field, rows, source};

pub(super) fn fill(outline: &mut Outline, places: &[Place], text: &str) {
    outline.has_header = places.first().is_some_and(|root| has_header(root.node, text));
    // The class that each statically imported name comes from.
    let mut homes: HashMap<&str, &str> = HashMap::new();
    let (mut wildcards, mut static_wildcards) = (Vec::new(), Vec::new());
    let (mut imported_by_name, mut bare_calls) = (HashSet::new(), Vec::new());
    for place in places {
        let (node, row) = (place.node, place.node.start_position().row);
        let written = source(node, text);
        match node.kind() {
            "method_declaration" | "constructor_declaration" => {
                outline.functions.push(define(place, text));
            }
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration" => {
                outline.classes.insert(field(node, "name", text).to_owned());
            }
            "import_declaration" => {
                let Some(name) = node.named_child(0).map(|name| source(name, text)) else {
                    continue;
                };
                let is_static = written.split_whitespace().any(|word| word == "static");
                match (written.contains('*'), is_static) {
                    (true, true) => static_wildcards.push(name),
                    (true, false) => wildcards.push(name),
                    (false, true) => homes.extend(name.rsplit_once('.').map(|(a, b)| (b, a))),
                    (false, false) => imported_by_name.extend(name.rsplit('.').next()),
                }
                outline.imports.push((name.to_owned(), row));
            }
            // A class may be used by its full name, or through a wildcard, with no import of its own.
            "scoped_type_identifier" | "field_access" if written.starts_with("java") => {
                outline.imports.push((written.to_owned(), row));
            }
            "type_identifier" | "identifier" if written.starts_with(char::is_uppercase) => {
                let packages =
                    wildcards.iter().take(10).filter(|_| !imported_by_name.contains(written));
                let classes = packages.map(|package| (format!("{package}.{written}"), row));
                outline.wildcard_imports.extend(classes);
            }
            "method_invocation" => {
                let name = field(node, "name", text);
                match node.child_by_field_name("object") {
                    Some(object) => {
                        outline.calls.push((format!("{}.{name}", receiver(object, text)), row));
                    }
                    None => {
                        bare_calls.push((name, row));
                        outline.calls.push((name.to_owned(), row));
                    }
                }
            }
            "method_reference" => outline.calls.push((written.replace("::", "."), row)),
            "object_creation_expression" => {
                let class = field(node, "type", text).split('<').next().unwrap_or_default();
                outline.calls.push((class.to_owned(), row));
            }
            _ => {}
        }
    }
    // A method of the file's own hides a static import.
    let own: HashSet<_> = outline.functions.iter().map(|it| it.name.as_str()).collect();
    for (name, row) in bare_calls.into_iter().filter(|(name, _)| !own.contains(name)) {
        let classes = homes.get(name).map_or(&static_wildcards[..], std::slice::from_ref);
        outline.calls.extend(classes.iter().take(10).map(|class| (format!("{class}.{name}"), row)));
    }
}

fn receiver<'s>(object: Node, text: &'s str) -> &'s str {
    match object.kind() {
        "this" => "self",
        "identifier" | "field_access" => source(object, text),
        _ => "_",
    }
}

/// Java's custom is a comment on the class, below the imports, so that counts too.
fn has_header(root: Node, text: &str) -> bool {
    let mut cursor = root.walk();
    let is_lead = |node: &Node| {
        is_comment(node) || matches!(node.kind(), "package_declaration" | "import_declaration")
    };
    let mut lead = root.children(&mut cursor).take_while(is_lead);
    lead.any(|node| is_comment(&node) && source(node, text).contains(char::is_alphanumeric))
}

fn is_comment(node: &Node) -> bool {
    node.kind().ends_with("comment")
}

fn define(place: &Place, text: &str) -> Function {
    let node = place.node;
    let parameters = node.child_by_field_name("parameters").map(children).unwrap_or_default();
    let fixed = parameters.iter().filter(|it| it.kind() == "formal_parameter").count();
    let takes_any = parameters.iter().any(|it| it.kind() == "spread_parameter");
    // The lines of the statements, without those that hold only the body's own braces.
    let statements = node.child_by_field_name("body").map(children).unwrap_or_default();
    let ends = statements.first().zip(statements.last());
    let has_comment = node.prev_sibling().is_some_and(|above| {
        let trails_code = above.prev_sibling().is_some_and(|it| rows(it).end > rows(above).start);
        is_comment(&above) && (!trails_code || source(above, text).starts_with("/**"))
    });
    let modifiers = node.named_child(0).filter(|it| it.kind() == "modifiers");
    let is_inherited = modifiers.is_some_and(|it| source(it, text).contains("@Override"));
    Function {
        name: field(node, "name", text).to_owned(),
        owner: match place.scope {
            // A file may consist of methods alone.
            None => Owner::File,
            Some(scope)
                if scope.child_by_field_name("parameters").is_some()
                    && scope.kind() != "record_declaration" =>
            {
                Owner::Function
            }
            Some(class) => Owner::Class(field(class, "name", text).to_owned()),
        },
        row: node.child_by_field_name("name").unwrap_or(node).start_position().row,
        body: ends.map_or(0..0, |(first, last)| rows(*first).start..rows(*last).end),
        arity: Some((fixed, if takes_any { usize::MAX } else { fixed })),
        is_documented: has_comment || is_inherited,
    }
}
