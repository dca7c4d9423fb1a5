//! The snippets of a bank that are fit to put in front of a class.

use super::{Filter, LeftOut};
use crate::bank::{Bank, Snippet};
use crate::failure::Failure;

pub(crate) struct Selection {
    pub(crate) snippets: Vec<Snippet>,
    pub(crate) left_out: Vec<LeftOut>,
    /// Something was left out for a fault, and not only because it is marked `skip`.
    pub(crate) has_faults: bool,
}

impl Selection {
    /// The well-formed snippets that match, not yet verified.
    pub(crate) fn of(bank: &Bank, filter: &Filter) -> Result<Self, Failure> {
        let mut selection = Self { snippets: Vec::new(), left_out: Vec::new(), has_faults: false };
        for entry in bank.malformed() {
            selection.leave_out(&entry.id, (!entry.skip).then_some(&entry.message));
        }
        let all: Vec<_> = bank.snippets().cloned().collect();
        if !all.is_empty() && !all.iter().any(|snippet| filter.matches(snippet)) {
            return Err(Failure::Input(filter.explain_no_match(&all)));
        }
        for snippet in all.into_iter().filter(|snippet| filter.matches(snippet)) {
            if snippet.skip {
                selection.leave_out(&snippet.id, None);
            } else {
                selection.snippets.push(snippet);
            }
        }
        Ok(selection)
    }

    fn leave_out(&mut self, id: &str, fault: Option<&str>) {
        self.has_faults |= fault.is_some();
        let reason = fault.unwrap_or("it is marked `skip`, so it is not verified").to_owned();
        self.left_out.push(LeftOut { id: id.to_owned(), reason });
    }
}
