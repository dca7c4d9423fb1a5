use serde_json::{Value, json};

use super::Ruling;
use crate::bank::{Bank, Effect, Raised, Snippet};

fn snippets(entries: Value) -> Vec<Result<Snippet, String>> {
    let entries = Bank::parse("b.json", &entries.to_string()).unwrap().entries;
    entries.into_iter().map(|entry| entry.snippet.map_err(|bad| bad.message)).collect()
}

fn snippet(entry: Value) -> Snippet {
    snippets(json!([entry])).remove(0).unwrap()
}

/// `real` is what is printed, then perhaps `!` and an exception.
fn ruling(snippet: &Snippet, real: &str) -> &'static str {
    let (printed, raised) = real.split_once('!').map_or((real, None), |(a, b)| (a, Some(b)));
    let error = raised.map(|name| Raised { name: name.into(), message: None });
    let real = Effect { error, ..Effect::printing(printed) };
    match snippet.question.as_ref().unwrap().rule(&snippet.code, &real) {
        Ruling::Right => "right",
        Ruling::Wrong(_) => "wrong",
        Ruling::Ambiguous(_) => "ambiguous",
        Ruling::Unclear(_) => "unclear",
    }
}

#[test]
fn exactly_the_marked_option_must_be_right() {
    // The first option is the marked one.
    for (options, real, expected) in [
        (&["12", "13"][..], "12\n", "right"),
        (&["12", "13"], "13\n", "wrong"),
        (&["12", "13"], "14\n", "wrong"),
        (&["12", "12"], "12\n", "ambiguous"),
        (&["`12`", "13"], "12\n", "right"),
        (&["3", "3.0"], "3.0\n", "wrong"),
        (&["true", "False"], "True\n", "wrong"),
        (&["1 2", "12"], "1\n2\n", "right"),
        (&["1 2", "1\n2"], "1\n2\n", "wrong"),
        (&["1 2", "3"], "12\n", "wrong"),
        (&["1, 2", "2, 1"], "1\n2\n", "right"),
        (&["[1,2]", "[2,1]"], "[1, 2]\n", "right"),
        (&["\"fig\"", "\"gif\""], "fig\n", "right"),
        (&["'fig'", "fig"], "fig\n", "wrong"),
        (&["Hello Wrold", "x"], "Hello World\n", "wrong"),
        (&["It prints 5.", "It prints 6."], "5\n", "right"),
        (&["It prints 5.", "It prints 6."], "7\n", "wrong"),
        (&["Nothing is printed", "None"], "", "right"),
        (&["Nothing is printed", "None"], "None\n", "wrong"),
        (&["An error", "5"], "!TypeError", "right"),
        (&["An error", "5"], "6\n", "wrong"),
        (&["5", "An error"], "!TypeError", "wrong"),
        (&["It raises a TypeError", "An error"], "!TypeError", "right"),
        (&["ValueError", "5"], "!TypeError", "wrong"),
        (&["Syntax error", "Runtime error"], "!KeyError", "wrong"),
        (&["1, then an error", "An error", "1"], "1\n!KeyError", "right"),
        (&["No error", "5"], "!KeyError", "wrong"),
        (&["None of the above", "5"], "6\n", "right"),
        (&["None of the above", "5"], "5\n", "wrong"),
        (&["Both B and C", "5", "5"], "5\n", "unclear"),
        (&["The numbers from 0 to 2", "5"], "0\n1\n2\n", "unclear"),
        (&["The numbers from 0 to 2", "5"], "5\n", "wrong"),
    ] {
        let entry = snippet(json!({"code": "print(x)", "options": options, "correct_index": 0}));
        assert_eq!(ruling(&entry, real), expected, "{options:?} for {real:?}");
    }
}

#[test]
fn every_way_to_mark_an_option_marks_the_same_one() {
    for marked in [
        json!({"options": ["7", "8", "9"], "answer": "B"}),
        json!({"options": ["7", "8", "9"], "answer": "(b)"}),
        json!({"options": ["7", "8", "9"], "answer": 8}),
        json!({"options": ["7", "8", "9"], "answer": 1}),
        json!({"options": ["7", "8", "9"], "key": 2, "answer": "8"}),
        json!({"choices": ["A) 7", "B) 8", "C) 9"], "correct": "B) 8"}),
        json!({"options": {"a": 7, "b": 8, "c": 9}, "correctAnswer": "b"}),
        json!({"options": ["[ ] 7", "[x] 8", "[ ] 9"]}),
        json!({"options": "7 | 8 | 9", "answer": "Option B"}),
        json!({"answers": [{"text": "7"}, {"text": "8", "isCorrect": true}, {"text": "9"}]}),
        json!({"A": 7, "B": 8, "C": 9, "D": "", "answer": "B"}),
        json!({"Option 1": 7, "Option 2": 8, "Option 3": 9, "Correct": 2}),
        json!({"option_a": 7, "option_b": 8, "option_c": 9, "correct": "option_b"}),
    ] {
        let mut entry = marked.clone();
        entry["code"] = json!("print(x)");
        let read =
            snippets(json!([entry])).remove(0).unwrap_or_else(|why| panic!("{marked}: {why}"));
        assert_eq!((&*read.output, read.distractors.join(" ")), ("8", "7 9".into()), "{marked}");
    }
    let stray = json!([{"code": "x", "options": ["7", "8"], "answer": "E"}]);
    assert!(snippets(stray)[0].as_ref().unwrap_err().contains("`E` names none"));
}

