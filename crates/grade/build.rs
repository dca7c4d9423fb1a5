//! The crate embeds this folder, and cargo can't see new files in it by itself.

fn main() {
    println!("cargo::rerun-if-changed=src/player/python");
}
