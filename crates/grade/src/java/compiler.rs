//! JVMs that compile one submission after another, with a build's sandbox and limits.
//!
//! Each has a folder of its own, which holds one submission at a time. It runs no code of theirs:
//! `Compiler.java` refuses a class path that offers javac any, and its own has none of their files.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use gradeline_console::console::{Host, Start};
use gradeline_console::limits::Limits;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::{Input, Session};

use super::put;

const JOB: &str = ".gradeline-job";
const FOLDER: &str = "java-compiler";
const SOURCE: &str = "Compiler.java";
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Jvm {
    /// The command.
    pub java: String,
    /// Files of ours and the assignment's.
    pub class_path: Option<String>,
}

#[derive(Default)]
pub(crate) struct Compilers {
    /// `None` for a JVM that can't be one, as without a JDK.
    idle: Mutex<BTreeMap<Jvm, Option<Vec<Compiler>>>>,
    is_installed: OnceLock<bool>,
}

struct Compiler {
    session: Session,
    test_dir: TestDir,
}

impl Compilers {
    /// Does a job of `Compiler.java` on the files in `folder` of `test_dir`, and adds what it makes
    /// to them. Gives the events that a suite's build has told.
    pub(crate) fn run(
        &self,
        host: &Host,
        jvm: &Jvm,
        place: (&TestDir, &Path),
        job: &str,
        arguments: &[String],
    ) -> Option<Vec<u8>> {
        let mut compiler = self.take(host, jvm)?;
        let job = [&[job.to_owned()], arguments].concat().join("\0");
        let result =
            compiler.run(place, &job).and_then(|told| compiler.test_dir.empty().map(|()| told));
        match result {
            Ok(told) => {
                tracing::debug!(is_built = told.is_some(), "the warm compiler has finished");
                self.idle().entry(jvm.clone()).or_default().get_or_insert_default().push(compiler);
                told
            }
            Err(error) => {
                tracing::debug!(%error, "the warm compiler is given up");
                None
            }
        }
    }

    fn idle(&self) -> MutexGuard<'_, BTreeMap<Jvm, Option<Vec<Compiler>>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, host: &Host, jvm: &Jvm) -> Option<Compiler> {
        let install = || {
            let folder = host.sandbox().support().join(FOLDER);
            put(&folder, SOURCE.as_ref(), include_bytes!("Compiler.java")).is_ok()
        };
        if !host.starts_warm() || !self.is_installed.get_or_init(install) {
            return None;
        }
        let idle = self.idle().entry(jvm.clone()).or_insert(Some(Vec::new())).as_mut()?.pop();
        let compiler = idle.or_else(|| Compiler::start(host, jvm));
        if compiler.is_none() {
            self.idle().insert(jvm.clone(), None);
        }
        compiler
    }
}

impl Compiler {
    fn start(host: &Host, jvm: &Jvm) -> Option<Self> {
        let folder = host.sandbox().support_inside().join(FOLDER);
        let source = folder.join(SOURCE);
        // Without one, the class path would be the working folder.
        let class_path = jvm.class_path.as_deref().or(folder.to_str())?;
        // A small young generation keeps its memory near what one compilation needs.
        let words = [&jvm.java, "-Xmn32m", "-cp", class_path, source.to_str()?].map(str::to_owned);
        let start = Start { limits: Limits::BUILD, ..Start::new(words.to_vec()) };
        let test_dir = host.test_dir().ok()?;
        let mut session = Session::start(host, &test_dir, &start).ok()?;
        session.step(Input::Run).ok()?.is_waiting().then_some(Self { session, test_dir })
    }

    /// `None` if the job was refused or failed; an error if this compiler is of no further use.
    fn run(
        &mut self,
        (test_dir, folder): (&TestDir, &Path),
        job: &str,
    ) -> io::Result<Option<Vec<u8>>> {
        let (own, source) = (self.test_dir.folder(), test_dir.folder().join(folder));
        // A build of the student's may have put a link in the folder's place.
        if source.canonicalize()? != test_dir.folder().canonicalize()?.join(folder) {
            return Ok(None);
        }
        self.test_dir.fill(&source)?;
        self.test_dir.write(JOB.as_ref(), job.as_bytes(), 0o644)?;
        let turn = self.session.step(Input::line_at_once(""))?;
        if !turn.is_waiting() {
            return Err(io::Error::other(format!("{:?}", turn.phase)));
        }
        if turn.text.trim() != "done" {
            return Ok(None);
        }
        let modified = |path: &Path| path.symlink_metadata().and_then(|it| it.modified()).ok();
        for name in files::list(own) {
            // Copying keeps a file's time.
            if modified(&own.join(&name)) != modified(&source.join(&name)) {
                let bytes = files::read(own, name.as_ref(), MAX_FILE_BYTES)?;
                test_dir.write(&folder.join(name), bytes.as_slice(), 0o644)?;
            }
        }
        Ok(Some(crate::suite::read_events(&self.session)))
    }
}
