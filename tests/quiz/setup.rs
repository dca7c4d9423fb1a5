//! Modes, timers and filters.

use std::collections::HashSet;

use serde_json::json;

use crate::harness::Server;
use crate::{BANK, answers};

#[test]
fn filters_combine_in_the_count() {
    let server = Server::start(&[BANK]);
    let filters = json!({
        "tier": ["core", "library"],
        "difficulty": ["easy", "medium", "tricky"],
        "topic": ["functions", "lists", "numbers", "strings"],
    });
    assert_eq!(server.meta("")["filters"], filters);
    for (query, count) in [
        ("tier=all&difficulty=any&topic=", 6),
        ("tier=core", 5),
        ("difficulty=Easy", 3),
        ("difficulty=easy&topic=numbers", 2),
        ("difficulty=easy&topic=numbers&tier=library", 1),
        ("topic=poetry", 0),
    ] {
        let meta = server.meta(query);
        assert_eq!((&meta["count"], &meta["total"]), (&json!(count), &json!(6)), "{query}");
    }
}

#[test]
fn each_mode_has_its_rounds_and_timer_capped_to_what_matches() {
    let server = Server::start(&[BANK]);
    for (settings, rounds, seconds) in [
        (json!({"mode": "quick"}), 5, 45),
        (json!({"mode": "quick", "topic": "strings"}), 2, 45),
        (json!({"mode": "full", "rounds": 99}), 6, 60),
        (json!({"mode": "full", "rounds": 1, "seconds": 10}), 1, 10),
        (json!({"mode": "full", "difficulty": "easy", "seconds": 300}), 3, 300),
    ] {
        let state = server.ask_for_room(settings.clone()).phase("lobby");
        assert_eq!([&state["rounds"], &state["seconds"]], [rounds, seconds], "{settings}");
    }
    for (settings, words) in [
        (json!({"mode": "full", "seconds": 9}), "from 10 to 300"),
        (json!({"mode": "full", "seconds": 301}), "from 10 to 300"),
        (json!({"mode": "quick", "rounds": 6}), "5 rounds"),
        (json!({"topic": "lists", "tier": "library"}), "No snippet matches"),
    ] {
        assert!(server.ask_for_room(settings).refused("bad-settings").contains(words), "{words}");
    }
    server.ask_for_room(json!({"mode": "full", "rounds": 0})).refused("bad-message");
}

#[test]
fn the_deck_is_filtered_and_shuffled() {
    let server = Server::start(&[BANK]);
    let openers = (0..40).map(|_| {
        let (mut host, _) = server.create(json!({"topic": "numbers"}));
        host.next("lobby");
        answers(&host.phase("question")).0
    });
    assert_eq!(openers.collect::<HashSet<_>>(), HashSet::from(["16807", "362880"]));
}
