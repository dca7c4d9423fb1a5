//! Shows students' files, read from where the grading read them.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use gradeline_console::process::scratch::Folder;
use gradeline_console::sandbox::files;
use gradeline_grade::assignment::Assignment;
use gradeline_grade::graded::Invocation;
use gradeline_grade::submission::{self, Submission, tokens};
use gradeline_text::printable;
use serde_json::{Value, json};

use crate::Refusal;
use crate::desk::Desk;

const MOST_FILES: usize = 60;
const MOST_FILE_BYTES: u64 = 256 << 10;
const MOST_BYTES: usize = 1 << 20;

/// The class that was read last. Unpacking one takes long, and nearly always there is just one.
#[derive(Default)]
pub(crate) struct Sources(Mutex<Option<ReadClass>>);

struct ReadClass {
    invocation: Invocation,
    /// Stands for the grading, so that the class is read again after the next.
    grading: String,
    submissions: Vec<Submission>,
    _staging: Folder,
}

/// What showing one student's files takes from the desk, which is then free for decisions.
pub(crate) struct Request {
    id: String,
    work: Option<String>,
    invocation: Invocation,
    grading: String,
    assignment: Assignment,
}

impl Sources {
    pub(crate) fn request(desk: &Desk, id: &str) -> Result<Request, Refusal> {
        Ok(Request {
            id: id.to_owned(),
            work: desk.student(id)?.work.clone(),
            invocation: desk.class.invocation_of(id)?,
            grading: desk.class.stamp().to_owned(),
            assignment: desk.class.assignment.clone(),
        })
    }

    pub(crate) fn show(&self, request: &Request) -> Result<Value, Refusal> {
        let Request { id, invocation, grading, .. } = request;
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let class =
            match cached.take().filter(|it| it.invocation == *invocation && it.grading == *grading)
            {
                Some(class) => class,
                None => {
                    let staging = Folder::private().map_err(|error| error.to_string())?;
                    let submissions = invocation.read(&request.assignment, staging.path())?;
                    ReadClass {
                        invocation: invocation.clone(),
                        grading: grading.clone(),
                        submissions,
                        _staging: staging,
                    }
                }
            };
        let found = cached.insert(class).submissions.iter().find(|it| it.id == *id);
        let submission =
            found.ok_or_else(|| "This work is no longer where it was graded.".to_owned())?;
        let folder =
            submission.folder.as_ref().map_err(|why| format!("The work can't be read: {why}."))?;
        let mut shown =
            listing(folder, &gradeline_grade::prepare::expected_names(&request.assignment));
        shown["isChanged"] =
            request.work.as_ref().is_some_and(|it| *it != submission.digest()).into();
        Ok(shown)
    }
}

/// The `expected` files first, then other programs, then other text.
fn listing(folder: &Path, expected: &[String]) -> Value {
    let mut names = files::list(folder);
    names.sort_by_key(|name| {
        (!expected.contains(name), name.starts_with('.'), !submission::is_program(name))
    });
    let (mut shown, mut left_out, mut size) = (Vec::new(), Vec::new(), 0);
    for name in names {
        let has_room = shown.len() < MOST_FILES && size < MOST_BYTES;
        let bytes = has_room.then(|| files::read(folder, Path::new(&name), MOST_FILE_BYTES).ok());
        match bytes
            .flatten()
            .map(|it| gradeline_text::decode(&it).0)
            .filter(|text| !text.contains('\0'))
        {
            Some(text) => {
                size += text.len();
                let text = printable(&text.replace("\r\n", "\n")).into_owned();
                shown.push(json!({"name": printable(&name), "spans": spans(&name, &text)}));
            }
            None => left_out.push(printable(&name).into_owned()),
        }
    }
    json!({"files": shown, "leftOut": left_out})
}

/// The whole text, as pairs of a kind and its text.
fn spans(name: &str, text: &str) -> Vec<Value> {
    let (mut spans, mut at) = (Vec::new(), 0);
    for token in
        tokens::of(name, text).into_iter().filter(|token| token.kind != tokens::Kind::Other)
    {
        spans.push(json!([tokens::Kind::Other, text.get(at..token.span.start)]));
        at = token.span.end;
        spans.push(json!([token.kind, text.get(token.span)]));
    }
    spans.push(json!([tokens::Kind::Other, text.get(at..)]));
    spans
}
