//! Class-data sharing: a JVM maps the classes of an archive, and need not read and verify them.
//!
//! An archive is made from a run of our own sample, so nothing of a student or a model is in it.

use gradeline_console::console::{Host, Start, Stdin};
use gradeline_console::limits::Limits;
use gradeline_console::sandbox::files;
use gradeline_console::session::{Input, Session};

use super::Jvm;

const LIST: &str = "classes.txt";
const ARCHIVE: &str = "classes.jsa";
const MAX_BYTES: u64 = 256 << 20;

/// A run that loads what the later ones will.
pub(crate) struct Sample {
    /// After `java`.
    pub words: Vec<String>,
    /// The text of `Sample.java`, in its working folder.
    pub source: Option<&'static str>,
    pub stdin: Stdin,
    /// What it is given once it waits.
    pub then: Option<Input>,
}

pub(super) fn make(host: &Host, jvm: &Jvm, sample: Sample) -> Option<Vec<u8>> {
    let test_dir = host.test_dir().ok()?;
    let run = |words: Vec<String>, stdin, then: Option<Input>| {
        let words = [vec![jvm.java.clone()], words].concat();
        let start = Start { limits: Limits::BUILD, stdin, ..Start::new(words) };
        let mut session = Session::start(host, &test_dir, &start).ok()?;
        let turn = session.step(Input::Run).ok()?;
        then.map_or(Some(turn), |input| session.step(input).ok())
    };
    if let Some(text) = sample.source {
        test_dir.write("Sample.java".as_ref(), text.as_bytes(), 0o644).ok()?;
    }
    let listing = [vec![format!("-XX:DumpLoadedClassList={LIST}")], sample.words].concat();
    run(listing, sample.stdin, sample.then)?;
    let mut dump = vec![
        "-Xshare:dump".to_owned(),
        format!("-XX:SharedClassListFile={LIST}"),
        format!("-XX:SharedArchiveFile={ARCHIVE}"),
    ];
    dump.extend(jvm.class_path.iter().flat_map(|path| ["-cp".to_owned(), path.clone()]));
    run(dump, Stdin::Piped(Vec::new()), None)?.exit_code().filter(|code| *code == 0)?;
    files::read(test_dir.folder(), ARCHIVE.as_ref(), MAX_BYTES).ok()
}
