//! Adds what a person types at the model solution to the examples of a `compare` test.

use std::path::PathBuf;

use gradeline_console::session::Keys;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, Node};

use super::change::Change;
use super::keyboard::Keyboard;
use super::record::{Heading, model_failed, play_model, scalar};
use crate::assignment::{self, Action, Assignment, RunInput};
use crate::prepare::PreparedSubmission;
use crate::submission::Submission;
use crate::{Grader, reason};

/// A `compare` test that is about to get one more example.
pub struct ExampleRecorder {
    path: PathBuf,
    document: Document,
    /// Its `inputs`, or its `calls`.
    list: Node,
    pub id: String,
    args: Vec<String>,
}

impl ExampleRecorder {
    /// Also gives an assignment of that test alone, which only starts the program. So no cases are
    /// chosen, and the list may still be empty.
    pub fn open(path: PathBuf, heading: &Heading) -> Result<(Self, Assignment), Failure> {
        let document = Document::read(&path)?;
        let key = if heading.call.is_some() { "calls" } else { "inputs" };
        let found =
            document.root.get("tests").map_or(&[][..], Node::items).iter().find_map(|test| {
                let id = test
                    .get("id")?
                    .text()
                    .filter(|id| heading.id.as_deref().is_none_or(|it| it == *id))?;
                Some((id.to_owned(), test.get("compare")?.get(key)?.clone()))
            });
        let Some((id, list)) = found else {
            let test = heading.id.as_ref().map_or("test".to_owned(), |id| format!("test `{id}`"));
            return Err(Failure::Input(format!(
                "{} has no {test} with `{key}` under `compare`",
                path.display()
            )));
        };
        let recorder = Self { path, document, list, id, args: heading.args.clone() };
        let example = heading.call.as_deref().map_or("[]".to_owned(), scalar);
        let mut assignment =
            assignment::from_document(&recorder.document_with(&example)?, &recorder.path)?;
        assignment.tests.retain(|test| test.id == recorder.id);
        for test in &mut assignment.tests {
            test.action = Action::Piped { stdin: String::new(), stdout: None };
            test.needs.clear();
            test.args.extend_from_slice(&heading.args);
            test.call.clone_from(&heading.call);
        }
        Ok((recorder, assignment))
    }

    /// The example, as it is written in the list.
    pub fn record(
        &self,
        grader: &Grader,
        model: &Submission,
        keyboard: &mut Keyboard,
    ) -> Result<String, Failure> {
        let (model, test) =
            (PreparedSubmission::prepare(grader, model), &grader.assignment.tests[0]);
        let game = play_model(grader, &model, test, keyboard)?;
        let last = &game.turns[game.inputs.len()];
        // An exception that the model raises is an answer like any other.
        let has_raised =
            last.returned().is_some_and(|it| it.trace.is_some() && it.missing.is_none());
        if let Some(reason) = reason::failure(last).filter(|_| !has_raised) {
            return Err(model_failed(*reason));
        }
        let run = RunInput {
            args: self.args.clone(),
            lines: game.inputs.iter().map(Keys::shown).collect(),
        };
        Ok(test.call.as_deref().map_or_else(|| run.written(), scalar))
    }

    pub fn save(&self, example: &str) -> Result<(), Failure> {
        Change::of_document(&self.path, &self.document, self.document_with(example)?).write()
    }

    fn document_with(&self, example: &str) -> Result<Document, Failure> {
        self.document.with_item_in(&self.list, example).ok_or_else(|| {
            Failure::Input(format!(
                "can't add to the examples of `{}`: write them as a list of their own, with no alias",
                self.id
            ))
        })
    }
}
