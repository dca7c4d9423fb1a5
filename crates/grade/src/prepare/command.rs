//! Turns a `run` into the words of a program. A shell is started only where one is needed.

use globset::GlobBuilder;

use crate::assignment::Run;

pub(crate) const SHELL_CHARACTERS: &[char] =
    &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '[', '~', '#', '\n', '{', '!'];
const SHELL_WORDS: [&str; 8] = ["exec", "cd", ".", "command", "eval", "exit", "read", ":"];

pub(crate) fn words(run: &Run, args: &[String]) -> Vec<String> {
    let plain = run.words();
    let needs_shell = |line: &str| {
        let is_special =
            |first: &String| first.contains('=') || SHELL_WORDS.contains(&first.as_str());
        line.trim_end().contains(SHELL_CHARACTERS) || plain.first().is_none_or(is_special)
    };
    let start = match run {
        Run::Shell(line) if needs_shell(line) => {
            // The arguments stay words, whatever they hold.
            let line =
                format!("{}{}", line.trim_end(), if args.is_empty() { "" } else { " \"$@\"" });
            vec!["/bin/sh".to_owned(), "-c".to_owned(), line, "sh".to_owned()]
        }
        _ => plain,
    };
    [start.as_slice(), args].concat()
}

/// The same command, on another script.
pub fn with_script(run: &Run, old: &str, new: &str) -> Run {
    // So that no interpreter takes a student's file name for an option.
    let new = if new.starts_with('-') { format!("./{new}") } else { new.to_owned() };
    let swap = |word: &str, new: &str| match word.trim_matches(['"', '\'']).strip_suffix(old) {
        Some(start @ ("" | "./")) => format!("{start}{new}"),
        _ => word.to_owned(),
    };
    match run {
        Run::Words(words) => Run::Words(words.iter().map(|word| swap(word, &new)).collect()),
        Run::Shell(line) => {
            let quoted = shlex::try_quote(&new).unwrap_or_default();
            let words: Vec<_> =
                line.trim_end().split(' ').map(|word| swap(word, &quoted)).collect();
            Run::Shell(words.join(" "))
        }
    }
}

/// As a person would type it.
pub(crate) fn shown(words: &[String]) -> String {
    match words {
        [shell, _, line, _, args @ ..] if shell == "/bin/sh" => {
            line.replace("\"$@\"", &shown(args))
        }
        _ => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
    }
}

/// Whether a shell would take `path`, a name or a glob, to mean the file `name`.
pub(crate) fn means(path: &str, name: &str) -> bool {
    let glob = || GlobBuilder::new(path).literal_separator(true).build();
    path == name
        || (path.contains('*') && glob().is_ok_and(|it| it.compile_matcher().is_match(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_is_used_only_where_needed_and_arguments_stay_words() {
        let args = ["a b; c".to_owned()];
        let of = |line: &str| words(&Run::Shell(line.to_owned()), &args);
        assert_eq!(of("python3 'my game.py'"), ["python3", "my game.py", "a b; c"]);
        assert_eq!(of("cd x && ./go"), ["/bin/sh", "-c", "cd x && ./go \"$@\"", "sh", "a b; c"]);
    }

    #[test]
    fn a_students_file_name_stays_one_word() {
        let run = with_script(&Run::Shell("python3 -u game.py".into()), "game.py", "-c $(x).py");
        assert_eq!(run.words(), ["python3", "-u", "./-c $(x).py"]);
    }
}
