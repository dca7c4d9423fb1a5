//! Drives the targets without a fuzzer. `PROPTEST_CASES` makes the run longer, `PROPTEST_RNG_SEED`
//! gives it other changes, and `FUZZ_TARGET` keeps it to some targets.

use std::{env, fs};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use super::{TARGETS, in_project};

/// What readers tend to trip over.
const PIECES: [&str; 30] = [
    "\n",
    "\r",
    "\t",
    " ",
    "\"",
    "'",
    "\\",
    ",",
    ":",
    "#",
    "-",
    ".",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "é",
    "\u{a0}",
    "😀",
    "\u{feff}",
    "\0",
    "0",
    "-1",
    "1e999",
    "99999999999999999999",
    "null",
    "*a",
    "%",
];

fn kept(name: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(in_project("fuzz/inputs").join(name)).expect(name);
    let mut inputs: Vec<_> = entries.map(|it| fs::read(it.unwrap().path()).unwrap()).collect();
    inputs.sort();
    inputs
}

fn changed(mut bytes: Vec<u8>, changes: Vec<(u8, Index, Index, u8)>) -> Vec<u8> {
    for (kind, at, other, byte) in changes {
        let (at, from) = (at.index(bytes.len() + 1), other.index(bytes.len() + 1));
        let end = |start: usize| bytes.len().min(start + usize::from(byte % 24));
        let word = bytes[at..].iter().take_while(|it| it.is_ascii_alphanumeric()).count();
        let (old, new) = match kind {
            0 => (at..end(at), Vec::new()),
            1 => (at..at, bytes[from..end(from)].to_vec()),
            2 => (at..bytes.len().min(at + 1), vec![byte]),
            3 => (at..at + word, other.get(&PIECES).as_bytes().to_vec()),
            _ => (at..at, other.get(&PIECES).as_bytes().to_vec()),
        };
        bytes.splice(old, new);
    }
    bytes
}

#[test]
fn every_kept_input_passes_its_check() {
    let mut broken = Vec::new();
    for (name, check) in TARGETS {
        for bytes in kept(name) {
            let failure = std::panic::catch_unwind(|| check(&bytes)).err();
            broken.extend(failure.map(|_| format!("{name}: {}", bytes.escape_ascii())));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn kept_inputs_pass_with_small_changes() {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if env::var_os("PROPTEST_CASES").is_none() {
        (config.cases, config.rng_seed) = (16, RngSeed::Fixed(1));
    }
    let only = env::var("FUZZ_TARGET").ok();
    let is_wanted = |name| only.as_ref().is_none_or(|only| only.split(' ').any(|it| it == name));
    let mut broken = Vec::new();
    for (name, check) in TARGETS.iter().filter(|(name, _)| is_wanted(*name)) {
        let change = (0..5u8, any::<Index>(), any::<Index>(), any::<u8>());
        let inputs = (select(kept(name)), prop::collection::vec(change, 1..4))
            .prop_map(|(bytes, changes)| changed(bytes, changes));
        let outcome = TestRunner::new(config.clone()).run(&inputs.no_shrink(), |bytes| {
            check(&bytes);
            Ok(())
        });
        if let Err(proptest::test_runner::TestError::Fail(why, bytes)) = outcome {
            broken.push(format!("{name}: {why}, with {}", bytes.escape_ascii()));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
