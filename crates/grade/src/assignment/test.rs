//! One test of an assignment.

use std::path::{Path, PathBuf};
use std::time::Duration;

use gradeline_console::console::Pace;
use gradeline_console::language::Language;
use gradeline_console::limits::Limits;
use gradeline_results::Visibility;
use gradeline_text::yaml::{Fields, Node, Problem, Reader};

use super::settings::Settings;
use super::{Created, LaidFile, Run, Wanted, action, call, files, keys, quantity};
use crate::dialogue::{Dialogue, Expression, MatchMode, Matching, Names, Order, Pattern, Reply};
use crate::source_check::SourceCheck;

const MAX_REPEAT: u32 = 10_000;

#[derive(Debug, Clone)]
pub struct Test {
    pub id: String,
    pub name: String,
    pub points: f64,
    pub extra_credit: bool,
    /// A person gives the points, whatever the action finds.
    pub manual: bool,
    /// The pictures that the program saves are kept with its result.
    pub pictures: bool,
    pub tags: Vec<String>,
    /// Ids of tests that must pass first.
    pub needs: Vec<String>,
    /// On how many seeds it must pass: 1 or more.
    pub repeat: u32,
    pub visibility: Visibility,
    pub hint: Option<String>,

    /// `None` only on a test that does not start the program by one command.
    pub run: Option<Run>,
    pub args: Vec<String>,
    /// Relative to the submission. See also [`Self::source_file`].
    pub entry: Option<String>,
    /// Source text such as `query_equation("5+9+7")`, to run instead of the program.
    pub call: Option<String>,
    /// `returns` or `raises`.
    pub wanted: Option<Wanted>,
    pub limits: Limits,
    pub think: Duration,
    pub settle: Duration,
    /// No key sets this: a test that fails is tried at the other paces.
    pub pace: Pace,
    /// No key sets this: a program that fails after timing its own work is tried on a clock that
    /// counts that work.
    pub counts_work: bool,
    pub date: Option<super::StartDate>,
    /// Laid over the student's.
    pub files: Vec<LaidFile>,
    /// The test's own rules first. Empty beside a `call`.
    pub replies: Vec<Reply>,

    pub action: Action,
    pub mode: MatchMode,
    /// By how much a number may differ from the expected one.
    pub tolerance: Option<f64>,
    pub order: Order,
    pub exit: Exit,
    /// Judged after the output, in order.
    pub creates: Vec<Created>,
    /// Judged last. Beside a `call` they may read `result`.
    pub asserts: Vec<Expression>,
}

impl Test {
    /// The file that `call` and `source` look in.
    pub fn source_file(&self) -> Option<String> {
        self.entry.clone().or_else(|| self.run.as_ref()?.java_file())
    }

    /// The language of its calls.
    pub fn language(&self) -> Option<Language> {
        Language::of_source(&self.source_file()?)
    }

    /// What its comparisons of text forgive.
    pub fn matching(&self) -> Matching {
        Matching { mode: self.mode, tolerance: self.tolerance, order: self.order }
    }
}

/// What a test does with the submission.
#[derive(Debug, Clone)]
pub enum Action {
    /// On a terminal. A `call` or `exit: waiting` with nothing else has the dialogue `...`.
    Dialogue(Dialogue),
    /// On pipes. A test with only `creates` or `exit` is this, with no input.
    Piped {
        stdin: String,
        stdout: Option<Pattern>,
    },
    Player {
        file: PathBuf,
        function: String,
    },
    /// Passes when the program starts as `run` says.
    Start,
    Source(SourceCheck),
    Compare(super::Compare),
    Suite(super::Suite),
    StudentTests(super::StudentTests),
    /// One of a folder of check50 checks.
    Check50(crate::check50::Check),
    /// A `manual` test that runs nothing.
    Nothing,
}

impl Action {
    /// Whether a test framework runs the code, so that the program itself is never started.
    pub fn uses_framework(&self) -> bool {
        matches!(self, Self::Suite(_) | Self::StudentTests(_))
    }
}

/// How the program must end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Any,
    /// Still asking for input. Never on a piped test.
    Waiting,
}

const VISIBILITIES: [(&str, Visibility); 4] = [
    ("visible", Visibility::Visible),
    ("hidden", Visibility::Hidden),
    ("after_due_date", Visibility::AfterDueDate),
    ("after_published", Visibility::AfterPublished),
];

