//! Expressions over captured text. They are minijinja's, with `calc()` added and with
//! stricter operators.

mod operators;
mod returned;
mod rewrite;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use gradeline_console::language::Language;
use gradeline_text::yaml::Problem;
use minijinja::machinery::{CodeGenerator, Instruction, parse_expr};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};

use super::calc::calc;
use super::mismatch::shortened;
use crate::value::Value as Returned;

const MAX_LENGTH: usize = 2_000;

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_function("calc", |text: Value| {
        let text = text.to_string();
        let value = calc(&text).map(returned::whole);
        value.map_err(|why| {
            let detail = format!("\"{}\" can't be calculated, as {why}", shortened(&text));
            Error::new(ErrorKind::InvalidOperation, detail)
        })
    });
    operators::install(&mut environment);
    environment
});

/// The names that an expression may use at some point of a test.
pub type Names = BTreeSet<String>;

/// The values captured so far in one run of a test.
#[derive(Debug, Clone, Default)]
pub struct Captures {
    values: BTreeMap<String, Value>,
    result: Option<Arc<CallResult>>,
}

/// What a test's call gave.
#[derive(Debug)]
pub(crate) struct CallResult {
    pub call: String,
    pub language: Language,
    pub value: Returned,
    pub printed: String,
}

impl Captures {
    pub(crate) fn set_result(&mut self, result: CallResult) {
        self.insert("result", returned::convert(&result.value, result.language, false));
        self.result = Some(Arc::new(result));
    }

    pub(crate) fn result(&self) -> Option<&CallResult> {
        self.result.as_deref()
    }

    pub fn set(&mut self, name: &str, value: &serde_json::Value) {
        self.insert(name, from_json(value));
    }

    pub(super) fn insert(&mut self, name: &str, value: Value) {
        self.values.insert(name.to_owned(), value);
    }
}

/// The value of a number's digits.
pub(super) fn number(digits: &str) -> Value {
    digits.parse().map_or_else(|_| Value::from(digits.parse::<f64>().ok()), returned::whole)
}

fn from_json(json: &serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::Number(number) => {
            number.as_i128().map_or_else(|| Value::from(number.as_f64()), Value::from)
        }
        Json::String(text) => Value::from(text),
        Json::Array(items) => Value::from(items.iter().map(from_json).collect::<Vec<_>>()),
        Json::Object(map) => Value::from_pairs(map.iter().map(|(key, v)| (key, from_json(v)))),
    }
}

#[derive(Debug, Clone)]
pub struct Expression {
    source: String,
    compiled: Arc<minijinja::Expression<'static, 'static>>,
    /// The values of the names that [`rewrite::rewrite`] made up.
    constants: Vec<Value>,
    /// The captures that it reads.
    pub(super) names: Names,
}

impl Expression {
    /// Refuses whatever would fail on every program, since that would fail every student.
    pub fn parse(source: &str, known: &Names) -> Result<Self, Vec<Problem>> {
        let invalid =
            |why: &str| vec![Problem::new(0..source.len(), format!("invalid expression: {why}"))];
        if source.len() > MAX_LENGTH {
            return Err(invalid(&format!("it is longer than {MAX_LENGTH} bytes")));
        }
        let (readable, mut constants) = (rewrite::with_large_numbers(source), Vec::new());
        let compile = |source: &str| {
            let compiled = ENVIRONMENT.compile_expression_owned(source.to_owned());
            compiled.map_err(|error| invalid(&describe(&error)))
        };
        let as_written = compile(&readable)?;
        let tree = parse_expr(&readable).map_err(|error| invalid(&describe(&error)))?;
        let compiled = compile(&rewrite::rewrite(&tree, &mut constants))?;
        let is_global = |name: &str| ENVIRONMENT.globals().any(|(global, _)| global == name);
        let mut names: Names = as_written.undeclared_variables(false).into_iter().collect();
        names.retain(|name| known.contains(name) || !is_global(name));
        let mut problems = unknown_operations(source, &readable);
        problems.extend(names.difference(known).map(|name| unknown_name(source, name, known)));
        if !problems.is_empty() {
            return Err(problems);
        }
        Ok(Self {
            source: source.trim().to_owned(),
            compiled: Arc::new(compiled),
            constants,
            names,
        })
    }

    /// The value as text, or a sentence on why there is none.
    pub fn render(&self, captures: &Captures) -> Result<String, String> {
        self.evaluate(captures).map(|value| value.to_string())
    }

    /// Checks it as an `assert`. The error is a sentence that shows the values of its names.
    pub fn check(&self, captures: &Captures) -> Result<(), String> {
        let holds = |captures: &Captures| self.evaluate(captures).map(|value| value.is_true());
        let verdict = holds(captures);
        if verdict == Ok(true)
            || self.with_keys_as_text(captures).is_some_and(|it| holds(&it) == Ok(true))
        {
            return Ok(());
        }
        verdict?;
        Err(format!("`{}` should be true, but is not{}.", self.source, self.values(captures)))
    }

