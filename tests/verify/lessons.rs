//! Markdown, transcripts and notebooks.

use serde_json::{Value, json};

use crate::{Desk, marks, pair, sample};

#[test]
fn markdown() {
    let expected = "9 ok, 20 ok, 30 ok, 42 skipped, 47 ok, 54 skipped, 56 wrong, 58 wrong, \
                    66 skipped, 76 skipped";
    assert_eq!(marks("a.md", &sample("lesson.md")), expected);
    assert_eq!(marks("a.md", &sample("lesson.md").replace('\n', "\r\n")), expected);
}

#[test]
fn restructured_text() {
    let expected = "9 ok, 11 ok, 13 ok, 17 ok, 24 skipped, 29 ok, 33 wrong, 35 nondeterministic";
    assert_eq!(marks("a.rst", &sample("lesson.rst")), expected);
}

#[test]
fn notebook() {
    let desk = Desk::with("a.ipynb", sample("lesson.ipynb"));
    assert_eq!(desk.statuses("a.ipynb"), "ok ok ok ok ok skipped wrong wrong");
}

#[test]
fn a_block_that_ends_the_process_costs_only_itself() {
    let blocks = [
        pair("x = 1", ""),
        pair("while True: print(x)", "1"),
        pair("import os; os._exit(3)", ""),
        pair("print(x)", "1"),
    ];
    assert_eq!(marks("a.md", &blocks.concat()), "1 ok, 7 limit, 13 wrong, 19 ok");
}

#[test]
fn what_a_lesson_lacks_is_not_called_wrong() {
    let lesson = ">>> import absent as a\n>>> a.pi\n3\n>>> name = input()\n>>> name\n'Al'\n\
                  >>> open('data.csv').read()\n'1'\n>>> typo\n1\n";
    let expected = "1 missing-module, 2 missing-module, 4 skipped, 5 skipped, \
                    7 environment-dependent, 9 wrong";
    assert_eq!(marks("a.txt", lesson), expected);
}

#[test]
fn an_exception_may_be_shown_as_output_and_must_be_the_right_one() {
    let blocks = [pair("[][0]", "IndexError: no"), pair("[][0]", "KeyError: 0"), pair("[][0]", "")];
    assert_eq!(marks("a.md", &blocks.concat()), "1 ok, 7 wrong, 13 wrong");
}

#[test]
fn lessons_do_not_share_variables() {
    let desk = Desk::with("a.txt", ">>> x = 1\n");
    desk.write("b.txt", ">>> x\n1\n");
    assert_eq!(desk.statuses("a.txt b.txt --seeds 1"), "ok wrong");
}

