//! What pupils will try, and the limits.

use serde_json::json;
use tungstenite::Message;

use crate::harness::Server;
use crate::{ANSWERS, BANK, Class, answers};

#[test]
fn nothing_gives_the_answer_away_before_the_reveal() {
    let mut class = Class::new();
    let question = class.ask("lobby");
    class.ada.answer(1, answers(&question).0);
    class.ada.expect("answered");
    let mut again = class.server.join(&class.room, "Ada", Some(class.ada.token()));
    assert_eq!(again.phase("question")["you"]["score"], 0);
    class.host.until(|state| state["players"][0]["answered"] == true);

    let mut seen =
        [class.ada.heard.clone(), again.heard.clone(), class.host.heard.clone()].concat();
    for message in &mut seen {
        // By chance, a token could hold the digits of an answer.
        message.as_object_mut().unwrap().retain(|key, _| key != "token");
    }
    let sheets = [class.sheet("players"), class.sheet("questions")];
    let seen = json!([seen, sheets, class.server.meta("")["filters"]]).to_string();
    for (_, output, _) in ANSWERS {
        assert!(!seen.contains(output.lines().next().unwrap()), "{output} is in {seen}");
    }
    assert!(!seen.contains("explanation") && !seen.contains("\"right\":"), "{seen}");
}

#[test]
fn only_the_host_controls_a_room_or_downloads_from_it() {
    let mut class = Class::new();
    let mut stranger = class.server.connect();
    for key in ["", class.ada.token(), &class.server.key[..31]] {
        stranger.send(json!({"type": "host", "key": key, "room": class.room}));
        stranger.refused("not-host");
        let path = format!("/api/rooms/{}/players.csv", class.room);
        assert_eq!(class.server.get(&path, key).0, 403);
    }
    for client in [&mut class.ada, &mut stranger] {
        for order in [
            json!({"type": "create"}),
            json!({"type": "next", "from": "lobby"}),
            json!({"type": "remove", "seat": 2}),
            json!({"type": "lock", "locked": true}),
            json!({"type": "end"}),
            json!({"type": "close", "room": class.room}),
        ] {
            client.send(order);
            client.refused("not-host");
        }
    }
    let state = class.server.host(Some(&class.room)).phase("lobby");
    assert_eq!(state["players"].as_array().unwrap().len(), 2);
    assert_eq!(state["locked"], false);
}

#[test]
fn a_player_has_one_seat_and_one_answer() {
    let mut class = Class::new();
    class.ada.answer(1, "early");
    class.ada.refused("not-open");
    class.ada.send(json!({"type": "join", "room": class.room, "name": "Second"}));
    class.ada.refused("already-joined");

    let (exact, _) = answers(&class.ask("lobby"));
    let mut stranger = class.server.connect();
    stranger.answer(1, exact);
    stranger.refused("not-joined");
    class.ada.send(json!({"type": "answer", "round": 1, "text": "no", "right": true, "seat": 2}));
    class.ada.answer(1, exact);
    class.ada.refused("already-answered");
    let mut again = class.server.join(&class.room, "Ada", Some(class.ada.token()));
    again.answer(1, exact);
    again.refused("already-answered");

    class.host.next("question");
    assert_eq!(again.phase("reveal")["you"]["score"], 0);
    assert_eq!(class.bo.phase("reveal")["you"]["answered"], false);
}

#[test]
fn a_bad_message_is_refused_and_the_seat_is_kept() {
    let mut class = Class::new();
    class.ask("lobby");
    let deep = "[".repeat(8000);
    for text in ["", "{", "null", r#"{"type":"win"}"#, r#"{"type":"answer","round":-1}"#, &deep] {
        class.ada.send_frame(Message::text(text));
        class.ada.refused("bad-message");
    }
    class.ada.send_frame(Message::binary(vec![0xff]));
    class.ada.refused("bad-message");
    class.ada.answer(1, &"é".repeat(1001));
    assert!(class.ada.refused("answer-too-long").contains("1000"));
    class.ada.answer(1, &"🐍".repeat(1000));
    class.ada.expect("answered");
    assert!(
        class.server.join(&class.room, &"x".repeat(25), None).refused("bad-name").contains("24")
    );
}

#[test]
fn too_large_or_too_many_messages_end_that_connection_alone() {
    let mut class = Class::new();
    class.ada.answer(1, &"x".repeat(9000));
    assert!(class.ada.refused("too-large").contains("8192"));
    let mut hasty = class.server.connect();
    (0..2000).for_each(|_| hasty.send(json!({"type": "ping"})));
    assert!(hasty.refused("too-fast").contains("20 a second"));
    assert!(hasty.heard.len() > 100);

    class.ada = class.server.join(&class.room, "Ada", Some(class.ada.token()));
    class.ada.expect("joined");
    assert_eq!(class.ask("lobby")["round"], 1);
}

#[test]
fn a_whole_class_joins_from_one_address() {
    let mut class = Class::new();
    let mut players: Vec<_> =
        (0..100).map(|n| class.server.seat(&class.room, &format!("p{n}"))).collect();
    let (exact, _) = answers(&class.ask("lobby"));
    players.extend([class.ada, class.bo]);
    players.iter_mut().for_each(|player| player.answer(1, exact));
    assert_eq!(class.host.phase("reveal")["tally"][0]["count"], 102);
}

#[test]
fn the_fifty_first_room_is_refused() {
    let server = Server::start(&[BANK]);
    (0..50).for_each(|_| drop(server.create(json!({}))));
    assert!(server.ask_for_room(json!({})).refused("too-many-rooms").contains("50"));
}

#[test]
fn only_the_embedded_pages_are_served() {
    let server = Server::start(&[BANK]);
    for path in ["/", "/host", "/web/player/main.js"] {
        assert_eq!(server.get(path, "").0, 200, "{path}");
    }
    for path in ["/bank.yaml", "/web/../mod.rs", "/web/%2e%2e/web/host.html", "/api/rooms/x/qr.svg"]
    {
        assert_eq!(server.get(path, "").0, 404, "{path}");
    }
}
