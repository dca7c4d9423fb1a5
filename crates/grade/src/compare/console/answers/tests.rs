use gradeline_results::ReasonKind::{self, DiffersFromModel, NotObserved};

use super::*;
use crate::assignment::RunInput;

/// Compares two programs that read one line. `words` are those in their sources.
fn compare(
    inputs: &[String],
    words: &str,
    model: impl Fn(&str) -> String,
    student: impl Fn(&str) -> String,
) -> Option<(String, ReasonKind)> {
    let run = |line: &String, printed: String| Recording {
        input: RunInput { args: Vec::new(), lines: vec![line.clone()] },
        turns: vec!["Input: ".to_owned(), printed + "\n"],
        exit_code: Some(0),
        files: BTreeMap::new(),
    };
    let words = &words.split(' ').chain(["input"]).map(str::to_owned).collect();
    let model: Vec<_> = inputs.iter().map(|it| run(it, model(it))).collect();
    let student: Vec<_> = inputs.iter().map(|it| Some(run(it, student(it)))).collect();
    let comparison = Comparison {
        model: &model,
        student: &student,
        model_words: words,
        student_words: words,
        tolerance: None,
        any_order: false,
        any_exit: false,
    };
    comparison.differences().into_iter().next().map(|(case, why)| (inputs[case].clone(), why.kind))
}

/// The first number from 1 to 30 on which they differ.
fn on_numbers(
    words: &str,
    model: impl Fn(i64) -> String,
    student: impl Fn(i64) -> String,
) -> Option<(i64, ReasonKind)> {
    let (inputs, number): (Vec<_>, _) =
        ((1..=30).map(|it| it.to_string()).collect(), |it: &str| it.parse().unwrap());
    compare(&inputs, words, |it| model(number(it)), |it| student(number(it)))
        .map(|(at, kind)| (number(&at), kind))
}

fn on_text(
    words: &str,
    model: impl Fn(&str) -> String,
    student: impl Fn(&str) -> String,
) -> Option<ReasonKind> {
    let inputs = ["cat", "Dog", "it is", "the red fox", "a b", "output", "well, yes!", "up  down"];
    compare(&inputs.map(String::from), words, model, student).map(|it| it.1)
}

fn pick(is: bool, yes: &str, no: &str) -> String {
    if is { yes } else { no }.to_owned()
}

fn list(numbers: impl Iterator<Item = i64>, glue: &str) -> String {
    numbers.map(|it| it.to_string()).collect::<Vec<_>>().join(glue)
}

#[test]
fn an_answer_may_stand_in_any_words_but_must_be_right() {
    let check = |student: fn(i64) -> String| {
        on_numbers("squared is", |n| format!("{n} squared is {}", n * n * 7), student)
    };
    assert_eq!(check(|n| (n * n * 7).to_string()), None);
    assert_eq!(check(|n| format!("Step 1 of 1\n7 * {n} * {n} = {}.0", n * n * 7)), None);
    assert_eq!(
        check(|n| format!(
            "{n}: {}",
            if n == 12 { "1,008".to_owned() } else { (n * n * 7).to_string() }
        )),
        None
    );
    assert_eq!(
        check(|n| format!("Result: {}", n * n * 7 + i64::from(n == 9))),
        Some((9, DiffersFromModel))
    );
    assert_eq!(check(|n| format!("{0}\n{0}\n{0}", n * n * 7)), Some((1, DiffersFromModel)));
    assert_eq!(check(|_| String::new()), Some((1, DiffersFromModel)));
}

#[test]
fn named_answers_may_change_places_but_not_names() {
    let check = |student: fn(i64) -> String| {
        on_numbers("min max", |n| format!("min: {}, max: {}", n / 2, n * 3), student)
    };
    assert_eq!(check(|n| format!("The max is {}\nThe min is {}", n * 3, n / 2)), None);
    assert_eq!(check(|n| format!("{} {}", n / 2, n * 3)), None);
    assert_eq!(check(|n| format!("{} {}", n * 3, n / 2)), Some((1, DiffersFromModel)));
    assert_eq!(
        check(|n| format!("The min is {}\nThe max is {}", n * 3, n / 2)),
        Some((1, DiffersFromModel))
    );
}

