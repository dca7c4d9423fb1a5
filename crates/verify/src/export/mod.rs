//! Writes snippets for other quiz tools. Also holds what that shares with the live game: the
//! filters, and the making of four choices.

mod anki;
mod choices;
mod filter;
mod gift;
mod html;
mod kahoot;
mod selection;
mod slips;
mod xml;

pub use choices::choices;
pub use filter::{Facet, Filter};
use gradeline_text::failure::Failure;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
pub use selection::Selection;
use sha2::{Digest, Sha256};

use crate::bank::Snippet;

const PROMPT: &str = "What does this print?";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Moodle XML
    Moodle,
    /// A QTI 1.2 zip, for Canvas
    Qti,
    /// Moodle's GIFT text
    Gift,
    /// A spreadsheet (.xlsx) for Kahoot's importer
    Kahoot,
    /// Tab-separated flash cards
    Anki,
}

/// A snippet that is not used, and why.
#[derive(Debug, Clone)]
pub struct LeftOut {
    pub id: String,
    pub reason: String,
}

pub struct Export {
    pub bytes: Vec<u8>,
    pub written: usize,
    pub left_out: Vec<LeftOut>,
    /// What the format does not keep of the snippets that were written.
    pub notes: Vec<String>,
}

/// A snippet as a multiple-choice question.
struct Item<'a> {
    snippet: &'a Snippet,
    /// In a shuffled order, since not every tool shuffles.
    options: Vec<String>,
    right: usize,
}

/// The same snippets always give the same bytes.
pub fn export(title: &str, snippets: &[Snippet], format: Format) -> Result<Export, Failure> {
    let (mut items, mut left_out) = (Vec::new(), Vec::new());
    for snippet in snippets {
        match Item::new(snippet, format) {
            Ok(item) => items.push(item),
            Err(reason) => left_out.push(LeftOut { id: snippet.id.clone(), reason }),
        }
    }
    let title = &label(title);
    let bytes = match format {
        Format::Moodle => xml::moodle(title, &items),
        Format::Qti => xml::qti(title, &items),
        Format::Gift => Ok(gift::write(title, &items)),
        Format::Kahoot => kahoot::write(title, &items),
        Format::Anki => anki::write(title, &items),
    };
    let bytes = bytes.map_err(|error| Failure::Machine(format!("can't make the file: {error}")))?;
    let mut notes = if format == Format::Kahoot { kahoot::notes(&items) } else { Vec::new() };
    if matches!(format, Format::Qti | Format::Kahoot) {
        notes.push("this format has no place for tier, difficulty or topic".to_owned());
    }
    Ok(Export { bytes, written: items.len(), left_out, notes })
}

/// What a format's writer gives. It writes to memory, so a failure is a fault of ours.
type Written = Result<Vec<u8>, Box<dyn std::error::Error>>;

impl<'a> Item<'a> {
    fn new(snippet: &'a Snippet, format: Format) -> Result<Self, String> {
        let is_kahoot = format == Format::Kahoot;
        let explanation = snippet.explanation.as_deref().filter(|_| !is_kahoot);
        for (part, text) in [
            ("code", Some(snippet.code.as_str())),
            ("output", Some(snippet.output.as_str())),
            ("input", snippet.stdin.as_deref()),
            ("explanation", explanation),
        ] {
            if let Some(found) = text.unwrap_or_default().chars().find(|c| is_unwritable(*c)) {
                let found = u32::from(found);
                return Err(format!("its {part} holds U+{found:04X}, which a quiz can't show"));
            }
        }
        if is_kahoot {
            kahoot::check(snippet)?;
        }
        let fits = |text: &str| {
            !text.contains(is_unwritable) && (!is_kahoot || kahoot::holds_answer(text))
        };
        let mut rng = ChaCha8Rng::from_seed(Sha256::digest(&snippet.code).into());
        let most = if is_kahoot { choices::OPTIONS } else { usize::MAX };
        let (options, right) = choices::up_to(most, snippet, fits, &mut rng);
        Ok(Self { snippet, options, right })
    }

    fn name(&self) -> String {
        label(&self.snippet.id)
    }

    fn tags(&self) -> Vec<String> {
        filter::Facet::ALL.iter().filter_map(|facet| facet.of(self.snippet)).map(label).collect()
    }
}

/// XML has no way to write these, and a page no way to show them.
fn is_unwritable(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// A title, name or tag, as one line.
fn label(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_unwritable(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Code or output as it is shown: without the line break that ends it.
pub fn shown(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}

/// The words that stand for an output with nothing to see.
const NOTHING: &str = "(nothing)";
