//! What the commands that run tests share: the assignment, the submissions and the machine.

use std::path::{Path, PathBuf};

use gradeline_console::process::scratch::Folder;
use gradeline_grade::assignment::overrides::Overrides;
use gradeline_grade::assignment::{self, Assignment, Run};
use gradeline_grade::compare::model::in_its_language;
use gradeline_grade::graded::Invocation;
use gradeline_grade::submission::{self, Class, Metadata, Site, Submission};
use gradeline_grade::{Grader, Options, prepare};
use gradeline_results::StrayFile;
use gradeline_text::failure::Failure;

use super::tell;

pub(super) const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
pub(super) struct Setup {
    /// The assignment's folder, or its YAML file
    pub assignment: PathBuf,
    /// Folders, files or zips, each one student's work
    #[arg(value_name = "SUBMISSION", required_unless_present = "class", conflicts_with = "class")]
    pub submissions: Vec<PathBuf>,
    /// A folder of submissions, or a download from a course site
    #[arg(long, value_name = "PATH")]
    pub class: Option<PathBuf>,
    /// Take this student of the class only (repeatable)
    #[arg(long, value_name = "ID")]
    pub student: Vec<String>,
    /// Decides the programs' random numbers and clocks
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    /// Start programs with this command, leaving out the tests that need their source
    #[arg(long, value_name = "COMMAND")]
    pub run: Option<String>,
    /// What a person has decided about single students
    #[arg(long, value_name = "FILE")]
    pub overrides: Option<PathBuf>,
    /// Gradescope's submission_metadata.json, which says whether the work is late
    #[arg(long, value_name = "FILE", conflicts_with = "class")]
    pub metadata: Option<PathBuf>,
    #[command(flatten)]
    pub host_options: super::host_options::HostArgs,
    #[arg(skip)]
    pub deadline: Option<std::time::Instant>,
}

/// Whose code is to run. A weak sandbox is only worth a warning for the user's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Students,
    User,
    /// A student checks their own work, which they would run with no sandbox at all.
    OneStudent,
}

/// A grader, and the submissions that it is to grade.
pub(super) struct Loaded {
    pub grader: Grader,
    pub submissions: Vec<Submission>,
    /// The rest of the class, whom `--student` leaves out.
    pub passed_over: Vec<Submission>,
    pub site: Option<Site>,
    pub not_understood: Vec<StrayFile>,
    /// Holds what was unpacked.
    _staging: Folder,
}

impl Setup {
    /// For the user's own solution: `model`, or else the one that the assignment names.
    pub(super) fn load_model(
        assignment: Assignment,
        model: Option<PathBuf>,
        seed: u64,
        host_options: super::host_options::HostArgs,
    ) -> Result<Loaded, Failure> {
        let unnamed =
            || Failure::Input("this assignment has no `model`, so name your solution too".into());
        let (assignment, model) = match model {
            Some(path) => (assignment, path),
            None => {
                let path = assignment.models.first().ok_or_else(unnamed)?;
                (in_its_language(&assignment, path), path.clone())
            }
        };
        let setup = Self {
            assignment: assignment.path.clone(),
            submissions: vec![model],
            class: None,
            student: Vec::new(),
            seed,
            run: None,
            overrides: None,
            metadata: None,
            host_options,
            deadline: None,
        };
        setup.load_with(assignment, &[], None, Author::User)
    }

    /// Checks every file before anything runs, and refuses a machine that is not safe.
    pub(super) fn load(&self, only: &[String], out: Option<&Path>) -> Result<Loaded, Failure> {
        self.load_with(assignment::load(&self.assignment)?, only, out, Author::Students)
    }

    pub(super) fn load_with(
        &self,
        assignment: Assignment,
        only: &[String],
        out: Option<&Path>,
        author: Author,
    ) -> Result<Loaded, Failure> {
        assignment.warnings.iter().for_each(|warning| tell("warning", warning));
        let real = |path: &Path| path.canonicalize().ok();
        let mut handed_in = self.submissions.iter().chain(&self.class).filter_map(|it| real(it));
        if let Some(out) = out.and_then(real).filter(|out| handed_in.any(|it| it == *out)) {
            return Err(Failure::Input(format!(
                "--out would mix results with the work in {}; name a folder inside it, or elsewhere",
                out.display()
            )));
        }
        let overrides = Overrides::of_grading(out, self.overrides.as_deref(), &assignment)?;
        for id in &overrides.contested {
            tell(
                "warning",
                &format!("--overrides and the results folder disagree on `{id}`; the first holds"),
            );
        }
        let metadata = self.metadata.as_deref().map(Metadata::read).transpose()?;
        let staging = Folder::private().map_err(|error| Failure::Machine(error.to_string()))?;
        let names =
            if self.run.is_some() { Vec::new() } else { prepare::expected_names(&assignment) };
        let own = [assignment.folder.clone(), assignment.path.clone()];
        let models = assignment.models.clone();
        let own = own.iter().chain(&models).chain(&self.overrides).map(PathBuf::as_path).chain(out);
        let (own, overridden): (Vec<_>, Vec<_>) =
            (own.collect(), overrides.students.keys().cloned().collect());
        let copy = assignment.clone();
        let read = || self.read_submissions(&own, &names, &copy, &overridden, staging.path());
        let named =
            self.submissions.iter().chain(&self.class).chain(&self.overrides).map(PathBuf::as_path);
        let options = Options {
            seed: self.seed,
            only: only.to_vec(),
            run: None,
            overrides,
            host_options: self.host_options.into(),
            private: named.chain(out).filter_map(|path| std::path::absolute(path).ok()).collect(),
            is_own_code: author == Author::User,
            deadline: self.deadline,
        };
        let (mut class, mut grader) = match self.run {
            // What the sandbox must let through then depends on the submissions.
            Some(_) => {
                let class = read()?;
                let run = self.command(&class.submissions)?;
                (class, Grader::new(assignment, Options { run, ..options })?)
            }
            None => std::thread::scope(|scope| {
                let reading = scope.spawn(read);
                let grader = Grader::new(assignment, options);
                let class = reading.join().unwrap_or_else(|it| std::panic::resume_unwind(it))?;
                Ok::<_, Failure>((class, grader?))
            })?,
        };
        self.check_machine(&grader, author)?;
        for (metadata, submission) in metadata.iter().zip(&mut class.submissions) {
            submission.student.handed_in = metadata.created_at.clone();
            submission.student.due = metadata.due().map(str::to_owned);
            metadata.extension().into_iter().for_each(|due| grader.extend(&submission.id, due));
        }
        let Class { submissions, not_understood, site } = class;
        let is_asked_for =
            |it: &Submission| self.student.is_empty() || self.student.contains(&it.id);
        let (submissions, passed_over) = submissions.into_iter().partition(is_asked_for);
        Ok(Loaded { grader, submissions, passed_over, site, not_understood, _staging: staging })
    }

