//! Makes a Python script of each notebook that a test may need: `lab.ipynb` becomes `lab.py`.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use gradeline_console::language::Language;
use gradeline_console::process::scratch::Folder;
use gradeline_console::sandbox::files;
use gradeline_results::{Reason, ReasonKind};
use regex::Regex;
use serde::Deserialize;

use super::PreparedSubmission;
use super::layout::{expected_names, file_name, is_work, is_work_or_named};
use crate::assignment::{Action, Test};
use crate::reason::{Verdict, because, our_fault};

const MAX_BYTES: u64 = 64 << 20;
/// The cell magics under which a cell is still Python.
const PYTHON_CELLS: [&str; 5] = ["%%time", "%%timeit", "%%capture", "%%prun", "%%python"];
/// Jupyter has `display` without an import.
const DISPLAY: &str = "display = lambda *values, **_: [print(it) for it in values] and None\n";

/// A line for IPython: a magic, a shell command, or a request for help.
static NOT_PYTHON: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = r"%time +(?<timed>.*)|(?<name>\w+ *= *)?(?:%[A-Za-z]|![^=]).*|\?+[\w.]+|[\w.]+\?+ *|pip3? install .*";
    Regex::new(&format!(r"^(?<indent>\s*)(?:{kinds})$")).expect("it is valid")
});

/// A copy of the submission that also holds the scripts.
pub(super) struct Converted {
    pub folder: Folder,
    scripts: Vec<Script>,
}

struct Script {
    name: String,
    notebook: String,
    /// The script's line at which each cell starts, and its number among all the notebook's cells.
    starts: Vec<(u32, usize)>,
}

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<Text>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

/// The script that stands for a notebook of this name.
pub(crate) fn script_of(name: &str) -> Option<String> {
    name.strip_suffix(".ipynb").map(|stem| format!("{stem}.py"))
}

/// `expected` are the names that the assignment asks for.
pub(super) fn convert(prepared: &mut PreparedSubmission, expected: &[String]) -> Verdict {
    let imports = |test: &Test| matches!(&test.action, Action::Suite(it) if it.framework.language() == Language::Python);
    if expected.is_empty() && !prepared.grader.assignment.tests.iter().any(imports) {
        return Ok(());
    }
    let wanted = needed(&prepared.files, expected);
    if wanted.is_empty() {
        return Ok(());
    }
    let (source, folder) = (prepared.source()?, Folder::private().map_err(our_fault)?);
    files::copy(source, folder.path(), None).map_err(our_fault)?;
    let (mut scripts, mut damage) = (Vec::new(), None);
    for (notebook, name) in wanted {
        match read(source, &notebook) {
            Ok((text, starts)) => {
                files::remove(folder.path(), Path::new(&name))
                    .and_then(|()| fs::write(folder.path().join(&name), text))
                    .map_err(our_fault)?;
                scripts.push(Script { name, notebook, starts });
            }
            Err(error) => {
                let message = format!("{notebook} can't be read as a notebook: {error}");
                damage = Some(because(ReasonKind::DamagedSubmission, message));
            }
        }
    }
    // A damaged notebook beside the work is no obstacle.
    let has_python = !scripts.is_empty() || prepared.files.iter().any(|it| is_script(it));
    if let Some(damage) = damage.filter(|_| !has_python || !expected.is_empty()) {
        return Err(damage);
    }
    prepared.files.extend(scripts.iter().map(|it| it.name.clone()));
    prepared.files.sort();
    prepared.converted = Some(Converted { folder, scripts });
    Ok(())
}

fn is_script(name: &str) -> bool {
    name.ends_with(".py") && is_work(name)
}

/// Each with its script's name. A notebook of rough work beside the expected script is left alone.
/// Where no name is expected, a suite may import any.
fn needed(files: &[String], expected: &[String]) -> Vec<(String, String)> {
    let is_among = |all: &[String], name: &str| {
        all.iter().any(|it| file_name(it).eq_ignore_ascii_case(file_name(name)))
    };
    let notebooks = files.iter().filter_map(|it| Some((it.clone(), script_of(it)?)));
    let (named, others): (Vec<_>, Vec<_>) = notebooks
        .filter(|(_, script)| is_work_or_named(script, expected) && !files.contains(script))
        .partition(|(_, script)| is_among(expected, script));
    let made: Vec<_> = named.iter().map(|(_, script)| script.clone()).collect();
    let is_missing =
        |it: &String| it.ends_with(".py") && !is_among(files, it) && !is_among(&made, it);
    let has_other_script = files.iter().any(|it| is_script(it) && !is_among(expected, it));
    match expected.is_empty() || (expected.iter().any(is_missing) && !has_other_script) {
        true => [named, others].concat(),
        false => named,
    }
}

