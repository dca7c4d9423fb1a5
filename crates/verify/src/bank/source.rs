//! A file's text, however it was saved.

use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;
use gradeline_text::limited_file::{self, Unread};
use gradeline_text::{Encoding, decode};

use super::import;
use super::keys::{Key, Keys};
use super::tree::SyntaxError;

const MAX_MEGABYTES: u64 = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Yaml,
    Json,
    JsonLines,
    JavaScript,
    Table,
    Workbook,
    /// Moodle XML or QTI.
    Xml,
    /// QTI in a zip file.
    Package,
    Gift,
    /// text2qti or Aiken.
    Listed,
    Anki,
    Markdown,
    /// reStructuredText or plain text.
    Transcript,
    Notebook,
    Python,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Self::Yaml,
            "json" | "jsonc" | "json5" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Self::JavaScript,
            "csv" | "tsv" | "tab" => Self::Table,
            "xlsx" | "xlsm" => Self::Workbook,
            "xml" | "qti" => Self::Xml,
            "zip" | "imscc" => Self::Package,
            "gift" => Self::Gift,
            "md" | "markdown" | "mdx" | "qmd" | "rmd" | "myst" => Self::Markdown,
            "rst" | "rest" | "txt" | "text" | "doctest" => Self::Transcript,
            "ipynb" => Self::Notebook,
            "py" => Self::Python,
            _ => return None,
        })
    }
}

/// The decoded text of a bank or lesson.
#[derive(Debug, Clone)]
pub struct Source {
    path: PathBuf,
    format: Format,
    text: String,
    /// The bytes of a zip file, which has no text.
    archive: Vec<u8>,
    encoding: Encoding,
    /// The file's line ends are bare carriage returns, which `text` holds as line feeds.
    ends_lines_with_cr: bool,
    line_starts: Vec<usize>,
}

impl Source {
    /// Whether `path` may be a bank or lesson. Most archives are neither.
    pub(crate) fn is_known(path: &Path) -> bool {
        match Format::of(path) {
            Some(Format::Package) => import::is_package(path),
            format => format.is_some(),
        }
    }

    /// Whether `path` is too large to read, and of a kind that data is kept in.
    pub(crate) fn is_large_data(path: &Path) -> bool {
        !matches!(Format::of(path), Some(Format::Markdown | Format::Notebook | Format::Python))
            && path.metadata().is_ok_and(|file| file.len() > MAX_MEGABYTES << 20)
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        match limited_file::read(path, MAX_MEGABYTES) {
            Ok(bytes) => Self::new(path, &bytes),
            Err(why @ Unread::TooLarge(_)) => Err(refusal(path, &format!("{why}; split it up"))),
            Err(why) => Err(refusal(path, &why.to_string())),
        }
    }

    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        let format = Format::of(path).ok_or_else(|| {
            let known = "a bank's name ends in .yaml, .json, .jsonl, .csv, .tsv, .xlsx, .js, .ts, \
                         .xml, .gift or .zip, and a lesson's in .md, .qmd, .rst, .txt, .ipynb or .py";
            refusal(path, known)
        })?;
        let is_archive = matches!(format, Format::Workbook | Format::Package);
        if bytes.starts_with(b"PK\x03\x04") && !is_archive {
            return Err(refusal(path, "this is a workbook or an archive; name it .xlsx or .zip"));
        }
        let (archive, bytes) = if is_archive { (bytes.to_vec(), &[][..]) } else { (vec![], bytes) };
        let (mut text, encoding) = decode(bytes);
        let ends_lines_with_cr = text.contains('\r') && !text.contains('\n');
        if ends_lines_with_cr {
            text = text.replace('\r', "\n");
        }
        let is_txt = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
        let format = is_txt.then(|| import::format_of_text(&text)).flatten().unwrap_or(format);
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let line_starts = line_starts.collect();
        Ok(Self {
            path: path.to_owned(),
            format,
            text,
            archive,
            encoding,
            ends_lines_with_cr,
            line_starts,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn archive(&self) -> &[u8] {
        &self.archive
    }

    /// The bytes of `text`, saved as this file was, if its encoding can hold them.
    pub(super) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        if self.ends_lines_with_cr {
            self.encoding.encode(&text.replace('\n', "\r"))
        } else {
            self.encoding.encode(text)
        }
    }

    /// The same file with other text.
    pub(super) fn with_text(&self, text: &str) -> Option<Self> {
        Self::new(&self.path, &self.encode(text)?).ok()
    }

    /// The file's bytes, unless some were not valid in its encoding.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.encode(&self.text)
    }

    /// How the first line ends.
    pub(super) fn line_end(&self) -> &'static str {
        let is_crlf = self.line_starts.get(1).is_some_and(|&at| self.text[..at].ends_with("\r\n"));
        if is_crlf { "\r\n" } else { "\n" }
    }

    /// Whether a file that can't be read was probably meant to be verified.
    pub(crate) fn looks_meant(&self, keys: &Keys) -> bool {
        let words = || self.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let names = |key| words().any(|word| keys.means(word, key));
        match self.format {
            Format::Markdown | Format::Transcript | Format::Notebook | Format::Python => true,
            Format::Xml => ["<quiz", "<questestinterop"].iter().any(|it| self.text.contains(it)),
            _ => self.text.contains("print") && names(Key::Code) && names(Key::Output),
        }
    }

    /// The line, from 1, of a byte of the text.
    pub(super) fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The text from the start of a line on.
    pub(super) fn rest_from_line(&self, line: usize) -> &str {
        self.line_starts.get(line - 1).map_or("", |&start| &self.text[start..])
    }

    pub(super) fn refusal(&self, why: &str) -> Failure {
        refusal(&self.path, why)
    }

    pub(super) fn syntax_error(&self, error: &SyntaxError) -> Failure {
        let line = self.line(error.offset);
        Failure::Input(format!("{}:{line}: {}", self.path.display(), error.message))
    }
}

fn refusal(path: &Path, why: &str) -> Failure {
    Failure::Input(format!("{}: {why}", path.display()))
}
