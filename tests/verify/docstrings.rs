//! Examples in Python files, as doctest and pytest find them.

use crate::{Desk, marks};

const SHAPES: &str = r#""""Shapes.

>>> area(2)
4
>>> side = 3
"""
from .units import CM

def area(side):
    """Each docstring starts with the module's names alone.

    >>> side
    Traceback (most recent call last):
    NameError: name 'side' is not defined
    >>> print(f"{area(3)}\\t{CM}".expandtabs(2))
    9 cm
    >>> "a\\n"
    'b\\n'"""
    def inner():
        """
        >>> 1
        2
        """
    return side * side

class Box:
    def size(self):
        r"""
        ```python
        print(repr("\n"), __name__)
        #> '\n' kit.shapes
        ```
        """

__test__ = {"extra": """
>>> CM
'mm'
"""}
"#;

fn package() -> Desk {
    let desk = Desk::with("src/kit/shapes.py", SHAPES);
    desk.write("src/kit/__init__.py", "");
    desk.write("src/kit/units.py", "CM = 'cm'\n");
    desk
}

#[test]
fn docstrings_in_a_package_have_the_names_of_their_module() {
    let desk = package();
    let expected = "3 ok, 5 ok, 12 ok, 15 ok, 17 wrong, 31 ok, 36 wrong";
    assert_eq!(desk.marks("src --seeds 1"), expected);
    assert_eq!(desk.not_compared("src --seeds 1"), [20]);
    assert!(!desk.path("src/kit/__pycache__").exists());
}

#[test]
fn an_update_spells_output_as_the_string_needs() {
    let desk = package();
    desk.verify("src --update --seeds 1").assert(0, "2 updated");
    let expected = SHAPES.replace(r"'b\\n'", r"'a\\n'").replace("'mm'", "'cm'");
    assert_eq!(desk.read("src/kit/shapes.py"), expected);

    let closing = "def f():\n    '''\n    >>> print(chr(39) * 3)\n    x\n    '''\n";
    desk.write("a.py", closing);
    desk.verify("a.py --update --seeds 1").assert(1, "can't store it here");
    assert_eq!(desk.read("a.py"), closing);
}

#[test]
fn a_module_that_fails_to_load_is_one_finding() {
    let module = "'''\n>>> 1\n1\n>>> 2\n2\n'''\n";
    assert_eq!(marks("a.py", &format!("{module}import absent\n")), "1 missing-module");
    assert_eq!(marks("a.py", &format!("{module}1 / 0\n")), "1 wrong");
    assert_eq!(marks("A.PY", module), "2 ok, 4 ok");
    // Python has already loaded a module of this name.
    assert_eq!(marks("os.py", "'''\n>>> size\n1\n'''\nsize = 1\n"), "2 ok");
}

#[test]
fn pytests_options_and_namespace_are_used() {
    let module = "'''\n>>> third\n0.333\n'''\n";
    // It stands for `pytest.fixture`, which also keeps the function as `__wrapped__`.
    let conftest = "import functools\n@functools.lru_cache\ndef names(doctest_namespace):\n    pass\n\
                    def fill(doctest_namespace):\n    doctest_namespace['third'] = 1 / 3\n\
                    names.__wrapped__ = fill\n";
    for (name, text) in [
        ("pyproject.toml", "[tool.pytest.ini_options]\ndoctest_optionflags = [\"NUMBER\"]\n"),
        ("setup.cfg", "[tool:pytest]\r\ndoctest_optionflags =\r\n  ELLIPSIS\r\n  NUMBER\r\n"),
    ] {
        let desk = Desk::with("lib/a.py", module);
        desk.write("conftest.py", conftest);
        assert_eq!(desk.statuses("lib --seeds 1"), "wrong");
        desk.write(name, text);
        assert_eq!(desk.statuses("lib --seeds 1"), "ok");
    }
}

#[test]
fn a_page_imports_the_package_from_the_pythonpath() {
    for (name, text) in [
        ("gradeline.toml", "pythonpath = 'src'"),
        ("pytest.ini", "[pytest]\naddopts = --doctest-modules\npythonpath = lib src\n"),
    ] {
        let desk = package();
        desk.write("docs/a.rst", ">>> import kit.units; kit.units.CM\n'cm'\n>>> getfixture('a')\n");
        assert_eq!(desk.statuses("docs --seeds 1"), "missing-module skipped");
        desk.write(name, text);
        assert_eq!(desk.statuses("docs --seeds 1"), "ok skipped");
    }
}

#[test]
fn a_script_is_run_only_if_its_comments_show_output() {
    assert_eq!(marks("a.py", "x = 2\nprint(x)  # 2\nprint(x * x)  # 5\n"), "2 ok, 3 wrong");
    let desk = Desk::with("a.py", "print(1 / 0)  # divides\n");
    assert_eq!(desk.not_compared("a.py --allow-empty"), [0; 0]);
}
