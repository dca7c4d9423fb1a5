//! Says why a step did not pass.

use gradeline_console::limits::{Limits, MAX_FOLDER_DEPTH};

use super::conditions::Factor;
use super::program::{Ending, Limit, Step};
use crate::bank::{Effect, Kind, Skip};

pub(super) fn skip(skip: Skip) -> &'static str {
    match skip {
        Skip::Marked => "it is marked to be skipped",
        Skip::Blanks => "it has blanks to fill in",
        Skip::NotPython => "it uses a shell command, or a magic that only IPython runs",
        Skip::UnknownMagic => "it uses a magic that does not come with IPython",
        Skip::NoCode => "this output has no block of code just above it, under the same heading",
        Skip::NoException => "its error names no exception",
        Skip::NoLanguage => "it names no language, and was not taken for output",
        Skip::InString => "its examples are in a string that doctest would not look in",
    }
}

pub(super) fn limit(limit: Limit, limits: &Limits) -> String {
    let (busy, waiting) = (limits.cpu.as_secs_f64(), limits.wall.as_secs_f64());
    match limit {
        Limit::Processor => {
            format!("it was still running at the time limit of {busy} s (--timeout)")
        }
        Limit::Waiting => {
            format!("it was still waiting at the time limit of {waiting} s (twice --timeout)")
        }
        Limit::Output => {
            format!("it printed more than the output limit of {} MB", limits.output >> 20)
        }
        Limit::Processes => format!("it passed the limit of {} processes", limits.processes),
        Limit::Disk => format!("it wrote more than the disk limit of {} MB", limits.disk >> 20),
        Limit::Folders => {
            format!(
                "it made folders more than {MAX_FOLDER_DEPTH} deep, or one that can't be listed"
            )
        }
        Limit::Memory => {
            format!("it needs more than the memory limit of {} MB", limits.memory >> 20)
        }
    }
}

/// `factor` is the condition whose trial gave these two outputs.
pub(super) fn cause(factor: Option<Factor>, code: &str, outputs: &[String; 2]) -> &'static str {
    const CLOCK: &str = "the output changes with the clock";
    let mentions = |words: &[&str]| words.iter().any(|word| code.contains(word));
    match factor {
        // Whatever can't be held still shows up in the first trial, which is this one.
        Some(Factor::Addresses) if !outputs[0].contains("0x") && !mentions(&["id("]) => {
            if mentions(&["hread", "multiprocessing", "concurrent"]) {
                "the output changes with the timing of threads or processes"
            } else if mentions(&["monotonic", "timeit", "datetime64"]) {
                CLOCK
            } else if mentions(&["class ", "object(", "hash(", "lambda"]) {
                "the output changes with memory addresses, which order a set of objects"
            } else {
                "the output changes from run to run, with memory addresses or something outside Python"
            }
        }
        Some(Factor::Addresses) => "the output changes with memory addresses",
        Some(Factor::Chance) => "the output changes with unseeded randomness",
        Some(Factor::Clock) => CLOCK,
        Some(Factor::HashSeed) if mentions(&["hash("]) => "a hash changes with the hash seed",
        Some(Factor::HashSeed) => "the order of a set of strings changes with the hash seed",
        Some(Factor::Zone) => "the output depends on the time zone",
        Some(Factor::Locale) => "the output depends on the locale",
        Some(Factor::Folder) => "the output depends on the folder that it runs in",
        Some(Factor::Process) => "the output depends on the process id",
        Some(Factor::Host) => "the output depends on the host or its user",
        None => "the output changes from run to run",
    }
}

pub(super) fn difference(step: &Step, claim: &Effect, real: &Effect, ending: &Ending) -> String {
    let in_bank = step.kind == Kind::Script;
    match (ending, &claim.error, &real.error) {
        (Ending::Killed { signal }, ..) => format!("it crashes the interpreter (signal {signal})"),
        (Ending::Exited(status), ..) => format!("it ends the interpreter with status {status}"),
        (Ending::Lost, ..) => "it ends the process that started it".into(),
        (Ending::Raised(error), None, _) => {
            let said = error.message.lines().next().map(|line| format!(" ({line})"));
            let advice = if in_bank { ", but `is_error` is not true" } else { "" };
            format!("it raises {}{}{advice}", error.name, said.unwrap_or_default())
        }
        (_, Some(_), None) if in_bank => "`is_error` is true, but it raises nothing".into(),
        (_, Some(stored), None) => format!("it raises nothing, and {} is stored", stored.name),
        (_, Some(stored), Some(raised)) if !super::compare::claims(step, &raised.name) => {
            format!("it raises {}, not {}", raised.name, stored.name)
        }
        _ => "the real output is not the stored one".into(),
    }
}

/// Names an option that would make a lesson's output hold.
pub(super) fn advice(option: &str) -> String {
    format!("; it would hold with the option {option}")
}
