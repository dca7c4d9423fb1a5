//! The snippets of a bank that are fit to put in front of a class.

use gradeline_text::failure::Failure;

use super::{Filter, LeftOut};
use crate::bank::{self, Bank, Effect, Snippet};
use crate::verify::{self, Settings, Status, Unverified};

pub struct Selection {
    pub snippets: Vec<Snippet>,
    pub left_out: Vec<LeftOut>,
    /// Something was left out for a fault, and not only for being skipped.
    pub has_faults: bool,
}

impl Selection {
    /// The well-formed snippets that match, not yet verified.
    pub fn of(bank: &Bank, filter: &Filter) -> Result<Self, Failure> {
        let mut selection = Self { snippets: Vec::new(), left_out: Vec::new(), has_faults: false };
        for entry in bank.malformed() {
            let status = if entry.skip { Status::Skipped } else { Status::Invalid };
            selection.leave_out(&entry.id, status, &entry.message);
        }
        let all: Vec<_> = bank.snippets().cloned().collect();
        if !all.is_empty() && !all.iter().any(|snippet| filter.matches(snippet)) {
            return Err(Failure::Input(filter.explain_no_match(&all)));
        }
        for snippet in all.into_iter().filter(|snippet| filter.matches(snippet)) {
            if snippet.skip {
                selection.leave_out(&snippet.id, Status::Skipped, "it is marked `skip`");
            } else {
                selection.snippets.push(snippet);
            }
        }
        Ok(selection)
    }

    /// Runs the snippets, and leaves out each that is not `ok`. An error changes nothing.
    pub fn verify(&mut self, settings: &Settings) -> Result<(), Unverified> {
        let findings = verify::check_snippets(&self.snippets, settings)?;
        for (snippet, finding) in std::mem::take(&mut self.snippets).into_iter().zip(findings) {
            match finding.verdict.status {
                Status::Ok => self.snippets.push(settled(snippet, finding.verdict.real)),
                status => self.leave_out(&snippet.id, status, &finding.verdict.message),
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, id: &str, status: Status, why: &str) {
        self.has_faults |= !status.passes();
        let reason = format!("{}: {why}", status.word());
        self.left_out.push(LeftOut { id: id.to_owned(), reason });
    }
}

/// An answer may be `An error` or `None of the above`. A game needs what the code really does.
fn settled(snippet: Snippet, real: Option<Effect>) -> Snippet {
    match real.filter(|_| snippet.question.is_some()) {
        Some(Effect { error: Some(error), .. }) => {
            // Beside the exception's name, `An error` would be right too.
            let mut snippet = Snippet { output: error.name, is_error: true, ..snippet };
            snippet.distractors.retain(|text| !bank::also_fits_error(text, &snippet.output));
            snippet
        }
        Some(Effect { printed, .. }) => {
            Snippet { output: printed.unwrap_or_default(), is_error: false, ..snippet }
        }
        None => snippet,
    }
}
