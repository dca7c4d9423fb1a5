//! Outlines a Ruby file.

use std::collections::HashSet;

use super::outline::{
    Function, Outline, Owner, Place, children, field, rows, source, string_argument,
};

pub(super) fn fill(outline: &mut Outline, places: &[Place], text: &str, lines: &[&str]) {
    let variables: HashSet<&str> =
        places.iter().filter(|place| binds(place)).map(|place| source(place.node, text)).collect();
    for place in places {
        let (node, row) = (place.node, place.node.start_position().row);
        match node.kind() {
            "method" | "singleton_method" => outline.functions.push(define(place, text, lines)),
            "alias" if node.is_named() => {
                let name = |key| field(node, key, text).trim_start_matches(':').to_owned();
                outline.aliases.push((name("name"), name("alias")));
            }
            "call" => call(outline, place, text),
            "block_argument" if source(node, text).starts_with("&:") => {
                outline.calls.push((format!("_.{}", &source(node, text)[2..]), row));
            }
            // Without arguments, a call looks like a variable.
            "identifier" if !is_a_name(place) && !variables.contains(source(node, text)) => {
                outline.calls.push((source(node, text).to_owned(), row));
            }
            _ => {}
        }
    }
}

/// Whether this identifier introduces a variable.
fn binds(Place { node, parent, .. }: &Place) -> bool {
    let is = |name| parent.child_by_field_name(name) == Some(*node);
    node.kind() == "identifier"
        && match parent.kind() {
            "assignment" | "operator_assignment" => is("left"),
            "for" => is("pattern"),
            "left_assignment_list" | "exception_variable" => true,
            kind => kind.ends_with("parameters") || (kind.ends_with("_parameter") && !is("value")),
        }
}

/// Whether this identifier only names the method of a call or definition.
fn is_a_name(Place { node, parent, .. }: &Place) -> bool {
    let is = |name| parent.child_by_field_name(name) == Some(*node);
    match parent.kind() {
        "call" => is("method"),
        "method" | "singleton_method" => is("name"),
        kind => matches!(kind, "alias" | "setter"),
    }
}

fn owner(place: &Place, text: &str) -> Owner {
    match place.scope {
        None => Owner::File,
        Some(class) if matches!(class.kind(), "class" | "module") => {
            Owner::Class(field(class, "name", text).to_owned())
        }
        Some(_) => Owner::Function,
    }
}

fn define(place: &Place, text: &str, lines: &[&str]) -> Function {
    let row = place.node.start_position().row;
    let above = lines[..row].iter().rev().map(|line| line.trim()).find(|line| !line.is_empty());
    let (mut least, mut most) = (0, 0_usize);
    for parameter in place.node.child_by_field_name("parameters").map(children).unwrap_or_default()
    {
        let has_default = parameter.child_by_field_name("value").is_some();
        match parameter.kind() {
            "splat_parameter" | "forward_parameter" => most = usize::MAX,
            "block_parameter" | "hash_splat_parameter" | "hash_splat_nil" => {}
            _ => (least, most) = (least + usize::from(!has_default), most.saturating_add(1)),
        }
    }
    Function {
        name: field(place.node, "name", text).to_owned(),
        owner: owner(place, text),
        row,
        body: place.node.child_by_field_name("body").map_or(row..row, rows),
        arity: Some((least, most)),
        is_documented: above.is_some_and(|line| line.starts_with('#') || line.starts_with("=end")),
    }
}

fn call(outline: &mut Outline, place: &Place, text: &str) {
    let (node, method) = (place.node, field(place.node, "method", text));
    let row = node.child_by_field_name("method").unwrap_or(node).start_position().row;
    let receiver = node.child_by_field_name("receiver").map(|receiver| match receiver.kind() {
        "constant" | "scope_resolution" | "identifier" | "self" => source(receiver, text),
        _ => "_",
    });
    let name = receiver.map_or(method.to_owned(), |r| format!("{}.{method}", r.replace("::", ".")));
    outline.calls.push((name, row));
    let arguments = node.child_by_field_name("arguments").map(children).unwrap_or_default();
    let symbols: Vec<String> = arguments
        .into_iter()
        .filter(|argument| argument.kind() == "simple_symbol")
        .map(|symbol| source(symbol, text).trim_start_matches(':').to_owned())
        .collect();
    match (method, symbols.as_slice()) {
        ("require" | "require_relative" | "gem", _) => {
            let library = string_argument(node, text).map(|name| name.trim_end_matches(".rb"));
            outline.imports.extend(library.map(|name| (name.to_owned(), row)));
        }
        ("alias_method", [new, old]) => outline.aliases.push((new.clone(), old.clone())),
        ("attr_reader" | "attr_accessor" | "define_method", _) => {
            outline.functions.extend(symbols.into_iter().map(|name| Function {
                name,
                owner: owner(place, text),
                row,
                body: row..row,
                arity: (method != "define_method").then_some((0, 0)),
                is_documented: true,
            }));
        }
        _ => {}
    }
}
