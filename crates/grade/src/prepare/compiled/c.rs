//! C and C++: sources in another folder than the build expects, and the headers that they include.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use gradeline_text::decode;
use regex::{Captures, Regex};

use super::{Recipe, extension, folder_of, means};
use crate::prepare::PreparedSubmission;
use crate::prepare::layout::{file_name, is_work};

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(?<directive>[ \t]*#[ \t]*include[ \t]*)"(?<name>[^"\n]+)""#)
        .expect("it is valid")
});

pub(super) fn is_source(name: &str) -> bool {
    ["c", "cc", "cpp", "cxx"].contains(&extension(name).as_str())
}

pub(super) fn is_header(name: &str) -> bool {
    ["h", "hh", "hpp", "hxx", "tpp"].contains(&extension(name).as_str())
}

pub(super) fn arrange(prepared: &mut PreparedSubmission, recipe: &Recipe) {
    take_misnamed_makefile(prepared, recipe);
    gather(prepared, recipe);
    mend_includes(prepared, recipe);
    forward_headers(prepared, recipe);
}

/// Windows and macOS find a `MakeFile`, and their editors add `.txt`.
fn take_misnamed_makefile(prepared: &mut PreparedSubmission, recipe: &Recipe) {
    let is_there = |name: &&str| prepared.has(name) || recipe.lays(name);
    if !recipe.has_word("make") || ["Makefile", "makefile", "GNUmakefile"].iter().any(is_there) {
        return;
    }
    let is_meant = |file: &&String| {
        let name = file.strip_prefix(&prepared.folder).unwrap_or_default().to_lowercase();
        name.trim_end_matches(".txt") == "makefile"
    };
    if let Some(file) = prepared.files.iter().find(is_meant).cloned() {
        prepared.deviations.push(format!("Makefile is missing, so {file} was taken for it."));
        prepared.renamed.push((file, prepared.path("Makefile")));
    }
}

/// Where a path of the build means none of the student's files, moves there those of other
/// folders that it would mean.
fn gather(prepared: &mut PreparedSubmission, recipe: &Recipe) {
    let paths = recipe.paths(is_source);
    let is_meant = |prepared: &PreparedSubmission, path: &str, file: &str| {
        file.strip_prefix(&prepared.folder).is_some_and(|name| means(path, name))
    };
    for path in paths.iter().filter(|path| !folder_of(path).contains('*') && !recipe.lays(path)) {
        let places = prepared.places_of_sources();
        if places.iter().any(|(_, place)| is_meant(prepared, path, place)) {
            continue;
        }
        let is_stray = |file: &&String| {
            is_work(file)
                && !recipe.names_folder_of(file.strip_prefix(&prepared.folder).unwrap_or(file))
                && means(file_name(path), file_name(file))
                && !prepared.renamed.iter().any(|(from, _)| from == *file)
                && !paths.iter().any(|other| is_meant(prepared, other, file))
        };
        let mut strays: Vec<_> = prepared.files.iter().filter(is_stray).cloned().collect();
        strays.sort_by_key(|file| (file_name(file).to_owned(), file.len()));
        strays.dedup_by_key(|file| file_name(file).to_owned());
        if !strays.is_empty() {
            let taken = strays.join(", ");
            prepared.deviations.push(format!("There is no {path}, so the build took {taken}."));
        }
        for file in &strays {
            let place = prepared.path(&format!("{}{}", folder_of(path), file_name(file)));
            prepared.move_file(file, place);
        }
    }
}

/// Points an `#include` at its header, where a move, letter case or a backslash hides that.
fn mend_includes(prepared: &mut PreparedSubmission, recipe: &Recipe) {
    let places = prepared.places_of_sources();
    let mut all: BTreeSet<String> = places.iter().map(|(_, place)| place.clone()).collect();
    all.extend(recipe.laid.iter().map(|name| prepared.path(name)));
    for (origin, place) in places.iter().filter(|it| is_source(&it.1) || is_header(&it.1)) {
        let Some(bytes) = prepared.read_source(origin) else { continue };
        let (text, _) = decode(&bytes);
        let mended = INCLUDE.replace_all(&text, |include: &Captures| {
            let name = &include["name"];
            let is_found = joined(folder_of(place), name).is_some_and(|it| all.contains(&it));
            // An option such as `-Iinclude` may find it.
            let may_be_found = || {
                origin == place
                    && all.iter().any(|it| it == name || it.ends_with(&format!("/{name}")))
            };
            let header =
                (!is_found && !may_be_found()).then(|| header(prepared, recipe, origin, name));
            match header.flatten() {
                Some(header) => {
                    format!("{}\"{}\"", &include["directive"], relative(place, &header))
                }
                None => include[0].to_owned(),
            }
        });
        if mended != text {
            prepared.rewritten.insert(place.clone(), Some(mended.into_owned()));
        }
    }
}

/// The assignment's sources stay as they are, so a header that they miss gets a file that
/// includes the student's.
fn forward_headers(prepared: &mut PreparedSubmission, recipe: &Recipe) {
    for (source, text) in &recipe.sources {
        for include in INCLUDE.captures_iter(text) {
            if let Some(name) = joined(folder_of(source), &include["name"])
                && !prepared.has(&name)
                && !recipe.laid.iter().any(|laid| file_name(laid) == file_name(&name))
                && let place = prepared.path(&name)
                && let Some(header) = header(prepared, recipe, &place, file_name(&name))
            {
                let line = format!("#include \"{}\"\n", relative(&place, &header));
                prepared.rewritten.insert(place, Some(line));
            }
        }
    }
}

/// Where the file will be that `origin` means by `name`. The assignment's own comes first.
fn header(
    prepared: &PreparedSubmission,
    recipe: &Recipe,
    origin: &str,
    name: &str,
) -> Option<String> {
    let name = name.replace('\\', "/");
    let is_namesake = |file: &&String| file_name(file).eq_ignore_ascii_case(file_name(&name));
    if let Some(laid) = recipe.laid.iter().find(is_namesake) {
        return Some(prepared.path(laid));
    }
    let beside = joined(folder_of(origin), &name).unwrap_or_default();
    let own = prepared.files.iter().filter(is_namesake).filter(|file| is_work(file));
    let own = own.min_by_key(|file| (!file.eq_ignore_ascii_case(&beside), file.len()))?;
    // A header named `String.h` must not come to include itself for "string.h".
    let moved = prepared.renamed.iter().find(|(from, _)| from == own);
    (own != origin).then(|| moved.map_or(own, |(_, to)| to).clone())
}

/// `None` if it leads out of the submission.
fn joined(folder: &str, name: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The way to `target` from the folder of the file `from`.
fn relative(from: &str, target: &str) -> String {
    let (mut folder, mut up) = (folder_of(from), String::new());
    while !target.starts_with(folder) {
        folder = folder_of(&folder[..folder.len() - 1]);
        up += "../";
    }
    up + &target[folder.len()..]
}
