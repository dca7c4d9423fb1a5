//! Makes Java cheap for a class: compilers that stay warm, a harness that is compiled once, and
//! archives of the classes that our own JVMs load.
//!
//! All of it only saves time. Whatever gives `None` here is then done the plain way, which is also
//! the only way in which a `build` can fail.

mod archive;
mod compiler;
mod javac;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use archive::Sample;
use compiler::Compilers;
pub(crate) use compiler::Jvm;
use gradeline_console::console::{Host, Stdin};
use gradeline_console::limits::Limits;
use gradeline_console::process::scratch;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::Input;
use gradeline_console::session::call::Call;

use crate::assignment::Build;

/// Making an archive costs about as much as it saves in this many starts.
const STARTS_FOR_ARCHIVE: usize = 8;
const HARNESS: &str = "GradelineCalls";
const MAX_CLASS_BYTES: u64 = 1 << 20;
/// Joining strings the usual way makes a JVM generate classes as it starts.
pub(crate) const QUICK_TO_START: &str = "-XDstringConcat=inline";

#[derive(Default)]
pub(crate) struct Java {
    pub compilers: Compilers,
    has_built: AtomicBool,
    submissions: AtomicUsize,
    /// Paths of what is made once, by what it is made of.
    made: Mutex<BTreeMap<String, Arc<OnceLock<Option<String>>>>>,
}

impl Java {
    /// Says how many submissions there are, so that all of them get an archive or none does.
    pub(crate) fn expect(&self, submissions: usize) {
        self.submissions.store(submissions, Relaxed);
    }

    /// Runs `build` in `folder` of `test_dir`, if it is a plain `javac` and succeeds.
    pub(crate) fn build(
        &self,
        host: &Host,
        build: &Build,
        (test_dir, folder): (&TestDir, &Path),
    ) -> Option<()> {
        let (own, usual) = (build.limits, Limits::BUILD);
        if own.cpu < usual.cpu || own.memory < usual.memory || own.disk < usual.disk {
            return None;
        }
        let names = || files::list(&test_dir.folder().join(folder));
        let (javac, arguments) = javac::plain(&build.run, names)?;
        // One submission alone is built sooner by javac itself.
        if !self.has_built.swap(true, Relaxed) && self.submissions.load(Relaxed) < 2 {
            return None;
        }
        let javac = match javac.starts_with('/') {
            true => javac.into(),
            false => host.sandbox().toolchain().find(&javac)?,
        };
        let javac = javac.canonicalize().ok()?;
        // A script of that name may add options of its own.
        let is_jdk = javac.ancestors().nth(2)?.join("lib/modules").is_file();
        let java = javac.with_file_name("java").to_str().filter(|_| is_jdk)?.to_owned();
        let jvm = Jvm { java, class_path: None };
        self.compilers.run(host, &jvm, (test_dir, folder), "javac", &arguments).map(drop)
    }

    /// The words after `java` that start the harness for calls. `tests` is how many tests of a
    /// submission start it.
    pub(crate) fn harness(&self, host: &Host, java: &str, tests: usize) -> Option<Vec<String>> {
        let classes = self.once(host, format!("harness {java}"), |name| {
            let (test_dir, sandbox) = (host.test_dir().ok()?, host.sandbox());
            let source = sandbox.support_inside().join(format!("{HARNESS}.java"));
            let arguments = [QUICK_TO_START, "-d", ".", source.to_str()?].map(str::to_owned);
            let jvm = Jvm { java: java.to_owned(), class_path: None };
            self.compilers.run(host, &jvm, (&test_dir, "".as_ref()), "javac", &arguments)?;
            put_classes(&test_dir, &sandbox.support().join(name)).ok()
        })?;
        let words = ["-cp", &classes, HARNESS].map(str::to_owned).to_vec();
        let call = Call::Source("twice(List.of(1.5, 2).size())".to_owned());
        let sample = Sample {
            words: [words.as_slice(), &["Sample.java".to_owned(), ".".to_owned()]].concat(),
            source: Some(include_str!("Sample.java")),
            stdin: Stdin::Terminal,
            then: Some(Input::Call(vec![call])),
        };
        let jvm = Jvm { java: java.to_owned(), class_path: None };
        Some([self.sharing(host, &jvm, tests, sample), words].concat())
    }

    /// The options that let `jvm` map the classes that `sample` loads, if that pays for `starts` a
    /// submission. Its class path must be jars only, and those that use it must start with them.
    pub(crate) fn sharing(
        &self,
        host: &Host,
        jvm: &Jvm,
        starts: usize,
        sample: Sample,
    ) -> Vec<String> {
        if starts * self.submissions.load(Relaxed).max(1) < STARTS_FOR_ARCHIVE {
            return Vec::new();
        }
        let archive = self.once(host, format!("archive {jvm:?}"), |name| {
            let bytes = archive::make(host, jvm, sample)?;
            put(&host.sandbox().support(), name.as_ref(), &bytes).ok()
        });
        // A JVM that can't use it starts without, and must not say so in the program's output.
        let options = |path| [format!("-XX:SharedArchiveFile={path}"), "-Xlog:disable".to_owned()];
        archive.into_iter().flat_map(options).collect()
    }

    /// Has `make` put something among the support files, and gives its path as programs see it.
    fn once(
        &self,
        host: &Host,
        key: String,
        make: impl FnOnce(&str) -> Option<()>,
    ) -> Option<String> {
        if !host.starts_warm() {
            return None;
        }
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(made.entry(key.clone()).or_default());
        drop(made);
        let path = || {
            static NUMBER: AtomicUsize = AtomicUsize::new(0);
            let name = format!("java-{}", NUMBER.fetch_add(1, Relaxed));
            let made = make(&name);
            tracing::debug!(key, is_made = made.is_some(), "made once for all submissions");
            made.map(|()| host.sandbox().support_inside().join(name).display().to_string())
        };
        slot.get_or_init(path).clone()
    }
}

/// Copies the classes of ours that were compiled in `test_dir` to where programs can read them.
pub(crate) fn put_classes(test_dir: &TestDir, root: &Path) -> io::Result<()> {
    files::list(test_dir.folder()).iter().map(Path::new).try_for_each(|name| {
        put(root, name, &files::read(test_dir.folder(), name, MAX_CLASS_BYTES)?)
    })
}

/// Writes a file that every program may read.
pub(crate) fn put(root: &Path, name: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = root.join(name);
    let absent: Vec<_> = path.ancestors().skip(1).take_while(|it| !it.exists()).collect();
    absent.into_iter().rev().try_for_each(|folder| scratch::create(folder, 0o755))?;
    fs::write(&path, bytes)?;
    fs::set_permissions(path, Permissions::from_mode(0o644))
}
