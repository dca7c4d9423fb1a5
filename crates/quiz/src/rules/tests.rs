use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::views::View;

const PHASES: [Phase; 5] =
    [Phase::Lobby, Phase::Question, Phase::Reveal, Phase::Leaderboard, Phase::Podium];

fn lobby(players: usize) -> Room {
    let questions = (1..=3).map(|round| Question {
        output: format!("secret-{round}-output"),
        explanation: format!("secret-{round}-explanation"),
        ..Question::default()
    });
    let game = Game { teams: false, seconds: 10, questions: questions.collect() };
    let mut room = Room::new(game).unwrap();
    for player in 1..=players {
        room.apply(0, &join(&format!("p{player}"))).unwrap();
    }
    room
}

fn started(players: usize) -> Room {
    let mut room = lobby(players);
    room.apply(0, &Event::Next { from: Phase::Lobby }).unwrap();
    room
}

fn join(name: &str) -> Event {
    Event::Join { name: name.into(), token: "token".into() }
}

fn answer(seat: SeatId, round: usize, text: &str) -> Event {
    Event::Answer { seat, round, text: text.into(), right: text == "right" }
}

/// Events with the time that passes before each. `None` stands for the host's usual click.
fn stories() -> impl Strategy<Value = Vec<(Millis, Option<Event>)>> {
    let event = prop_oneof![
        6 => "[a-cA-C]".prop_map(|name| join(&name)),
        1 => any::<String>().prop_map(|name| join(&name)),
        24 => (1..5u32, 0..4usize, "right|wrong")
            .prop_map(|(seat, round, text)| answer(seat, round, &text)),
        2 => (0..5usize).prop_map(|phase| Event::Next { from: PHASES[phase] }),
        1 => (1..5u32).prop_map(|seat| Event::Remove { seat }),
        1 => any::<bool>().prop_map(|locked| Event::Lock { locked }),
        3 => (0..30).prop_map(|roll| if roll == 0 { Event::End } else { Event::Tick }),
    ];
    prop::collection::vec((0..2500u64, prop::option::weighted(0.88, event)), 0..120)
}

