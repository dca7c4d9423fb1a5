//! Lessons that suppose things, dictate files or show samples, beside the mistakes that look alike.

use crate::{Desk, pair};

#[track_caller]
fn assert_statuses(name: &str, pages: &[(&str, &str)]) {
    let desk = Desk::new();
    for (page, statuses) in pages {
        desk.write(name, page);
        let found = desk.statuses(&format!("{name} --seeds 1 --timeout 1"));
        assert_eq!(found, *statuses, "{page}");
    }
}

#[test]
fn a_module_that_the_page_dictates_can_be_imported() {
    let uses = "\n\n>>> import kit\n>>> kit.size\n2\n>>> kit.size\n3\n";
    let pages = [
        "Save this as `kit.py`:\n```python\nsize = 2\n```",
        "```python title=\"kit.py\"\nsize = 2\n```",
        "```python\n# kit.py\nsize = 1\n```\n```python\nimport kit\n```\n```python\n# kit.py\nsize = 2\n```",
    ];
    for page in pages {
        assert_statuses("a.md", &[(&format!("{page}{uses}"), "ok ok wrong")]);
    }
    let literal =
        "Create :file:`kit.py`::\n\n   def size(): return 2\n\n>>> from kit import size\n";
    let hiding =
        "Don't save this as `random.py`::\n\n   import os\n\n>>> from random import seed\n";
    assert_statuses("a.rst", &[(literal, "ok"), (hiding, "ok")]);
}

#[test]
fn what_the_text_only_supposes_is_listed_and_not_failed() {
    let closed = ">>> f = open('a', 'w'); f.close()\n\nAssume that `f` is already open.\n\n\
                  >>> f.read()\n'a'\n>>> f = 1\n>>> f.read()\n'a'\n";
    let pages = [
        (
            "Suppose `db` is a table.\n\n>>> n = len(db)\n>>> n\n2\n>>> bd\n1\n",
            "skipped skipped wrong",
        ),
        ("Say you have notes.txt.\n\n>>> open('notes.txt').read()\n'a'\n", "skipped"),
        ("Imagine `kit.py`.\n\n>>> import kit\n>>> import other\n", "skipped missing-module"),
        ("Suppose `n` is 2.\n\n>>> n = 2\n>>> n + 1\n4\n", "ok wrong"),
        (closed, "ok skipped ok wrong"),
        (">>> for price in prices: pass\n", "skipped"),
        (">>> total = sum(prices)\n>>> total\n3\n", "skipped wrong"),
        (">>> prices = [1]\n>>> total = sum(pirces)\n", "ok wrong"),
    ];
    assert_statuses("a.txt", &pages);
    assert_statuses("a.py", &[("\"\"\"\n>>> total = sum(prices)\n\"\"\"\n", "wrong")]);
    let desk = Desk::with("a.txt", "Suppose `db` is a table.\n\n>>> db\n1\n>>> n = len(rows)\n");
    assert_eq!(desk.not_compared("a.txt --seeds 1"), [3, 5]);
    assert_eq!(desk.statuses("a.txt --seeds 1 --strict"), "wrong wrong");
}

#[test]
fn an_output_that_is_not_meant_as_the_real_one_is_not_failed() {
    let mended = format!("After fixing `f`, run:\n{}", pair("print(f())", "1"));
    let pages = [
        (&*mended, "skipped"),
        ("If it were to round, it would show:\n\n>>> 1.5\n2\n>>> 1.5\n2\n", "skipped wrong"),
        (">>> while True: pass  # stop it with Ctrl+C\n", "skipped"),
        (">>> a = 1\n>>> dir()\n['a']\n", "ok skipped"),
        (">>> import sys\n>>> sys.ps1 = '? '\n? 1\n1\n", "ok skipped"),
        (">>> import locale\n>>> locale.setlocale(0, 'xx')\n'xx'\n", "ok skipped"),
        (">>> a = []\n>>> a.append(input())\n>>> a\n['x']\n", "ok skipped skipped"),
        (">>> class A: pass\n>>> A\n<class 'A'>\n>>> A\n<class 'B'>\n", "ok ok wrong"),
        (">>> import os; os.__file__\n'/home/ada/os.py'\n", "environment-dependent"),
        (">>> '/home/ada/' + 'a'\n'/home/ada/b'\n", "wrong"),
    ];
    assert_statuses("a.md", &pages);
}

#[test]
fn options_reach_shortened_outputs_and_those_that_vary() {
    let parts = pair("print('a  1.001')\nprint(2)", "a 1.00") + "And then:\n```output\n2\n```\n";
    let rest = "\n>>> object()\n<object object at 10042ed0>\n>>> object()\n<thing at 0x10042ed0>\n\
                >>> import os; os.urandom(9)\nb''\n>>> {}[os.urandom(9)]\n1\n";
    let desk = Desk::with("a.md", parts + rest);
    let options = "['NORMALIZE_WHITESPACE', 'NUMBER', 'IGNORE_ADDRESSES', 'ALLOW_VARYING']";
    desk.write("gradeline.toml", format!("options = {options}"));
    assert_eq!(desk.statuses("a.md --seeds 1"), "ok skipped ok wrong skipped nondeterministic");
}