fn read(folder: &Path, name: &str) -> io::Result<(String, Vec<(u32, usize)>)> {
    as_script(&files::read(folder, Path::new(name), MAX_BYTES)?)
}

/// The script's text, and where each cell starts in it.
pub(crate) fn as_script(bytes: &[u8]) -> io::Result<(String, Vec<(u32, usize)>)> {
    Ok(script(&serde_json::from_str::<Notebook>(&gradeline_text::decode(bytes).0)?.cells))
}

fn script(cells: &[Cell]) -> (String, Vec<(u32, usize)>) {
    let code = cells.iter().zip(1..).filter(|(cell, _)| cell.cell_type == "code");
    let code = code.filter_map(|(cell, number)| match cell.source.as_ref()? {
        Text::Whole(text) => Some((python(text), number)),
        Text::Lines(lines) => Some((python(&lines.concat()), number)),
    });
    let code: Vec<_> = code.collect();
    let uses = |word: &str| code.iter().any(|(lines, _)| lines.iter().any(|it| it.contains(word)));
    // Nothing may stand before an import from the future.
    let head = if uses("display(") && !uses("__future__") { DISPLAY } else { "" };
    let (mut text, mut starts, mut line) = (head.to_owned(), Vec::new(), 1 + head.lines().count());
    for (lines, number) in code {
        starts.push((u32::try_from(line).unwrap_or(u32::MAX), number));
        line += lines.len() + 1;
        text.extend(lines.iter().flat_map(|it| [it.as_str(), "\n"]).chain(["\n"]));
    }
    (text, starts)
}

/// A cell's lines, each in its place, without what only IPython understands.
fn python(cell: &str) -> Vec<String> {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let magic = first.split_whitespace().next().filter(|word| word.starts_with("%%"));
    if magic.is_some_and(|it| !PYTHON_CELLS.contains(&it)) {
        return Vec::new();
    }
    // IPython takes a cell that is indented as a whole.
    let indent = &first[..first.len() - first.trim_start().len()];
    let indent = if first.trim_start().starts_with('#') { "" } else { indent };
    let (mut lines, mut nesting) = (Vec::<String>::new(), Nesting::default());
    for line in cell.lines() {
        let own = line.strip_prefix(indent).unwrap_or(line);
        // Within brackets or a string, `% 2` is Python.
        let found = NOT_PYTHON.captures(own).filter(|_| nesting.is_between_statements(&lines));
        lines.push(match found {
            _ if magic.is_some() && line == first => String::new(),
            None => own.to_owned(),
            Some(found) => match (&found["indent"], found.name("timed"), found.name("name")) {
                (indent, Some(timed), _) => format!("{indent}{}", timed.as_str()),
                (indent, _, Some(name)) => format!("{indent}{}None", name.as_str()),
                (indent, ..) => format!("{indent}pass"),
            },
        });
    }
    lines
}

/// What a cell's lines have left open so far. Each line is read once.
#[derive(Default)]
struct Nesting {
    lines_read: usize,
    brackets: isize,
    /// The quotes that began a long string which has not ended.
    quotes: &'static str,
}

impl Nesting {
    /// Whether these lines leave no bracket or string open, and do not end in a backslash. They
    /// must start with those of the last call.
    fn is_between_statements(&mut self, lines: &[String]) -> bool {
        lines[self.lines_read..].iter().for_each(|line| self.read(line));
        self.lines_read = lines.len();
        let goes_on = lines.last().is_some_and(|line| line.ends_with('\\'));
        self.brackets <= 0 && self.quotes.is_empty() && !goes_on
    }

