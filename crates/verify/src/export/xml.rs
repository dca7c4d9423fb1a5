//! Moodle XML and Canvas's QTI package, from the templates beside this file.

use std::io::{Cursor, Write};

use minijinja::{Environment, Value, context};
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Item, Written, html};

pub(super) fn moodle(title: &str, items: &[Item]) -> Written {
    render(include_str!("templates/moodle.xml"), &quiz(title, items, ""))
}

pub(super) fn qti(title: &str, items: &[Item]) -> Written {
    // Canvas replaces a quiz that has the same identifier, so other questions need another.
    let mut digest = Sha256::new_with_prefix(title);
    items.iter().for_each(|item| digest.update(&item.snippet.code));
    let digits: String = digest.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    let id = format!("g{digits}");

    let quiz = quiz(title, items, &id);
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, template) in [
        ("imsmanifest.xml".to_owned(), include_str!("templates/qti-manifest.xml")),
        (format!("{id}/{id}.xml"), include_str!("templates/qti-questions.xml")),
        (format!("{id}/assessment_meta.xml"), include_str!("templates/qti-meta.xml")),
    ] {
        package.start_file(name, SimpleFileOptions::DEFAULT)?;
        package.write_all(&render(template, &quiz)?)?;
    }
    Ok(package.finish()?.into_inner())
}

fn quiz(title: &str, items: &[Item], id: &str) -> Value {
    let questions = items.iter().map(|item| {
        context! {
            name => item.name(),
            text => html::question(item.snippet),
            options => Value::from_iter(item.options.iter().map(|option| html::answer(option))),
            right => item.right,
            explanation => html::explanation(item.snippet),
            tags => Value::from_iter(item.tags()),
        }
    });
    context! { title => title, id => id, questions => Value::from_iter(questions) }
}

fn render(template: &str, quiz: &Value) -> Written {
    // The name's ending turns on escaping.
    let text = Environment::new().render_named_str("quiz.xml", template, quiz.clone())?;
    Ok((text + "\n").into_bytes())
}
