//! The time that a turn takes: a line typed, answered, and known to be answered in full.
//! With `--exactness`, it counts wrong splits instead.

mod exactness;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use gradeline::{Error, Program};

const TARGET_MS: f64 = 0.5;

/// Each echoes lines, and says whether it has one thread.
#[rustfmt::skip]
const PROGRAMS: [(&str, &[&str], bool); 5] = [
    ("cat", &[], true),
    ("python3", &["-c", "while True: print(input())"], true),
    ("ruby", &["-e", "loop { puts gets }"], true),
    ("sh", &["-c", "while read -r line; do echo \"$line\"; done"], true),
    ("node", &["-e", "readline.createInterface({input: process.stdin}).on('line', console.log)"], false),
];

fn milliseconds_a_turn(program: &str, args: &[&str], turns: u32) -> Result<f64, Error> {
    let mut session =
        Program::new(program).args(args).cpu_limit(Duration::from_secs(60)).start()?;
    let began = Instant::now();
    for number in 0..turns {
        let line = format!("line {number}");
        assert_eq!(session.send(&line)?.text().trim_end(), line, "a turn was split wrongly");
    }
    Ok(began.elapsed().as_secs_f64() * 1000.0 / f64::from(turns))
}

fn main() -> Result<ExitCode, Error> {
    let has = |option| std::env::args().any(|word| word == option);
    if has("--exactness") {
        return exactness::run(if has("--quick") { 5000 } else { 100_000 });
    }
    let turns = if has("--quick") { 500 } else { 10_000 };
    let mut is_met = true;
    println!("A turn, as the mean of {turns}; the target is {TARGET_MS} ms with one thread");
    for (program, args, has_one_thread) in PROGRAMS {
        let time = milliseconds_a_turn(program, args, turns)?;
        let is_missed = has_one_thread && time >= TARGET_MS;
        println!("  {program:<8} {time:.3} ms{}", if is_missed { "  MISSED" } else { "" });
        is_met &= !is_missed;
    }
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
