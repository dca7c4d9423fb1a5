//! What can be wrong with a bank's entry before it is run.

use super::finding::Status;
use super::syntax::Outline;
use super::version::Range;
use crate::bank::{Snippet, accepts};

/// The versions that a snippet is to be run on, or why it is not to be run.
pub(super) fn admit(snippet: &Snippet) -> Result<Range, (Status, String)> {
    let invalid = |message: String| (Status::Invalid, message);
    if snippet.skip {
        return Err((Status::Skipped, "it is marked `skip`".into()));
    }
    if snippet.tier.as_deref() == Some("core")
        && snippet.code.contains("import")
        && let Some(module) = Outline::of(&snippet.code).imports.first()
    {
        return Err(invalid(format!("a `core` snippet imports {module}; make its tier `library`")));
    }
    // Options may differ only in spacing. Whether two are right is judged once the code has run.
    if !snippet.has_options()
        && let Some(distractor) = snippet.distractors.iter().find(|text| accepts(snippet, text))
    {
        return Err(invalid(format!(
            "the quiz would accept the distractor {distractor:?} as the answer"
        )));
    }
    let range = snippet.python.as_deref().unwrap_or_default();
    Range::parse(range).ok_or_else(|| {
        invalid(format!("`python: {range}` is not a range of versions, such as >=3.10 or 3.8-3.11"))
    })
}
