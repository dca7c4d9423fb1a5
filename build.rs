//! `init --example` embeds these folders, and cargo can't see new files in them by itself.

fn main() {
    println!("cargo::rerun-if-changed=grader");
    println!("cargo::rerun-if-changed=fixtures/submissions");
    println!("cargo::rerun-if-changed=src/init/starter");
}
