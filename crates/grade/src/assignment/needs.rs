//! Checks the tests against each other: ids are unique, and `needs` is known and has no cycle.

use std::collections::BTreeMap;

use gradeline_text::yaml::{Node, Problem, Reader};

/// Works on the nodes, so that a test with some other mistake still counts as being there.
pub(super) fn check(reader: &mut Reader, tests: &[Node]) {
    let mut index_of = BTreeMap::new();
    for (index, test) in tests.iter().enumerate() {
        let Some((node, id)) = test.get("id").and_then(|node| Some((node, node.text()?.trim())))
        else {
            continue;
        };
        let first = *index_of.entry(id).or_insert(index);
        if first != index {
            let problem = Problem::new(node.span.clone(), format!("duplicate test id `{id}`"));
            reader.note(problem.help(format!("test number {} has it already", first + 1)));
        }
    }
    let mut edges = vec![Vec::new(); tests.len()];
    for (test, edges) in tests.iter().zip(&mut edges) {
        for need in test.get("needs").map_or(&[][..], Node::items) {
            match need.text().map(|id| index_of.get(id)) {
                Some(Some(index)) => edges.push((*index, need)),
                Some(None) => reader.unknown(need, "test id", index_of.keys().copied()),
                None => {}
            }
        }
    }
    report_cycles(reader, tests, &edges);
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    OnPath,
    Done,
}

/// Depth first, with a stack of its own: a chain may be as long as the file.
fn report_cycles(reader: &mut Reader, tests: &[Node], edges: &[Vec<(usize, &Node)>]) {
    const MAX_NAMED: usize = 20;
    let id = |index: usize| tests[index].get("id").and_then(Node::text).unwrap_or_default();
    let mut visits = vec![Visit::NotYet; tests.len()];
    for root in 0..tests.len() {
        if visits[root] != Visit::NotYet {
            continue;
        }
        let mut path = vec![(root, edges[root].iter())];
        while let Some((index, remaining)) = path.last_mut() {
            visits[*index] = Visit::OnPath;
            match remaining.next() {
                Some((next, _)) if visits[*next] == Visit::NotYet => {
                    path.push((*next, edges[*next].iter()));
                }
                Some((next, node)) if visits[*next] == Visit::OnPath => {
                    let cycle =
                        path.iter().map(|(index, _)| *index).skip_while(|index| index != next);
                    let ids: Vec<&str> = cycle.take(MAX_NAMED).chain([*next]).map(id).collect();
                    reader.complain(node, format!("a cycle in `needs`: {}", ids.join(" -> ")));
                }
                Some(_) => {}
                None => {
                    visits[*index] = Visit::Done;
                    path.pop();
                }
            }
        }
    }
}
