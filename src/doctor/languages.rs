//! Starts each language in the sandbox.

use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_console::console::{Host, Start, State};
use gradeline_console::process::Status;

use super::Check;

/// A program, and its arguments. Those that read a line then print the seconds that it took.
#[rustfmt::skip]
const TRIALS: [(&str, &[&str]); 6] = [
    ("python3", &["-c", "import sys, time; t = time.time(); input(sys.version.split()[0]); print(round(time.time() - t))"]),
    ("ruby", &["-e", "t = Time.now; print RUBY_VERSION; gets; p (Time.now - t).round"]),
    ("node", &["-e", "t = Date.now(); process.stdout.write(process.version); fs.readSync(0, Buffer.alloc(9)); console.log(`${Math.round((Date.now() - t) / 1000)}`)"]),
    ("java", &["--version"]),
    ("cc", &["--version"]),
    ("rustc", &["--version"]),
];
const THINK: Duration = Duration::from_secs(60);

pub(super) fn try_all(host: &Host) -> Vec<Check> {
    TRIALS.iter().map(|(name, args)| Check::new(name, try_one(host, name, args))).collect()
}

fn try_one(host: &Host, name: &str, args: &[&str]) -> Result<String, String> {
    let needed_for = if name == "python3" {
        "players and `verify` need it"
    } else {
        "only programs that use it need it"
    };
    let path = host.sandbox().toolchain().find(name);
    let path = path.ok_or_else(|| format!("not on PATH; {needed_for}"))?;
    let broken = |why: &dyn std::fmt::Display| {
        format!(
            "{} does not run in the sandbox: {why}. Install it under /usr or /opt, or add its folder to `allow`",
            path.display()
        )
    };
    let words = [&name].into_iter().chain(args).map(|word| word.to_string()).collect();
    let start = Start { seed: Some(Seed::new(0)), ..Start::new(words) };
    let test_dir = host.test_dir().map_err(|error| broken(&error))?;
    let mut console = host.start(&test_dir, &start).map_err(|error| broken(&error))?;
    let first = console.run_turn().map_err(|error| broken(&error))?;
    let found = format!("{} at {}", first.text.lines().next().unwrap_or_default(), path.display());
    match first.state {
        State::Waiting if host.has_virtual_clock() => {
            console.pass(THINK).map_err(|error| broken(&error))?;
            console.type_line("");
            let took = console.run_turn().map_err(|error| broken(&error))?.text;
            match took.trim() == THINK.as_secs().to_string() {
                true => Ok(format!("{found}; follows the virtual clock")),
                false => Err(format!(
                    "{found} ignores the virtual clock; use a dynamically linked build"
                )),
            }
        }
        State::Waiting | State::Ended(Status::Code(0)) => Ok(found),
        _ => Err(broken(&first.text.trim())),
    }
}
