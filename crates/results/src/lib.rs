//! What grading found. These types are the stored format, `results.json`: a field may be added
//! with a default, but never renamed or removed.

mod copies;
mod transcripts;

pub use copies::{copies, mark_copies};
use serde::{Deserialize, Serialize, Serializer};
pub use transcripts::Transcripts;

/// The version of the format that this release writes.
pub const VERSION: u32 = 1;

/// One grading of some submissions against one assignment.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    pub assignment: String,
    pub seed: u64,
    #[serde(flatten)]
    pub host: Host,
    pub submissions: Vec<SubmissionResult>,
    /// Files of a class download that were given to no student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_understood: Vec<StrayFile>,
}

/// How the grading machine ran programs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Host {
    /// `full`, `files`, `user`, `limits` or `off`.
    pub sandbox: String,
    /// `exact` or `quiet-period`.
    pub turns: String,
    /// `virtual` or `real`.
    pub clock: String,
    /// `warm` or `cold`; empty if the stored results do not say.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub start: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StrayFile {
    pub path: String,
    pub reason: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub id: String,
    #[serde(flatten)]
    pub student: Student,
    /// After any late penalty; `None` when a test ended in `error`.
    #[serde(serialize_with = "optional_points")]
    pub score: Option<f64>,
    /// Without extra credit.
    #[serde(serialize_with = "points")]
    pub max_score: f64,
    /// A person has to look before this score reaches a gradebook.
    #[serde(default)]
    pub review: bool,
    /// A person has let the tests that could not be observed stand as they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reviewed: bool,
    /// Points already taken off `score` for lateness.
    #[serde(default, skip_serializing_if = "is_zero", serialize_with = "points")]
    pub late_penalty: f64,
    /// It is late, and the penalty depends on a time that nobody has given.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late_unknown: bool,
    /// A person marked other work than this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
    /// A digest of the files that were graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<String>,
    /// A digest of the student's own code, without comments and white space.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The ids of others with the same `code`. For the instructor only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub same_as: Vec<String>,
    /// For the instructor only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A person's comment, for the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<RubricResult>,
    /// How many times the program was started.
    #[serde(default)]
    pub starts: u32,
    pub tests: Vec<TestResult>,
}

/// What a course site says about who handed a submission in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// When, as ISO 8601. It has no offset where the site gives local time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<String>,
    /// When the site expected it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    /// What a gradebook may know a repository's owner by, or each of its team.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub logins: Vec<String>,
    /// The same for all who handed in one piece of work together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

/// One line of a rubric.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RubricResult {
    pub id: String,
    pub name: String,
    /// The level reached; `None` while only a person can say.
    pub level: Option<String>,
    /// What a person still has to judge, if anything. `level` may then rise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub tags: Vec<String>,
    pub status: Status,
    #[serde(serialize_with = "points")]
    pub score: f64,
    #[serde(serialize_with = "points")]
    pub max_score: f64,
    /// Its points are on top of the submission's maximum, and not earning them is no failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub extra_credit: bool,
    /// A person gives its points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
    #[serde(default)]
    pub visibility: Visibility,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The assignment's advice, on a test that did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A command that runs this test again, on a test that did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<String>,
    /// For the instructor only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A person's comment, for the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// How a `compare` test went, case by case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<ComparedCases>,
    #[serde(default)]
    pub transcript: Vec<Event>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<Picture>,
}

/// A picture that a test's program saved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    /// The file, in Base64.
    pub data: String,
}

impl Picture {
    /// Of a file with this name, if it is a picture that browsers show.
    pub fn media_type(name: &str) -> Option<&'static str> {
        Some(match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "png" => "image/png",
            "jpg" | "jpeg" => "image/jpeg",
            "gif" => "image/gif",
            "webp" => "image/webp",
            "bmp" => "image/bmp",
            "svg" => "image/svg+xml",
            _ => return None,
        })
    }
}

/// The cases on which a program was compared with the model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ComparedCases {
    pub total: u32,
    pub failed: u32,
    /// The simplest of those that failed, each as it would be written under `except`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub first_failed: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    /// Something it needs failed, or it could not be observed.
    Blocked,
    /// Our fault or the assignment's.
    #[default]
    Error,
}

/// When a student may see a test: Gradescope's four values.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

/// Why a test did not pass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub kind: ReasonKind,
    /// One sentence on the cause, written for a beginner.
    pub message: String,
    /// With `actual`: two texts whose differing characters a report marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// Lines to show as they are: the end of a crash, a compiler's words, conflicting answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Where in the student's code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReasonKind {
    WrongOutput,
    /// On some input, the program does not do what the model solution does.
    DiffersFromModel,
    UnexpectedInput,
    ExitedEarly,
    ExitCode,
    Crashed,
    /// A sanitizer or valgrind found a fault.
    Sanitizer,
    Assertion,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
    DiskLimit,
    MissingFile,
    BuildFailed,
    MissingModule,
    SyntaxError,
    InterpreterTooOld,
    Debugger,
    /// The program does not start the way the assignment says.
    StartDiffers,
    SourceCheck,
    /// A test that this one needs did not pass.
    Needs,
    /// The behaviour could not be seen, so a person has to look.
    NotObserved,
    /// The submission's archive or files could not be read.
    DamagedSubmission,
    /// A person has yet to give the points.
    Manual,
    /// A person set the score.
    Overridden,
    PlayerError,
    AssignmentError,
    GraderError,
}

/// One step of a transcript.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// What the program printed.
    Output(String),
    /// A typed line, without its Enter; `^C` and `^D` stand for those keys.
    Input(String),
    /// The grader's own remark, such as a further start of the program.
    Note(String),
}

impl Reason {
    pub fn new(kind: ReasonKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message, expected: None, actual: None, detail: None, file: None, line: None }
    }

    pub fn with_full_stop(mut self) -> Self {
        if !self.message.ends_with(['.', '?', '!']) {
            self.message.push('.');
        }
        self
    }
}

impl ReasonKind {
    /// Whether the program's behaviour could not be seen, so that a person has to look.
    pub fn is_unobserved(self) -> bool {
        use ReasonKind::*;
        matches!(
            self,
            NotObserved | MissingModule | InterpreterTooOld | Debugger | DamagedSubmission | Manual
        )
    }

    /// Whether the fault is ours or the assignment's.
    pub fn is_error(self) -> bool {
        matches!(self, Self::PlayerError | Self::AssignmentError | Self::GraderError)
    }
}

impl TestResult {
    /// Whether this test stands in the way of "all passed".
    pub fn counts_against(&self) -> bool {
        self.status == Status::Error || (self.status != Status::Passed && !self.extra_credit)
    }
}

impl SubmissionResult {
    /// The score, if nothing about it waits for a person.
    pub fn settled_score(&self) -> Option<f64> {
        self.score.filter(|_| !self.review)
    }
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

/// Writes whole points as `8`, not `8.0`.
pub fn points<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        serializer.serialize_i64(*value as i64)
    } else {
        serializer.serialize_f64(*value)
    }
}

fn optional_points<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => points(value, serializer),
        None => serializer.serialize_none(),
    }
}