    fn read(&mut self, line: &str) {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let long = r#"(?s:"""(?:\\.|[^\\])*?(?:"""|\z)|'''(?:\\.|[^\\])*?(?:'''|\z))"#;
            let short = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
            Regex::new(&format!(r"{long}|{short}|#.*|[(\[{{)\]}}]")).expect("it is valid")
        });
        let text = format!("{}{line}\n", std::mem::take(&mut self.quotes));
        for token in TOKEN.find_iter(&text).map(|it| it.as_str()) {
            match token {
                "(" | "[" | "{" => self.brackets += 1,
                ")" | "]" | "}" => self.brackets -= 1,
                // Only a long string that is still open takes in the end of the line.
                _ if !token.ends_with('\n') => {}
                _ if token.starts_with('"') => self.quotes = r#"""""#,
                _ => self.quotes = "'''",
            }
        }
    }
}

impl PreparedSubmission<'_> {
    /// Whether this is the script of a notebook that neither a command nor a suite names.
    pub(crate) fn is_unasked_notebook(&self, name: &str) -> bool {
        if !self.converted.iter().flat_map(|it| &it.scripts).any(|it| it.name == name) {
            return false;
        }
        let assignment = &self.grader.assignment;
        let is_imported = |test: &Test| match &test.action {
            Action::Suite(suite) => suite.imports.iter().any(|it| file_name(it) == file_name(name)),
            _ => false,
        };
        let is_meant = |expected: &String| self.entry(expected).is_some_and(|it| it == name);
        !assignment.tests.iter().any(is_imported)
            && !expected_names(assignment).iter().any(is_meant)
    }

    /// Turns a line of a script that we made into a cell of the student's notebook.
    pub(crate) fn name_cell(&self, reason: &mut Reason) {
        let (Some(converted), Some(file), Some(line)) =
            (&self.converted, &reason.file, reason.line)
        else {
            return;
        };
        let moved = self.renamed.iter().find(|(_, to)| file_name(to) == file_name(file));
        let file = file_name(moved.map_or(file, |(from, _)| from));
        let Some(script) = converted.scripts.iter().find(|it| file_name(&it.name) == file) else {
            return;
        };
        if let Some((start, cell)) = script.starts.iter().rfind(|(start, _)| *start <= line) {
            let place = format!("{}, cell {cell}", script.notebook);
            (reason.file, reason.line) = (Some(place), Some(line - start + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_meant_for_ipython_is_taken_out() {
        for (cell, wanted) in [
            ("%matplotlib inline\n!pip install x\nlen?", "pass\npass\npass"),
            ("if x:\n    !ls\n%time y = f()\nz = !ls", "if x:\n    pass\ny = f()\nz = None"),
            ("%%time\nx = 1", "\nx = 1"),
            ("%%bash\nls", ""),
            ("  x = 1\n  y = 2", "x = 1\ny = 2"),
            ("x = '('  # (\n!ls", "x = '('  # (\npass"),
        ] {
            assert_eq!(python(cell).join("\n"), wanted);
        }
        for kept in ["x = (7\n%n)", "s = '''\nReady?\n!go\n'''", "x = 7 \\\n%n"] {
            assert_eq!(python(kept).join("\n"), kept);
        }
    }

    #[test]
    fn a_long_cell_is_read_in_one_pass() {
        // Reading from the top at each line would take hours.
        let part = "s = (\"\"\"\\\n!go (\n\"\"\",\n%n)\n!ls\n";
        let wanted = part.replace("!ls", "pass").repeat(20_000);
        assert!(python(&part.repeat(20_000)).join("\n") == wanted.trim_end());
    }

    #[test]
    fn a_notebook_is_converted_only_where_it_may_be_the_work() {
        let names = |list: &str| list.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        for (files, wanted) in [
            ("lab.ipynb rough.ipynb", "lab.py"),
            ("Untitled.ipynb .ipynb_checkpoints/Untitled-checkpoint.ipynb", "Untitled.py"),
            ("lab.py lab.ipynb rough.ipynb", ""),
            ("mine.py rough.ipynb", ""),
        ] {
            let made = needed(&names(files), &names("lab.py")).into_iter().map(|it| it.1);
            assert_eq!(made.collect::<Vec<_>>(), names(wanted));
        }
    }
}
