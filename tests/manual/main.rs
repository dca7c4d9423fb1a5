//! Runs the examples of the README and the manual, each page in a folder of its own.
//!
//! - A fence with `file=PATH` writes that file.
//! - A `console` fence holds `$ command` lines, each with its standard output. There `...` stands
//!   for any lines, `[..]` for any text in a line, and a last line `[exit N]` gives the status.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

const GRADELINE: &str = env!("CARGO_BIN_EXE_gradeline");

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|it| it == "md"));
    manual.chain(["README.md".into(), "ARCHITECTURE.md".into()]).collect()
}

/// Each fence's info string and text.
fn fences(page: &str) -> Vec<(String, String)> {
    let (mut fences, mut open) = (Vec::new(), None);
    for event in Parser::new(page) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = Some((info.to_string(), String::new()))
            }
            (Event::Text(text), Some((_, body))) => body.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => fences.extend(open.take()),
            _ => {}
        }
    }
    fences
}

fn pattern(expected: &str) -> Regex {
    let line = |line: &str| match line.trim_end() {
        "..." => r"(?:.*\n)*".to_owned(),
        line => regex::escape(line).replace(r"\[\.\.\]", ".*") + r" *\n",
    };
    Regex::new(&format!(r"\A{}\s*\z", expected.trim_end().lines().map(line).collect::<String>()))
        .unwrap()
}

fn run(example: &str, folder: &Path) -> Result<(), String> {
    let mut lines = example.split_inclusive('\n');
    let mut command = lines.next().unwrap().to_owned();
    while command.ends_with("\\\n") {
        command += lines.next().unwrap();
    }
    let expected: String = lines.collect();
    let (expected, status) = match expected.trim_end().rsplit_once("[exit ") {
        Some((before, status)) => (before, status.trim_end_matches(']').parse().unwrap()),
        None => (expected.as_str(), 0),
    };
    let path = format!(
        "{}:{}",
        Path::new(GRADELINE).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &command.replace("cargo run --release --", "gradeline")]).current_dir(folder);
    let output = shell
        .env("PATH", path)
        .env("XDG_CACHE_HOME", folder.join(".cache"))
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let (printed, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    match output.status.code() == Some(status)
        && pattern(expected).is_match(&format!("{printed}\n"))
    {
        true => Ok(()),
        false => Err(format!(
            "$ {command}expected:\n{expected}\ngot {}:\n{printed}{errors}",
            output.status
        )),
    }
}

#[test]
fn every_example_does_what_its_page_says() {
    let (mut problems, mut count) = (Vec::new(), 0);
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        // The README is read in a checkout, and the manual by those who have only the command.
        if page == Path::new("README.md") {
            let mut copy = Command::new("cp");
            copy.args(["-r", "--parents", "grader", "snippets", "fixtures/submissions"]);
            assert!(copy.arg(folder.path()).status().unwrap().success());
        }
        for (info, body) in fences(&fs::read_to_string(&page).unwrap()) {
            if let Some((_, name)) = info.split_once(" file=") {
                let path = folder.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, body).unwrap();
            } else if info == "console" {
                for example in format!("\n{body}").split("\n$ ").skip(1) {
                    count += 1;
                    let failure = run(&format!("{example}\n"), folder.path()).err();
                    problems.extend(failure.map(|why| format!("{}: {why}", page.display())));
                }
            }
        }
    }
    assert!(count > 0 && problems.is_empty(), "{}", problems.join("\n\n"));
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_dropped = |it: char| !it.is_alphanumeric() && !" -_".contains(it);
    let as_anchor =
        |line: &str| line.replace(is_dropped, "").trim().replace(' ', "-").to_lowercase();
    let text = fs::read_to_string(page).unwrap();
    text.lines().any(|line| line.starts_with('#') && as_anchor(line) == anchor)
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for page in pages() {
        for event in Parser::new_ext(
            &fs::read_to_string(&page).unwrap(),
            pulldown_cmark::Options::ENABLE_TABLES,
        ) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                if dest_url.contains("://") {
                    continue;
                }
                let (name, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
                let file = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
                assert!(file.exists(), "{page:?}: {dest_url}");
                assert!(heading.is_empty() || has_heading(&file, heading), "{page:?}: {dest_url}");
            }
        }
    }
}

#[test]
fn the_help_of_every_command_shows_an_example() {
    let help = |words: &[&str]| {
        String::from_utf8(Command::new(GRADELINE).args(words).output().unwrap().stdout).unwrap()
    };
    let overview = help(&["--help"]);
    let listed = overview.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = listed
        .lines()
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    for name in names.filter(|name| *name != "help") {
        let text = help(&[name, "--help"]);
        assert!(
            text.split("Example")
                .nth(1)
                .is_some_and(|it| it.contains(&format!("gradeline {name}"))),
            "{name}"
        );
    }
}
