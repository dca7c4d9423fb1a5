//! 500 players in one room on loopback. No answer may be lost, and 99% of players must have the
//! reveal within 100 ms. Also times how long a dead connection holds its seat.
//!
//! The players share the machine with the server, so their work counts against it.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/quiz/harness/mod.rs"]
mod harness;

use std::env;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use harness::{Client, Server};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;
use tempfile::TempDir;

const PLAYERS: usize = 500;
const REVEAL_TARGET: Duration = Duration::from_millis(100);
const SEAT_TARGET: Duration = Duration::from_secs(10);

fn main() -> ExitCode {
    let rounds = if env::args().any(|arg| arg == "--quick") { 3 } else { 20 };
    // Each player takes two descriptors here.
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).expect("within the limit");

    let program = env::var("GRADELINE").unwrap_or(env!("CARGO_BIN_EXE_gradeline").into());
    let program = std::path::absolute(program).expect("a path");
    let home = TempDir::new().expect("a scratch folder");
    let server = Server::spawn(&mut Server::command(&program.to_string_lossy(), home.path()), home);
    let (mut host, room) = server.create(json!({"mode": "full", "rounds": rounds, "seconds": 300}));

    let began = Instant::now();
    let mut players: Vec<_> = (0..PLAYERS).map(|n| server.seat(&room, &n.to_string())).collect();
    println!("{PLAYERS} players joined in {:.2?}", began.elapsed());

    let mut delays = Vec::new();
    for round in 1..=rounds {
        host.next(if round == 1 { "lobby" } else { "leaderboard" });
        delays.extend(play_round(&mut players, round));
        host.phase("reveal");
        host.next("reveal");
    }
    delays.sort();
    let percentile = |share: usize| delays[(delays.len() * share).div_ceil(100) - 1];
    let [median, p99, slowest] = [50, 99, 100].map(percentile);
    println!("reveal: median {median:.1?}, 99% within {p99:.1?}, slowest {slowest:.1?}");

    let lost = PLAYERS * rounds - answers_kept(&server, &room);
    println!("answers: {} sent, {lost} lost", PLAYERS * rounds);
    let freed = time_to_free_seat(&mut host, &mut players[0]);
    println!("a dead connection's seat was free after {freed:.1?}");

    let is_met = lost == 0 && p99 <= REVEAL_TARGET && freed <= SEAT_TARGET;
    println!("targets {}", if is_met { "met" } else { "MISSED" });
    ExitCode::from(u8::from(!is_met))
}

/// Everybody answers at once. Returns the time from the last answer to each player's reveal.
fn play_round(players: &mut [Client], round: usize) -> Vec<Duration> {
    players.iter_mut().for_each(|player| drop(player.phase("question")));
    let mut last_sent = Instant::now();
    for (number, player) in players.iter_mut().enumerate() {
        last_sent = Instant::now();
        player.answer(round, &answer(&number.to_string(), round));
    }
    let delays = players.iter_mut().map(|player| {
        player.expect("answered");
        player.phase("reveal");
        player.heard.clear();
        player.heard_at - last_sent
    });
    delays.collect()
}

/// No two alike, so that one filed under another player or round shows.
fn answer(name: &str, round: usize) -> String {
    format!("{name} in {round}")
}

/// Counted in the host's download, where each round has two columns after the first five.
fn answers_kept(server: &Server, room: &str) -> usize {
    let kept = |row: &Vec<String>| {
        let answers = row[5..].iter().step_by(2).zip(1..);
        answers.filter(|(text, round)| **text == answer(&row[1], *round)).count()
    };
    server.sheet(room, "players")[1..].iter().map(kept).sum()
}

/// At its longest, since the connection dies just after a message.
fn time_to_free_seat(host: &mut Client, player: &mut Client) -> Duration {
    player.go_silent();
    player.send(json!({"type": "ping"}));
    let died = Instant::now();
    host.until(|state| {
        state["players"].as_array().into_iter().flatten().any(|one| one["connected"] == false)
    });
    host.heard_at - died
}
