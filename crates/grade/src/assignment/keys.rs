//! Every key of the format, once: the reader takes its valid keys from here, and so does the schema.

use Shape::{Any, Choice, Count, Either, Fields, Flag, List, Map, Number, Text};

/// What a value may look like.
pub(super) enum Shape {
    Any,
    /// Any scalar.
    Text,
    Flag,
    Count,
    Number,
    Choice(&'static [&'static str]),
    /// A list of these, or one alone.
    List(&'static Shape),
    /// With keys of the user's own.
    Map(&'static Shape),
    Fields(Keys),
    Either(&'static [Shape]),
}

pub(super) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    pub is_required: bool,
}

/// The keys of one kind of map, in groups that several kinds may share.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    pub title: &'static str,
    pub groups: &'static [&'static [Key]],
}

const fn table(title: &'static str, groups: &'static [&'static [Key]]) -> Keys {
    Keys { title, groups }
}

pub(super) fn names(keys: Keys) -> Vec<&'static str> {
    keys.groups.iter().copied().flatten().map(|key| key.name).collect()
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, is_required: false }
}

const fn required(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about, is_required: true }
}

const TEXTS: Shape = List(&Text);
const TEXT_OR_FILE: Shape = Either(&[Text, Fields(FROM)]);
const FILES: Shape = List(&Either(&[Text, Map(&TEXT_OR_FILE)]));

pub(super) const ASSIGNMENT: Keys = table("assignment", &[SETTINGS, &[
    key("version", Count, "The format's version: 1."),
    key("name", Text, "Shown in reports. Default: the folder's name."),
    key("build", Either(&[TEXTS, Fields(BUILD)]), "A command run once a submission, before its tests."),
    key("model", TEXTS, "Your solution, for `compare`: a folder or file, laid out like a submission. Programs never see it."),
    key("support", FILES, "Like `files`, but laid only where the student has no such file."),
    key("stand_ins", Text, "A folder of libraries for the load path of Python and Ruby."),
    key("allow", Either(&[TEXTS, Fields(ALLOW)]), "What programs may reach outside their folder."),
    key("starter", TEXTS, "Files or folders of code that students were given, left aside in looking for copies."),
    key("late", Fields(LATE), "What late work loses."),
    required("tests", List(&Fields(TEST)), "The tests, in the order that reports show them."),
    key("rubric", List(&Fields(RUBRIC_LINE)), "Named levels, worked out from the results or left to a person."),
]]);

const SETTINGS: &[Key] = &[
    key("run", TEXTS, "Starts the program. A string may use the shell; a list of words does not."),
    key("entry", Text, "The file that `call` and `source` look in. Default: the script in `run`."),
    key("limits", Fields(LIMITS), "How much one run of the program may use."),
    key("match", Choice(&["exact", "loose"]), "`loose` also forgives case, spacing, line breaks and punctuation."),
    key("tolerance", Number, "Numbers may differ by this much, and have any number of decimals."),
    key("order", Choice(&["written", "any"]), "`any` lets the lines of each turn come in any order."),
    key("exit", Either(&[Count, Choice(&["any", "waiting"])]), "How the program must end. Default: 0."),
    key("think", Text, "Virtual time that passes before each typed line. Default: 1ms."),
    key("settle", Text, "Virtual time that a waiting program gets to finish printing. Default: 3s."),
    key("date", Text, "The day, or the day and time, at which the virtual clock starts, such as `2024-02-29 14:30`."),
    key("files", FILES, "Laid over the student's files: paths beside this file, or a map of name to content."),
    key("replies", List(&Fields(REPLY)), "Answers to prompts that a student may add."),
];

pub(super) const TEST: Keys = table("test", &[&[
    required("id", Text, "Names the test in results, `needs` and `--only`."),
    key("name", Text, "Shown to students. Default: the id."),
    key("points", Number, "Default: 1."),
    key("extra_credit", Flag, "The points are on top of the maximum, and not earning them is no failure."),
    key("manual", Flag, "A person gives the points. Until then the submission is under review."),
    key("pictures", Flag, "Keep the pictures that the program saves. Default: if `manual`, or if `creates` names one."),
    key("tags", TEXTS, "Such as `setup`, `behaviour`, `wording` or `style`."),
    key("needs", TEXTS, "Ids of tests that must pass first."),
    key("repeat", Count, "The number of seeds that it must pass on. Default: 1."),
    key("visibility", Choice(&["visible", "hidden", "after_due_date", "after_published"]), "When students see it."),
    key("hint", Text, "Advice shown when it fails."),
    key("args", TEXTS, "Words added to `run`."),
    key("dialogue", Text, "The screen as a person would see it: <<input>>, {{captures}}, and ... for any lines."),
    key("stdin", Either(&[TEXTS, Fields(FROM)]), "Piped in, instead of a dialogue."),
    key("stdout", TEXT_OR_FILE, "The whole output expected, instead of a dialogue."),
    key("compare", Fields(COMPARE), "Compares the program with the `model`, on examples and on cases like them."),
    key("partial", Flag, "Beside `compare`: each case earns its share of the points."),
    key("suite", Text, "Your pytest, unittest, JUnit or minitest file, or a folder of them. Each case gives a result."),
    key("student_tests", Text, "The student's test file. It must pass on the `model`, and fail on its faulty versions."),
    key("faults", TEXTS, "Beside `student_tests`: faulty versions of the `model`. Default: its mutants."),
    key("call", Text, "Statements to run in the entry file, such as `area(2, 3)`. The last expression is the value."),
    key("returns", Any, "The value of `call`, as a literal of the program's language."),
    key("raises", Text, "The class of exception that `call` must raise."),
    key("player", Text, "A Python function that plays the program, such as `players.py:whole_game`."),
    key("check", Choice(&["start"]), "`start` passes when the program starts as `run` says."),
    key("source", Fields(SOURCE), "Checks on Python, Ruby or Java source that run nothing."),
    key("creates", FILES, "Files that the program must write: names, or a map of name to expected text."),
    key("assert", TEXTS, "Expressions over the captures, and over `result` beside a `call`."),
], SETTINGS]);

