//! Games outlive the server.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::Server;
use crate::{BANK, Class, answers};

/// Round 2 of 3 is open. Ada has answered it, Bo has not, and a third player was removed.
const STORED: &str = include_str!("../data/quiz/stored-v1/BCDFG.jsonl");

fn with_saved(rooms: &[(&str, &str)]) -> Server {
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join("saved")).unwrap();
    for (code, text) in rooms {
        fs::write(home.path().join(format!("saved/{code}.jsonl")), text).unwrap();
    }
    Server::start_in(home, &[BANK, "--state", "saved"])
}

#[test]
fn a_killed_server_keeps_the_key_the_seats_the_scores_and_the_open_question() {
    let mut class = Class::new();
    let (exact, _) = answers(&class.ask("lobby"));
    class.ada.answer(1, exact);
    class.bo.answer(1, "no");
    let score = class.ada.phase("reveal")["you"]["score"].as_u64().unwrap();
    class.host.next("reveal");
    let question = class.ask("leaderboard");
    class.ada.answer(2, answers(&question).0);
    class.ada.expect("answered");

    let key = class.server.key.clone();
    let server = Server::start_in(class.server.kill(), &[BANK]);
    assert_eq!(server.key, key);
    let mut ada = server.join(&class.room, "Ada", Some(class.ada.token()));
    let resumed = ada.phase("question");
    assert_eq!(resumed["question"], question["question"]);
    assert_eq!(resumed["you"]["score"], score);
    ada.answer(2, "again");
    ada.refused("already-answered");
    server.seat(&class.room, "Bo").answer(2, "no");
    assert!(ada.phase("reveal")["you"]["score"].as_u64() >= Some(score + 500));

    for name in ["host-key".to_owned(), format!("{}.jsonl", class.room)] {
        let about = fs::metadata(server.path("gradeline/host").join(name)).unwrap();
        assert_eq!(about.permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_room_stored_by_version_1_plays_on() {
    let server = with_saved(&[("BCDFG", STORED)]);
    let state = server.host(Some("BCDFG")).phase("question");
    assert_eq!([&state["round"], &state["rounds"], &state["seconds"]], [2, 3, 300]);
    assert!(state["ms_left"].as_u64() <= Some(239_000));
    assert_eq!(state["locked"], true);

    let mut bo = server.seat("BCDFG", "Bo");
    bo.send(json!({"type": "answer", "round": 2, "choice": 0}));
    bo.phase("reveal");
    let rows = server.sheet("BCDFG", "players");
    assert_eq!(rows[1], ["1", "Ada", "1850", "2", "2", "16807", "950", "IndexError", "900"]);
    assert_eq!(rows[2], ["2", "Bo", "0", "0", "2", "35", "0", "TypeError", "0"]);
    assert_eq!(rows.len(), 3);
}

#[test]
fn a_line_cut_by_a_crash_is_dropped_and_saving_goes_on() {
    let server = with_saved(&[("BCDFG", &format!("{STORED}{{\"at\":999"))]);
    let mut host = server.host(Some("BCDFG"));
    host.next("question");
    host.phase("reveal");
    let server = Server::start_in(server.kill(), &[BANK, "--state", "saved"]);
    assert_eq!(server.host(Some("BCDFG")).expect("state")["phase"], "reveal");
}

#[test]
fn a_file_that_cant_be_read_is_named_and_left_alone() {
    let newer = STORED.replacen("\"version\":1", "\"version\":2", 1);
    let damaged = STORED.replacen("\"join\"", "\"jo", 1);
    let server = with_saved(&[("BCDFG", STORED), ("NNNNN", &newer), ("DDDDD", &damaged)]);
    assert_eq!(server.host(None).expect("rooms")["rooms"].as_array().unwrap().len(), 1);
    for (code, text, words) in
        [("NNNNN", newer, "it has version 2"), ("DDDDD", damaged, "line 2 is damaged")]
    {
        let stderr = server.stderr();
        assert!(stderr.lines().any(|line| line.contains(code) && line.contains(words)), "{stderr}");
        assert_eq!(fs::read_to_string(server.path(&format!("saved/{code}.jsonl"))).unwrap(), text);
    }
}

#[test]
fn a_game_that_cant_be_saved_says_so_and_goes_on() {
    let server = with_saved(&[]);
    fs::remove_dir_all(server.path("saved")).unwrap();
    let (mut host, room) = server.create(json!({}));
    host.next("lobby");
    assert_eq!(host.phase("question")["saved"], false);
    assert!(server.stderr().contains(&format!("room {room} is no longer being saved")));
}
