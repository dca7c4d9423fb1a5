//! The crate embeds these folders, and cargo can't see new files in them by itself.

fn main() {
    println!("cargo::rerun-if-changed=src/check50/python");
    println!("cargo::rerun-if-changed=src/player/python");
    println!("cargo::rerun-if-changed=src/suite/runners");
}
