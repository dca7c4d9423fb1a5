//! Outputs in comments.

use crate::{Desk, text};

/// Code, and the statuses that its comments get.
const CASES: &[(&str, &str)] = &[
    ("print(6 * 7)\n#> 42\nprint(1)\n#> 2", "ok wrong"),
    ("for n in 1, 2:\n    print(n)\n    #> 1\n    #> 2", "ok"),
    ("for n in 1, 2:\n    print(n)\n    #> 1", "wrong"),
    ("for n in 1, 2:\n    print(n)\n#> 1\n#> 2", "ok"),
    ("print(1)\nprint(2)\n#> 1\n#> 2", "ok"),
    ("def f():\n    print('in')\n    #> in\nprint(f())\n#> None", "ok ok"),
    ("print({'a': [1]})\n\"\"\"\n{\n    'a': [1],\n}\n\"\"\"", "ok"),
    ("print({'a': [1]})\n\"\"\"\n{\n    'a': [2],\n}\n\"\"\"", "wrong"),
    ("print(1)\n\"\"\"\nNow for lists.\n\"\"\"", ""),
    ("print(object())\n#> <object object at 0x0123456789ab>", "ok"),
    ("'a' * 2  # => \"aa\"\nx = 1 + 1  # => 2\nx + 1  # => 4", "ok ok wrong"),
    ("7 // 2  # => 3 (rounded down)\n7 // 2  # => 4 (rounded up)", "ok wrong"),
    ("a = []\na.append(1)  # => [1]\nlen(a)  # => the number of items", "skipped skipped"),
    ("[][0]  # => raises an IndexError\n{}[0]  # => IndexError\n1  # => 1", "ok wrong ok"),
    ("try:\n    int('1')\nexcept ValueError:\n    print('no')\n    #> no", "wrong"),
    ("if 0:\n    print(1)  # => 1", "skipped"),
    ("typo\nprint(1)\n#> 1\nprint(2)\n#> 2", "wrong"),
    ("import absent\nprint(1)\n#> 1", "missing-module"),
    ("import os\nprint(os.urandom(9))\n#> x", "nondeterministic"),
    ("print(3 + 3)  # 7\nprint([1, 2])  # [1,2]\nprint('a')  # 'b'", "wrong ok wrong"),
    ("print(1 / 3)  # 0.33\nprint(1 / 3)  # 0.333...\nprint(0.1 + 0.2)  # 0.3", "ok ok wrong"),
    ("print('Hi', 'Bo')\n\n# Output:\n# Hi Al\nprint(1)  # Output: the total", "wrong"),
    ("print('Ada')  # Ada\nprint(2)  # add one\nprint(2)  # (1)!\nprint('first')  # 1", "ok"),
    ("import random\nprint(random.random())  # 0.25", ""),
    ("for n in 1, 2:\n    print(n)  # 1", ""),
    ("print('Sum:', 3)  # Sum: 4\nprint(1, 2)  # 1 2\nprint(3)  # 3 in all", "wrong ok"),
    ("import random\nprint('Roll', random.random())  # Roll 0.5", ""),
    ("print(typo)  # 5", ""),
    ("print('# 5')\nsize = 4  # 5", ""),
];

#[test]
fn a_comment_is_compared_where_it_shows_output() {
    let desk = Desk::new();
    for (index, (code, _)) in CASES.iter().enumerate() {
        desk.write(&format!("{index}.md"), format!("```python\n{code}\n```\n"));
    }
    let findings = desk.findings(". --seeds 2");
    for (index, (code, expected)) in CASES.iter().enumerate() {
        let own = findings.iter().filter(|it| text(it, "file") == format!("{index}.md"));
        let statuses: Vec<_> = own.map(|it| text(it, "status")).collect();
        assert_eq!(statuses.join(" "), *expected, "{code}");
    }
}

#[test]
fn an_update_rewrites_marked_comments_and_no_others() {
    let page = "- ```python\n  print('a\\nb')\n  #> x\n  1 + 1  # => 3\n  print(4)  # 5\n  \
                6  # => 7 (odd)\n  print('é')  # => prints a letter\n  ```\n";
    let desk = Desk::with("a.md", page);
    assert_eq!(desk.statuses("a.md --update --seeds 1"), "ok ok wrong wrong wrong");
    assert_eq!(desk.read("a.md"), page.replace("#> x", "#> a\n  #> b").replace("=> 3", "=> 2"));
}
