//! Plays mixed turns on a busy machine, and counts those that were split wrongly.
//!
//! Each program answers a line with its length in bytes and a prompt, unless the line starts with
//! `-`: then it says nothing.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use gradeline::{Error, Program};

/// Each with its share of the turns, in percent.
const PROGRAMS: [(&str, &[&str], u32); 8] = [
    ("python3", &["answer.py", "plain"], 30),
    ("python3", &["answer.py", "threads"], 10),
    ("python3", &["answer.py", "select"], 10),
    ("python3", &["answer.py", "polling"], 5),
    ("python3", &["answer.py", "raw"], 10),
    ("ruby", &["answer.rb"], 15),
    ("sh", &["answer.sh"], 15),
    ("node", &["answer.mjs"], 5),
];
const TURNS_A_START: u32 = 250;

pub fn run(turns: u32) -> Result<ExitCode, Error> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    println!("{turns} turns, {} programs at once, beside {cores} busy threads", PROGRAMS.len());
    let (began, is_done, wrong) = (Instant::now(), AtomicBool::new(false), AtomicU32::new(0));
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let wrong = &wrong;
        let players = PROGRAMS.map(|(name, args, share)| {
            scope.spawn(move || play(name, args, turns / 100 * share, wrong))
        });
        let played = players.map(|player| player.join());
        is_done.store(true, Relaxed);
        played.into_iter().try_for_each(|it| it.expect("no player panics"))
    })?;
    let wrong = wrong.into_inner();
    println!("  {wrong} split wrongly, in {:.0} s", began.elapsed().as_secs_f64());
    Ok(if wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn play(name: &str, args: &[&str], turns: u32, wrong: &AtomicU32) -> Result<(), Error> {
    let script = format!("{}/benches/turns/{}", env!("CARGO_MANIFEST_DIR"), args[0]);
    let program =
        Program::new(name).args([script]).args(&args[1..]).cpu_limit(Duration::from_secs(60));
    let mut session = program.start()?;
    for number in 1..=turns {
        let line = line(number);
        let answer =
            if line.starts_with('-') { String::new() } else { format!("{} bytes\n> ", line.len()) };
        let turn = session.send(&line)?;
        let is_right = turn.text() == answer && turn.is_waiting();
        if !is_right {
            wrong.fetch_add(1, Relaxed);
            println!("  {args:?}, {} bytes: {:.40?}, not {answer:?}", line.len(), turn.text());
        }
        // After a wrong split, the turns that follow would be wrong too.
        if !is_right || number % TURNS_A_START == 0 {
            session = program.start()?;
        }
    }
    Ok(())
}

/// Short, empty, silent, or longer than the terminal holds.
fn line(number: u32) -> String {
    let start = if number.is_multiple_of(7) { "-" } else { "" };
    match number % 50 {
        0 => format!("{start}{}", "é".repeat(2000 + (number as usize * 37) % 18_000)),
        1..5 => String::new(),
        5..15 => format!("{start}Zoë rolls 🎲 {number}"),
        _ => format!("{start}{number}"),
    }
}