#[test]
fn a_file_with_nothing_to_check_is_not_a_pass() {
    let desk = Desk::with("docs/notes.md", "```python\nprint(1)\n```\n");
    desk.write("docs/package.json", r#"{"files": ["a"]}"#);
    desk.write("docs/grades.csv", "name,score\n");
    desk.write("empty.yaml", "snippets: []\n");
    for path in ["docs/notes.md", "empty.yaml", "docs"] {
        desk.verify(path).assert(1, "nothing to check");
        desk.verify(&format!("{path} --allow-empty")).assert(0, "nothing to check");
    }
    desk.write("docs/more/a.md", pair("print(1)", "1"));
    desk.write("docs/.drafts/a.md", pair("print(1)", "2"));
    for paths in ["docs", "docs/notes.md docs/more/a.md"] {
        desk.verify(&format!("{paths} --seeds 1")).assert(0, "docs/notes.md: nothing to check");
    }
}

#[test]
fn sphinx_directives_work_in_restructured_text_and_in_myst() {
    let rst = ".. testsetup::\n\n   n = 3\n\n.. testcode::\n\n   print(n)\n\nSo:\n\n.. testoutput::\n\n   4\n\n\
               .. testcode::\n\n   print('a  b')\n\n.. testoutput::\n   :options: +NORMALIZE_WHITESPACE\n\n   a b\n\n\
               .. testcode::\n\n   print('unshown')\n\n.. doctest::\n   :pyversion: < 3.0\n\n   >>> 1\n   2\n";
    assert_eq!(marks("a.rst", rst), "5 wrong, 15 ok, 24 wrong, 31 skipped");
    let myst = "`````{tab-set}\n````{tab-item} One\n```{testcode}\nprint(1)\n```\n```{testoutput}\n2\n```\n````\n`````\n\
                ```{code-cell}\n:tags: [raises-exception]\n\nn = 1\n1 / 0\n```\n```{doctest}\n>>> n\n1\n```\n";
    assert_eq!(Desk::with("a.md", myst).marks("a.md --strict --seeds 1"), "3 wrong, 18 ok");
}

#[test]
fn outputs_go_with_the_code_that_a_reader_would_take_them_for() {
    let code = |code: &str| format!("```python\n{code}\n```\n");
    let output = |text: &str| format!("```output\n{text}\n```\n");
    let two = code("print('a is', 1)") + &code("print('b is', 2)") + "## Solution\n";
    let offline = "raise OSError(101, 'Network is unreachable')";
    let pages = [
        (two + &output("a is 1") + &output("b is 3"), "ok wrong"),
        (pair("print(1)\nprint(2)", "1") + "And then:\n" + &output("2"), "ok skipped"),
        (pair("print(1)", "1") + "`[].pop()` fails:\n```error\nIndexError: x\n```\n", "ok skipped"),
        (pair("def f():\n    ...\nprint(f())", "4"), "skipped"),
        (pair("print(1)", "## 1") + &pair("2;  # quiet", "2"), "ok wrong"),
        (code("print(1)") + "::: {.cell-output}\n```\n2\n```\n:::\n", "wrong"),
        (":::{code-cell}\nn = 1\n:::\n:::{doctest}\n>>> [n, n]\n[1, ...]\n:::\n".into(), "ok"),
        ("```{{python}}\n1 / 0\n```\n".into(), "skipped"),
        (pair(offline, "1"), "environment-dependent"),
        // pandas goes by this to lay out a table.
        (pair("print(hasattr(get_ipython(), 'kernel'), ' \\\\')", "True  \\"), "ok"),
    ];
    for (page, statuses) in pages {
        assert_eq!(Desk::with("a.md", &page).statuses("a.md --seeds 1"), statuses, "{page}");
    }
}

#[test]
fn quarto_cells_follow_their_options() {
    let page = "---\ntitle: A\n---\n```{python}\nn = 1\n```\n```{python}\n#| eval: false\nn = 2\n```\n\
                ```{r}\nn <- 3\n```\n```{.python}\nprint(n)\n#> 1\n```\n";
    assert_eq!(marks("a.qmd", page), "7 skipped, 16 ok");
}

#[test]
fn ipython_transcripts_are_read_and_updated() {
    let page = "```ipython\nIn [1]: for n in 1, 2:\n   ...:     print(n)\n   ...:\n1\n2\n\n\
                In [2]: type(n)\nOut[2]: int\n\nIn [3]: n\nOut[3]: 7\n```\n";
    let desk = Desk::with("a.md", page);
    assert_eq!(desk.marks("a.md --seeds 1"), "2 ok, 8 ok, 11 wrong");
    desk.verify("a.md --update --seeds 1").assert(0, "1 updated");
    assert_eq!(desk.read("a.md"), page.replace('7', "2"));
}

#[test]
fn cells_run_as_in_a_kernel() {
    let printed = |text: &str| json!([{"output_type": "stream", "name": "stdout", "text": text}]);
    let shown =
        |kind: &str, text: &str| json!([{"output_type": kind, "data": {"text/plain": text}}]);
    let cells = [
        ("%%time\nimport asyncio\nn = await asyncio.sleep(0, 3)", printed("Wall time: 1 ms\n")),
        ("%%writefile kit.py\nsize = 5", printed("Writing kit.py\n")),
        ("%run kit.py\nm = %time n + size\nm", shown("execute_result", "8")),
        ("%timeit n + 1", printed("20 ns\n")),
        (
            "  import re\n  re.compile('a', re.I)",
            shown("execute_result", r"re.compile(r'a', re.IGNORECASE|re.UNICODE)"),
        ),
        ("display(n)", shown("display_data", "4")),
        ("# NBVAL_IGNORE_OUTPUT\nprint(n)", printed("0\n")),
        ("# NBVAL_IGNORE_OUTPUT\nprint(typo)", printed("0\n")),
    ];
    let cell = |(code, outputs): &(&str, Value)| json!({"cell_type": "code", "execution_count": 1, "source": code, "outputs": outputs});
    let notebook = json!({"cells": cells.iter().map(cell).collect::<Vec<_>>()});
    let desk = Desk::with("a.ipynb", format!("{notebook:#}"));
    assert_eq!(desk.statuses("a.ipynb --seeds 1"), "ok ok ok ok wrong wrong");
}

#[test]
fn a_message_is_compared_unless_python_worded_it() {
    let shown = |code, error| format!(">>> {code}\nTraceback (most recent call last):\n{error}\n");
    let lesson = [
        shown("int('x')", "ValueError: in other words"),
        shown("import json; json.loads('')", "JSONDecodeError: in other words"),
        shown("{}['a']", "KeyError: 'b'"),
        shown("import kit; kit.fail()", "ValueError: one\ntwo"),
        shown("kit.fail()", "ValueError: one\nthree"),
        shown("kit.fail()  # doctest: +IGNORE_EXCEPTION_DETAIL", "ValueError: other"),
    ];
    let desk = Desk::with("a.txt", lesson.concat());
    desk.write("kit.py", "def fail():\n    raise ValueError('one\\ntwo')\n");
    assert_eq!(desk.statuses("a.txt --seeds 1"), "ok ok wrong ok wrong ok");
}

#[test]
fn what_a_block_needs_comes_from_its_syntax() {
    let lesson = ">>> size = 1\n>>> size, other = input('total').split()\n>>> size\n'2'\n>>> total\n1\n\
                  >>> size = 3\n>>> size\n4\n";
    assert_eq!(marks("a.txt", lesson), "1 ok, 2 skipped, 3 skipped, 5 wrong, 7 ok, 8 wrong");
}

#[test]
fn whatever_gets_no_verdict_is_counted_and_strict_fails_a_crash() {
    let page = "```python\nn = 1\n```\n```python\nassert n == 2\n```\n\n>>> n\n1\n\n```\nwhat?\n```\n\
                <!-- gradeline: run -->\n```python\nprint(n)\n#> 5\n```\n\
                ```python\n1 / 0  # gradeline: raises\n```\n";
    let desk = Desk::with("a.md", page);
    desk.write("slides.pdf", "");
    let summary = "1 ok; 5 blocks not compared, of which 1 crashed; 1 file not read";
    desk.verify(". --seeds 1").assert(0, summary);
    assert_eq!(desk.not_compared(". --seeds 1"), [1, 4, 11, 15, 19]);
    assert_eq!(desk.verify(". --seeds 1 --format json").json()["unread"], json!(["slides.pdf"]));
    assert_eq!(desk.marks(". --seeds 1 --strict"), "4 wrong, 8 ok");
}
