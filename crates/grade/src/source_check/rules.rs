//! The rules of a source check, over the outlines of its files.

use gradeline_console::language::Language;

use super::outline::{Function, Outline, Owner};
use super::{Finding, SourceCheck};

/// `program` is `outlines` and the student's files that they use. Without `is_complete`, some file
/// could not be outlined.
pub(super) fn apply(
    check: &SourceCheck,
    outlines: &[Outline],
    program: &[Outline],
    is_complete: bool,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    if is_complete {
        let required = check.functions.iter();
        findings.extend(required.filter_map(|(name, count)| missing(name, *count, outlines)));
    }
    for outline in outlines {
        let file = &outline.file;
        if check.header_comment && !outline.has_header {
            findings.push(Finding::at(file, 0, format!("{file} should start with a comment.")));
        }
        if check.docstrings {
            findings.extend(undocumented(check, outline));
        }
        let imports = check.forbidden_imports.iter();
        findings.extend(imports.filter_map(|name| import_of(name, outline, program)));
        let calls = check.forbidden_calls.iter();
        findings.extend(calls.filter_map(|name| call_of(name, outline, program)));
    }
    if let Some(max) = check.max_method_lines {
        findings.extend(too_long(max, check.long_methods_allowed, outlines));
    }
    findings
}

fn functions(outlines: &[Outline]) -> impl Iterator<Item = (&Outline, &Function)> {
    outlines.iter().flat_map(|outline| outline.functions.iter().map(move |found| (outline, found)))
}

/// `wanted` is a bare name, or one with its class: `Game.play` or `Game#play`.
fn is_named(function: &Function, wanted: &str) -> bool {
    match (wanted.rsplit_once(['.', '#']), &function.owner) {
        (_, Owner::Function) => false,
        (None, _) => function.name == wanted,
        (Some((class, name)), Owner::Class(owner)) => {
            let is_whole = |rest: &str| class.is_empty() || rest.is_empty() || rest.ends_with("::");
            function.name == name && owner.strip_suffix(class).is_some_and(is_whole)
        }
        (Some(_), Owner::File) => false,
    }
}

fn missing(wanted: &str, count: Option<usize>, outlines: &[Outline]) -> Option<Finding> {
    let mut aliases = outlines.iter().flat_map(|outline| &outline.aliases);
    let original = aliases.find(|(alias, _)| alias == wanted).map(|(_, name)| name.as_str());
    let bare_original = original.and_then(|name| name.rsplit('.').next());
    let found: Vec<_> = functions(outlines)
        .filter(|(_, f)| is_named(f, wanted) || bare_original.is_some_and(|name| is_named(f, name)))
        .collect();
    let Some((outline, function)) = found.last() else {
        // One that is imported from a file that we were not given is there all the same.
        return original.is_none().then(|| absent(wanted, outlines));
    };
    let count = count?;
    let takes = |f: &Function| f.arity.is_none_or(|(least, most)| (least..=most).contains(&count));
    if found.iter().any(|(_, function)| takes(function)) {
        return None;
    }
    let (least, most) = function.arity?;
    let has = if count < least { least } else { most };
    let plural = if count == 1 { "" } else { "s" };
    let message = format!("`{wanted}` should have {count} parameter{plural}, but has {has}.");
    Some(Finding::at(&outline.file, function.row, message))
}

fn absent(wanted: &str, outlines: &[Outline]) -> Finding {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let is_near = |(_, function): &(_, &Function)| {
        function.name.len() <= 2 * wanted.len()
            && strsim::normalized_damerau_levenshtein(&plain(&function.name), &plain(wanted)) > 0.8
    };
    let Some((outline, near)) = functions(outlines).find(is_near) else {
        let file = Some(outlines[0].file.clone()).filter(|_| outlines.len() == 1);
        return Finding { file, line: None, message: format!("There is no function `{wanted}`.") };
    };
    let message = match near.name == wanted {
        true => format!("`{wanted}` is inside another function, where nothing else can call it."),
        false => format!("There is no function `{wanted}`; yours is called `{}`.", near.name),
    };
    Finding::at(&outline.file, near.row, message)
}

