//! What a project gives its lessons: files, a set-up, settings and a baseline.

use std::fs;

use serde_json::json;

use crate::{Desk, pair, sample};

#[test]
fn a_lesson_gets_a_private_copy_of_its_folder_and_the_cache_follows_it() {
    let code = "import helper\nprint(open('in/n.txt').read(), helper.size)\n\
                open('in/n.txt', 'w').write('spoilt')\nimport os; os.remove('helper.py')";
    let desk = Desk::with("week/a.md", pair(code, "1 2"));
    desk.write("week/in/n.txt", "1");
    desk.write("week/helper.py", "size = 2");
    for level in ["", "--sandbox off"] {
        assert_eq!(desk.statuses(&format!("week/a.md --seeds 2 {level}")), "ok");
        assert_eq!(desk.read("week/in/n.txt") + &desk.read("week/helper.py"), "1size = 2");
    }
    desk.write("week/in/n.txt", "3");
    assert_eq!(desk.statuses("week/a.md --seeds 2 --sandbox off"), "wrong");
}

#[test]
fn data_is_laid_over_the_folder_and_does_not_count_against_the_disk_limit() {
    let desk = Desk::with(
        "week/a.txt",
        ">>> open('n').read(), len(open('big').read()) >> 20\n('2', 70)\n",
    );
    desk.write("week/n", "1");
    desk.write("data/n", "2");
    fs::File::create(desk.path("data/big")).unwrap().set_len(70 << 20).unwrap();
    assert_eq!(desk.statuses("week --seeds 1"), "environment-dependent");
    assert_eq!(desk.statuses("week --seeds 1 --data data --timeout 30"), "ok");
    desk.verify("week --data absent").assert(2, "absent: can't use it as data");
}

#[test]
fn a_link_out_of_the_project_is_not_followed() {
    let outside = Desk::with("private.txt", "1");
    let desk = Desk::with("week/a.txt", ">>> import os; sorted(os.listdir())\n['a.txt', 'near']\n");
    desk.write("shared/n", "1");
    for (target, name) in [
        (outside.path("private.txt"), "far"),
        (desk.path("shared"), "near"),
        (desk.path("week"), "loop"),
    ] {
        std::os::unix::fs::symlink(target, desk.path("week").join(name)).unwrap();
    }
    assert_eq!(desk.statuses("week/a.txt --seeds 1"), "ok");
}

#[test]
fn the_set_up_runs_first_and_its_failure_is_one_finding() {
    let desk = Desk::with("a.txt", ">>> size\n1\n>>> size + 1\n2\n");
    desk.write("setup.py", "size = 1\nprint('ready')");
    assert_eq!(desk.statuses("a.txt --setup setup.py --seeds 1"), "ok ok");
    desk.write("setup.py", "size = typo");
    assert_eq!(desk.statuses("a.txt --setup setup.py --seeds 1"), "wrong");
    desk.verify("a.txt --setup absent.py").assert(2, "absent.py: can't read it");
}

#[test]
fn settings_are_found_from_the_lesson_and_their_paths_start_at_their_file() {
    let settings = "paths = ['docs']\nexclude = 'docs/old'\ndata = 'data'\nsetup = 'start.py'\n\
                    options = ['ELLIPSIS']\ntolerance = 0.5\nseeds = 1\n";
    let lesson = ">>> list(range(size))\n[0, ..., 8]\n>>> 1.4, 1.6\n(1, 2)\n>>> 1.6\n1\n\
                  >>> 'ab'  # doctest: -ELLIPSIS\n'a...'\n";
    for (name, head) in [("gradeline.toml", ""), ("pyproject.toml", "[tool.gradeline.verify]\n")] {
        let desk = Desk::with(name, format!("\u{feff}{head}{settings}").replace('\n', "\r\n"));
        desk.write("docs/a.txt", lesson);
        desk.write("docs/old/a.txt", ">>> 1\n2\n");
        desk.write("data/n", "9");
        desk.write("start.py", "size = int(open('n').read())");
        assert_eq!(desk.statuses(""), "ok ok wrong wrong");
        let other = Desk::new();
        assert_eq!(other.statuses(&desk.path("docs").display().to_string()), "ok ok wrong wrong");
    }
}

