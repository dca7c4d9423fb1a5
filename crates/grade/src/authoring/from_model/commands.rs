//! How a model is built and started, going by its source.

use std::path::Path;

use crate::mutants::{Grammar, Source};

pub(super) struct Commands {
    /// An index into the sources.
    pub main: usize,
    pub build: Option<String>,
    /// `None` where nothing in it starts a program.
    pub run: Option<String>,
}

impl Commands {
    /// `sources` is not empty.
    pub(super) fn of(sources: &[Source]) -> Self {
        let stem = |source: &Source| {
            Path::new(&source.file).file_stem().unwrap_or_default().to_string_lossy().into_owned()
        };
        let is_used = |source: &Source| {
            let loads = |line: &str| {
                ["import ", "from ", "require"].iter().any(|it| line.trim_start().starts_with(it))
                    && line.contains(&stem(source))
            };
            sources.iter().any(|other| other.file != source.file && other.text.lines().any(loads))
        };
        let rank = |source: &Source| {
            let starts = ["main(", "main (", "__main__", "__FILE__"];
            let is_start = starts.iter().any(|it| source.text.contains(it));
            (
                !is_used(source),
                is_start,
                stem(source).eq_ignore_ascii_case("main"),
                source.text.len(),
            )
        };
        let main = (0..sources.len()).max_by_key(|it| rank(&sources[*it])).unwrap_or(0);
        let (source, has_main) = (&sources[main], rank(&sources[main]).1);
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let compiled = sources.iter().filter(|it| {
            it.grammar == source.grammar && !it.file.ends_with(".h") && !it.file.ends_with(".hpp")
        });
        let files = compiled.map(|it| quoted(&it.file)).collect::<Vec<_>>().join(" ");
        let (name, file) = (quoted(&stem(source)), quoted(&source.file));
        let (build, run) = match source.grammar {
            Grammar::Python => (None, format!("python3 {file}")),
            Grammar::Ruby => (None, format!("ruby {file}")),
            Grammar::C => (Some(format!("cc -o {name} {files} -lm")), format!("./{name}")),
            Grammar::Cpp => (Some(format!("c++ -o {name} {files}")), format!("./{name}")),
            Grammar::Java => {
                let mut lines = source.text.lines();
                let package =
                    lines.find_map(|it| it.trim().strip_prefix("package ")?.split(';').next());
                let package = package.map(|it| format!("{}.", it.trim())).unwrap_or_default();
                (Some(format!("javac -d . {files}")), format!("java {package}{name}"))
            }
        };
        Self { main, build, run: Some(run).filter(|_| has_main || !source.grammar.has_braces()) }
    }
}
