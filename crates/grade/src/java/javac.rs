//! Recognises a `build` that is one call of `javac`, which a warm compiler can answer just as well.

use crate::assignment::Run;
use crate::prepare::command::{SHELL_CHARACTERS, means};
use crate::prepare::layout::file_name;

/// Options that take a value, and neither load code nor concern the JVM.
#[rustfmt::skip]
const WITH_VALUES: [&str; 14] = [
    "-d", "-cp", "-classpath", "--class-path", "-sourcepath", "--source-path", "-encoding",
    "--release", "-source", "--source", "-target", "--target", "-Xmaxerrs", "-Xmaxwarns",
];
/// The same for those that take none, or one behind a colon.
#[rustfmt::skip]
const FLAGS: [&str; 10] = [
    "-g", "-Xlint", "-Xdiags", "-Xdoclint", "-implicit", "-nowarn", "-deprecation", "-Werror",
    "-parameters", "--enable-preview",
];

/// The command and its arguments, with globs expanded as the shell would over the files `names`.
pub(super) fn plain(
    run: &Run,
    names: impl FnOnce() -> Vec<String>,
) -> Option<(String, Vec<String>)> {
    let mut words = run.words().into_iter();
    let javac = words
        .next()
        .filter(|it| it == "javac" || (it.starts_with('/') && file_name(it) == "javac"))?;
    let unquoted: Vec<&str> = match run {
        Run::Shell(line) => {
            let is_special = |it| it != '*' && SHELL_CHARACTERS.contains(&it);
            (!line.trim_end().contains(is_special)).then(|| line.split_whitespace().collect())?
        }
        Run::Words(_) => Vec::new(),
    };
    let (names, mut arguments) = (names(), Vec::new());
    // The compiler sees nothing above the working folder.
    let is_inside = |word: &String| !word.contains("..") && !word.starts_with('@');
    while let Some(word) = words.next() {
        if WITH_VALUES.contains(&word.as_str()) {
            // Only the `javac` command expands a class path's `*`.
            let value = words.next().filter(|it| is_inside(it) && !it.contains('*'))?;
            if word == "-d" && value.starts_with('/') {
                return None;
            }
            arguments.extend([word, value]);
        } else if word == "-proc:none" || FLAGS.contains(&word.split(':').next()?) {
            arguments.push(word);
        } else if !word.ends_with(".java") || word.starts_with(['-', '/']) || !is_inside(&word) {
            return None;
        } else if !word.contains('*') {
            arguments.push(word);
        } else if unquoted.contains(&word.as_str()) && !word.contains("**") {
            arguments.extend(expanded(&word, &names)?);
        } else {
            return None;
        }
    }
    Some((javac, arguments))
}

fn expanded(glob: &str, names: &[String]) -> Option<Vec<String>> {
    let (start, glob) = glob.strip_prefix("./").map_or(("", glob), |rest| ("./", rest));
    let is_hidden = |name: &&String| name.split('/').any(|part| part.starts_with('.'));
    let found = names.iter().filter(|name| !is_hidden(name) && means(glob, name));
    let found: Vec<_> = found.map(|name| format!("{start}{name}")).collect();
    // javac would take such a name for an option, or for a file of options.
    let is_plain = !found.iter().any(|name| name.starts_with(['-', '@']));
    (is_plain && !found.is_empty()).then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str, names: &[&str]) -> Option<String> {
        let names = || names.iter().map(|it| it.to_string()).collect();
        plain(&Run::Shell(line.to_owned()), names).map(|(_, arguments)| arguments.join(" "))
    }

    #[test]
    fn globs_are_expanded_as_by_the_shell() {
        let names = [".Old.java", "A.java", "B.java", "notes.txt", "src/C.java"];
        for (line, wanted) in [
            ("javac *.java", "A.java B.java"),
            ("javac -d out -Xlint:all ./src/*.java", "-d out -Xlint:all ./src/C.java"),
            ("javac -cp '.:lib/x.jar' A.java", "-cp .:lib/x.jar A.java"),
        ] {
            assert_eq!(arguments(line, &names).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn anything_else_is_left_to_javac() {
        for line in [
            "make",
            "./javac A.java",
            "javac A.java && jar cf a.jar A.class",
            "javac -processor P A.java",
            "javac -Xplugin:P A.java",
            "javac -J-Xss1m A.java",
            "javac @sources.java",
            "javac -cp 'lib/*' A.java",
            "javac -d ../out A.java",
            "javac '*.java'",
            "javac src/*.java",
        ] {
            assert_eq!(arguments(line, &["A.java"]), None, "{line}");
        }
        assert_eq!(arguments("javac *.java", &["-Xplugin:P .java"]), None);
    }
}
