//! Says which calls behave alike, and which are the simplest.

use super::fairness::Trial;
use super::vary::{atoms, length};
use crate::drivers::call::cut;
use crate::value::Value;

/// The lengths of the arguments, whether a value repeats among them, and the kind of answer.
pub(super) fn behaviour(Trial { arguments, case }: &Trial) -> (Vec<usize>, bool, String) {
    let all: Vec<_> = arguments.iter().flat_map(atoms).collect();
    let answer = match case.value() {
        Some(Value::Text(text)) if arguments.iter().all(|it| length(it).is_none()) => {
            text.replace(char::is_numeric, "")
        }
        Some(value) => match (value.as_float(), length(&value)) {
            (Some(number), _) => number.clamp(-1.0, 4.0).round().to_string(),
            (_, Some(length)) => length.min(4).to_string(),
            _ => matches!(value, Value::Bool(true)).to_string(),
        },
        None => format!("{:?}", case.gives),
    };
    let has_tie = (0..all.len()).any(|at| all[..at].contains(&all[at]));
    let lengths = arguments.iter().filter_map(length).map(|it| it.min(4)).collect();
    (lengths, has_tie, answer + &cut(&case.printed.replace(char::is_numeric, "")))
}

/// Fewer values come first, then shorter and smaller ones.
pub(super) fn complexity(call: &str) -> (usize, usize, Vec<u64>, String) {
    let mut numbers: Vec<u64> =
        call.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect();
    numbers.sort_by(|a, b| b.cmp(a));
    (call.matches([',', ';', '\n']).count(), call.len(), numbers, call.to_owned())
}