/// Plays a story, showing `check` the room before and after each event, and its outcome.
fn play(story: Vec<(Millis, Option<Event>)>, mut check: impl FnMut(&Room, &Room, Millis, bool)) {
    let (mut room, mut now) = (lobby(2), 0);
    for (pause, event) in story {
        now += pause;
        let before = room.clone();
        let accepted = room.apply(now, &event.unwrap_or(Event::Next { from: room.phase })).is_ok();
        check(&before, &room, now, accepted);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn points_follow_the_formula(seconds in 10..=300u64, share in 0.0..=1.0) {
        let allowed = seconds * 1000;
        let left = (allowed as f64 * share) as u64;
        let exact = 500.0 + 500.0 * left as f64 / allowed as f64;
        prop_assert_eq!(f64::from(points(left, allowed)), exact.round());
    }

    #[test]
    fn a_refusal_changes_nothing(story in stories()) {
        play(story, |before, after, _, accepted| assert!(accepted || before == after));
    }

    #[test]
    fn an_answer_is_given_once_in_time_and_never_changes(story in stories()) {
        play(story, |before, after, now, _| {
            for (id, seat) in &after.seats {
                let Some(earlier) = before.seats.get(id) else { continue };
                let mut added = seat.answers.clone();
                for (round, given) in &earlier.answers {
                    assert_eq!(added.remove(round).as_ref(), Some(given));
                }
                for (round, given) in added {
                    assert!(before.time_left(now) > Some(0) && round == before.round());
                    let worth = if given.right { 500..=1000 } else { 0..=0 };
                    assert!(worth.contains(&given.points));
                }
            }
        });
    }

    #[test]
    fn scores_change_only_at_a_reveal_and_decide_the_ranks(story in stories()) {
        play(story, |before, after, _, _| {
            let (earlier, standings) = (before.standings(), after.standings());
            for one in &standings {
                let had = earlier.iter().find(|was| was.id == one.id).map_or(0, |was| was.score);
                let gained = if after.revealed > before.revealed { one.gained } else { 0 };
                assert_eq!(one.score, had + gained);
                let ahead = standings.iter().filter(|other| other.score > one.score).count();
                assert_eq!(one.rank, ahead + 1);
                assert_eq!(after.seat_named(one.seat.name()).unwrap().0, one.id);
            }
        });
    }

    #[test]
    fn a_game_only_goes_forward_and_the_host_can_always_finish_it(mut story in stories()) {
        let progress = |room: &Room| {
            let step = PHASES.iter().position(|phase| *phase == room.phase);
            (room.phase == Phase::Podium, room.round(), step)
        };
        story.extend(vec![(0, None); 9]);
        let mut last = Phase::Lobby;
        play(story, |before, after, _, _| {
            assert!(progress(before) <= progress(after));
            assert!((before.revealed..=before.revealed + 1).contains(&after.revealed));
            last = after.phase;
        });
        prop_assert_eq!(last, Phase::Podium);
    }

    #[test]
    fn no_screen_shows_an_answer_before_its_reveal(story in stories()) {
        play(story, |_, room, now, _| {
            let view = View::of("CODE", room, now);
            let mut screens: String = view.for_players(|_| true).map(|(_, text)| text).collect();
            screens += &view.for_host(|_| true, true);
            for round in room.revealed + 1..=3 {
                assert!(!screens.contains(&format!("secret-{round}")), "{screens}");
            }
            if room.phase == Phase::Question {
                assert!(!screens.contains("right") && !screens.contains("wrong"), "{screens}");
            }
        });
    }
}

#[test]
fn the_last_millisecond_earns_500_and_the_deadline_is_late() {
    let mut room = started(4);
    for (seat, now) in [(1, 0), (2, 4990), (3, 9999)] {
        room.apply(now, &answer(seat, 1, "right")).unwrap();
    }
    assert_eq!(room.apply(10_000, &answer(4, 1, "right")), Err(Refusal::NotOpen));
    room.apply(10_000, &Event::Tick).unwrap();
    assert_eq!(room.phase, Phase::Reveal);
    let scores: Vec<_> = room.standings().iter().map(|standing| standing.score).collect();
    assert_eq!(scores, [1000, 751, 500, 0]);
}

#[test]
fn a_click_that_crosses_the_deadline_does_not_skip_the_reveal() {
    let mut room = started(1);
    room.apply(10_000, &Event::Tick).unwrap();
    assert_eq!(room.apply(10_001, &Event::Next { from: Phase::Question }), Err(Refusal::MovedOn));
}

#[test]
fn removing_the_last_player_still_thinking_reveals() {
    let mut room = started(2);
    room.apply(1, &answer(1, 1, "right")).unwrap();
    assert_eq!(room.phase, Phase::Question);
    room.apply(2, &Event::Remove { seat: 2 }).unwrap();
    assert_eq!(room.phase, Phase::Reveal);
}

#[test]
fn a_full_room_refuses_newcomers_and_takes_back_its_own() {
    let mut room = lobby(limits::PLAYERS);
    assert_eq!(room.apply(0, &join("one more")), Err(Refusal::RoomFull));
    for _ in 0..limits::SEAT_MOVES {
        room.apply(0, &join("P1")).unwrap();
    }
    assert_eq!(room.apply(0, &join("P1")), Err(Refusal::TooManyMoves));
}

#[test]
fn wrong_answers_that_differ_only_in_form_are_counted_together() {
    let mut room = started(4);
    for (seat, text) in (1..).zip(["3", "['a', 2]", "right", "[\"a\",2]"]) {
        room.apply(1, &answer(seat, 1, text)).unwrap();
    }
    let tally: Vec<_> = room.tally(1).iter().map(|tally| (tally.text, tally.count)).collect();
    assert_eq!(tally, [("secret-1-output", 1), ("['a', 2]", 2), ("3", 1)]);
}
