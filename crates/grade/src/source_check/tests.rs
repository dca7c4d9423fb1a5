use proptest::prelude::*;

use super::*;

const PYTHON: &str = include_str!("../../../../tests/data/assignment/source/sample.py");
const RUBY: &str = include_str!("../../../../tests/data/assignment/source/sample.rb");

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// Each finding as `line: message`.
fn found(check: &SourceCheck, name: &str, text: &str) -> Vec<String> {
    let findings = check.findings(&[(name.to_owned(), text.to_owned())], []);
    findings.iter().map(|one| format!("{}: {}", one.line.unwrap_or(0), one.message)).collect()
}

fn requiring(functions: &[(&str, usize)]) -> SourceCheck {
    let functions = functions.iter().map(|(name, count)| ((*name).to_owned(), Some(*count)));
    SourceCheck { functions: functions.collect(), ..SourceCheck::default() }
}

#[test]
fn a_function_passes_if_it_can_be_called_as_required() {
    let python = [
        ("play_game", 2),
        ("play_game", 3),
        ("total", 5),
        ("double", 1),
        ("start", 2),
        ("Account.deposit", 1),
        ("parse", 1),
    ];
    assert_eq!(found(&requiring(&python), "a.py", PYTHON), [""; 0]);
    let ruby =
        [("guess", 1), ("Game#guess", 2), ("start", 0), ("try", 1), ("secret", 0), ("won?", 0)];
    assert_eq!(found(&requiring(&ruby), "a.rb", RUBY), [""; 0]);
}

#[test]
fn a_missing_or_misshapen_function_is_explained() {
    let check = requiring(&[("play_game", 1), ("playGame", 2), ("helper", 0), ("main", 0)]);
    assert_eq!(
        found(&check, "a.py", PYTHON),
        [
            "8: `play_game` should have 1 parameter, but has 2.",
            "8: There is no function `playGame`; yours is called `play_game`.",
            "22: `helper` is inside another function, where nothing else can call it.",
            "0: There is no function `main`.",
        ]
    );
}

#[test]
fn docstrings_are_asked_of_the_required_functions_or_else_of_all() {
    let all = SourceCheck { docstrings: true, ..SourceCheck::default() };
    let advice = "needs a docstring: a string on the first line of its body.";
    assert_eq!(found(&all, "a.py", PYTHON), [format!("21: `total` {advice}")]);
    assert_eq!(found(&all, "a.rb", RUBY), ["22: `won?` needs a comment on the line above it."]);
    let some = SourceCheck { docstrings: true, ..requiring(&[("play_game", 2)]) };
    assert_eq!(found(&some, "a.py", PYTHON), [""; 0]);
}

#[test]
fn a_header_is_a_comment_or_docstring_for_people() {
    let check = SourceCheck { header_comment: true, ..SourceCheck::default() };
    for (name, text, has_one) in [
        ("a.py", "\u{feff}# Name\r\nx = 1\r\n", true),
        ("a.py", "#!/usr/bin/env python3\n\n\"\"\"Name\"\"\"\n", true),
        ("a.py", "#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\nx = 1\n# Late\n", false),
        ("a.rb", "=begin\nName\n=end\n", true),
        ("a.rb", "# frozen_string_literal: true\nx = 1\n", false),
        ("play", "#!/usr/bin/ruby\n# Name\n", true),
    ] {
        assert_eq!(found(&check, name, text).is_empty(), has_one, "{text:?}");
    }
}

#[test]
fn length_counts_only_lines_of_code() {
    let check = |max, long_methods_allowed| SourceCheck {
        max_method_lines: Some(max),
        long_methods_allowed,
        ..SourceCheck::default()
    };
    let rule = "lines of code; the most allowed is 3.";
    assert_eq!(found(&check(3, 0), "a.py", PYTHON), [format!("8: `play_game` has 4 {rule}")]);
    assert_eq!(found(&check(3, 0), "a.rb", RUBY), [format!("13: `guess` has 4 {rule}")]);
    assert_eq!(found(&check(4, 0), "a.rb", RUBY), [""; 0]);
    assert_eq!(found(&check(3, 1), "a.rb", RUBY), [""; 0]);
}

#[test]
fn forbidden_calls_are_seen_through_aliases_and_not_in_strings() {
    for (name, text, call, is_found) in [
        ("a.py", "eval('1')", "eval", true),
        ("a.py", "print(f'{eval(x)}')", "eval", true),
        ("a.py", "run = eval\nrun('1')", "eval", true),
        ("a.py", "import os as o\no.system('x')", "os.system", true),
        ("a.py", "from os import system as s\ns('x')", "os.system", true),
        ("a.py", "from os import *\nsystem('x')", "os.system", true),
        ("a.py", "def sort(items):\n    items.sort()", "sort", true),
        ("a.py", "print('eval(1)')  # eval(2)\nliteral_eval(x)", "eval", false),
        ("a.py", "def sum(items):\n    return 0\nsum([])", "sum", false),
        ("a.py", "class A:\n    def sort(self): pass\nA().sort()", "sort", false),
        ("a.py", "from math import *\ndef sqrt(x): pass\nsqrt(2)", "math.sqrt", false),
        ("A.java", "import static a.B.*; import static a.C.*; class A {{ f(); }}", "B.f", true),
        ("A.java", "import static a.B.*; class A {{ f(); } void f() {} }", "B.f", false),
        ("a.rb", "[2, 1].sort", "sort", true),
        ("a.rb", "[[2, 1]].map(&:sort)", "sort", true),
        ("a.rb", "exit", "exit", true),
        ("a.rb", "puts \"#{File.read 'x'}\"", "File.read", true),
        ("a.rb", "exit = 1\nputs exit, 'exit' # exit", "exit", false),
    ] {
        let check = SourceCheck { forbidden_calls: strings(&[call]), ..SourceCheck::default() };
        assert_eq!(found(&check, name, text).len(), usize::from(is_found), "{text:?}");
    }
}

