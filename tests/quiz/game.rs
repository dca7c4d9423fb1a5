//! Whole games, from the lobby to the downloads.

use std::collections::HashSet;
use std::time::Instant;

use serde_json::{Value, json};

use crate::{Class, answers};

#[test]
fn a_typed_game_is_created_joined_answered_scored_rejoined_and_won() {
    let mut class = Class::with(json!({"mode": "full", "rounds": 6, "seconds": 300}));
    let (mut total, mut asked) = (0, HashSet::new());
    for round in 1..=6 {
        let began = Instant::now();
        let question = class.ask(if round == 1 { "lobby" } else { "leaderboard" });
        let (exact, loose) = answers(&question);
        assert!(asked.insert(exact), "{exact} was asked twice");
        class.ada.answer(round, loose);
        class.ada.expect("answered");
        let least = 1000.0 - 500.0 * began.elapsed().as_secs_f64() / 300.0;

        if round == 3 {
            let token = class.ada.token().to_owned();
            class.ada = class.server.join(&class.room, "Ada", Some(&token));
            let you = &class.ada.phase("question")["you"];
            assert_eq!((&you["score"], &you["answered"]), (&json!(total), &json!(true)));
        }
        class.bo.answer(round, "None");

        let (ada, bo) = (class.ada.phase("reveal"), class.bo.phase("reveal"));
        let gained = ada["you"]["gained"].as_u64().unwrap();
        assert!((least as u64..=1000).contains(&gained), "{loose} earned {gained}");
        total += gained;
        assert_eq!(ada["you"]["score"], total);
        assert_eq!((&bo["you"]["right"], &bo["you"]["score"]), (&json!(false), &json!(0)));
        assert_eq!(bo["reveal"]["output"], exact);
        assert_ne!(bo["reveal"]["explanation"], "");
        let tally = json!([
            {"text": exact, "count": 1, "right": true},
            {"text": "None", "count": 1, "right": false},
        ]);
        assert_eq!(class.host.phase("reveal")["tally"], tally);
        class.host.next("reveal");
    }

    let podium = class.bo.phase("podium");
    let place = |one: &Value| json!([one["rank"], one["name"], one["score"]]);
    let places: Value = podium["leaders"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(places, json!([[1, "Ada", total], [2, "Bo", 0]]));
    let players = class.sheet("players");
    assert_eq!(players[1][..5], ["1", "Ada", &total.to_string(), "6", "6"]);
    assert_eq!(players[2][..7], ["2", "Bo", "0", "0", "6", "None", "0"]);
    let questions = class.sheet("questions");
    assert_eq!(questions.len(), 1 + 6);
    for row in &questions[1..] {
        assert!(asked.contains(row[5].as_str()), "{row:?}");
        assert_eq!([&row[6], &row[7], &row[8], &row[10]], ["1", "1", "0", "None"]);
    }
    class.server.join(&class.room, "Late", None).refused("game-over");
}

#[test]
fn teams_choose_among_four_options_of_which_one_scores() {
    let settings = json!({"mode": "full", "answers": "choice", "teams": true, "seconds": 300});
    let mut class = Class::with(settings);
    assert_eq!(class.server.get(&format!("/api/rooms/{}", class.room), "").1, r#"{"teams":true}"#);
    for round in 1..=6 {
        let question = class.ask(if round == 1 { "lobby" } else { "leaderboard" });
        let (exact, _) = answers(&question);
        let options = question["question"]["options"].as_array().unwrap();
        assert_eq!(options.iter().collect::<HashSet<_>>().len(), 4, "{options:?}");
        let right = options.iter().position(|option| option == exact).unwrap();

        class.ada.answer(round, exact);
        class.ada.refused("bad-answer");
        class.ada.send(json!({"type": "answer", "round": round, "choice": 4}));
        class.ada.refused("bad-answer");
        class.ada.send(json!({"type": "answer", "round": round, "choice": right}));
        class.bo.send(json!({"type": "answer", "round": round, "choice": (right + 1) % 4}));
        assert!(class.ada.phase("reveal")["you"]["gained"].as_u64() >= Some(500));
        assert_eq!(class.bo.phase("reveal")["you"]["gained"], 0);
        let tally = &class.host.phase("reveal")["tally"];
        assert_eq!(tally[right], json!({"text": exact, "count": 1, "right": true}));
        class.host.next("reveal");
    }
    assert_eq!(class.ada.phase("podium")["you"]["rank"], 1);
}

#[test]
fn the_servers_clock_ends_a_question_and_a_later_answer_earns_nothing() {
    let mut class = Class::with(json!({"mode": "full", "seconds": 10}));
    let began = Instant::now();
    let question = class.ask("lobby");
    assert_eq!(class.ada.phase("reveal")["you"]["answered"], false);
    assert!(began.elapsed().as_millis() >= 9999);

    class.ada.answer(1, answers(&question).0);
    class.ada.refused("not-open");
    class.host.next("reveal");
    class.ask("leaderboard");
    class.ada.answer(1, answers(&question).0);
    class.ada.refused("not-open");
    assert_eq!(class.sheet("players")[1][..5], ["1", "Ada", "0", "0", "0"]);
}

#[test]
fn ending_early_drops_the_open_question() {
    let mut class = Class::new();
    let question = class.ask("lobby");
    class.ada.answer(1, answers(&question).0);
    class.ada.expect("answered");
    class.host.send(json!({"type": "end"}));
    assert_eq!(class.ada.phase("podium")["you"]["score"], 0);
    assert_eq!(class.sheet("questions").len(), 1);
}

#[test]
fn names_and_answers_are_no_formulas_in_a_download() {
    let mut class = Class::new();
    let mut player = class.server.seat(&class.room, "=1+1,\"é\"");
    class.ask("lobby");
    class.ada.answer(1, "-4");
    class.ada.expect("answered");
    player.answer(1, " @SUM(A1);+1\n\x1b[2J");
    player.expect("answered");
    class.host.next("question");
    class.host.phase("reveal");
    let (row, typed) = (&class.sheet("players")[3], "'@SUM(A1);'+1 \\u{1b}[2J");
    assert_eq!([&row[1], &row[5]], ["'=1+1,\"é\"", typed]);
    assert_eq!(class.sheet("players")[1][5], "-4");
}