fn undocumented<'a>(check: &'a SourceCheck, outline: &'a Outline) -> impl Iterator<Item = Finding> {
    let needs_one = |function: &&Function| match check.functions.is_empty() {
        // A constructor is often described with its class.
        true => {
            function.owner != Owner::Function
                && !function.name.starts_with("__")
                && function.name != "initialize"
                && function.owner != Owner::Class(function.name.clone())
        }
        false => check.functions.iter().any(|(name, _)| is_named(function, name)),
    };
    outline.functions.iter().filter(needs_one).filter(|f| !f.is_documented).map(|function| {
        let advice = match outline.language {
            Language::Python => "a docstring: a string on the first line of its body",
            Language::Ruby | Language::Java => "a comment on the line above it",
        };
        Finding::at(&outline.file, function.row, format!("`{}` needs {advice}.", function.name))
    })
}

fn too_long(max: usize, allowed: usize, outlines: &[Outline]) -> Vec<Finding> {
    let measured = functions(outlines).map(|(outline, f)| (outline, f, outline.length(f)));
    let long: Vec<_> = measured.filter(|(_, _, length)| *length > max).collect();
    let rule = match allowed {
        0 => format!("the most allowed is {max}"),
        _ => format!("only {allowed} may have more than {max}, and {} do", long.len()),
    };
    let finding = |(outline, function, length): &(&Outline, &Function, usize)| {
        let message = format!("`{}` has {length} lines of code; {rule}.", function.name);
        Finding::at(&outline.file, function.row, message)
    };
    long.iter().filter(|_| long.len() > allowed).map(finding).collect()
}

fn import_of(forbidden: &str, outline: &Outline, outlines: &[Outline]) -> Option<Finding> {
    // A class of the student's own hides a package's of that name.
    let through_wildcards = outline.wildcard_imports.iter().filter(|(name, _)| {
        let class = name.rsplit('.').next().unwrap_or(name);
        !outlines.iter().any(|it| it.classes.contains(class))
    });
    let (_, row) = outline.imports.iter().chain(through_wildcards).find(|(name, _)| {
        name.strip_prefix(forbidden)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    })?;
    let message = format!("This assignment does not allow importing `{forbidden}`.");
    Some(Finding::at(&outline.file, *row, message))
}

fn call_of(forbidden: &str, outline: &Outline, outlines: &[Outline]) -> Option<Finding> {
    let wanted = forbidden.replace("::", ".").replace('#', ".");
    let wanted = wanted.trim_start_matches('.').trim_end_matches("()");
    // Java's calls are mostly written without their package.
    let wanted = match wanted.find(char::is_uppercase) {
        Some(class) if outline.language == Language::Java && wanted.starts_with("java") => {
            &wanted[class..]
        }
        _ => wanted.trim_start_matches("new "),
    };
    let own: Vec<_> = functions(outlines).filter(|(_, function)| function.name == wanted).collect();
    let is_own_module =
        |name: &str| outlines.iter().any(|it| it.module() == name && it.file != outline.file);
    let mut starred = outline.imports.iter().filter_map(|(name, _)| name.strip_suffix(".*"));
    let imports_all_of_own = starred.any(|it| it.rsplit('.').next().is_some_and(is_own_module));
    let (_, row) = outline.calls.iter().find(|(name, row)| {
        let Some(receiver) = name.strip_suffix(wanted) else { return false };
        let calls_own = |(home, function): &(&Outline, &Function)| {
            let is_method = matches!(function.owner, Owner::Class(_));
            match receiver {
                "" if outline.language == Language::Python => {
                    !is_method && (home.file == outline.file || imports_all_of_own)
                }
                "" => true,
                "self." => is_method,
                // A class of another name is not the student's, as in `Arrays.sort`.
                _ if outline.language == Language::Java
                    && receiver.starts_with(char::is_uppercase) =>
                {
                    function.owner == Owner::Class(receiver.trim_end_matches('.').to_owned())
                }
                _ if outline.language == Language::Python && function.owner == Owner::File => {
                    // One module may pass on what it imports from another.
                    receiver.rsplit('.').nth(1).is_some_and(is_own_module)
                }
                // A `sort` whose body says `items.sort` only wraps the real one.
                _ => is_method && !(home.file == outline.file && function.body.contains(row)),
            }
        };
        (receiver.is_empty() || receiver.ends_with('.')) && !own.iter().any(calls_own)
    })?;
    let message = format!("This assignment does not allow calling `{forbidden}`.");
    Some(Finding::at(&outline.file, *row, message))
}