    /// `own` are the instructor's files, `names` those that the assignment expects, and
    /// `overridden` the students in the overrides.
    fn read_submissions(
        &self,
        own: &[&Path],
        names: &[String],
        assignment: &Assignment,
        overridden: &[String],
        staging: &Path,
    ) -> Result<Class, Failure> {
        let class = match &self.class {
            Some(path) => submission::from_class(path, own, names, Some(assignment), staging)?,
            None => Class {
                submissions: submission::from_paths(&self.submissions, names, staging)?,
                not_understood: Vec::new(),
                site: None,
            },
        };
        class.site.inspect(|site| tell("note", &format!("this is a download from {site}")));
        let is_known = |id: &&String| class.submissions.iter().any(|it| it.id == **id);
        if let Some(id) = self.student.iter().find(|id| !is_known(id)) {
            return Err(Failure::Input(format!("the class has no student `{id}`")));
        }
        for id in overridden.iter().filter(|id| self.class.is_some() && !is_known(id)) {
            tell("warning", &format!("the overrides name `{id}`, who is not in this class"));
        }
        Ok(class)
    }

    fn check_machine(&self, grader: &Grader, author: Author) -> Result<(), Failure> {
        use gradeline_console::sandbox::Level::{Limits, Off};
        if let Some(risk) =
            grader.host.risk().filter(|_| !matches!(self.host_options.sandbox, Some(Limits | Off)))
        {
            if author == Author::Students {
                let advice = "To accept the risk, add `--sandbox limits`.";
                return Err(Failure::Machine(format!("{risk}\n{advice}")));
            }
            if author == Author::User {
                tell("warning", &risk);
            }
        }
        if !grader.host.has_virtual_clock() && !self.host_options.portable {
            tell(
                "warning",
                "programs get the real clock here and won't replay; see `gradeline doctor`",
            );
        }
        Ok(())
    }

    /// `--run`. A path that the submissions lack is taken from the current folder.
    fn command(&self, submissions: &[Submission]) -> Result<Option<Run>, Failure> {
        let Some(line) = &self.run else { return Ok(None) };
        let run = Run::Shell(line.clone());
        let words = run.words();
        if words.is_empty() {
            return Err(Failure::Input(format!("`--run {line}` is empty, or has an open quote")));
        }
        let is_handed_in = |word: &str| {
            submissions.iter().flat_map(|it| &it.folder).any(|it| it.join(word).exists())
        };
        let is_here = |word: &&String| {
            Path::new(word).is_relative() && Path::new(word).is_file() && !is_handed_in(word)
        };
        let moved = words.iter().filter(is_here).filter(|word| word.contains(['/', '.']));
        Ok(Some(moved.fold(run, |run, word| {
            let absolute = Path::new(word).canonicalize().unwrap_or_else(|_| word.into());
            prepare::with_script(&run, word, &absolute.to_string_lossy())
        })))
    }

    /// This command, for the record under `--out`.
    pub(super) fn invocation(&self, out: Option<&Path>) -> Invocation {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut options = vec!["--seed".to_owned(), self.seed.to_string()];
        options.extend(
            self.host_options
                .sandbox
                .iter()
                .flat_map(|it| ["--sandbox".to_owned(), it.to_string()]),
        );
        options.extend(self.host_options.portable.then(|| "--portable".to_owned()));
        Invocation {
            directory: text(&std::env::current_dir().unwrap_or_default()),
            assignment: text(&self.assignment),
            class: self.class.as_deref().map(text),
            submissions: self.submissions.iter().map(|path| text(path)).collect(),
            out: out.map(text),
            overrides: self.overrides.as_deref().map(text),
            run: self.run.clone(),
            options,
        }
    }
}
