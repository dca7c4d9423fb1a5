//! Follows what each block of a lesson needs from earlier ones that went wrong.

use std::collections::{BTreeSet, HashMap};

use super::finding::{Status, Verdict};
use super::names::Names;
use crate::bank::{Block, Kind, Scope};

pub(super) const MAY_LACK_DATA: &str = "it looks for files, and may have lacked its data";

/// The state of one set of variables.
#[derive(Default)]
pub(super) struct Needs<'a> {
    /// Names that a block would have bound, had it been able to run.
    lacking: HashMap<&'a str, Cause>,
    /// Such a block with `import *`.
    lacking_any: Option<Cause>,
    /// Names that may not hold what the author saw, and why not.
    doubtful: HashMap<&'a str, String>,
    /// What the prose has supposed and no code has made since, and whether it hides an older value.
    supposed: HashMap<&'a str, bool>,
}

#[derive(Clone)]
struct Cause {
    line: usize,
    status: Status,
    message: String,
    /// The name may be bound all the same, and then to the same thing.
    is_import: bool,
}

impl<'a> Needs<'a> {
    /// A block is not wrong for lacking what the page only supposes. `on_page` has every name that
    /// any of its blocks binds.
    pub(super) fn excuse(
        &mut self,
        block: &'a Block,
        names: &Names,
        on_page: &BTreeSet<&str>,
        verdict: &mut Verdict,
    ) {
        self.supposed.extend(block.supposed.iter().map(|it| (&*it.name, it.replaces)));
        let is_missed = |name: &str, replaces: bool| match verdict.status {
            Status::Wrong => {
                verdict.undefined.as_deref() == Some(name)
                    || replaces && verdict.has_crashed && names.used.contains(name)
            }
            Status::MissingModule | Status::EnvironmentDependent if verdict.is_unfinished => {
                verdict.message.contains(&format!("'{}'", name.trim_end_matches(".py")))
            }
            _ => false,
        };
        let supposed = self.supposed.iter().filter(|(name, replaces)| is_missed(name, **replaces));
        let (message, is_unfinished) = if let Some((name, _)) = supposed.min() {
            (format!("it needs `{name}`, which the text only supposes"), true)
        } else if let Some(name) = placeholder(block, names, on_page, verdict) {
            // A later output that needs its result is still wrong, since an import may be missing.
            (format!("it shows no output, and uses `{name}`, which the page never defines"), false)
        } else {
            return;
        };
        let (is_compared, new) = (verdict.is_compared, Verdict::new(Status::Skipped, message));
        *verdict = Verdict { is_unfinished, has_crashed: !is_unfinished, is_compared, ..new };
    }

    /// A block is not wrong for lacking what an earlier one would have given it, and its output is
    /// not stored if it may have.
    pub(super) fn revise(&self, verdict: &mut Verdict, names: &Names) {
        if verdict.status != Status::Wrong {
            return;
        }
        if let Some((name, cause)) = self.lack(verdict, names) {
            let Cause { line, status, message, .. } = cause;
            let message =
                format!("it needs `{name}` from line {line}, which did not run: {message}");
            let (is_compared, new) = (verdict.is_compared, Verdict::new(*status, message));
            *verdict = Verdict { is_unfinished: true, is_compared, ..new };
        } else if let Some(why) = self.doubt(names) {
            verdict.keep(&why);
        }
    }

    fn lack<'n>(&self, verdict: &'n Verdict, names: &Names<'n>) -> Option<(&'n str, &Cause)> {
        if let Some(name) = verdict.undefined.as_deref() {
            return Some((name, self.lacking.get(name).or(self.lacking_any.as_ref())?));
        }
        // An older value stood in for the one that was meant.
        let stale =
            |name: &&'n str| Some((*name, self.lacking.get(*name).filter(|it| !it.is_import)?));
        names.used.iter().find_map(stale)
    }

    fn doubt(&self, names: &Names) -> Option<String> {
        let inherited = || names.used.iter().find_map(|name| self.doubtful.get(name).cloned());
        names.seeks_files.then(|| MAY_LACK_DATA.to_owned()).or_else(inherited)
    }

    /// Takes in a block, with its revised verdict.
    pub(super) fn add(&mut self, block: &Block, names: &Names<'a>, verdict: &Verdict) {
        let line = block.line;
        let stub = block.is_stub.then(|| format!("it builds on line {line}, an exercise"));
        let is_incomplete = verdict.is_unfinished || verdict.has_crashed;
        let own = is_incomplete
            .then(|| format!("it builds on line {line}, which did not run to its end"));
        let doubt = own.or(stub).or_else(|| self.doubt(names));
        let root = verdict.message.split_once("did not run: ").map_or(&*verdict.message, |it| it.1);
        let cause = |is_import| {
            let cause = Cause { line, status: verdict.status, message: root.to_owned(), is_import };
            verdict.is_unfinished.then_some(cause)
        };
        for &name in &names.bound {
            match cause(names.imported.contains(name)) {
                Some(cause) => self.lacking.insert(name, cause),
                None => self.lacking.remove(name),
            };
            self.doubtful.remove(name);
            self.supposed.remove(name);
        }
        for &name in names.changed.difference(&names.bound) {
            if let Some(cause) = cause(false) {
                self.lacking.entry(name).or_insert(cause);
            }
        }
        if let Some(doubt) = doubt {
            let touched =
                names.bound.union(&names.changed).filter(|it| !names.imported.contains(*it));
            self.doubtful.extend(touched.map(|&name| (name, doubt.clone())));
        }
        self.lacking_any = cause(true).filter(|_| names.binds_any).or(self.lacking_any.take());
    }
}

/// The undefined name in a prompt that only sketches some code, as `items` in `total = sum(items)`.
/// A docstring's examples are tests, and a name that is close to a defined one is mistyped.
fn placeholder<'v>(
    block: &Block,
    names: &Names,
    on_page: &BTreeSet<&str>,
    verdict: &'v Verdict,
) -> Option<&'v str> {
    let name = verdict.undefined.as_deref().filter(|_| verdict.status == Status::Wrong)?;
    let is_close = |other: &&str| strsim::osa_distance(name, other) <= name.len() / 3;
    let is_sketch = block.kind == Kind::Prompt
        && !matches!(block.scope, Scope::Docstring(_))
        && block.claim.as_ref().is_some_and(|claim| claim.text().trim().is_empty())
        && !names.bound.is_empty();
    (is_sketch && !on_page.iter().filter(|it| !names.bound.contains(*it)).any(is_close))
        .then_some(name)
}