pub(super) fn read(
    reader: &mut Reader,
    node: &Node,
    top: &Settings,
    folder: &Path,
) -> Option<Test> {
    let fields = reader.fields(node, &keys::names(keys::TEST));
    let id = reader.required(&fields, "id").and_then(|node| reader.word(node));
    let mut settings = top.overlaid(reader, &fields, folder);
    let language = settings.source_file().and_then(|name| Language::of_source(&name));
    let call = fields.get("call").and_then(|node| call::source(reader, node, language));
    if let Some(calls) = fields.get("compare").and_then(|it| it.get("calls")) {
        for node in calls.items().iter().filter(|it| it.text().is_some()) {
            call::source(reader, node, language);
        }
        if let Some(key) = fields.key("creates") {
            reader.complain(key, "`creates` can't stand beside `calls`; read the file in the call");
        }
    }
    let wanted = call::wanted(reader, &fields, language);
    let mut names = Names::new();
    let manual = fields.get("manual").and_then(|node| reader.flag(node)).unwrap_or_default();
    let action = action::read(reader, &fields, &mut settings, folder, manual, &mut names);
    let creates = fields.get("creates").map(|n| files::created(reader, n, folder, &mut names));
    let is_picture = |file: &Created| gradeline_results::Picture::media_type(&file.name).is_some();
    let pictures = fields.get("pictures").and_then(|node| reader.flag(node));
    let pictures = pictures.unwrap_or(manual || creates.iter().flatten().any(is_picture));
    if fields.get("call").is_some() && fields.get("raises").is_none() {
        names.insert("result".to_owned());
    }
    let mut asserts = Vec::new();
    // Without the text that captures them, every name would be reported as unknown.
    for node in fields.get("assert").filter(|_| action.is_some()).map_or(&[][..], Node::items) {
        asserts.extend(reader.parsed(node, |text| Expression::parse(text, &names)));
    }
    if !matches!(action, Some(Action::Nothing)) {
        check_what_to_run(reader, &fields, &settings);
    }

    let mut optional_text =
        |key| fields.get(key).filter(|n| !n.is_null()).and_then(|n| reader.word(n));
    let (name, hint) = (optional_text("name"), optional_text("hint"));
    let mut texts = |key| fields.get(key).map(|node| reader.texts(node)).unwrap_or_default();
    let (tags, needs, args) = (texts("tags"), texts("needs"), texts("args"));
    let points = fields.get("points").and_then(|node| quantity::points(reader, node));
    let extra_credit = fields.get("extra_credit").and_then(|node| reader.flag(node));
    let visibility = fields.get("visibility").and_then(|node| reader.choice(node, &VISIBILITIES));
    let repeat = fields.get("repeat").and_then(|node| {
        reader.scalar(node, &format!("a number of seeds from 1 to {MAX_REPEAT}"), |text| {
            text.parse().ok().filter(|count| (1..=MAX_REPEAT).contains(count))
        })
    });
    let (id, action) = (id?, action?);
    Some(Test {
        name: name.unwrap_or_else(|| id.clone()),
        id,
        points: points.unwrap_or(1.0),
        extra_credit: extra_credit.unwrap_or_default(),
        manual,
        pictures,
        tags,
        needs,
        repeat: repeat.unwrap_or(1),
        visibility: visibility.unwrap_or_default(),
        hint,
        run: settings.run(),
        args,
        entry: settings.entry(),
        limits: settings.limits.over(Limits::TEST),
        think: settings.think,
        settle: settings.settle,
        pace: Pace::Usual,
        counts_work: false,
        date: settings.date,
        files: settings.files,
        replies: if call.is_some() { Vec::new() } else { settings.replies },
        call,
        wanted,
        mode: settings.mode,
        tolerance: settings.tolerance,
        order: settings.order,
        exit: match (&action, settings.exit) {
            (Action::Piped { .. }, Exit::Waiting) => Exit::Code(0),
            (_, exit) => exit,
        },
        action,
        creates: creates.unwrap_or_default(),
        asserts,
    })
}

fn check_what_to_run(reader: &mut Reader, fields: &Fields, settings: &Settings) {
    let needs_entry = match fields.get("source") {
        Some(source) => fields.key("source").filter(|_| source.get("files").is_none()),
        None => fields.key("call").or(fields.get("compare").and_then(|it| it.get("calls"))),
    };
    if settings.is_in_doubt || fields.get("suite").or(fields.get("student_tests")).is_some() {
        return;
    }
    // A script with no extension is known by its first line.
    let can_read = |name: &String| {
        Language::of_source(name).is_some() || Path::new(name).extension().is_none()
    };
    if let Some(key) = needs_entry.filter(|_| !settings.source_file().iter().any(can_read)) {
        let problem =
            Problem::new(key.span.clone(), "this needs a Python, Ruby or Java file to look in");
        reader.note(problem.help(match settings.source_file() {
            Some(name) => format!("{name} is in none of those languages"),
            None => "name it with `entry`, since `run` names no such file".to_owned(),
        }));
    } else if settings.run().is_none() && fields.get("source").is_none() {
        let problem = Problem::new(fields.node.span.clone(), "the key `run` is missing");
        reader
            .note(problem.help("put a line such as `run: python3 main.py` at the top of the file"));
    }
}