    /// The value that `result` must equal, if that is all that it says.
    pub(crate) fn wanted_result(&self, language: Language) -> Option<Returned> {
        let rest = self.source.strip_prefix("result")?.trim_start().strip_prefix("==")?;
        crate::value::literal::parse(rest, language)
    }

    /// An expression that spells a key as text, as in `result | list == ["1"]`, may see it so.
    fn with_keys_as_text(&self, captures: &Captures) -> Option<Captures> {
        let CallResult { language, value, .. } = captures.result()?;
        let is_spelled = |(key, _): &(Returned, Returned)| {
            let text = returned::text_of(key, *language);
            self.constants.iter().any(|constant| constant.as_str() == Some(&text))
        };
        let has_one =
            |it: &Returned| matches!(it, Returned::Dict(pairs) if pairs.iter().any(is_spelled));
        value.holds(&has_one).then(|| {
            let mut captures = captures.clone();
            captures.insert("result", returned::convert(value, *language, true));
            captures
        })
    }

    fn evaluate(&self, captures: &Captures) -> Result<Value, String> {
        let constants =
            self.constants.iter().enumerate().map(|(at, it)| (format!("__{at}"), it.clone()));
        let captured = self.bound(captures).map(|(name, it)| (name.to_owned(), it.clone()));
        let why = match self.compiled.eval(Value::from_pairs(constants.chain(captured))) {
            Ok(value) if !value.is_undefined() => return Ok(value),
            Ok(_) => "it has no value".to_owned(),
            Err(error) => describe(&error),
        };
        Err(format!("`{}` can't be worked out{}: {why}.", self.source, self.values(captures)))
    }

    fn bound<'a>(&'a self, captures: &'a Captures) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.names.iter().filter_map(|name| Some((name.as_str(), captures.values.get(name)?)))
    }

    fn values(&self, captures: &Captures) -> String {
        let shown: Vec<String> = self
            .bound(captures)
            .map(|(name, value)| format!("{name} = {}", shortened(&format!("{value:?}"))))
            .collect();
        if shown.is_empty() { String::new() } else { format!(" (with {})", shown.join(", ")) }
    }
}

fn describe(error: &Error) -> String {
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}

fn problem_at(source: &str, name: &str, message: String) -> Problem {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut starts = source.match_indices(name).map(|(at, _)| at);
    let whole = |at: &usize| {
        !source[..*at].ends_with(in_name) && !source[at + name.len()..].starts_with(in_name)
    };
    Problem::new(starts.find(whole).map_or(0..source.len(), |at| at..at + name.len()), message)
}

fn unknown_name(source: &str, name: &str, known: &Names) -> Problem {
    if name == super::write::TO_FILL_IN {
        return problem_at(source, name, "this input is still to be filled in".to_owned())
            .help("write an expression over the captures that gives it, or use a `player`");
    }
    let problem = problem_at(source, name, format!("unknown name `{name}`"));
    let filter = match name {
        "len" => "length",
        "str" => "string",
        other => other,
    };
    if source.contains(&format!("{name}(")) {
        if is_defined(filter, "filter") {
            return problem.help(format!("write it as a filter: `value | {filter}`"));
        }
        problem.suggest(name, ["calc", "range"])
    } else if name == "result" {
        problem.help("only an `assert` beside a `call` that returns has a `result`")
    } else if known.is_empty() {
        problem.help(format!("capture it first, as `{{{{{name}}}}}`"))
    } else {
        problem.suggest(name, known.iter().map(String::as_str))
    }
}

/// minijinja looks filters, tests and methods up only when it reaches them.
fn unknown_operations(source: &str, readable: &str) -> Vec<Problem> {
    let Ok(tree) = parse_expr(readable) else { return Vec::new() };
    let mut generator = CodeGenerator::new("expression", readable);
    generator.compile_expr(&tree);
    let (instructions, _) = generator.finish();
    let unknown = |kind, name| problem_at(source, name, format!("unknown {kind} `{name}`"));
    (0..)
        .map_while(|index| instructions.get(index))
        .filter_map(|instruction| match instruction {
            Instruction::ApplyFilter(name, ..) if !is_defined(name, "filter") => {
                Some(unknown("filter", name))
            }
            Instruction::PerformTest(name, ..) if !is_defined(name, "test") => {
                Some(unknown("test", name))
            }
            Instruction::CallMethod(name, ..) => {
                Some(unknown("method", name).help("values have filters instead: `text | lower`"))
            }
            _ => None,
        })
        .collect()
}

fn is_defined(name: &str, kind: &str) -> bool {
    ENVIRONMENT
        .compile_expression_owned(format!("name is {kind}"))
        .and_then(|question| question.eval(Value::from_pairs([("name", name)])))
        .is_ok_and(|answer| answer.is_true())
}
