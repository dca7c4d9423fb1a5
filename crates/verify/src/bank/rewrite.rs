//! Puts real outputs into a file's text, changing nothing else.
//!
//! No edit is trusted: the new text is read again, and an edit after which it says anything but
//! what was wanted is left out.

use std::ops::Range;

use super::{Document, Effect, Keys, Source};

#[derive(Debug, Clone)]
pub(super) struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

struct Change<'a> {
    /// Which entry or block.
    index: usize,
    wanted: &'a Effect,
    edits: Vec<Edit>,
}

/// Stores the effects in the entries or blocks at these positions, which must ascend. Returns the
/// new file and the positions that it was possible for, if any.
pub fn rewrite(
    source: &Source,
    document: &Document,
    keys: &Keys,
    wanted: &[(usize, &Effect)],
) -> Option<(Source, Vec<usize>)> {
    let changes = wanted.iter().filter_map(|&(index, wanted)| {
        Some(Change { index, wanted, edits: edits(document, index, wanted, source)? })
    });
    let changes: Vec<Change> = changes.collect();
    let before = summary(document);
    let attempt = |changes: &[&Change]| {
        let new = source.with_text(&edited(source.text(), changes)?)?;
        let mut expected = before.clone();
        changes.iter().for_each(|change| expected[change.index].1 = Some(outline(change.wanted)));
        (summary(&Document::of(&new, keys).ok()?) == expected).then_some(new)
    };
    let (mut sound, mut untried) = (Vec::new(), vec![changes.iter().collect::<Vec<_>>()]);
    while let Some(mut group) = untried.pop() {
        match attempt(&group) {
            Some(new) if group.len() == changes.len() && !group.is_empty() => {
                return Some((new, changes.iter().map(|change| change.index).collect()));
            }
            Some(_) => sound.extend(group),
            None if group.len() > 1 => untried.extend([group.split_off(group.len() / 2), group]),
            None => {}
        }
    }
    let new = attempt(&sound).filter(|_| !sound.is_empty())?;
    Some((new, sound.iter().map(|change| change.index).collect()))
}

fn edits(document: &Document, index: usize, wanted: &Effect, source: &Source) -> Option<Vec<Edit>> {
    let entry = match document {
        Document::Lesson(blocks) => return blocks[index].edits(wanted, source),
        Document::Bank(bank) => &bank.entries[index],
    };
    let value = match (&wanted.error, &wanted.printed) {
        (Some(error), _) => &error.name,
        (None, printed) => printed.as_ref()?,
    };
    // The final newline is stored only where it was before, or where it is one of several.
    let has_newline = entry.snippet.as_ref().ok()?.output.ends_with('\n');
    let bare = value.strip_suffix('\n').filter(|bare| !has_newline && !bare.ends_with('\n'));
    Some(vec![entry.slot.as_ref()?.edit(bare.unwrap_or(value), source)])
}

fn edited(text: &str, changes: &[&Change]) -> Option<String> {
    let (mut new, mut done) = (String::new(), 0);
    for edit in changes.iter().flat_map(|change| &change.edits) {
        new.extend([text.get(done..edit.span.start)?, &edit.text]);
        done = edit.span.end;
    }
    Some(new + &text[done..])
}

/// For each entry or block, what must not change, and what it says that the code does.
fn summary(document: &Document) -> Vec<(String, Option<[String; 3]>)> {
    match document {
        Document::Bank(bank) => (bank.entries.iter().map(|entry| entry.snippet.as_ref()))
            .map(|entry| match entry {
                Ok(snippet) => {
                    let rest = super::Snippet {
                        output: String::new(),
                        line: 0,
                        distractors: lower(&snippet.distractors),
                        ..snippet.clone()
                    };
                    (format!("{rest:?}"), Some(outline(&snippet.claim())))
                }
                Err(malformed) => (malformed.id.clone(), None),
            })
            .collect(),
        Document::Lesson(blocks) => blocks
            .iter()
            .map(|block| (block.code.clone(), block.claim.as_ref().map(outline)))
            .collect(),
    }
}

/// A table's `TRUE` is read with an eye on the output beside it.
fn lower(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| text.to_lowercase()).collect()
}

/// An effect without the space at the ends of lines, which each format stores in its own way.
fn outline(effect: &Effect) -> [String; 3] {
    let error = effect.error.as_ref().map(|error| error.name.as_str());
    [effect.printed.as_deref(), effect.value.as_deref(), error].map(|text| {
        let lines = text.unwrap_or_default().trim_end().lines().map(str::trim_end);
        lines.collect::<Vec<_>>().join("\n")
    })
}
