//! Finds the student's function that a failed assertion is about. It has returned by then, so no
//! stack trace shows it, and the test's source has to tell.

use std::collections::HashMap;

use gradeline_console::language::Language;
use tree_sitter::Node;

use crate::mutants::descendants;
use crate::source_check::parse;
use crate::value::syntax::FUNCTIONS;

/// The kinds of node whose children are statements, in any of our grammars.
const BLOCKS: [&str; 6] = ["block", "body_statement", "block_body", "then", "else", "do"];

/// A student's functions by name: the file and line of each, or `None` if several share the name.
#[derive(Default)]
pub(super) struct Functions(HashMap<String, Option<(String, u32)>>);

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Tested {
    pub file: String,
    pub line: u32,
    /// Says how that line was chosen.
    pub sentence: String,
}

impl Functions {
    pub(super) fn add(&mut self, file: &str, text: &str) {
        let Some(tree) = Language::of_source(file).and_then(|it| parse(text, it)) else { return };
        let is_function = |node: &Node| {
            FUNCTIONS.contains(&node.kind()) && node.kind() != "constructor_declaration"
        };
        for function in descendants(tree.root_node()).filter(is_function) {
            let Some(name) = function.child_by_field_name("name") else { continue };
            let place = u32::try_from(name.start_position().row + 1).ok();
            let entry = self.0.entry(text[name.byte_range()].to_owned());
            entry.and_modify(|it| *it = None).or_insert(place.map(|line| (file.to_owned(), line)));
        }
    }

    /// For the assertion on `line` of a test file: the function that it calls, or else the last one
    /// that an earlier statement called with one of its variables.
    pub(super) fn tested_at(&self, language: Language, text: &str, line: u32) -> Option<Tested> {
        let (tree, row) = (parse(text, language)?, usize::try_from(line).ok()?.checked_sub(1)?);
        let assertion = statement_at(tree.root_node(), row)?;
        let (called, variables) = names_in(assertion, text);
        let own =
            |called: Vec<&str>| called.into_iter().find_map(|name| self.0.get_key_value(name));
        let ((name, place), how) = match own(called) {
            Some(found) => (found, "the assertion calls"),
            None => {
                let earlier = std::iter::successors(Some(assertion), Node::prev_named_sibling);
                let mut earlier = earlier.skip(1).map(|statement| names_in(statement, text));
                let found = earlier.find_map(|(called, used)| {
                    own(called).filter(|_| used.iter().any(|it| variables.contains(it)))
                });
                (found?, "the test called before the assertion")
            }
        };
        let (file, line) = place.clone()?;
        let sentence = format!("Line {line} of {file} begins `{name}`, which {how}.");
        Some(Tested { file, line, sentence })
    }
}

/// The statement that begins on `row`, or else the innermost that holds it. `None` if several share
/// the row, as we can't tell which of them failed.
fn statement_at(root: Node, row: usize) -> Option<Node> {
    let mut holder = None;
    let mut node = root;
    loop {
        let holds = |it: &Node| (it.start_position().row..=it.end_position().row).contains(&row);
        let mut cursor = node.walk();
        let parts: Vec<_> =
            node.named_children(&mut cursor).filter(|it| !it.is_extra()).filter(holds).collect();
        let Some(&last) = parts.last() else { return holder };
        if BLOCKS.contains(&node.kind()) {
            if parts.len() > 1 {
                return None;
            }
            holder = Some(last);
        }
        node = last;
    }
}

/// The functions that a statement calls, the outermost first, and its other names.
fn names_in<'a>(statement: Node, text: &'a str) -> (Vec<&'a str>, Vec<&'a str>) {
    let callee = |node: Node<'_>| {
        let name = match node.kind() {
            "method_invocation" => node.child_by_field_name("name"),
            "method_reference" => node.named_children(&mut node.walk()).last(),
            "call" => ["function", "method"].iter().find_map(|it| node.child_by_field_name(it)),
            _ => None,
        }?;
        Some(&text[name.child_by_field_name("attribute").unwrap_or(name).byte_range()])
    };
    let called: Vec<_> = descendants(statement).filter_map(callee).collect();
    let is_name = |node: &Node| ["identifier", "instance_variable"].contains(&node.kind());
    let names = descendants(statement).filter(is_name).map(|node| &text[node.byte_range()]);
    let others = names.filter(|name| *name != "self" && !called.contains(name)).collect();
    (called, others)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The student's line for each line of `test`, or 0.
    fn lines(file: &str, program: &str, test: &str) -> Vec<u32> {
        let mut functions = Functions::default();
        functions.add(file, program);
        let language = Language::of_source(file).unwrap();
        let line = |(_, at)| functions.tested_at(language, test, at).map_or(0, |it| it.line);
        test.lines().zip(1..).skip(1).map(line).collect()
    }

    #[test]
    fn python() {
        let program =
            "def area(r): pass\ndef show(x): pass\nclass A:\n  def go(s): pass\ndef go(): pass";
        let test = "def test(self):
    assert shapes.show(area(1)) == 'x'
    a = area(2)
    b = show(3)
    self.assertEqual(a,
        4)
    assert 'area(1)' == PI
    assert go() == a
    with pytest.raises(ValueError):
        area(-1)";
        assert_eq!(lines("shapes.py", program, test), [2, 1, 2, 1, 1, 0, 0, 1, 1]);
    }

    #[test]
    fn java() {
        let program = "class C {\nC() {}\n@Override\nint size() {}\nvoid sort(int[] a) {} }";
        let test = "class T { void t() {
            assertEquals(2, new C().size());
            assertThrows(E.class, c::size);
            assertNotNull(new C());
            C.sort(row);
            assertEquals(1, row[0]);
            assertTrue(a.size() > 0); assertTrue(b); } }";
        assert_eq!(lines("C.java", program, test), [4, 4, 0, 5, 5, 0]);
    }

    #[test]
    fn ruby() {
        let test = "def test_it
            assert_equal 2, @stack.size
            assert_raises(Empty) { Stack.new.size }
            assert_nil other
        end";
        assert_eq!(lines("s.rb", "class Stack\ndef size; end\nend", test), [2, 2, 0, 0]);
    }
}
