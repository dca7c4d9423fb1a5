fn main() {
    // The compiler does not notice a change in the folder that `include_dir!` embeds.
    println!("cargo::rerun-if-changed=src/page");
}
