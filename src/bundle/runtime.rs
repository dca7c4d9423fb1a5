//! This program, in a form that runs on Gradescope's image.
//!
//! A binary built on a newer Linux won't start on Ubuntu 22.04's C library, so the libraries that
//! it runs on here go along, with their loader. A static binary needs none.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gradeline_console::clock;
use gradeline_console::process;
use gradeline_text::failure::Failure;
use regex::bytes::Regex;

use super::cannot_pack;

/// Ubuntu 22.04 has glibc 2.35.
const IMAGE_GLIBC: u32 = 35;

/// Each file's name in the bundle, and its path here.
pub(super) fn files() -> Result<Vec<(PathBuf, PathBuf)>, Failure> {
    let refuse = |why: String| {
        Failure::Machine(format!(
            "{why}; run `gradeline bundle` with the x86_64 release binary for Linux"
        ))
    };
    let Some(preload) = clock::preload() else {
        return Err(refuse(
            "Gradescope runs Linux, and this gradeline is not for Linux".to_owned(),
        ));
    };
    if std::env::consts::ARCH != "x86_64" {
        let ours = std::env::consts::ARCH;
        return Err(refuse(format!("Gradescope runs x86_64, and this gradeline is for {ours}")));
    }
    // That library is loaded into the image's own programs, so it must do with their C library.
    if let Some(needed) = newest_glibc(preload).filter(|needed| *needed > IMAGE_GLIBC) {
        return Err(refuse(format!(
            "this gradeline's clock needs glibc 2.{needed}, and Gradescope has 2.{IMAGE_GLIBC}"
        )));
    }
    let program = std::env::current_exe().map_err(cannot_pack)?;
    let mut command = Command::new(&program);
    // As `ldd` does. A static binary prints its version instead.
    command.arg("--version").env("LD_TRACE_LOADED_OBJECTS", "1").env_remove("LD_PRELOAD");
    let trace = process::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()))
        .and_then(|child| child.wait_with_output())
        .map_err(cannot_pack)?;
    let mut files = libraries(&String::from_utf8_lossy(&trace.stdout));
    files.push(("gradeline".into(), program));
    Ok(files)
}

/// The highest N of the symbol versions `GLIBC_2.N` that a binary names.
fn newest_glibc(binary: &[u8]) -> Option<u32> {
    let version = Regex::new(r"GLIBC_2\.([0-9]+)").expect("the pattern is valid");
    let numbers = version.captures_iter(binary);
    numbers.filter_map(|found| str::from_utf8(&found[1]).ok()?.parse().ok()).max()
}

/// Reads lines such as `libc.so.6 => /lib/libc.so.6 (0x7f00)`. The loader's may have no arrow.
fn libraries(trace: &str) -> Vec<(PathBuf, PathBuf)> {
    let library = |line: &str| {
        let (line, _address) = line.trim().rsplit_once(" (")?;
        let (name, path) = line.split_once(" => ").unwrap_or((line, line));
        let name = Path::new("lib").join(Path::new(name).file_name()?);
        path.starts_with('/').then(|| (name, PathBuf::from(path)))
    };
    trace.lines().filter_map(library).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert_eq!(newest_glibc(b"\0GLIBC_2.9\0GLIBC_2.38\0GLIBC_2.2.5\0"), Some(38));
        assert_eq!(newest_glibc(b"static"), None);
    }

    #[test]
    fn libraries_keep_the_names_that_the_loader_asks_for() {
        let trace = "\tlinux-vdso.so.1 (0x1)\n\tlibgcc_s.so.1 => /my lib/libgcc_s-13.so (0x2)\n\
                     \t/lib64/ld-linux-x86-64.so.2 (0x3)\n";
        let expected = [
            ("lib/libgcc_s.so.1", "/my lib/libgcc_s-13.so"),
            ("lib/ld-linux-x86-64.so.2", "/lib64/ld-linux-x86-64.so.2"),
        ];
        assert_eq!(libraries(trace), expected.map(|(name, path)| (name.into(), path.into())));
        assert!(libraries("gradeline 0.1.0\n").is_empty());
    }
}
