//! What can be told of a snippet without running it.

use tree_sitter::Node;

use crate::bank::parse_python;
use crate::patterns::is_listed;

/// Modules that only compute.
const PLAIN_MODULES: &str = "abc array bisect cmath collections collections.abc copy csv dataclasses \
    datetime decimal enum fractions functools heapq io itertools json keyword math numbers numpy \
    operator pathlib random re statistics string struct textwrap typing unicodedata";

/// What `io` and `pathlib` have that stays away from files.
const PLAIN_IN_FILE_MODULES: &str = "StringIO BytesIO PurePath PurePosixPath PureWindowsPath";

/// The only names with a leading `__` that a plain snippet uses.
const PLAIN_SPECIALS: &str = "init post_init new repr str format name doc class slots eq ne lt le gt ge \
    hash bool len iter next reversed contains getitem setitem delitem missing call enter exit add \
    radd iadd sub mul rmul neg mro";

/// Names that reach outside the snippet, or tell how it was started.
const REACHING_NAMES: &str = "open input exec eval compile globals locals vars dir id help exit quit \
    breakpoint license credits copyright getattr setattr delattr attrgetter methodcaller sys os _sys \
    _os builtins bltns abc RecursionError MemoryError tb_frame gi_frame cr_frame ag_frame register \
    getcontext setcontext set_printoptions seterr save savez savetxt load loadtxt genfromtxt \
    fromfile tofile dump memmap empty empty_like ndarray ctypes lib";

/// The modules that a snippet imports, and whether it is plain: it can only compute and print, and
/// leaves nothing to be done at exit. Plain snippets are cheap to run, since they may share a process.
#[derive(Debug, Default)]
pub(super) struct Outline<'a> {
    pub imports: Vec<&'a str>,
    pub is_plain: bool,
}

impl<'a> Outline<'a> {
    pub(super) fn of(code: &'a str) -> Self {
        let Some(tree) = parse_python(code) else {
            return Self::default();
        };
        let mut outline = Self { imports: Vec::new(), is_plain: !tree.root_node().has_error() };
        let (mut suspends, mut cleans_up, mut is_random) = (false, false, false);
        let (mut pending, mut cursor) = (vec![tree.root_node()], tree.walk());
        while let Some(node) = pending.pop() {
            match node.kind() {
                "import_statement" | "import_from_statement" | "future_import_statement" => {
                    outline.add_import(node, code);
                    continue;
                }
                "identifier" => {
                    let name = &code[node.byte_range()];
                    outline.is_plain &= is_plain_name(name);
                    is_random |= name == "random";
                }
                "yield" => suspends = true,
                "try_statement" | "with_statement" => cleans_up = true,
                _ => {}
            }
            pending.extend(node.named_children(&mut cursor));
        }
        outline.imports.reverse();
        // A generator that is left unfinished runs its clean-up when the interpreter exits.
        outline.is_plain &= !(code.contains("async") || suspends && cleans_up);
        // NumPy's generator is not seeded afresh between snippets.
        outline.is_plain &= !(is_random && outline.imports.contains(&"numpy"));
        outline
    }

    fn add_import(&mut self, statement: Node, code: &'a str) {
        let mut cursor = statement.walk();
        let names = statement.children_by_field_name("name", &mut cursor);
        let unaliased =
            |name: Node| &code[name.child_by_field_name("name").unwrap_or(name).byte_range()];
        let names: Vec<&str> = names.map(unaliased).collect();
        let opens_files = |module| matches!(module, "io" | "pathlib");
        if statement.kind() == "import_statement" {
            self.is_plain &=
                names.iter().all(|&name| is_listed(PLAIN_MODULES, name) && !opens_files(name));
            self.imports.extend(names);
            return;
        }
        let module = statement.child_by_field_name("module_name");
        let module = module.map_or("__future__", |module| &code[module.byte_range()]);
        self.is_plain &=
            is_listed(PLAIN_MODULES, module) && names.iter().all(|name| is_plain_name(name));
        if opens_files(module) {
            let is_harmless = names.iter().all(|name| is_listed(PLAIN_IN_FILE_MODULES, name));
            self.is_plain &= is_harmless && !names.is_empty();
        }
        self.is_plain &= module != "numpy" || !names.contains(&"random");
        self.imports.push(module);
    }
}

fn is_plain_name(name: &str) -> bool {
    match name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")) {
        Some(special) => is_listed(PLAIN_SPECIALS, special),
        // Python reads some other letters in a name as their ASCII forms.
        None => name.is_ascii() && !is_listed(REACHING_NAMES, name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_code_and_not_in_text() {
        let code = "# import a\nprint('import b')\nimport c.d as e, f\ndef g():\n  from h import i";
        let mut imports = Outline::of(code).imports;
        imports.sort_unstable();
        assert_eq!(imports, ["c.d", "f", "h"]);
    }

    #[test]
    fn only_code_that_computes_and_prints_is_plain() {
        for code in ["print(1)", "import math\nprint(math.pi)", "from io import StringIO"] {
            assert!(Outline::of(code).is_plain, "{code}");
        }
        for code in [
            "import os",
            "import io",
            "from pathlib import *",
            "print(f'{open(1)}')",
            "print(int.__subclasses__())",
            "class A:\n  def __del__(self): print(1)",
            "def g():\n  try: yield\n  finally: print(1)",
            "import numpy as np\nnp.random.seed(1)",
            "print(",
        ] {
            assert!(!Outline::of(code).is_plain, "{code}");
        }
    }
}