#[test]
fn the_order_of_sets_and_ignored_text_may_differ() {
    let lesson = ">>> set('abc')\n{'c', 'a', 'b'}\n>>> set('abc')\n{'a', 'b'}\n\
                  >>> print(1, 'in 7 ms')\n1 in 25 ms\n>>> print(1, 'in 7 ms')\n2 in 25 ms\n";
    let desk = Desk::with("a.txt", lesson);
    assert_eq!(desk.statuses("a.txt --seeds 3"), "nondeterministic nondeterministic wrong wrong");
    desk.write("gradeline.toml", "options = 'IGNORE_SET_ORDER'\nignore = '\\d+ ms'");
    assert_eq!(desk.statuses("a.txt --seeds 3"), "ok wrong ok wrong");
}

#[test]
fn folders_are_listed_in_order() {
    let code = "import glob, os, pathlib, shutil\n\
                print(*os.listdir('in'), *glob.glob('in/[a-c]'), next(pathlib.Path('in').iterdir()))\n\
                shutil.rmtree('in')";
    let desk = Desk::with("a.md", pair(code, "a b c d e in/a in/b in/c in/a"));
    "cadbe".chars().for_each(|name| desk.write(&format!("in/{name}"), ""));
    assert_eq!(desk.statuses("a.md --seeds 1"), "ok");
}

#[test]
fn a_mistake_in_the_settings_is_named() {
    for (settings, words) in [
        ("path = 'a'", "unknown field `path`"),
        ("options = ['ELIPSIS']", "`ELIPSIS` is not one of the options"),
        ("tolerance = -1", "`tolerance` must be"),
        ("ignore = '('", "`ignore`"),
        ("strict = 'yes'", "strict"),
        ("paths = [", "line 1"),
        ("", "name a PATH"),
    ] {
        Desk::with("gradeline.toml", settings).verify("").assert(2, words);
    }
}

#[test]
fn separate_fences_share_only_within_a_group() {
    let fence = |about: &str, code: &str| format!("```python {about}\n{code}\n```\n");
    let has_x = "print('x' in dir())\n#> True";
    let page = [fence("{group=\"a\"}", "x = 1"), fence("", has_x), fence("{group=\"a\"}", has_x)];
    let desk = Desk::with("a.md", page.concat());
    assert_eq!(desk.statuses("a.md --seeds 1"), "ok ok");
    desk.write("gradeline.toml", "separate = true");
    assert_eq!(desk.statuses("a.md --seeds 1"), "wrong ok");
}

#[test]
fn with_a_baseline_only_new_findings_fail() {
    let (old, options) = (">>> 1\n2\n", "docs --baseline known.json --seeds 1");
    let desk = Desk::with("docs/a.txt", old);
    desk.verify(options).assert(0, "recorded as the baseline");
    let recorded = desk.read("known.json");
    desk.write("docs/a.txt", format!("Moved down.\n\n{old}"));
    assert_eq!(desk.findings(options)[0]["known"], json!(true));
    desk.verify(options).assert(0, "1 known");
    for changed in [old.repeat(2), old.replace('2', "3")] {
        desk.write("docs/a.txt", changed);
        desk.verify(options).assert(1, ": wrong");
    }
    desk.write("docs/a.txt", ">>> 1\n1\n");
    desk.verify(options).assert(0, "1 of its findings no longer occur");
    assert_eq!(desk.read("known.json"), recorded);
    desk.verify("docs --baseline docs/a.txt").assert(2, "not a baseline");
}

#[test]
fn a_stored_baseline_of_version_1_still_opens() {
    let desk = Desk::with("known.json", sample("stored-v1/baseline.json"));
    desk.write("docs/a.txt", ">>> 1\n2\n");
    desk.verify("docs --baseline known.json --seeds 1").assert(0, "1 known");
}

#[test]
fn stored_settings_of_version_1_are_still_obeyed() {
    let desk = Desk::with("gradeline.toml", sample("stored-v1/gradeline.toml"));
    desk.write("known.json", sample("stored-v1/baseline.json"));
    desk.write("docs/a.txt", ">>> 1\n2\n");
    desk.write("docs/old/a.txt", ">>> 3\n4\n");
    desk.write("data/n", "9");
    desk.write("src/helper.py", "size = int(open('n').read())");
    desk.write("start.py", "from helper import size");
    desk.write(
        "docs/b.txt",
        ">>> list(range(size))\n[0, ..., 8]\n>>> print('a   b')\na b\n>>> 3.14159\n3.1\n\
         >>> 1.0\n1.005\n>>> print('took 5 ms')\ntook 70 ms\n",
    );
    desk.verify("").assert(0, "1 known");
    // With `separate` the second block has no `x`, and with `strict` its crash is a failure.
    desk.write("docs/c.md", "```python\nx = 1\n```\n\n```python\nx += 1\n```\n");
    desk.verify("").assert(1, "NameError");
}
