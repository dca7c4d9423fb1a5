//! Describes a mutant to someone who may not see the model.

use tree_sitter::Node;

use super::{Mutant, Source};
use crate::value::syntax::FUNCTIONS;

pub(crate) struct Bug {
    /// Such as "a wrong comparison".
    pub words: &'static str,
    /// A change of this kind hardly ever leaves a program correct.
    pub always_shows: bool,
}

impl Mutant {
    pub(crate) fn bug(&self) -> Bug {
        let (old, new) = self.change.split_once(" to ").unwrap_or_default();
        let is_number = old.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit());
        let (words, always_shows) = match (old, new) {
            _ if ["remove not", "remove !"].contains(&self.change.as_str())
                || self.change.starts_with("negate ") =>
            {
                ("a condition that is turned round", true)
            }
            _ if self.change.starts_with("remove ") => ("a step that is left out", false),
            ("<", "<=") | ("<=", "<") | (">", ">=") | (">=", ">") | (".." | "...", _) => {
                ("a mistake at a boundary", false)
            }
            _ if is_number => ("a number that is slightly off", false),
            ("<" | "<=" | ">" | ">=" | "==" | "!=" | "in" | "not in" | "is" | "is not", _) => {
                ("a wrong comparison", true)
            }
            ("and" | "or" | "&&" | "||", _) => ("a mix-up of `and` and `or`", false),
            ("True" | "False" | "true" | "false", _) => ("a mix-up of true and false", true),
            ("while", _) => ("a loop that stops early", true),
            _ if old.starts_with(char::is_alphabetic) => ("a call of the wrong function", false),
            // A smaller product is often just a looser bound, as in `i * i <= n`.
            _ => ("a wrong calculation", !matches!(old, "*" | "**")),
        };
        Bug { words, always_shows }
    }

    /// The name of the outermost function that it is in.
    pub(crate) fn function<'s>(&self, source: &'s Source) -> Option<&'s str> {
        let function = self.holders(source).find(|it| FUNCTIONS.contains(&it.kind()))?;
        Some(source.field(function, "name"))
    }

    /// Whether it is in the part that talks to the user, which unit tests leave alone.
    pub(crate) fn is_in_main(&self, source: &Source) -> bool {
        let is_guard = |node: Node| {
            ["__name__", "__FILE__"].iter().any(|it| source.field(node, "condition").contains(it))
        };
        self.function(source) == Some("main") || self.holders(source).any(is_guard)
    }

    fn holders<'s>(&self, source: &'s Source) -> impl Iterator<Item = Node<'s>> + use<'s> {
        let start = self.range.start;
        source.nodes().filter(move |node| node.byte_range().contains(&start))
    }
}
