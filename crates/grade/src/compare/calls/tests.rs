use gradeline_console::clock::Seed;
use gradeline_console::language::Language::{self, Java, Python, Ruby};

use super::command::to_repeat;
use super::example::Example;
use super::source::ModelSource;
use super::vary::{self, Context, Draw};
use crate::compare::console::literals::Literals;
use crate::value::Value;

fn parse(call: &str, language: Language) -> Example {
    Example::parse(call, language, &["f", "Stack", "push"].map(String::from).into()).unwrap()
}

/// 300 sets of arguments like those of the examples, for a Python model with this source.
fn made_up(model: &str, calls: &[&str]) -> Vec<Vec<Value>> {
    let examples: Vec<_> = calls.iter().map(|call| parse(call, Python)).collect();
    let source = ModelSource::new(&[("a.py".into(), model.into())], Python);
    let literals = &Literals::of(&source.reached_from(&examples[0].names));
    let context = Context { literals, is_predicate: false, is_inner: false };
    let row = vary::arguments(&Vec::from_iter(&examples), &examples, context);
    (0..300)
        .map(|number| row.draw(&mut Draw::new(Seed::new(1).for_part(&number.to_string()))))
        .collect()
}

fn numbers(list: &Value) -> Vec<f64> {
    list.items().unwrap().iter().map(|it| it.as_float().unwrap()).collect()
}

fn texts(all: &[Vec<Value>]) -> Vec<&str> {
    all.iter()
        .map(|row| if let Value::Text(text) = &row[0] { text.as_str() } else { panic!() })
        .collect()
}

#[test]
fn only_the_arguments_of_the_programs_functions_are_holes() {
    for (language, call, wanted) in [
        (
            Python,
            "round(f(3, key=lambda x: x + 1, n=-2)[0], 2)",
            "round(f(7, key=lambda x: x + 1, n=7)[0], 2)",
        ),
        (Python, "s = Stack(1)\nn = 2\ns.push(Stack(3))", "s = Stack(7)\nn = 7\ns.push(Stack(7))"),
        (Ruby, "Stack.new(1).push(2, by: 3).first(4)", "Stack.new(7).push(7, by: 7).first(4)"),
        (Java, "int n = 1; new Stack(2L).push(3.5f)", "int n = 7; new Stack(7L).push(7f)"),
    ] {
        assert_eq!(parse(call, language).with(&vec![Value::Int(7.into()); 3]), wanted);
    }
}

#[test]
fn javas_lists_keep_their_spelling() {
    let example = parse("f(new long[][] {{1L}}, new ArrayList<>(List.of(1)))", Java);
    let list = Value::List(vec![Value::Int(2.into()), Value::Int(3.into())]);
    let call = example.with(&[Value::List(vec![list.clone(), Value::List(Vec::new())]), list]);
    assert_eq!(call, "f(new long[][] {{2L, 3L}, {}}, new ArrayList<>(List.of(2, 3)))");
}

#[test]
fn coins_keep_falling_to_one() {
    let all = made_up("", &["f(41, [25, 10, 5, 1])", "f(0, [5, 1])"]);
    for row in &all {
        let coins = numbers(&row[1]);
        assert!(coins.is_sorted_by(|a, b| a > b) && coins.last() == Some(&1.0), "{coins:?}");
        assert!((0.0..=41.0).contains(&row[0].as_float().unwrap()));
    }
    assert!(all.iter().any(|row| numbers(&row[1]).len() == 1));
    assert!(all.iter().any(|row| row[1].items().unwrap().contains(&row[0])));
}

#[test]
fn a_count_stays_within_the_length_and_repeats_are_sought() {
    let all = made_up("", &["f([4, 9, 4, 2, 7], 4)", "f([3, 8], 1)"]);
    assert!(all.iter().all(|row| row[1].as_float().unwrap() <= numbers(&row[0]).len() as f64));
    assert!(all.iter().any(|row| matches!(numbers(&row[0])[..], [a, b] if a == b)));
}

#[test]
fn records_keep_their_labels_and_distinct_fields() {
    let all = made_up("", &[r#"f([("B", 35), ("A", 18), ("B", 23)])"#, r#"f([("A", 19)])"#]);
    for people in all.iter().map(|row| row[0].items().unwrap()) {
        let field = |at: usize| people.iter().map(move |it| it.items().unwrap()[at].source(Python));
        assert!(field(0).all(|label| label == "\"A\"" || label == "\"B\""));
        assert_eq!(field(1).collect::<std::collections::HashSet<_>>().len(), people.len());
    }
    assert!(all.iter().any(|row| row[0] == Value::List(Vec::new())));
}

#[test]
fn a_matrix_stays_rectangular_and_a_key_stays_in_its_table() {
    for row in made_up("", &["f([[1, 2, 3], [9, 5, 5]])", "f([[4], [2], [6]])"]) {
        let widths: Vec<_> = row[0].items().unwrap().iter().map(|it| numbers(it).len()).collect();
        assert!(widths.iter().all(|it| *it == widths[0] && *it > 0), "{row:?}");
    }
    for row in
        made_up("", &["f('tea', {'tea': 2, 'jam': 3})", "f('egg', {'ham': 4, 'egg': 1, 'pie': 4})"])
    {
        assert!(
            matches!(&row[1], Value::Dict(pairs) if pairs.iter().any(|it| it.0 == row[0])),
            "{row:?}"
        );
    }
}

#[test]
fn the_limits_of_the_function_are_tried_and_no_others() {
    let model = "PASS = 60\ndef f(n):\n  return n >= PASS\ndef other(n):\n  return n > 200";
    let all: Vec<_> =
        made_up(model, &["f(30)", "f(45)"]).iter().map(|row| row[0].as_float().unwrap()).collect();
    assert!([59.0, 60.0, 61.0].iter().all(|it| all.contains(it)));
    assert!(all.iter().all(|it| (1.0..=61.0).contains(it)));
}

#[test]
fn texts_keep_their_form() {
    let date = regex::Regex::new(r"^20[12]\d-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])$").unwrap();
    assert!(
        texts(&made_up("", &["f('2019-01-31')", "f('2024-12-05')"]))
            .iter()
            .all(|it| date.is_match(it))
    );
    let name = regex::Regex::new(r"^[A-Z][a-z]* [A-Z][a-z]*$").unwrap();
    assert!(
        texts(&made_up("", &["f('Red Fox')", "f('Snowy Owl')"])).iter().all(|it| name.is_match(it))
    );
    let model = "def f(op):\n  if op == 'add':\n    return 1\n  if op == 'undo':\n    return 2";
    let all = made_up(model, &["f('add')"]);
    assert_eq!(
        texts(&all).into_iter().collect::<std::collections::BTreeSet<_>>(),
        ["add", "undo"].into()
    );
}

#[test]
fn a_command_repeats_the_call() {
    let command = |call, entry, language| to_repeat(&[call], entry, language).unwrap();
    assert_eq!(
        command("a = [1]; f(a, 'x')", "lab.py", Python),
        r"python3 -c 'from lab import *; a = [1]; print(repr(f(a, '\''x'\'')))'"
    );
    assert_eq!(command("f(1)", "lab.rb", Ruby), "ruby -r './lab.rb' -e 'p(f(1))'");
    assert_eq!(
        command("f(g(1), s.size())", "Main.java", Java),
        "echo 'Main.f(Main.g(1), s.size())' | jshell *.java"
    );
}
