//! The verdict on an entry with options, or with an answer that had to be interpreted.

use super::finding::{Status, Verdict};
use crate::bank::{Question, Ruling};

/// `plain` is the verdict on the marked answer, taken for the exact output of `code`.
pub(super) fn verdict(question: &Question, code: &str, plain: Verdict) -> Verdict {
    // An answer key is the author's to change.
    let plain = Verdict { correction: None, kept_because: None, ..plain };
    let (status, message) = match (plain.status, &plain.real) {
        (Status::Ok | Status::Wrong, Some(real)) => match question.rule(code, real) {
            Ruling::Right => (Status::Ok, String::new()),
            Ruling::Wrong(why) => match &real.error {
                Some(error) => (Status::Wrong, format!("{why}: it raises {}", error.name)),
                None => (Status::Wrong, why),
            },
            Ruling::Ambiguous(why) => (Status::Invalid, why),
            Ruling::Unclear(why) => (Status::Skipped, why),
        },
        (Status::Skipped | Status::Invalid | Status::MissingModule, _) => return plain,
        _ => match question.excuse(code) {
            Some(why) => (Status::Skipped, why.to_owned()),
            None => return plain,
        },
    };
    Verdict { status, message, has_crashed: false, ..plain }
}
