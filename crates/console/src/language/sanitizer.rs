//! The reports of sanitizers and of valgrind.

use std::sync::LazyLock;

use regex::Regex;

use super::crash::shortened;
use super::{Cause, Crash, regex};

/// Enough for the student's frame to be among them, below those of C++'s library.
const REPORT_LINES: usize = 40;

/// How a tool says that it can't work on this machine.
const BREAKDOWNS: [&str; 5] = [
    "LeakSanitizer has encountered a fatal error",
    "Shadow memory range interleaves with an existing memory mapping",
    "ReserveShadowMemoryRange failed",
    "ThreadSanitizer: unexpected memory mapping",
    "valgrind:  Fatal error at startup",
];

/// The first line of each tool's report, where the group is what it found.
#[rustfmt::skip]
static HEADINGS: LazyLock<[(&str, Regex); 6]> = LazyLock::new(|| [
    ("AddressSanitizer", r"==\d+==ERROR: AddressSanitizer: (.+?)(?m: on | ?[:(]|$)"),
    ("LeakSanitizer", r"==\d+==ERROR: LeakSanitizer: detected (memory leaks)"),
    ("MemorySanitizer", r"==\d+==WARNING: MemorySanitizer: (\S+)"),
    ("ThreadSanitizer", r"WARNING: ThreadSanitizer: (.+) \(pid=\d+\)"),
    // This line does not name its tool, and a student's interpreter may word its errors alike. So
    // the file has to be one of C or C++, whose standard headers have no extension.
    ("UndefinedBehaviorSanitizer", concat!(
        r"[\w./+-]*(?:\.(?i:[ch](?:pp|xx|\+\+)?|cc|hh|tcc|[it]pp|in[cl]|mm?|[ly])|/include/[\w./+-]+)",
        r":\d+:\d+: runtime error: (.+)",
    )),
    ("valgrind", concat!(
        r"==\d+== ((?:Invalid (?:read|write|free)|Mismatched free|Conditional jump or move|Use of uninit",
        r"|Syscall param|Source and destination overlap|Process terminating with default action of signal \d+ \(SIG(?:SEGV|FPE|BUS|ABRT)",
        r"|Possible data race).*|[\d,]+ .*bytes in .* are definitely lost)",
    )),
].map(|(tool, pattern)| (tool, regex(pattern))));

static PROCESS_ID: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^==\d+== ?"));

/// The first report in `output`, whether or not the program went on after it.
pub(super) fn report(output: &str) -> Option<Crash> {
    // Most output then never needs the patterns, which are slow to compile.
    if !["Sanitizer", ": runtime error: ", "valgrind: "].iter().any(|it| output.contains(it))
        && !output.match_indices("== ").any(|(at, _)| output[..at].ends_with(char::is_numeric))
    {
        return None;
    }
    let reports = HEADINGS.iter().filter_map(|(tool, it)| Some((*tool, it.captures(output)?)));
    let (cause, start) = match reports.min_by_key(|(_, found)| found.get_match().start()) {
        Some((tool, found)) => {
            (Cause::Sanitizer { tool, found: shortened(&found[1]) }, found.get_match().start())
        }
        None => {
            BREAKDOWNS.iter().find_map(|it| Some((Cause::SanitizerFailed, output.find(it)?)))?
        }
    };
    // What follows the summary is a map of memory, and its legend.
    let lines = output[start..].lines().take_while(|line| !line.starts_with("Shadow bytes"));
    let report = lines.take(REPORT_LINES).collect::<Vec<_>>().join("\n");
    Some(Crash::new(cause, PROCESS_ID.replace_all(&report, "").trim_end(), None))
}
