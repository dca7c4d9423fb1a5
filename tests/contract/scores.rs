//! Whatever the points, outcomes, rulings and lateness, a score stays within its bounds.

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::case::{Case, grade, results};

const PLAYERS: &str = "\
def half(game):
    game.credit(0.5, 'Half of it.')

def too_much(game):
    game.credit(7, 'More than all.')

def too_little(game):
    game.credit(-2, 'Less than nothing.')

def unseen(game):
    game.block('It could not be seen.')
";

#[derive(Debug, Clone)]
struct Sample {
    points: f64,
    extra_credit: bool,
    /// A player, or else what the dialogue expects.
    action: &'static str,
    needs_first: bool,
    /// The share of its points that a person gives it.
    ruling: Option<f64>,
}

fn sample() -> impl Strategy<Value = Sample> {
    let points = prop::sample::select(&[0.0, 0.1, 0.2, 0.333333, 1.0, 2.5, 1e6][..]);
    let actions = &["right", "right", "right", "wrong", "half", "too_much", "too_little", "unseen"];
    let ruling = prop::option::weighted(0.2, prop::sample::select(&[0.0, 0.5, 1.0][..]));
    (points, any::<bool>(), prop::sample::select(&actions[..]), any::<bool>(), ruling).prop_map(
        |(points, extra_credit, action, needs_first, ruling)| Sample {
            points,
            extra_credit,
            action,
            needs_first,
            ruling,
        },
    )
}

fn case(samples: &[Sample], penalty: &str) -> Case {
    let (mut tests, mut rulings) = (Vec::new(), json!({}));
    for (index, sample) in samples.iter().enumerate() {
        let id = format!("t{index}");
        let mut test =
            json!({"id": id, "points": sample.points, "extra_credit": sample.extra_credit});
        match sample.action {
            "right" | "wrong" => test["dialogue"] = sample.action.into(),
            player => test["player"] = format!("players.py:{player}").into(),
        }
        if sample.needs_first && index > 0 {
            test["needs"] = "t0".into();
        }
        tests.push(test);
        if let Some(share) = sample.ruling {
            rulings[id] = (share * sample.points).into();
        }
    }
    let overrides = json!({"students": {"7": {"tests": rulings}}}).to_string();
    Case {
        assignment: format!(
            "run: echo right\nlate: {{penalty: {penalty}}}\ntests: {}\n",
            json!(tests)
        ),
        files: [("task/players.py".into(), PLAYERS.into()), ("overrides.yaml".into(), overrides)]
            .into(),
        ..Case::default()
    }
}

/// A download from Canvas, in which student 7 is late and student 8 is not.
fn write_class(path: &std::path::Path) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(path).unwrap());
    for name in ["a_LATE_7_100_main.py", "b_8_101_main.py"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(b"pass\n").unwrap();
    }
    zip.finish().unwrap();
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_score_is_between_zero_and_the_maximum_plus_extra_credit(
        samples in prop::collection::vec(sample(), 1..7),
        penalty in prop::sample::select(&["0%", "33.3%", "100%", "0.5", "1000"][..]),
    ) {
        let folder = case(&samples, penalty).lay_out();
        write_class(&folder.path().join("class.zip"));
        let args = "task --class class.zip --overrides overrides.yaml --format json";
        let results = results(&grade(folder.path(), args));
        let number = |value: &Value| value.as_f64().unwrap();
        let sum = |extra| samples.iter().filter(|it| it.extra_credit == extra).map(|it| it.points).sum::<f64>();
        prop_assert_eq!(&results["submissions"][0]["late"], true);
        for submission in results["submissions"].as_array().unwrap() {
            let tests = submission["tests"].as_array().unwrap();
            for (test, sample) in tests.iter().zip(&samples) {
                prop_assert!((0.0..=sample.points).contains(&number(&test["score"])), "{}", test);
            }
            prop_assert!((number(&submission["max_score"]) - sum(false)).abs() < 1e-6);
            match submission["score"].as_f64() {
                Some(score) => prop_assert!((0.0..=sum(false) + sum(true) + 1e-6).contains(&score), "{}", submission),
                None => prop_assert!(tests.iter().any(|test| test["status"] == "error")),
            }
        }
    }
}
