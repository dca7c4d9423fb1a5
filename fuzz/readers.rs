//! Fuzzes the target that `FUZZ_TARGET` names. One binary for all of them is one link, not a dozen.

#![no_main]

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    gradeline::fuzzing::target(&name).expect("FUZZ_TARGET names a folder of fuzz/inputs")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));
