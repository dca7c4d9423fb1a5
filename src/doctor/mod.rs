//! Examines this machine by really running programs on it.

mod languages;
pub(crate) mod mischief;

use std::fmt::Write;

use gradeline_console::console::{Host, HostOptions};
use gradeline_console::sandbox::{Level, Policy};
use gradeline_grade::suite::{self, Framework};
use gradeline_text::failure::Failure;
use gradeline_text::printable;

pub(crate) struct Examination {
    pub text: String,
    /// Whether the sandbox is strong enough for strangers' code.
    pub can_grade: bool,
}

/// One thing that was tried.
struct Check {
    name: String,
    /// What was found; for a gap, also what to do.
    found: Result<String, String>,
}

impl Check {
    fn new(name: impl ToString, found: Result<String, String>) -> Self {
        Self { name: name.to_string(), found }
    }
}

pub(crate) fn examine(host_options: HostOptions) -> Result<Examination, Failure> {
    let policy = Policy::default();
    let host =
        Host::new(&policy, host_options).map_err(|error| Failure::Machine(error.to_string()))?;
    let level = host.sandbox().level();
    let try_level = |other: &Level| {
        let tried = Host::at(*other, &policy, host.sandbox().toolchain(), host_options);
        let offered = if *other == level { "works, and is used" } else { "works" };
        let found = tried.map(|_| offered.to_owned());
        Check::new(other, found.map_err(|why| format!("{why}. {}", other.remedy())))
    };
    let protections = mischief::try_all(&host)
        .map_err(|error| Failure::Machine(format!("can't try the sandbox: {error}")))?;
    let mut text = String::new();
    for (title, checks) in [
        ("Sandbox levels".to_owned(), Level::ALL[..4].iter().map(try_level).collect()),
        (format!("Protections at the level `{level}`"), protections),
        ("Turns and time".to_owned(), engine(&host)),
        ("Sanitizers".to_owned(), vec![leak_checks(&host)]),
        ("Languages".to_owned(), languages::try_all(&host)),
        (
            "Test frameworks, which only `suite` and `student_tests` need".to_owned(),
            frameworks(&host),
        ),
    ] {
        let _ = writeln!(text, "{title}");
        for Check { name, found } in checks {
            let mark = if found.is_ok() { "ok " } else { "gap" };
            let _ = writeln!(
                text,
                "  {mark}  {name:<15} {}",
                printable(&found.unwrap_or_else(|it| it))
            );
        }
        text.push('\n');
    }
    let risk = host.risk();
    text += &risk.as_ref().map_or_else(
        || "This machine can grade strangers' code.\n".to_owned(),
        |risk| format!("`grade` will refuse to run without `--sandbox limits`, because {risk}\n"),
    );
    Ok(Examination { text, can_grade: risk.is_none() })
}

fn frameworks(host: &Host) -> Vec<Check> {
    let check = |it| Check::new(it, suite::try_framework(host, it).map(|()| "found".to_owned()));
    Framework::ALL.map(check).into()
}

fn leak_checks(host: &Host) -> Check {
    let found = match host.sandbox().allows_leak_checks() {
        true => Ok("allowed by the sandbox".to_owned()),
        false => Err("off, so AddressSanitizer passes a program that leaks. They need Linux with \
                      seccomp's user notifications; valgrind does not"
            .to_owned()),
    };
    Check::new("leak checks", found)
}

fn engine(host: &Host) -> Vec<Check> {
    let turns = match host.has_exact_turns() {
        true => Ok("exact: the kernel says when a program waits".to_owned()),
        false => Err("a quiet period stands in, which is slow and can split a turn. Exact turns \
                      need Linux's /proc/PID/syscall, and kernel.yama.ptrace_scope at 0 or 1"),
    };
    let clock = match (host.has_virtual_clock(), host.has_exact_turns()) {
        (true, _) => Ok("virtual, with seeded random numbers".to_owned()),
        (false, false) => Err("real, and runs do not replay. A virtual clock needs exact turns"),
        (false, true) => {
            Err("real, and runs do not replay. The clock's library needs glibc 2.34, \
                              and a TMPDIR that is not mounted noexec")
        }
    };
    vec![
        Check::new("turns", turns.map_err(str::to_owned)),
        Check::new("clock", clock.map_err(str::to_owned)),
    ]
}
