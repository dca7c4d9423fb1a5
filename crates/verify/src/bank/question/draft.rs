//! A question as any format holds it, and the snippet that is made of it.

use super::prompt::Prompt;
use super::rich::{Piece, Rich};
use super::{Answer, Form, Question};
use crate::bank::Snippet;

/// More than any quiz tool offers.
pub(super) const MAX_ANSWERS: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub id: Option<String>,
    pub line: usize,
    pub text: Rich,
    pub(in crate::bank) form: Form,
    pub answers: Vec<Answer>,
    pub other_key: Vec<usize>,
    pub explanation: Option<String>,
    pub tags: Vec<String>,
    /// Its kind, if that has no output to check: an essay, say.
    pub other_kind: Option<String>,
}

/// Why an entry gives no snippet.
#[derive(Debug, Clone)]
pub enum Refusal {
    Invalid(String),
    /// It may well be a good question, but not one that running code can settle.
    Skipped(String),
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl Draft {
    /// `True` and `False` are outputs under "What is printed?", but not under "This prints 5."
    fn judges_a_statement(&self) -> bool {
        let is_verdict = |answer: &Answer| {
            matches!(answer.text.trim().to_lowercase().as_str(), "true" | "false" | "yes" | "no")
        };
        let prose = self.text.0.iter().filter_map(|piece| match piece {
            Piece::Prose(text) => Some(text.to_lowercase()),
            Piece::Code { .. } => None,
        });
        let prose = prose.collect::<Vec<_>>().join(" ");
        let words: Vec<&str> =
            prose.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).collect();
        let asks = |word: &&str| matches!(*word, "what" | "which" | "predict" | "guess");
        self.answers.len() == 2
            && self.answers.iter().all(is_verdict)
            && words.len() > 1
            && !words.iter().any(asks)
    }

    /// Without its id and line.
    pub(in crate::bank) fn snippet(self) -> Result<Snippet, Refusal> {
        if let Some(kind) = self.other_kind {
            return Err(Refusal::Skipped(format!(
                "a question of the kind `{kind}` is not checked"
            )));
        }
        if self.judges_a_statement() {
            return Err(Refusal::Skipped("it asks whether a statement is true".into()));
        }
        let marked = self.answers.iter().find(|answer| answer.is_marked);
        let prompt = Prompt::of(&self.text, marked.map_or("", |answer| &answer.text));
        let Prompt { code, stdin, aim, doubts_code } = prompt.map_err(Refusal::Skipped)?;
        let marked = marked.ok_or_else(|| "no answer is marked as right".to_owned())?;
        if self.answers.len() > MAX_ANSWERS {
            return Err(format!("it has more than {MAX_ANSWERS} answers").into());
        }
        let (output, is_error) = marked.output();
        let others = self.answers.iter().filter(|answer| !answer.is_marked);
        let distractors = others.map(|answer| answer.output().0).collect();
        // Tags carry no names. We export a tier, a difficulty and a topic, in that order.
        let (tiers, tags): (Vec<_>, Vec<_>) =
            self.tags.iter().partition(|tag| matches!(tag.as_str(), "core" | "library"));
        let levels = ["easy", "medium", "tricky", "hard", "beginner", "intermediate", "advanced"];
        let (levels, topics): (Vec<_>, Vec<_>) =
            tags.into_iter().partition(|tag| levels.contains(&tag.to_lowercase().as_str()));
        let Self { form, answers, other_key, .. } = self;
        Ok(Snippet {
            code,
            output,
            is_error,
            tier: tiers.into_iter().find(|tier| *tier == "library").cloned(),
            difficulty: levels.first().map(|level| level.to_lowercase()),
            topic: topics.last().map(|topic| (*topic).clone()),
            explanation: self.explanation.filter(|text| !text.trim().is_empty()),
            distractors,
            stdin,
            question: Some(Question { form, answers, aim, doubts_code, other_key }),
            ..Snippet::default()
        })
    }
}