#[test]
fn a_forbidden_import_covers_what_is_inside_it() {
    let check = SourceCheck { forbidden_imports: strings(&["os", "io"]), ..SourceCheck::default() };
    for (name, text, is_found) in [
        ("a.py", "import sys, os.path as p", true),
        ("a.py", "def f():\n    from os import path", true),
        ("a.py", "__import__('os')", true),
        ("a.py", "import oscillator\nx = 'import os'", false),
        ("a.rb", "require 'io/console'", true),
        ("a.rb", "# require 'io'\nrequire 'ion'", false),
    ] {
        assert_eq!(found(&check, name, text).len(), usize::from(is_found), "{text:?}");
    }
}

#[test]
fn a_java_wildcard_imports_the_classes_that_nothing_else_names() {
    let forbidden_imports = strings(&["java.util.List"]);
    let check = SourceCheck { forbidden_imports, ..SourceCheck::default() };
    for (text, is_found) in [
        ("class ListDemo { List a; }", true),
        ("class A { List a; } interface List {}", false),
        ("import java.awt.List; class A { List a; }", false),
    ] {
        let text = format!("import java.util.*; {text}");
        assert_eq!(found(&check, "A.java", &text).len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn what_the_student_wrote_in_another_file_is_allowed() {
    let check = SourceCheck {
        forbidden_imports: strings(&["java.util.Stack"]),
        forbidden_calls: strings(&["sum"]),
        ..SourceCheck::default()
    };
    let python = ("lib/util.py", "def sum(items): pass");
    for (text, other, is_found) in [
        ("import java.util.*; class A { Stack a; }", ("Stack.java", "class Stack {}"), false),
        ("from lib.util import sum\nsum([])", python, false),
        ("import util\nutil.sum([])", python, false),
        ("from util import *\nsum([])", python, false),
        ("from lib import sum\nsum([])", ("lib/__init__.py", python.1), false),
        ("import numpy\nnumpy.sum([])", python, true),
        ("import util\nsum([])", python, true),
    ] {
        let name = if other.0.ends_with(".py") { "a.py" } else { "A.java" };
        let files = [(name, text), other].map(|(name, text)| (name.to_owned(), text.to_owned()));
        assert_eq!(check.findings(&files, []).len(), usize::from(is_found), "{text}");
        let [checked, other] = files;
        assert_eq!(check.findings(&[checked], [other]).len(), usize::from(is_found), "{text}");
    }
}

#[test]
fn a_file_that_nothing_uses_excuses_no_call() {
    let check = SourceCheck { forbidden_calls: strings(&["sort"]), ..SourceCheck::default() };
    let file = |name: &str, text: &str| (name.to_owned(), text.to_owned());
    let others =
        [file("deck.rb", "class Deck; def sort; end; end"), file("b.rb", "require 'deck'")];
    for (text, count) in [("cards.sort", 1), ("require 'b'\ncards.sort", 0)] {
        assert_eq!(check.findings(&[file("a.rb", text)], others.clone()).len(), count, "{text}");
    }
}

#[test]
fn a_method_is_looked_for_in_the_class_of_that_very_name() {
    let check = requiring(&[("Game.play", 0)]);
    assert_eq!(found(&check, "a.rb", "class Cards::Game\n  def play; end\nend"), [""; 0]);
    assert_eq!(found(&check, "a.rb", "class EndGame\n  def play; end\nend").len(), 1);
}

#[test]
fn a_file_that_does_not_parse_says_only_that() {
    assert_eq!(
        found(&requiring(&[("main", 0)]), "a.py", "x = 1\ndef main(:\n    pass\n"),
        ["2: a.py can't be read as Python: look for a syntax error from line 2 on."]
    );
}

#[test]
fn files_are_the_entry_or_those_of_the_globs() {
    let names = strings(&["a.rb", "lib/B.rb", "lib/deep/c.rb", "lib/notes.txt", "test/d.rb"]);
    let select = |files: &[&str], except: &[&str]| {
        let check =
            SourceCheck { files: strings(files), except: strings(except), ..Default::default() };
        check.select(&names, Some("a.rb"))
    };
    assert_eq!(select(&[], &[]), ["a.rb"]);
    assert_eq!(select(&["lib/*.rb"], &[]), ["lib/B.rb"]);
    assert_eq!(select(&["**/*.rb"], &["test", "lib/b.*"]), ["a.rb", "lib/deep/c.rb"]);
    assert_eq!(requiring(&[]).findings(&[], []).len(), 1);
}

#[test]
fn deep_nesting_needs_no_stack() {
    let text = format!("x = {}eval(1){}\n", "[".repeat(20_000), "]".repeat(20_000));
    let check = SourceCheck { forbidden_calls: strings(&["eval"]), ..SourceCheck::default() };
    assert_eq!(found(&check, "a.py", &text).len(), 1);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_file_never_panics(start in 0..600_usize, length in 0..60_usize, patch in "\\PC{0,3}") {
        let check = SourceCheck { docstrings: true, max_method_lines: Some(1), ..requiring(&[("f", 1)]) };
        for (name, text) in [("a.py", PYTHON), ("a.rb", RUBY)] {
            let mut text = text.to_owned();
            text.replace_range(start.min(text.len())..(start + length).min(text.len()), &patch);
            prop_assert!(!found(&check, name, &text).is_empty());
        }
    }
}
