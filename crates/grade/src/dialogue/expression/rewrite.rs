//! minijinja's operators can't be replaced, so an expression is written again with calls of
//! [`super::operators`] in their place.

use std::borrow::Cow;
use std::sync::LazyLock;

use minijinja::Value;
use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use regex::{Captures, Regex};

/// A string, a name or float, or else a whole number that minijinja's lexer may refuse.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?s)"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(?<digits>[0-9]{38,})(?<more>[\w.]*)|[\w.]+"#;
    Regex::new(pattern).expect("it is valid")
});

pub(super) fn with_large_numbers(source: &str) -> Cow<'_, str> {
    TOKEN.replace_all(source, |token: &Captures| match token.name("digits") {
        Some(digits) if token["more"].is_empty() => format!("__whole('{}')", digits.as_str()),
        _ => token[0].to_owned(),
    })
}

/// Source that means the same, once the names `__0`, `__1` and so on stand for `constants`.
pub(super) fn rewrite(expression: &Expr, constants: &mut Vec<Value>) -> String {
    let mut of = |inner: &Expr| rewrite(inner, constants);
    match expression {
        Expr::Var(variable) => variable.id.to_owned(),
        Expr::Const(constant) => {
            constants.push(constant.value.clone());
            format!("__{}", constants.len() - 1)
        }
        Expr::Slice(it) => {
            let bounds = [&it.start, &it.stop, &it.step].map(|it| it.as_ref().map(&mut of));
            format!("({})[{}]", of(&it.expr), bounds.map(Option::unwrap_or_default).join(":"))
        }
        Expr::UnaryOp(it) => match it.op {
            UnaryOpKind::Not => format!("(not {})", of(&it.expr)),
            UnaryOpKind::Neg => format!("__calculate(0, '-', {})", of(&it.expr)),
        },
        Expr::BinOp(it) => {
            let (left, right) = (of(&it.left), of(&it.right));
            match operator(&it.op) {
                (Some(function), sign) => format!("{function}({left}, '{sign}', {right})"),
                (None, sign) => format!("({left} {sign} {right})"),
            }
        }
        Expr::Compare(it) => {
            let first = of(&it.expr);
            let links =
                it.ops.iter().map(|link| format!(", '{}', {}", sign(&link.op), of(&link.expr)));
            format!("__compare({first}{})", links.collect::<String>())
        }
        Expr::IfExpr(it) => {
            let otherwise = it.false_expr.as_ref().map(|it| format!(" else {}", of(it)));
            let (value, condition) = (of(&it.true_expr), of(&it.test_expr));
            format!("({value} if {condition}{})", otherwise.unwrap_or_default())
        }
        Expr::Filter(it) => {
            let subject = it.expr.as_ref().map(&mut of).unwrap_or_default();
            format!("({subject} | {}({}))", it.name, arguments(&it.args, &mut of))
        }
        Expr::Test(it) => {
            format!("({} is {}({}))", of(&it.expr), it.name, arguments(&it.args, &mut of))
        }
        Expr::GetAttr(it) => format!("{}.{}", of(&it.expr), it.name),
        Expr::GetItem(it) => format!("{}[{}]", of(&it.expr), of(&it.subscript_expr)),
        Expr::Call(it) => format!("{}({})", of(&it.expr), arguments(&it.args, &mut of)),
        Expr::List(it) => {
            format!("[{}]", it.items.iter().map(|it| of(it) + ",").collect::<String>())
        }
        Expr::Tuple(it) => {
            format!("({})", it.items.iter().map(|it| of(it) + ",").collect::<String>())
        }
        Expr::Map(it) => {
            let entries = it.keys.iter().zip(&it.values).map(|(k, v)| of(k) + ": " + &of(v));
            format!("{{{} }}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

fn arguments(arguments: &[CallArg], of: &mut impl FnMut(&Expr) -> String) -> String {
    let written = arguments.iter().map(|argument| match argument {
        CallArg::Pos(value) => of(value),
        CallArg::Kwarg(name, value) => format!("{name}={}", of(value)),
        CallArg::PosSplat(value) => format!("*{}", of(value)),
        CallArg::KwargSplat(value) => format!("**{}", of(value)),
    });
    written.collect::<Vec<_>>().join(", ")
}

/// The function that stands in for an operator, if any, and its sign.
fn operator(kind: &BinOpKind) -> (Option<&'static str>, &'static str) {
    let (compare, calculate) = (Some("__compare"), Some("__calculate"));
    match kind {
        BinOpKind::Eq => (compare, "=="),
        BinOpKind::Ne => (compare, "!="),
        BinOpKind::Lt => (compare, "<"),
        BinOpKind::Lte => (compare, "<="),
        BinOpKind::Gt => (compare, ">"),
        BinOpKind::Gte => (compare, ">="),
        BinOpKind::In => (compare, "in"),
        BinOpKind::Add => (calculate, "+"),
        BinOpKind::Sub => (calculate, "-"),
        BinOpKind::Mul => (calculate, "*"),
        BinOpKind::Div => (calculate, "/"),
        BinOpKind::FloorDiv => (calculate, "//"),
        BinOpKind::Rem => (calculate, "%"),
        BinOpKind::Pow => (calculate, "**"),
        BinOpKind::ScAnd => (None, "and"),
        BinOpKind::ScOr => (None, "or"),
        BinOpKind::Concat => (None, "~"),
    }
}

fn sign(kind: &CompareOpKind) -> &'static str {
    match kind {
        CompareOpKind::Eq => "==",
        CompareOpKind::Ne => "!=",
        CompareOpKind::Lt => "<",
        CompareOpKind::Lte => "<=",
        CompareOpKind::Gt => ">",
        CompareOpKind::Gte => ">=",
        CompareOpKind::In => "in",
        CompareOpKind::NotIn => "not in",
    }
}
