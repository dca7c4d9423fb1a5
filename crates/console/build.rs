//! Compiles the preloaded library, which the crate embeds on Linux.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/os/linux/preload");
    println!("cargo::rerun-if-changed=src/clock/page.rs");
    println!("cargo::rerun-if-changed=src/os/linux/protocol.rs");
    println!("cargo::rerun-if-changed=src/os/linux/wake_signal.rs");

    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    assert!(
        env::var_os("CARGO_CFG_UNIX").is_some(),
        "gradeline runs on Linux and macOS; on Windows, install it inside WSL"
    );
    if variable("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    let mut rustc = Command::new(variable("RUSTC"));
    rustc
        .args(["--edition=2024", "--crate-type=cdylib", "--crate-name=gradeline_preload"])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Clto", "-Cstrip=symbols"])
        // pthread_cancel unwinds through our sleeps.
        .arg("-Cforce-unwind-tables")
        .args(["--target", &variable("TARGET"), "src/os/linux/preload/lib.rs", "-o"])
        .arg(PathBuf::from(variable("OUT_DIR")).join("preload.so"));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let status = rustc.status().expect("rustc runs");
    assert!(status.success(), "the preloaded library did not compile");
}
