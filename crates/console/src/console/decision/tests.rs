use super::Decision::{Fire, LookAgain, SendEndOfInput, Sleep, Waiting};
use super::*;

const READS: Decision = Waiting(Evidence::Reads);
const LOOP_WITH_TERMINAL: Blocked = Blocked::EventLoop { with_terminal: true };
const LOOP_WITHOUT_TERMINAL: Blocked = Blocked::EventLoop { with_terminal: false };

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn timer(owner: i32, deadline: u64) -> Wait {
    Wait::example(owner, WaitKind::Plain, millis(deadline))
}

/// The threads are numbered from 1.
fn seen(threads: &[Blocked], waits: &[Wait]) -> Observation {
    let thread = |(id, &blocked)| BlockedThread { id, is_main: id == 1, blocked };
    Observation {
        threads: (1..).zip(threads).map(thread).collect(),
        waits: waits.to_vec(),
        has_unread_input: false,
        has_unfinished_line: false,
        is_quiet: false,
        virtual_time: Duration::ZERO,
        real_time: Instant::now(),
    }
}

fn prompting(threads: &[Blocked], waits: &[Wait]) -> Observation {
    Observation { has_unfinished_line: true, ..seen(threads, waits) }
}

const TURN: Request = Request {
    goal: Goal::Turn,
    pace: Pace::Usual,
    settle: Duration::from_secs(3),
    input_has_ended: false,
    asks_since: None,
    printed_at: None,
};

#[test]
fn a_blocked_reader_ends_the_turn_or_gets_end_of_input() {
    let reading = seen(&[Blocked::Elsewhere, Blocked::Terminal], &[]);
    assert_eq!(decide(&reading, &TURN), READS);
    assert_eq!(decide(&reading, &Request { input_has_ended: true, ..TURN }), SendEndOfInput);
}

#[test]
fn a_reader_that_typed_bytes_have_yet_to_wake_is_not_waiting() {
    let unread = Observation { has_unread_input: true, ..seen(&[Blocked::Terminal], &[]) };
    assert_eq!(decide(&unread, &TURN), LookAgain);
    assert_eq!(decide(&Observation { is_quiet: true, ..unread }, &TURN), READS);
}

#[test]
fn without_a_reader_time_moves_to_the_first_deadline() {
    let waits = [timer(1, 60_000), timer(2, 70_000)];
    assert_eq!(decide(&prompting(&[Blocked::Elsewhere; 2], &waits), &TURN), Sleep(waits[0]));
    assert_eq!(decide(&seen(&[Blocked::Elsewhere], &[]), &TURN), LookAgain);
}

#[test]
fn where_we_may_not_look_only_silence_ends_a_turn() {
    let unknown = seen(&[Blocked::Unknown], &[]);
    assert_eq!(decide(&unknown, &TURN), LookAgain);
    let quiet = Observation { is_quiet: true, ..unknown };
    assert_eq!(decide(&quiet, &TURN), Waiting(Evidence::Silence));
    assert_eq!(decide(&Observation { has_unread_input: true, ..quiet }, &TURN), LookAgain);
}

#[test]
fn timers_fire_within_settle_unless_a_prompt_shows() {
    let threads = [Blocked::Terminal, Blocked::Elsewhere];
    let (soon, late) = (timer(2, 3000), timer(2, 3001));
    assert_eq!(decide(&seen(&threads, &[soon]), &TURN), Fire(soon));
    assert_eq!(decide(&seen(&threads, &[late]), &TURN), READS);
    assert_eq!(decide(&prompting(&threads, &[soon]), &TURN), READS);
    let settling = Request { goal: Goal::Settle(millis(5000)), ..TURN };
    assert_eq!(decide(&prompting(&threads, &[late]), &settling), Fire(late));
}

#[test]
fn settle_counts_from_the_first_read() {
    let ticking = seen(&[LOOP_WITH_TERMINAL], &[timer(1, 4000)]);
    let later = Observation { virtual_time: millis(3000), ..ticking };
    assert_eq!(decide(&later, &Request { asks_since: Some(Duration::ZERO), ..TURN }), READS);
}

#[test]
fn time_outs_alarms_and_housekeeping_do_not_fire_in_a_turn() {
    let threads = [Blocked::Terminal, LOOP_WITHOUT_TERMINAL];
    let alarm = Wait::example(1, WaitKind::Alarm { interval: Duration::ZERO }, millis(1000));
    for wait in [timer(1, 1000), timer(2, 1000), alarm] {
        assert_eq!(decide(&seen(&threads, &[wait]), &TURN), READS, "{wait:?}");
        let thinking = Request { goal: Goal::Until(millis(1000)), ..TURN };
        assert_eq!(decide(&seen(&threads, &[wait]), &thinking), Fire(wait));
    }
    let glance = timer(1, 10);
    assert_eq!(decide(&seen(&threads, &[glance]), &TURN), Fire(glance));
}

#[test]
fn a_quick_typist_is_ahead_of_a_time_out() {
    let timed = seen(&[Blocked::Terminal, Blocked::Elsewhere], &[timer(2, 2000)]);
    assert_eq!(decide(&timed, &Request { pace: Pace::Quick, ..TURN }), READS);
}

#[test]
fn a_patient_typist_watches_an_animation_but_not_for_ever() {
    let after = |printed_at: u64| {
        let dot = timer(1, printed_at + 300);
        let request = Request {
            pace: Pace::Patient,
            asks_since: Some(Duration::ZERO),
            printed_at: Some(millis(printed_at)),
            ..TURN
        };
        decide(&prompting(&[LOOP_WITH_TERMINAL], &[dot]), &request) == Fire(dot)
    };
    assert_eq!([0, 10_000, 70_000].map(after), [true, true, false]);
}

#[test]
fn a_loop_that_checks_for_a_key_waits_until_one_is_there() {
    for kind in [WaitKind::Polling, WaitKind::Spinning] {
        let pause = Wait::example(1, kind, millis(100));
        let polling = seen(&[Blocked::Elsewhere], &[pause]);
        assert_eq!(decide(&polling, &TURN), Waiting(Evidence::Polls));
        assert_eq!(decide(&Observation { has_unread_input: true, ..polling }, &TURN), Sleep(pause));
    }
}

#[test]
fn real_think_time_has_to_pass() {
    let reading = seen(&[Blocked::Terminal], &[]);
    let until = |end| Request { goal: Goal::UntilReal(end), ..TURN };
    assert_eq!(decide(&reading, &until(reading.real_time + millis(1))), LookAgain);
    assert_eq!(decide(&reading, &until(reading.real_time)), READS);
}
