//! Outlines a Python file.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::outline::{
    Function, Outline, Owner, Place, children, field, rows, source, string_argument,
};

pub(super) fn fill(outline: &mut Outline, places: &[Place], text: &str) {
    outline.has_header |= places.first().and_then(|root| docstring(root.node, text)).is_some();
    // What each name stands for, by an import or a plain assignment.
    let mut meanings: HashMap<&str, String> = HashMap::new();
    let mut calls = Vec::new();
    for place in places {
        let (node, row) = (place.node, place.node.start_position().row);
        match node.kind() {
            "function_definition" => define(outline, place, text),
            "import_statement" | "import_from_statement" => {
                import(outline, node, text, &mut meanings)
            }
            "assignment" => assign(outline, place, text, &mut meanings),
            "call" => {
                let Some(name) = node.child_by_field_name("function").map(|f| dotted(f, text))
                else {
                    continue;
                };
                if name == "__import__" || name.ends_with("import_module") {
                    outline
                        .imports
                        .extend(string_argument(node, text).map(|m| (m.to_owned(), row)));
                }
                calls.push((name, row));
            }
            _ => {}
        }
    }
    let starred: Vec<String> = outline
        .imports
        .iter()
        .filter_map(|(name, _)| name.strip_suffix('*').map(str::to_owned))
        .collect();
    let own = outline.functions.iter().filter(|it| !matches!(it.owner, Owner::Class(_)));
    let own: HashSet<_> = own.map(|it| it.name.as_str()).collect();
    for (name, row) in calls {
        let head = name.split('.').next().unwrap_or_default();
        let meaning = meanings.get(head).map(|meaning| format!("{meaning}{}", &name[head.len()..]));
        if meaning.is_none() && head == name && !own.contains(head) {
            let modules = starred.iter().take(10);
            outline.calls.extend(modules.map(|module| (format!("{module}{name}"), row)));
        }
        outline.calls.push((meaning.unwrap_or(name), row));
    }
}

/// `a.b.c` as written; a part that is no plain name, as in `f().c`, becomes `_`.
fn dotted(mut node: Node, text: &str) -> String {
    let mut parts = Vec::new();
    while let Some(object) = node.child_by_field_name("object").filter(|_| parts.len() < 8) {
        parts.push(field(node, "attribute", text));
        node = object;
    }
    parts.push(if node.kind() == "identifier" { source(node, text) } else { "_" });
    parts.reverse();
    parts.join(".")
}

fn owner(place: &Place, text: &str) -> Owner {
    match place.scope {
        None => Owner::File,
        Some(class) if class.kind() == "class_definition" => {
            Owner::Class(field(class, "name", text).to_owned())
        }
        Some(_) => Owner::Function,
    }
}

fn define(outline: &mut Outline, place: &Place, text: &str) {
    let Some(body) = place.node.child_by_field_name("body") else { return };
    let docstring = docstring(body, text).inspect(|node| outline.discount(*node));
    let owner = owner(place, text);
    let is_static = place.parent.kind() == "decorated_definition"
        && children(place.parent)
            .iter()
            .any(|child| source(*child, text).trim() == "@staticmethod");
    let implicit = usize::from(matches!(owner, Owner::Class(_)) && !is_static);
    let (least, most) = arity(place.node);
    outline.functions.push(Function {
        name: field(place.node, "name", text).to_owned(),
        owner,
        row: place.node.start_position().row,
        body: rows(body),
        arity: Some((least.saturating_sub(implicit), most.saturating_sub(implicit))),
        is_documented: docstring.is_some(),
    });
}

fn docstring<'t>(block: Node<'t>, text: &str) -> Option<Node<'t>> {
    let statement = *children(block).first()?;
    let value = statement.named_child(0).filter(|_| statement.kind() == "expression_statement");
    value.or(Some(statement)).filter(|value| {
        matches!(value.kind(), "string" | "concatenated_string")
            && source(*value, text).contains(char::is_alphanumeric)
    })
}

fn arity(function: Node) -> (usize, usize) {
    let (mut least, mut most, mut by_position) = (0, 0_usize, true);
    for parameter in function.child_by_field_name("parameters").map(children).unwrap_or_default() {
        let untyped = parameter.named_child(0).filter(|_| parameter.kind() == "typed_parameter");
        match untyped.unwrap_or(parameter).kind() {
            "identifier" => (least, most) = (least + 1, most.saturating_add(1)),
            "default_parameter" | "typed_default_parameter" if by_position => most += 1,
            "list_splat_pattern" => (most, by_position) = (usize::MAX, false),
            "keyword_separator" => by_position = false,
            _ => {}
        }
    }
    (least, most)
}

fn import<'s>(
    outline: &mut Outline,
    node: Node,
    text: &'s str,
    meanings: &mut HashMap<&'s str, String>,
) {
    let row = node.start_position().row;
    let module = field(node, "module_name", text);
    let prefix = if module.is_empty() { String::new() } else { format!("{module}.") };
    if children(node).iter().any(|child| child.kind() == "wildcard_import") {
        outline.imports.push((format!("{prefix}*"), row));
    }
    for item in node.children_by_field_name("name", &mut node.walk()) {
        let (name, local) = match item.kind() {
            "aliased_import" => (field(item, "name", text), field(item, "alias", text)),
            _ => (source(item, text), source(item, text)),
        };
        let full = format!("{prefix}{name}");
        outline.aliases.push((local.to_owned(), full.clone()));
        meanings.insert(local, full.clone());
        outline.imports.push((full, row));
    }
}

/// `name = lambda ...` defines a function, and `name = other` gives one a second name.
fn assign<'s>(
    outline: &mut Outline,
    place: &Place,
    text: &'s str,
    meanings: &mut HashMap<&'s str, String>,
) {
    let name = field(place.node, "left", text);
    let Some(value) = place.node.child_by_field_name("right") else { return };
    match value.kind() {
        "lambda" => outline.functions.push(Function {
            name: name.to_owned(),
            owner: owner(place, text),
            row: value.start_position().row,
            body: rows(value),
            arity: Some(arity(value)),
            // It has nowhere to put a docstring.
            is_documented: true,
        }),
        "identifier" | "attribute" if place.scope.is_none() => {
            outline.aliases.push((name.to_owned(), dotted(value, text)));
            meanings.insert(name, dotted(value, text));
        }
        _ => {}
    }
}