#[test]
fn more_options_than_there_are_letters_are_refused() {
    let options = "1|".repeat(char::MAX as usize);
    let read = snippets(json!([{"code": "print(1)", "options": options, "answer": "A"}]));
    assert_eq!(read, [Err("it has more than 100 answers".to_owned())]);
}

#[test]
fn a_number_as_key_counts_as_the_rest_of_its_bank_shows() {
    let entry = |key| json!({"code": "print(x)", "options": ["p", "q", "r"], "answer": key});
    let first = |keys: [u8; 2]| snippets(json!(keys.map(entry))).remove(0).unwrap();
    assert_eq!((first([1, 0]).output, first([1, 3]).output), ("q".into(), "p".into()));
    assert_eq!(ruling(&first([1, 0]), "p\n"), "wrong");
    assert_eq!(ruling(&first([1, 2]), "p\n"), "unclear");
    assert_eq!(ruling(&first([1, 2]), "r\n"), "wrong");
}

#[test]
fn code_is_found_among_sentences() {
    for (question, code) in [
        ("What is printed?\n```python\nn = 2\nprint(n)\n```\nThink first.", "n = 2\nprint(n)"),
        ("Output? ```py\nprint(2)```", "print(2)"),
        ("What is the output?\n\nn = 2\nprint(n)", "n = 2\nprint(n)"),
        ("n = 2\nprint(n)\nWhat is printed", "n = 2\nprint(n)"),
        (
            "<p>What is shown?</p><pre>if 1 &lt; 2:<br>&nbsp; print(2)</pre>",
            "if 1 < 2:\n  print(2)",
        ),
        ("What does print(len('a b')) display?", "print(len('a b'))"),
        ("What is the output of: n = 2; print(n)", "n = 2; print(n)"),
        ("After `n = 2`, what does `print(n)` show?", "n = 2\nprint(n)"),
        ("What is the value of `9 % 7`?", "print(9 % 7)"),
        ("What is the result of 9 % 7?", "print(9 % 7)"),
        ("What is the value of n after this?\n```\nn = 2\n```", "n = 2\nprint(n)"),
        (
            "What does `f(1)` return?\n```\ndef f(n): return 2\n```",
            "def f(n): return 2\nprint(f(1))",
        ),
        ("What is shown?\n```pycon\n>>> n = 2\n>>> n\n```", "n = 2\nprint(repr(n))"),
        ("What does this print?\n```python\n1 + 1\n```", "1 + 1"),
        ("Total = 2\nprint(Total)", "Total = 2\nprint(Total)"),
        ("print('```')", "print('```')"),
    ] {
        let read = snippets(json!([{"question": question, "answer": "2"}])).remove(0);
        assert_eq!(read.as_ref().map(|it| it.code.trim_end()), Ok(code), "{question}");
    }
}

#[test]
fn a_question_that_running_code_cannot_settle_is_no_finding() {
    for question in [
        "Which word opens a loop?",
        "Name a mutable type.",
        "What does `len` return?",
        "What is a tuple",
        "What is printed?\n```java\nSystem.out.println(1);\n```",
    ] {
        let bank =
            Bank::parse("b.json", &json!([{"question": question, "answer": "x"}]).to_string());
        assert!(bank.unwrap().malformed().any(|entry| entry.skip), "{question}");
    }
    for (asked, expected) in [
        ("How many lines does this print?", "unclear"),
        ("What is the type of the output?", "unclear"),
        ("Which line has the bug?", "unclear"),
        ("Which of these is NOT printed?", "unclear"),
        ("Which of the following is printed?", "wrong"),
        ("Qu'affiche ce programme ?", "wrong"),
        ("Question 4", "wrong"),
    ] {
        let entry =
            json!({"question": asked, "code": "print(5)", "options": [1, 5], "answer": "A"});
        assert_eq!(ruling(&snippet(entry), "5\n"), expected, "{asked}");
    }
}

#[test]
fn a_function_is_called_with_its_input() {
    let (one, two) = ("def f(a):\n    return a", "def f(a, b):\n    return a");
    for (code, input, output, last) in [
        (one, json!("[1, 2]"), json!("[1,2]"), "print(f([1, 2]))"),
        (one, json!([1, true]), json!([1, true]), "print(f([1, True]))"),
        (one, json!("'fig'"), json!("'fig'"), "print(repr(f('fig')))"),
        (one, json!("fig tree"), json!("fig tree"), "print(f(\"fig tree\"))"),
        (one, json!("f(3)"), json!(3), "print(f(3))"),
        (two, json!("1, 'x'"), json!(1), "print(f(1, 'x'))"),
        (two, json!("(1, 2)"), json!(1), "print(f(1, 2))"),
        (two, json!([1, "x"]), json!(1), "print(f(1, \"x\"))"),
        (two, json!({"a": 1, "b": null}), json!(1), "print(f(a=1, b=None))"),
        ("def g(a): return h(a)\ndef h(a): return a", json!(1), json!(1), "print(g(1))"),
        ("def show(a):\n    print(a)", json!(1), json!(1), "show(1)"),
        ("def f(): print(input())\nf()", json!("1"), json!(1), "f()"),
    ] {
        let read = snippet(json!({"code": code, "input": input, "output": output}));
        assert_eq!(read.code.lines().last(), Some(last));
        assert_eq!(read.stdin.is_some(), code.contains("input"));
    }
    let spaced = snippet(json!({"code": one, "input": "0", "output": "[\"a b\",1]"}));
    assert_eq!(
        [ruling(&spaced, "['a b', 1]\n"), ruling(&spaced, "['ab', 1]\n")],
        ["right", "wrong"]
    );
}
