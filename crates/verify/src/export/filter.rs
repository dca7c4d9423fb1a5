//! Chooses snippets by tier, difficulty and topic.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::bank::Snippet;
use crate::patterns::pattern;

static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)(^|;)\s*(import|from\s+[\w.]+\s+import)\s"));

#[derive(Debug, Clone, Copy)]
pub enum Facet {
    Tier,
    Difficulty,
    Topic,
}

impl Facet {
    pub const ALL: [Self; 3] = [Self::Tier, Self::Difficulty, Self::Topic];

    pub fn name(self) -> &'static str {
        ["tier", "difficulty", "topic"][self as usize]
    }

    /// A snippet with no tier gets the one that its imports imply.
    pub fn of(self, snippet: &Snippet) -> Option<&str> {
        let implied = || if IMPORT.is_match(&snippet.code) { "library" } else { "core" };
        match self {
            Self::Tier => Some(snippet.tier.as_deref().unwrap_or_else(implied)),
            Self::Difficulty => snippet.difficulty.as_deref(),
            Self::Topic => snippet.topic.as_deref(),
        }
    }

    /// The values in use, sorted and in lower case.
    pub fn values(self, snippets: &[Snippet]) -> BTreeSet<String> {
        snippets.iter().filter_map(|snippet| self.of(snippet)).map(str::to_lowercase).collect()
    }
}

// Letter case does not matter, and an empty value, `all` or `any` is no restriction.
#[derive(Debug, Clone, Default, Deserialize, clap::Args)]
pub struct Filter {
    /// Only this tier: core (no imports) or library
    #[arg(long)]
    tier: Option<String>,
    /// Only this difficulty, such as easy, medium or tricky
    #[arg(long)]
    difficulty: Option<String>,
    /// Only this topic, such as strings
    #[arg(long)]
    topic: Option<String>,
}

impl Filter {
    pub fn matches(&self, snippet: &Snippet) -> bool {
        Facet::ALL.into_iter().all(|facet| {
            let found = || facet.of(snippet).map(str::to_lowercase);
            self.wanted(facet).is_none_or(|wanted| found() == Some(wanted))
        })
    }

    /// Says why none of `snippets` matches.
    pub(crate) fn explain_no_match(&self, snippets: &[Snippet]) -> String {
        for facet in Facet::ALL {
            let (name, values) = (facet.name(), facet.values(snippets));
            if let Some(wanted) = self.wanted(facet).filter(|wanted| !values.contains(wanted)) {
                let known = Vec::from_iter(values).join(", ");
                let known = if known.is_empty() { "none" } else { &known };
                return format!("no snippet has the {name} `{wanted}`; the bank has {known}");
            }
        }
        "no snippet matches all of those filters at once".to_owned()
    }

    fn wanted(&self, facet: Facet) -> Option<String> {
        let value = [&self.tier, &self.difficulty, &self.topic][facet as usize].as_ref()?;
        Some(value.trim().to_lowercase()).filter(|value| !["", "all", "any"].contains(&&**value))
    }
}
