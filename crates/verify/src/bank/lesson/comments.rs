//! Finds the outputs that a block shows in its comments, and the statement that each belongs to.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::{Node, Point};

use super::block::{Block, Pairing};
use super::comment::{self, Lead};
use super::passage::{Line, Passage, Shows};
use super::python::expression;
use crate::bank::claim::{Effect, Kind};
use crate::bank::syntax_tree::{children, parse_python};
use crate::bank::tree::MAX_DEPTH;

/// After a call of one of these, `# =>` tends to show the changed object, and not the result.
const CHANGING_METHODS: [&str; 11] = [
    "append", "extend", "insert", "remove", "sort", "reverse", "clear", "update", "add", "discard",
    "shuffle",
];

#[derive(Clone, Copy, Default)]
struct Context {
    /// In a function, a loop or a branch, so it may rightly never run.
    is_conditional: bool,
    is_in_try: bool,
}

#[derive(Clone, Copy)]
struct Statement<'t> {
    node: Node<'t>,
    context: Context,
}

/// Rows of comments that may show a statement's output.
struct Shown<'a, 't> {
    owner: Statement<'t>,
    /// `None` for a string in triple quotes.
    lead: Option<Lead>,
    rows: Range<usize>,
    lines: Vec<Line<'a>>,
}

struct Code<'a, 't> {
    text: &'t str,
    lines: &'t [Line<'a>],
    /// The column and text of the comment on each row.
    comments: BTreeMap<usize, (usize, &'t str)>,
    /// The statements that end on each row, the outermost first.
    ending: BTreeMap<usize, Vec<Statement<'t>>>,
}

/// Moves the outputs out of the block's code and into its parts, so that an update of one leaves
/// the code as it was. `lines` are those of the code, in the file.
pub(super) fn extract(block: &mut Block, lines: &[Line]) {
    let text = block.code.clone();
    let may_have_any = ["#", "\"\"\"", "'''"].iter().any(|mark| text.contains(mark));
    let is_wanted = may_have_any && block.skip.is_none() && text.lines().count() == lines.len();
    let Some(tree) = is_wanted.then(|| parse_python(&text)).flatten() else { return };
    if tree.root_node().has_error() {
        return;
    }
    let mut code = Code { text: &text, lines, comments: BTreeMap::new(), ending: BTreeMap::new() };
    code.collect(tree.root_node(), Context::default(), 0);
    let found: Vec<Shown> = code.ending.keys().filter_map(|&row| code.shown_after(row)).collect();

    let mut rows: Vec<Option<&str>> = text.lines().map(Some).collect();
    for (shown, row) in found.iter().flat_map(|it| it.rows.clone().map(move |row| (it, row))) {
        let comment = code.comments.get(&row).filter(|_| row == last_row(shown.owner.node));
        rows[row] = comment.and_then(|&(column, _)| Some(rows[row]?[..column].trim_end()));
    }
    let kept: Vec<usize> = (0..rows.len()).filter(|&row| rows[row].is_some()).collect();
    for shown in &found {
        let Point { row, column } = shown.owner.node.start_position();
        let (start, end) = (kept.partition_point(|&it| it < row), last_row(shown.owner.node));
        let statement: Vec<&str> = rows[row..=end].iter().flatten().copied().collect();
        let (mut part, catches) = code.part(shown);
        let action = if catches { "catch" } else { "watch" };
        part.code = format!("# {action} {} {column}\n{}\n", start + 1, statement.join("\n").trim());
        block.parts.push(part);
    }
    block.code = rows.iter().flatten().flat_map(|row| [row, "\n"]).collect();
}

/// A compound statement's node also takes in the comments below it.
fn last_row(mut node: Node) -> usize {
    while let Some(last) = node.children(&mut node.walk()).filter(|it| !it.is_extra()).last() {
        node = last;
    }
    node.end_position().row
}

impl<'a, 't> Code<'a, 't> {
    fn collect(&mut self, node: Node<'t>, mut context: Context, depth: usize) {
        match node.kind() {
            "function_definition"
            | "if_statement"
            | "for_statement"
            | "while_statement"
            | "match_statement" => context.is_conditional = true,
            "try_statement" => context.is_in_try = true,
            _ => {}
        }
        for child in node.named_children(&mut node.walk()).filter(|_| depth < MAX_DEPTH) {
            let Point { row, column } = child.start_position();
            if child.kind() == "comment" {
                self.comments.insert(row, (column, self.text[child.byte_range()].trim_end()));
                continue;
            }
            if matches!(node.kind(), "module" | "block") && !child.is_extra() {
                let statement = Statement { node: child, context };
                self.ending.entry(last_row(child)).or_default().push(statement);
            }
            self.collect(child, context, depth + 1);
        }
    }

    /// The comment on a row: its kind, and its line from where its text starts.
    fn comment(&self, row: usize) -> Option<(Lead, Line<'a>)> {
        let ((_, text), line) = (self.comments.get(&row)?, self.lines.get(row)?);
        let before = line.text.trim_end().strip_suffix(text)?;
        let (lead, length) = comment::lead(text);
        Some((lead, line.after(before.len() + length)))
    }

    fn comment_alone(&self, row: usize) -> Option<(Lead, Line<'a>)> {
        self.comment(row).filter(|_| self.lines[row].text.trim_start().starts_with('#'))
    }