const RUNS: Shape = List(&Either(&[TEXTS, Fields(RUN)]));

pub(super) const COMPARE: Keys = table("compare", &[&[
    key("inputs", RUNS, "Example runs: each a list of the lines that a person types, or `args` and `lines`."),
    key("calls", TEXTS, "Example calls, such as `area(2, 3)`."),
    key("generate", Text, "Makes the cases instead: a Python function of a `random.Random`, such as `cases.py:one`."),
    key("cases", Count, "How many cases a student meets. Default: 100. With 0, the examples alone."),
    key("recorded", Text, "In a student kit: the file of cases and results that stands in for the model."),
    key("except", RUNS, "Cases to leave out, written as under `inputs` or `calls`."),
    key("partial", Flag, "Each case earns its share of the points."),
    key("last_line_break", Flag, "With false, input ends right after the last line's text, as some test files do."),
]]);

pub(super) const RUN: Keys = table("run", &[&[
    key("args", TEXTS, "Words added to the command."),
    key("lines", TEXTS, "The lines that are typed. `^D` ends input."),
]]);

pub(super) const LIMITS: Keys = table("limits", &[&[
    key("cpu", Text, "Processor time, such as 5s."),
    key("wall", Text, "Real time, such as 20s. Virtual time does not count."),
    key("memory", Text, "Such as 512MB."),
    key("output", Text, "Bytes printed, such as 1MB."),
    key("processes", Count, "How many at once."),
    key("disk", Text, "Bytes written to files, such as 64MB."),
]]);

pub(super) const BUILD: Keys = table("build", &[&[
    required("run", TEXTS, "The command."),
    key("limits", Fields(LIMITS), "The build's own limits."),
]]);

pub(super) const REPLY: Keys = table("reply", &[&[
    required("when", Text, "A regular expression, searched for in the turn's last non-blank line."),
    required("send", Text, "The line to type. `{{= name}}` gives a named group of `when`."),
]]);

pub(super) const FROM: Keys = table("from", &[&[required("from", Text, "A path beside this file.")]]);

pub(super) const ALLOW: Keys = table("allow", &[&[
    key("read", TEXTS, "Paths that programs may read."),
    key("write", TEXTS, "Paths that programs may read and write."),
    key("network", Flag, "Whether programs may use the network."),
]]);

pub(super) const LATE: Keys = table("late", &[&[
    required("penalty", Text, "A share such as 10%, or a number of points."),
    key("due", Text, "Such as 2026-03-01T23:59-05:00. Default: what the course site says."),
    key("per", Text, "The penalty is taken for each such period begun, such as 1d. Default: once."),
    key("most", Text, "The most that is taken: a share, or a number of points."),
]]);

pub(super) const SOURCE: Keys = table("source", &[&[
    key("files", TEXTS, "Globs such as `lib/**/*.rb`. Default: the entry file."),
    key("except", TEXTS, "Globs of files to leave out."),
    key("functions", List(&Either(&[Text, Map(&Text)])), "Required functions: names, or a map of name to parameter count."),
    key("docstrings", Flag, "Functions are documented: the required ones if any are named, or else all."),
    key("header_comment", Flag, "Each file starts with a comment or docstring."),
    key("max_method_lines", Count, "The most lines of code in the body of a function or method."),
    key("long_methods_allowed", Count, "How many may be longer than that. Default: 0."),
    key("forbidden_imports", TEXTS, "Modules or gems that may not be loaded."),
    key("forbidden_calls", TEXTS, "Functions that may not be called, such as `eval` or `os.system`."),
]]);

pub(super) const RUBRIC_LINE: Keys = table("rubric-line", &[&[
    required("id", Text, "Names the line in results and overrides."),
    key("name", Text, "Shown to students. Default: the id."),
    key("person", Text, "What a person judges, when the whole line is theirs."),
    required("levels", List(&Either(&[Text, Fields(LEVEL)])), "The best first. A submission gets the first that holds."),
]]);

pub(super) const LEVEL: Keys = table("level", &[&[
    required("name", Text, "Such as `4` or `Exemplary`."),
    key("when", List(&Fields(CONDITION)), "Conditions on the results; all must hold."),
    key("person", Text, "What a person must also find to award this level."),
]]);

pub(super) const CONDITION: Keys = table("condition", &[&[
    key("tests", TEXTS, "Ids of the tests that it is about. Default: all, if there are no `tags`."),
    key("tags", TEXTS, "Tags of the tests that it is about."),
    key("min_passed", Count, "At least this many of them passed."),
    key("max_failed", Count, "At most this many did not pass. Default: 0, if no minimum is given."),
    key("min_share", Text, "They earned at least this share of their points, such as 80%."),
    key("min_extra_credit", Number, "They earned at least this many points of extra credit."),
]]);
