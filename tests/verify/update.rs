//! `--update` stores what is real and stable, and changes no other byte.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{Desk, pair, sample};

/// Each pair is the file's text before and after.
#[track_caller]
fn assert_updates(name: &str, before: &str, changes: &[(&str, &str)]) {
    let after = changes.iter().fold(before.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    for end in ["\n", "\r\n"] {
        let desk = Desk::with(name, format!("\u{feff}{}", before.replace('\n', end)));
        desk.verify(&format!("{name} --update --seeds 6"));
        assert_eq!(desk.read(name), format!("\u{feff}{}", after.replace('\n', end)));
    }
}

#[test]
fn yaml_keeps_its_comments_and_styles() {
    let bank = "# top\n- code: print(1)\n  output:   one # plain\n- {code: print(\"it's\"), output: 'two'}\n\
                - code: print(1); print(2)\n  output: | # block\n      three\n\n  topic: x\n\
                - code: print([1])\n  output:\n- code: '[][0]'\n  is_error: yes\n  output: \"KeyError\"\n";
    let changes = [
        ("one", "1"),
        ("two", "it''s"),
        ("three", "1\n      2"),
        ("output:\n", "output: \"[1]\"\n"),
        ("KeyError", "IndexError"),
    ];
    assert_updates("a.yaml", bank, &changes);
}

#[test]
fn javascript_keeps_its_quotes() {
    let bank = "// top\nexport const A = [\n  { code: \"print('`${a}')\", output: `one` }, /* c */\n  \
                { code: `print(\"'\")`, output: 'two', },\n];\n";
    assert_updates("a.js", bank, &[("one", "\\`\\${a}"), ("two", "\\'")]);
}

#[test]
fn a_table_keeps_its_other_cells() {
    let bank = "Title\ncode;output;note\n\"print(1, 2, sep=';')\";one;\"x\"\nprint(3);\"two\";\n";
    assert_updates("a.csv", bank, &[("one", "\"1;2\""), ("two", "3")]);
}

#[test]
fn lessons_keep_their_other_lines() {
    assert_updates("a.md", &sample("lesson.md"), &[("'fig'\n>", "'plum'\n>"), ("full", "empty")]);
    assert_updates("a.rst", &sample("lesson.rst"), &[("15", "16")]);
    let quoted = "> ```python\n> print('a\\n\\nb')\n> ```\n> ```output\n> ```\n\n>>> 1";
    assert_updates("a.md", quoted, &[("output\n", "output\n> a\n>\n> b\n"), (">>> 1", ">>> 1\n1")]);
}

#[test]
fn a_notebook_stays_as_jupyter_writes_it() {
    let added = r#""outputs": [
    {
     "name": "stdout",
     "output_type": "stream",
     "text": [
      "new\n"
     ]
    },
    {
     "data": {
      "text/plain": [
       "5"
      ]
     },
     "execution_count": 9,
     "metadata": {},
     "output_type": "execute_result"
    }
   ],
   "source": [
    "print('new"#;
    let changes =
        [("\"3\"", "\"4\""), ("\"outputs\": [],\n   \"source\": [\n    \"print('new", added)];
    assert_updates("a.ipynb", &sample("lesson.ipynb"), &changes);
}

#[test]
fn what_is_unstable_or_unintended_is_never_stored() {
    let bank = "- {code: print(set('abc')), output: x}\n- {code: 'import time; print(time.ctime(0))', output: x}\n\
                - {code: print(typo), output: x}\n- {code: print(1), output: KeyError, is_error: true}\n\
                - {code: print(1), output: &shared 2}\n- {code: print(2), output: *shared}\n\
                - {code: print(1), output: seven}\n";
    let desk = Desk::with("a.yaml", bank);
    desk.verify("a.yaml --update").assert(1, "--update can't store it here");
    assert_eq!(desk.read("a.yaml"), bank.replace("seven", "1"));
}

#[test]
fn text_that_may_be_misread_is_never_replaced() {
    let apart = |prose: &str| format!("```python\nprint(1)\n```\n\n{prose}\n\n```output\n2\n```\n");
    let files = [
        (
            "bank.yaml",
            "- {code: x = 1, output: 1}\n- {code: 'import os; print(os.listdir())', output: a}"
                .into(),
            "wrong wrong",
        ),
        (
            "data.md",
            pair("import glob\nfound = glob.glob('*.tsv')", "") + &pair("print(len(found))", "3"),
            "ok wrong",
        ),
        ("error.md", pair("print(1)", "KeyError: 1"), "wrong"),
        ("foreign.md", apart("Ändere den Code:"), "wrong"),
        ("key.md", apart("## Solution"), "wrong"),
        ("nothing.md", pair("x = 1", "1"), "wrong"),
        ("short.txt", ">>> list(range(9))\n[0, ..., 8]\n".into(), "wrong"),
        (
            "stale.md",
            format!("```python\nx = [1]\ntypo\nx.append(2)\n```\n{}", pair("print(x)", "[1, 2]")),
            "wrong",
        ),
        ("stub.md", pair("def f():\n    pass", "") + &pair("print(f())", "4"), "ok wrong"),
        (
            "stub.py",
            "def f():\n    \"\"\"\n    >>> print(f())\n    4\n    \"\"\"\n    pass\n".into(),
            "wrong",
        ),
        ("target.md", apart("Change it so that it prints:"), "skipped"),
        ("task.txt", "Change `abs` to round too:\n\n>>> abs(1.2)\n1\n".into(), "wrong"),
        ("two.md", pair("print(1)\nprint(2)", "3") + "```output\n2\n```\n", "wrong skipped"),
    ];
    let desk = Desk::new();
    files.iter().for_each(|(name, text, _)| desk.write(name, text));
    assert_eq!(desk.statuses(". --update --seeds 1"), files.each_ref().map(|it| it.2).join(" "));
    files.iter().for_each(|(name, text, _)| assert_eq!(desk.read(name), *text));
}

#[test]
fn the_encoding_the_mode_and_a_link_are_kept() {
    let desk =
        Desk::with("real.csv", b"code,output\nprint(chr(233)),\xe8\nprint(chr(10003)),\xe8\n");
    fs::set_permissions(desk.path("real.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.csv", desk.path("link.csv")).unwrap();
    assert_eq!(desk.statuses("link.csv --update --seeds 1"), "ok wrong");
    let expected = b"code,output\nprint(chr(233)),\xe9\nprint(chr(10003)),\xe8\n";
    assert_eq!(fs::read(desk.path("real.csv")).unwrap(), expected);
    assert_eq!(fs::metadata(desk.path("real.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}

/// Text made of what each format gives a meaning to.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "a|1.50|null|\n|\n\n| |\t|'|\"|\\|`a|${|: | #|- |,|;|[|}|&|*|%|é|😀|\u{1b}|\u{85}|\u{2028}|---|>";
    let pieces: Vec<_> = pieces.split('|').collect();
    let texts =
        prop::collection::vec(prop::sample::select(pieces), 0..7).prop_map(|all| all.concat());
    texts.prop_filter("nothing is never stored", |text| !text.trim().is_empty())
}

/// A file of each format, in which the programs have the wrong output.
fn files(programs: &[String]) -> Vec<(&'static str, String)> {
    let each =
        |form: &str| programs.iter().map(|code| form.replace("CODE", code)).collect::<String>();
    let cell =
        |code| json!({"cell_type": "code", "source": code, "execution_count": 1, "outputs": []});
    vec![
        (
            "a.yaml",
            each(
                "- code: CODE\n  output: x # note\n- code: CODE\n  output: |\n    x\n- {code: CODE, output: 'x'}\n",
            ),
        ),
        (
            "a.json",
            format!("[{}{{\"skip\": true}}]", each("{\"code\": \"CODE\", \"output\": \"x\"},")),
        ),
        ("a.jsonl", each("{\"code\": \"CODE\", \"output\": 0}\n")),
        (
            "a.ts",
            format!(
                "const a = [{}];",
                each("{code: `CODE`, output: `x\ny`}, {code: `CODE`, output: 'x'},")
            ),
        ),
        ("a.csv", format!("code,output\r\n{}", each("CODE,x\r\n"))),
        ("a.tsv", format!("output\tcode\n{}", each("x\tCODE\n"))),
        (
            "a.md",
            each(
                "- ```python\n  CODE\n  ```\n  ```output\n  x\n  ```\n\n```pycon\n>>> CODE\nx\n```\n",
            ),
        ),
        ("a.rst", each(">>> CODE\nx\n\nAnd::\n\n   >>> CODE\n\n")),
        (
            "a.ipynb",
            format!("{:#}", json!({"cells": programs.iter().map(cell).collect::<Vec<_>>()})),
        ),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(3, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn after_an_update_every_format_passes(texts in prop::collection::vec(awkward_text(), 12)) {
        let program = |text: &String| {
            let digits: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
            format!("print(bytes.fromhex('{digits}').decode())")
        };
        let desk = Desk::new();
        for (name, text) in files(&texts.iter().map(program).collect::<Vec<_>>()) {
            desk.write(name, text);
        }
        let update = desk.verify(". --update --seeds 1");
        prop_assert_eq!(update.code, 0, "{}{}", update.stdout, update.stderr);
        let again = desk.verify(". --no-cache --seeds 1");
        prop_assert_eq!(again.code, 0, "{}", again.stdout);
    }
}
