//! A fence of Markdown, or a literal block or directive of reStructuredText.

use std::sync::LazyLock;

use regex::Regex;

use super::block::{Block, Mark, Pairing, Scope};
use super::passage::{Line, Passage, Shows};
use super::premises;
use crate::patterns::pattern;

pub(super) struct Fence<'a> {
    pub opening: Line<'a>,
    /// In lower case. Sphinx's `testcode` and the like count as languages.
    pub language: String,
    pub lines: Vec<Line<'a>>,
    /// A comment that marked the block just above it marks this one too.
    pub continues_mark: bool,
    /// What follows the language, and a directive's options.
    attributes: String,
    /// Where the lines start in the file, and what goes before a new one.
    start: usize,
    margin: String,
}

/// `name="value"`, `name=value`, or an option such as `:name: value` on a line of its own.
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m)([\w-]+) ?= ?(?:"([^"]*)"|'([^']*)'|([^\s,}]+))|^:?([\w-]+):(.*)"#)
});

impl<'a> Fence<'a> {
    pub(super) fn new(opening: Line<'a>, info: &str, lines: Vec<Line<'a>>, margin: String) -> Self {
        let words = info.split(|letter: char| !letter.is_alphanumeric());
        let is_filler = |word: &&str| matches!(*word, "" | "language" | "code" | "cell" | "block");
        let language =
            words.into_iter().find(|word| !is_filler(word)).unwrap_or_default().to_lowercase();
        let start = lines.first().map_or(opening.end, |first| first.start);
        let (attributes, continues_mark) = (info.to_owned(), false);
        Self { opening, language, lines, continues_mark, attributes, start, margin }
    }

    /// `lines` may start with options: `:name: value`, or YAML between two lines of `---`.
    pub(super) fn directive(
        name: &str,
        argument: &str,
        opening: Line<'a>,
        mut lines: Vec<Line<'a>>,
        margin: String,
    ) -> Self {
        let is_rule = |line: &Line| line.text.trim_end() == "---";
        let mut count = match lines.split_first() {
            Some((first, rest)) if is_rule(first) => {
                rest.iter().position(is_rule).map_or(0, |end| end + 2)
            }
            _ => lines.iter().take_while(|line| is_option(line)).count(),
        };
        count += lines[count..].iter().take_while(|line| line.is_blank()).count();
        let options: Vec<Line> = lines.drain(..count).collect();
        let language = match (name, argument.trim()) {
            ("code-cell" | "jupyter-execute", "") => "python",
            ("code" | "code-block" | "sourcecode" | "code-cell" | "code-tab", named) => named,
            ("parsed-literal", _) => "text",
            ("ipython", named) => {
                if named.is_empty() {
                    "ipythonrun"
                } else {
                    "python"
                }
            }
            _ => name,
        };
        let mut fence = Self::new(opening, language, lines, margin);
        fence.attributes = argument.to_owned();
        fence.attributes.extend(options.iter().flat_map(|line| ["\n", line.text.trim()]));
        fence.start = options.last().map_or(fence.start, |last| last.end);
        fence
    }

    pub(super) fn is_python(&self) -> bool {
        let names = ["python", "python3", "py", "py3", "ipython", "ipython3", "pyodide"];
        names.contains(&&*self.language)
    }

    pub(super) fn is_unnamed(&self) -> bool {
        matches!(
            self.language.as_str(),
            "" | "text" | "txt" | "plain" | "plaintext" | "none" | "console" | "doctest"
        )
    }

    pub(super) fn passage(&self, shows: Shows) -> Passage {
        Passage::new(shows, self.start, &self.lines, self.margin.clone())
    }

    /// Gives a block what the attributes say, in the words of Sphinx, MyST, Quarto and
    /// pytest-examples.
    pub(super) fn configure(&self, block: &mut Block) {
        let words = self.attributes.split(|it: char| !it.is_alphanumeric() && it != '-');
        let has_tags = self.attributes.contains("tags:");
        for word in words {
            let mark = Mark::of_tag(word).filter(|_| has_tags);
            mark.or((word == "notest").then_some(Mark::Skip))
                .into_iter()
                .for_each(|it| block.mark(it));
        }
        for found in ATTRIBUTE.captures_iter(&self.attributes) {
            let mut groups = found.iter().skip(1).flatten().map(|group| group.as_str().trim());
            let (Some(name), Some(value)) = (groups.next(), groups.next()) else { continue };
            match name {
                "options" if value.contains("+SKIP") => block.mark(Mark::Skip),
                "options" => block.options = format!("{value} {}", block.options),
                "test" if value.starts_with("skip") => block.mark(Mark::Skip),
                "test" if value.starts_with("xfail") => {
                    [Mark::RunOnly, Mark::MayRaise].into_iter().for_each(|it| block.mark(it));
                }
                "test" if value == "no-print-intercept" => block.mark(Mark::RunOnly),
                "eval" if value.eq_ignore_ascii_case("false") => block.mark(Mark::Skip),
                "error" if value.eq_ignore_ascii_case("true") => block.mark(Mark::MayRaise),
                "title" | "caption" | "filename" => {
                    block.module = premises::module_of(value).or(block.module.take());
                }
                "okexcept" | "raises" => block.mark(Mark::MayRaise),
                "requires" => block.python = Some(format!(">={value}")),
                "pyversion" => block.python = Some(value.to_owned()),
                // The condition is written in the names of Sphinx's own settings.
                "skipif" => block.pairing = Pairing::Possible,
                "group" if block.scope == Scope::Page => block.scope = Scope::Group(value.into()),
                _ => {}
            }
        }
        // Sphinx has this on by default.
        if matches!(&*self.language, "doctest" | "testoutput") {
            block.options.insert_str(0, "+ELLIPSIS ");
        }
    }
}

fn is_option(line: &Line) -> bool {
    let name = line.text.trim_start().strip_prefix(':').and_then(|rest| rest.split_once(':'));
    name.is_some_and(|(name, _)| !name.is_empty() && !name.contains(' '))
}