#[test]
fn a_list_may_be_laid_out_in_any_way_but_not_be_longer() {
    let model = |n| {
        (1..=n)
            .filter(|it| n % it == 0)
            .map(|it| format!("Divisor: {it}"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let check = |student: fn(i64) -> String| on_numbers("divisor", model, student);
    assert_eq!(
        check(|n| format!("{n} has [{}]", list((1..=n).filter(|it| n % it == 0), ", "))),
        None
    );
    assert_eq!(
        check(|n| list((0..=n).filter(|it| *it == 0 || n % it == 0), " ")),
        Some((1, DiffersFromModel))
    );
}

#[test]
fn outcomes_need_words_of_their_own() {
    let model = |n| pick(n % 4 == 0, "Leap year", "Not a leap year");
    let check = |student: fn(i64) -> String| on_numbers("leap year not a", model, student);
    assert_eq!(check(|n| pick(n % 4 == 0, "It is a leap year", "It is a common year")), None);
    assert_eq!(check(|n| pick(n % 4 == 0, "True", &pick(n % 2 == 0, "Nearly", "False"))), None);
    assert_eq!(check(|n| pick(n % 4 == 0 && n != 20, "sim", "nao")), Some((20, DiffersFromModel)));
    assert_eq!(
        check(|n| pick(n % 4 != 0, "That is a leap year", "That isn't a leap year")),
        Some((1, DiffersFromModel))
    );
    assert_eq!(check(|n| pick(n % 4 == 0, "Leap year", "")), Some((1, DiffersFromModel)));
    assert_eq!(check(|n| pick(n % 4 == 0, "yes\nyes\nyes", "no")), Some((4, DiffersFromModel)));
    assert_eq!(check(|_| "Done".to_owned()).map(|it| it.1), Some(DiffersFromModel));
}

#[test]
fn plurals_and_words_for_zero_are_wording() {
    let model = |n: i64| format!("{} {}", n / 10, pick(n / 10 == 1, "box", "boxes"));
    assert_eq!(on_numbers("box boxes", model, |n| format!("Boxes: {}", n / 10)), None);
    let in_words = |n: i64| pick(n < 10, "No boxes", &format!("Boxes: {}", n / 10));
    assert_eq!(on_numbers("box boxes", model, in_words), None);
    assert_eq!(on_numbers("no boxes", in_words, model), None);
}

#[test]
fn a_person_decides_on_rounding() {
    let model = |n| format!("{:.2}", n as f64 / 7.0);
    assert_eq!(on_numbers("", model, |n| format!("{:.4}", n as f64 / 7.0)), Some((1, NotObserved)));
    assert_eq!(
        on_numbers("", model, |n| format!("{:.2}", (n / 7) as f64)),
        Some((1, DiffersFromModel))
    );
}

#[test]
fn a_drawing_is_compared_row_by_row() {
    let stairs = |n: i64, pad: usize| {
        (1..=n as usize)
            .map(|it| format!("{:>1$} ", "#".repeat(it), n as usize + pad))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(on_numbers("", |n| stairs(n, 0), |n| format!("Here:\n{}\nBye", stairs(n, 0))), None);
    assert_eq!(on_numbers("", |n| stairs(n, 0), |n| stairs(n, 1)), Some((1, DiffersFromModel)));
}

#[test]
fn text_from_the_input_is_an_answer() {
    let backwards = |text: &str| text.split(' ').rev().collect::<Vec<_>>().join(" ");
    let check = |student: &dyn Fn(&str) -> String| {
        on_text("output the sentence is", |it| format!("Output: {}", backwards(it)), student)
    };
    assert_eq!(check(&|it| format!("The sentence is: {}", backwards(it))), None);
    assert_eq!(check(&|it| format!("Output: {it}")), Some(DiffersFromModel));
    assert_eq!(check(&|it| backwards(it).to_lowercase()), Some(DiffersFromModel));
    assert_eq!(check(&|it| backwards(it).replace('!', "")), Some(DiffersFromModel));
    assert_eq!(on_text("", |it| it.replace(' ', "..."), str::to_owned), Some(DiffersFromModel));
    assert_eq!(on_text("hello hi", |it| format!("Hello, {it}"), |it| format!("Hi {it}.")), None);
    assert_eq!(
        on_text("hello you", |it| format!("Hello, {it}"), |_| "Hello, you".to_owned()),
        Some(DiffersFromModel)
    );
}

#[test]
fn a_table_may_have_another_column() {
    fn table(n: i64, row: fn(i64, i64) -> String) -> String {
        (1..=n % 5 + 2).map(|year| row(year, n * 10 + year * year)).collect::<Vec<_>>().join("\n")
    }
    let check =
        |row| on_numbers("", |n| table(n, |year, sum| format!("{year} {sum}")), |n| table(n, row));
    assert_eq!(check(|year, sum| format!("{year} {} {sum}", sum % 7)), None);
    assert_eq!(
        check(|year, sum| format!("{year} {} {}", sum % 7, sum + 1)),
        Some((1, DiffersFromModel))
    );
}

#[test]
fn the_first_player_is_player_1() {
    let model = |n| format!("Player {} wins", n % 2 + 1);
    let says =
        |first| move |n| pick(n % 2 == first, "The first player won", "The second player won");
    assert_eq!(on_numbers("player wins", model, says(0)), None);
    assert_eq!(on_numbers("the first second player won", says(0), model), None);
    assert_eq!(on_numbers("player wins", model, says(1)), Some((1, DiffersFromModel)));
}

#[test]
fn a_name_may_follow_its_number() {
    let model = |n| format!("Dimes: {}\nPennies: {}", n * 7 / 10, n * 7 % 10);
    let check = |student: fn(i64) -> String| on_numbers("dimes pennies", model, student);
    assert_eq!(check(|n| format!("Give {} pennies and {} dimes", n * 7 % 10, n * 7 / 10)), None);
    let swapped = check(|n| format!("Give {} dimes and {} pennies", n * 7 % 10, n * 7 / 10));
    assert_eq!(swapped, Some((1, DiffersFromModel)));
}

#[test]
fn the_word_in_each_row_of_a_list_is_an_outcome() {
    let rows = |limit: i64, words: [&'static str; 2]| {
        move |n: i64| {
            let row = |mark: i64| format!("{mark} {}", words[usize::from(mark >= limit)]);
            (3..7).map(|it| row(n * it % 11)).collect::<Vec<_>>().join("\n")
        }
    };
    let check = |student| on_numbers("fail pass low high", rows(5, ["fail", "pass"]), student);
    assert_eq!(check(rows(5, ["low", "high"])), None);
    assert_eq!(check(rows(6, ["low", "high"])), Some((1, DiffersFromModel)));
}

#[test]
fn bytes_that_are_no_text_spoil_an_answer_but_not_wording() {
    let after = |end: &'static str| move |it: &str| it.to_uppercase() + end;
    assert_eq!(on_text("", after(""), after("\u{fffd}\u{fffd}\u{fffd}")), Some(DiffersFromModel));
    let in_latin_1 = |it: &str| format!("Informa\u{fffd}\u{fffd}o: {}", it.to_uppercase());
    assert_eq!(on_text("informa o", after(""), in_latin_1), None);
}