    fn shown_after(&self, row: usize) -> Option<Shown<'a, 't>> {
        let innermost = *self.ending[&row].last()?;
        let beside = self.comment(row).filter(|(lead, line)| match lead {
            Lead::Exact | Lead::Arrow | Lead::Label => true,
            _ => self.is_print(innermost) || comment::exception(line.text).is_some(),
        });
        let beside = beside.map(|(lead, line)| Shown {
            owner: innermost,
            lead: Some(lead),
            rows: row..row + 1,
            lines: vec![line],
        });
        let below = self.string_below(row, innermost).or_else(|| self.comments_below(row));
        let is_marked = |it: &Shown| !matches!(it.lead, Some(Lead::Hint | Lead::None));
        match (beside, below) {
            (Some(beside), Some(below)) if is_marked(&beside) && beside.lead == below.lead => {
                let lines = [beside.lines, below.lines].concat();
                Some(Shown { rows: row..below.rows.end, lines, ..beside })
            }
            (Some(beside), Some(below)) if is_marked(&below) && !is_marked(&beside) => Some(below),
            (beside, below) => beside.or(below),
        }
        .filter(|shown| shown.lines.iter().any(|line| !line.is_blank()))
    }

    fn comments_below(&self, row: usize) -> Option<Shown<'a, 't>> {
        let start = row + 1 + usize::from(self.lines.get(row + 1)?.is_blank());
        let (lead, first) = self.comment_alone(start)?;
        let statements = &self.ending[&row];
        let is_level = |it: &&Statement| it.node.start_position().column == self.comments[&start].0;
        let owner = *statements.iter().rfind(is_level).or(statements.last())?;
        let is_plain = matches!(lead, Lead::Hint | Lead::None);
        if is_plain && (start > row + 1 || !self.is_print(*statements.last()?)) {
            return None;
        }
        // A label on a line of its own heads plain comments.
        let is_heading = lead == Lead::Label && first.is_blank();
        let continues = |(other, _): &(Lead, Line)| match lead {
            Lead::Label if is_heading => *other == Lead::None,
            Lead::None => *other == lead && comment::value(first.text).is_none(),
            _ => *other == lead,
        };
        let more = (start + 1..).map_while(|row| self.comment_alone(row).filter(continues));
        let mut lines: Vec<Line> = [first].into_iter().chain(more.map(|(_, it)| it)).collect();
        let rows = start..start + lines.len();
        lines.drain(..usize::from(is_heading));
        Some(Shown { owner, lead: Some(lead), rows, lines })
    }

    /// pytest-examples puts a long output in triple quotes, just below its `print`.
    fn string_below(&self, row: usize, owner: Statement<'t>) -> Option<Shown<'a, 't>> {
        let opening = self.lines.get(row + 1).filter(|_| self.is_print(owner))?;
        let quotes = Some(opening.text.trim()).filter(|it| matches!(*it, "\"\"\"" | "'''"))?;
        let next = std::iter::successors(owner.node.next_named_sibling(), Node::next_named_sibling)
            .find(|node| !node.is_extra())?;
        let end = expression(next).filter(|it| it.kind() == "string")?.end_position().row;
        let inside =
            self.lines.get(row + 2..end).filter(|_| self.lines[end].text.trim() == quotes)?;
        let lines = inside.iter().map(|line| line.inside(opening.indent())).collect();
        Some(Shown { owner, lead: None, rows: row + 1..end + 1, lines })
    }

    /// The last name in what a statement calls.
    fn called(&self, statement: Statement) -> Option<&'t str> {
        let call = expression(statement.node).filter(|it| it.kind() == "call")?;
        self.text[children(call).first()?.byte_range()].rsplit('.').next()
    }

    fn is_print(&self, statement: Statement) -> bool {
        matches!(self.called(statement), Some("print" | "pprint"))
    }

    /// The claim in a comment, and whether it says that the statement raises.
    fn part(&self, shown: &Shown) -> (Block, bool) {
        let Shown { owner, lead, ref lines, .. } = *shown;
        let kind = Kind::Part { is_exact: matches!(lead, None | Some(Lead::Exact)) };
        let mut part = Block::new(self.lines[shown.rows.start].number, kind, String::new());
        let margin = lines.iter().find(|line| !line.is_blank()).unwrap_or(&lines[0]).margin();
        part.show(Passage::new(Shows::Output, lines[0].start, lines, margin.to_owned()));
        let text = part.claim.as_ref().map(Effect::text).unwrap_or_default();
        let has_traceback = part.claim.as_ref().is_some_and(|claim| claim.error.is_some());
        let (value, exception) = (comment::value(&text), comment::exception(&text));

        let is_prose = value.or(exception).is_none()
            && text.contains(' ')
            && !text.contains(['(', '<', '[', '{']);
        let is_simple = expression(owner.node).is_some();
        let changes = self.called(owner).is_some_and(|name| CHANGING_METHODS.contains(&name));
        let is_doubtful = !self.is_print(owner) && (changes || is_prose && is_simple);
        part.pairing = match lead {
            Some(Lead::Arrow) if is_doubtful => Pairing::Possible,
            Some(Lead::Exact | Lead::Arrow) if owner.context.is_conditional => Pairing::Likely,
            Some(Lead::Exact | Lead::Arrow) if is_simple => Pairing::Certain,
            Some(Lead::Exact | Lead::Arrow) => Pairing::Likely,
            None | Some(Lead::Label) => Pairing::Plausible,
            Some(Lead::Hint | Lead::None) if value.is_some() => Pairing::Plausible,
            Some(Lead::Hint | Lead::None) => Pairing::Possible,
        };
        part.is_tentative = !matches!(lead, Some(Lead::Exact | Lead::Arrow));
        part.is_protected = part.is_tentative && lead.is_some();
        // A remark may no longer be true of another value.
        part.is_protected |= lead == Some(Lead::Arrow) && value.is_some_and(|it| it != text.trim());
        (part, (exception.is_some() || has_traceback) && !owner.context.is_in_try)
    }
}
