//! The four options of a multiple-choice question.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::{NOTHING, shown, slips};
use crate::bank::{self, Snippet};

pub(super) const OPTIONS: usize = 4;

/// Exceptions, each with the marks in code that would make a pupil think of it.
const EXCEPTIONS: [(&str, &[&str]); 9] = [
    ("TypeError", &[""]),
    ("IndexError", &["[", "pop("]),
    ("KeyError", &["{", "dict"]),
    ("ValueError", &["int(", "float(", "index(", "remove(", ","]),
    ("AttributeError", &["."]),
    ("ZeroDivisionError", &["/", "%"]),
    ("NameError", &["=", "def "]),
    ("SyntaxError", &[]),
    ("RuntimeError", &[]),
];

/// Four shuffled options, and the place of the right one.
///
/// The bank's own distractors come first, and made-up ones fill what is missing. A wrong option is
/// never one that `fits` refuses. Nor is it one that would count if it were typed, unless the author
/// of a multiple-choice question set it beside the right one.
pub fn choices(
    snippet: &Snippet,
    fits: impl Fn(&str) -> bool,
    rng: &mut impl Rng,
) -> (Vec<String>, usize) {
    up_to(OPTIONS, snippet, fits, rng)
}

/// As `choices`, but a question that was written with more options keeps up to `most`.
pub(super) fn up_to(
    most: usize,
    snippet: &Snippet,
    fits: impl Fn(&str) -> bool,
    rng: &mut impl Rng,
) -> (Vec<String>, usize) {
    let output = shown(&snippet.output);
    let mut written: Vec<_> = snippet.distractors.iter().map(|one| shown(one).to_owned()).collect();
    written.retain(|one| !snippet.has_options() || !bank::is_about_other_options(one));
    written.shuffle(rng);
    let authored = if snippet.has_options() { written.len() } else { 0 };
    let made_up = if snippet.is_error { Vec::new() } else { slips::slips(output, snippet, rng) };
    let candidates = written.into_iter().chain(made_up).chain(exceptions(&snippet.code, rng));
    // Only an exception named something like `Error` gets this far.
    let last_resort = ["None", "0", "True", "False", "1"].map(str::to_owned);

    let mut options: Vec<String> = Vec::new();
    for (place, candidate) in candidates.chain(last_resort).enumerate() {
        let is_authored = place < authored;
        if options.len() + 1 >= if is_authored { most } else { OPTIONS } {
            break;
        }
        let is_new = !options.iter().any(|option| look(option) == look(&candidate));
        let is_wrong = (is_authored || !bank::accepts(snippet, &candidate))
            && look(&candidate) != look(output);
        if is_new && is_wrong && fits(&candidate) {
            options.push(candidate);
        }
    }
    options.shuffle(rng);
    let right = rng.random_range(0..=options.len());
    options.insert(right, output.to_owned());
    (options, right)
}

/// What can be seen of an option.
fn look(option: &str) -> &str {
    Some(option.trim_end()).filter(|seen| !seen.is_empty()).unwrap_or(NOTHING)
}

/// The likelier ones first.
fn exceptions(code: &str, rng: &mut impl Rng) -> impl Iterator<Item = String> {
    let mut exceptions = EXCEPTIONS;
    exceptions.shuffle(rng);
    exceptions.sort_by_key(|(_, marks)| !marks.iter().any(|mark| code.contains(mark)));
    exceptions.into_iter().map(|(name, _)| name.to_owned())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::{ProptestConfig, any, proptest};
    use proptest::test_runner::RngSeed;
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    fn printing(output: &str) -> Snippet {
        Snippet { code: "print(x)".into(), output: output.into(), ..Snippet::default() }
    }

    fn options(snippet: &Snippet, seed: u64) -> (Vec<String>, usize) {
        choices(snippet, |_| true, &mut ChaCha8Rng::seed_from_u64(seed))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(8),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn there_are_always_four_options_and_one_is_right(
            output in r"([-0-9.]{1,45}|[\[\](){},:' \n]|True|None|é|\PC){0,8}",
            code in r#"(['"\n]|\PC){0,20}"#,
            is_error in any::<bool>(),
            seed in any::<u64>(),
        ) {
            let snippet = Snippet { code, is_error, ..printing(&output) };
            let (options, right) = options(&snippet, seed);
            assert_eq!(options.iter().map(|one| look(one)).collect::<HashSet<_>>().len(), 4);
            for (place, option) in options.iter().enumerate() {
                assert_eq!(bank::accepts(&snippet, option), place == right, "{options:?}");
            }
        }
    }

    #[test]
    fn the_banks_distractors_are_kept_unless_they_are_right_or_repeated() {
        let distractors = ["[2, 1]", "[1,2]", "[2, 1]\n", "None"].map(String::from).to_vec();
        let (options, _) = options(&Snippet { distractors, ..printing("[1, 2]\n") }, 1);
        for (text, count) in [("[1, 2]", 1), ("[2, 1]", 1), ("None", 1), ("[1,2]", 0)] {
            assert_eq!(options.iter().filter(|option| *option == text).count(), count, "{text}");
        }
    }

    #[test]
    fn an_exception_stands_among_others_that_the_code_suggests() {
        let code = "print([1][2] / 0)".into();
        let (mut options, _) =
            options(&Snippet { code, is_error: true, ..printing("IndexError") }, 1);
        options.sort();
        assert!(["IndexError", "TypeError", "ValueError", "ZeroDivisionError"].eq(&options[..]));
    }

    #[test]
    fn neither_place_nor_size_gives_a_number_away() {
        let (mut by_place, mut by_size) = ([0; 4], [0; 4]);
        for seed in 0..400 {
            let (options, right) = options(&printing("42"), seed);
            by_place[right] += 1;
            by_size[options.iter().filter(|one| one.parse::<i32>().unwrap() < 42).count()] += 1;
        }
        assert!(by_place.iter().chain(&by_size).all(|n| *n > 70), "{by_place:?} {by_size:?}");
    }

    #[test]
    fn a_vote_among_the_options_does_not_find_the_answer() {
        for seed in 0..20 {
            let (options, _) = options(&printing("True 7"), seed);
            assert_eq!(options.iter().filter(|one| one.starts_with("True")).count(), 2);
            assert_eq!(options.iter().filter(|one| one.ends_with(" 7")).count(), 2);
        }
    }
}
