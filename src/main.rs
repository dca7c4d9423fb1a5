//! The `gradeline` command.

fn main() -> std::process::ExitCode {
    gradeline::cli::main()
}
