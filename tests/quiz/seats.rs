//! Who may take a seat, and when.

use serde_json::{Value, json};

use crate::{Class, answers};

fn is_away(state: &Value, name: &str) -> bool {
    let mut players = state["players"].as_array().into_iter().flatten();
    players.any(|player| player["name"] == name && player["connected"] == false)
}

/// Ada has won the first round, and this is her score.
fn after_a_round() -> (Class, Value) {
    let mut class = Class::new();
    let question = class.ask("lobby");
    class.ada.answer(1, answers(&question).0);
    class.bo.answer(1, "no");
    let score = class.ada.phase("reveal")["you"]["score"].clone();
    assert!(score.as_u64() >= Some(500));
    (class, score)
}

#[test]
fn a_connected_seat_is_refused_to_all_but_its_own_browser() {
    let (mut class, score) = after_a_round();
    for (name, token) in [("Ada", None), (" ADA\u{200b}", None), ("Ada", Some(class.bo.token()))] {
        class.server.join(&class.room, name, token).refused("seat-taken");
    }
    let mut tab = class.server.join(&class.room, "Ada", Some(class.ada.token()));
    assert_eq!(tab.phase("reveal")["you"]["score"], score);
    class.ada.refused("replaced");
    class.server.join(&class.room, "Ada", None).refused("seat-taken");
}

#[test]
fn a_closed_tab_frees_its_seat_for_any_browser() {
    let (mut class, score) = after_a_round();
    let old_token = class.ada.token().to_owned();
    drop(class.ada);
    class.host.until(|state| is_away(state, "Ada"));
    let mut again = class.server.seat(&format!(" {} ", class.room.to_lowercase()), "ada ");
    let you = &again.phase("reveal")["you"];
    assert_eq!((&you["name"], &you["score"]), (&json!("Ada"), &score));
    assert_eq!(class.server.sheet(&class.room, "players").len(), 1 + 2);
    class.server.join(&class.room, "Ada", Some(&old_token)).refused("seat-taken");
}

#[test]
fn a_dead_connection_frees_its_seat_and_a_quiet_one_does_not() {
    let (mut class, score) = after_a_round();
    class.ada.go_silent();
    class.host.until(|state| is_away(state, "Ada"));
    assert_eq!(class.server.seat(&class.room, "Ada").phase("reveal")["you"]["score"], score);
    class.server.join(&class.room, "Bo", None).refused("seat-taken");
}

#[test]
fn the_host_removes_a_player_and_locks_the_room() {
    let (mut class, _) = after_a_round();
    let seat = class.host.phase("reveal")["players"][0]["seat"].clone();
    class.host.send(json!({"type": "remove", "seat": seat}));
    class.ada.refused("removed");
    class.server.join(&class.room, "Ada", Some(class.ada.token())).refused("removed");
    assert_eq!(class.sheet("players")[1..].iter().map(|row| &row[1]).collect::<Vec<_>>(), ["Bo"]);

    class.bo.until(|state| state["phase"] == "reveal" && state["you"]["rank"] == 1);
    assert!(class.server.join(&class.room, " ada", None).refused("removed").contains("another"));

    class.host.send(json!({"type": "lock", "locked": true}));
    class.host.until(|state| state["locked"] == true);
    class.server.join(&class.room, "Ada", None).refused("locked");
    class.server.join(&class.room, "Bo", Some(class.bo.token())).expect("joined");
}

#[test]
fn a_player_who_says_that_they_are_new_does_not_take_a_free_seat() {
    let (mut class, _) = after_a_round();
    drop(class.ada);
    class.host.until(|state| is_away(state, "Ada"));
    let mut other = class.server.connect();
    other.send(json!({"type": "join", "room": class.room, "name": "ada", "new": true}));
    other.refused("seat-away");
}

#[test]
fn a_late_joiner_has_not_missed_the_earlier_rounds() {
    let (class, _) = after_a_round();
    class.server.seat(&class.room, "Cy");
    let sheet = class.sheet("questions");
    assert_eq!((&*sheet[0][8], &*sheet[1][8]), ("unanswered", "0"));
}

#[test]
fn what_is_typed_stands_as_the_answer_when_the_question_ends() {
    let mut class = Class::new();
    let question = class.ask("lobby");
    for (player, text) in [(&mut class.ada, answers(&question).0), (&mut class.bo, " ")] {
        player.send(json!({"type": "draft", "round": 1, "text": "first thought"}));
        player.send(json!({"type": "draft", "round": 1, "text": text}));
        player.send(json!({"type": "draft", "round": 2, "text": "too early"}));
        player.send(json!({"type": "ping"}));
        player.expect("pong");
    }
    class.host.next("question");
    assert_eq!(class.ada.phase("reveal")["you"]["right"], true);
    assert_eq!(class.bo.phase("reveal")["you"]["answered"], false);
}

#[test]
fn a_reloaded_host_takes_up_the_game() {
    let (mut class, score) = after_a_round();
    class.host = class.server.host(Some(&class.room));
    assert_eq!(class.host.phase("reveal")["players"][0]["score"], score);
    class.host.next("reveal");
    class.ada.phase("leaderboard");
}

#[test]
fn closing_a_room_tells_everybody_and_deletes_its_file() {
    let mut class = Class::new();
    let file = class.server.path(&format!("gradeline/host/{}.jsonl", class.room));
    assert!(file.exists());
    let mut other_tab = class.server.host(None);
    assert_eq!(other_tab.expect("rooms")["rooms"][0]["players"], 2);
    other_tab.send(json!({"type": "close", "room": class.room}));
    assert_eq!(other_tab.expect("rooms")["rooms"], json!([]));
    assert_eq!(class.host.expect("rooms")["rooms"], json!([]));
    class.ada.refused("closed");
    assert!(!file.exists());
    class.server.join(&class.room, "Ada", None).refused("no-room");
}
