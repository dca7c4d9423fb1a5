//! Groups a class's failures by cause, so that a common mistake or an unfair test stands out.
//!
//! Two students share a cause when they print the same wrong thing in the same test, fail the same
//! cases of a test, or are stopped in the same way. Each headline is true of everybody under it.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use gradeline_results::{ComparedCases, ReasonKind, Status, SubmissionResult, TestResult};
use regex::Regex;

use crate::diff::differences;
use crate::excerpt::shorten;
use crate::wording::{cause, count, kind_word, one_line, test_name};

/// What may differ between two messages about one mistake: quoted text and numbers.
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|`[^`]*`|“[^”]*”|\B'[^']*'\B|-?\d+(?:[.+*/-]\d+)*"#)
        .expect("the pattern is valid")
});

/// Students who fail alike.
pub struct Cause<'a> {
    /// One for each way in which it shows.
    pub headlines: Vec<String>,
    /// Each student's position, and the results that they owe to this cause.
    pub students: BTreeMap<usize, Vec<&'a TestResult>>,
}

/// What failures must have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Symptom<'a> {
    /// A test, and each piece of expected text with what stood in its place.
    Output(&'a str, Vec<(String, String)>),
    /// The cases that failed, of a test that has several.
    Cases(Vec<&'a str>),
    /// A `compare` test, and how many of its cases failed, with the first of them.
    Compared(&'a str, u32, &'a [String]),
    /// The kind and the message without its particulars, and the test if the kind depends on it.
    Message(String, String, Option<&'a str>),
}

/// The commonest first.
pub fn of(submissions: &[SubmissionResult]) -> Vec<Cause<'_>> {
    let mut by_symptom: Vec<(Symptom, BTreeMap<usize, Vec<&TestResult>>)> = Vec::new();
    let mut places = HashMap::new();
    for (position, submission) in submissions.iter().enumerate() {
        for (symptom, tests) in symptoms(submission) {
            let place = *places.entry(symptom).or_insert_with_key(|symptom| {
                by_symptom.push((symptom.clone(), BTreeMap::new()));
                by_symptom.len() - 1
            });
            by_symptom[place].1.entry(position).or_default().extend(tests);
        }
    }

    // One mistake often fails several tests, and then the very same students show each symptom.
    let mut causes: Vec<Cause> = Vec::new();
    let mut places = HashMap::new();
    for (symptom, students) in by_symptom {
        let place = *places.entry(Vec::from_iter(students.keys().copied())).or_insert_with(|| {
            causes.push(Cause { headlines: Vec::new(), students: BTreeMap::new() });
            causes.len() - 1
        });
        let (cause, headline) = (&mut causes[place], headline(&symptom, &students));
        if !cause.headlines.contains(&headline) {
            cause.headlines.push(headline);
        }
        for (position, tests) in students {
            cause.students.entry(position).or_default().extend(tests);
        }
    }
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.students.len()));
    causes
}

fn symptoms(submission: &SubmissionResult) -> Vec<(Symptom<'_>, Vec<&TestResult>)> {
    let mut found = Vec::new();
    let mut failed_cases: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for test in submission.tests.iter().filter(|test| is_a_failure(test)) {
        match test.id.split_once('/').filter(|_| depends_on_test(test)) {
            Some((whole, _)) => failed_cases.entry(whole).or_default().push(test),
            None => found.push((symptom(test), vec![test])),
        }
    }
    for cases in failed_cases.into_values() {
        found.push((Symptom::Cases(cases.iter().map(|case| case.id.as_str()).collect()), cases));
    }
    found
}

/// What waits for a person, or was settled by one, is listed elsewhere.
fn is_a_failure(test: &TestResult) -> bool {
    test.status == Status::Failed
        && !test.extra_credit
        && test.reason.as_ref().is_none_or(|reason| reason.kind != ReasonKind::Overridden)
}

/// A crash or a failed build is the same mistake in whichever test it shows.
fn depends_on_test(test: &TestResult) -> bool {
    use ReasonKind::*;
    let kind = test.reason.as_ref().map(|reason| reason.kind);
    !matches!(kind, Some(Crashed | Sanitizer | SyntaxError | BuildFailed | MissingFile))
}

fn symptom(test: &TestResult) -> Symptom<'_> {
    // Failing most cases says little about the mistake, so such students are grouped by output.
    let is_telling = |it: &&ComparedCases| it.failed > 0 && it.failed * 2 <= it.total;
    if let Some(cases) = test.cases.as_ref().filter(is_telling).filter(|_| depends_on_test(test)) {
        return Symptom::Compared(&test.id, cases.failed, &cases.first_failed);
    }
    let reason = test.reason.as_ref().filter(|_| depends_on_test(test));
    match reason
        .and_then(|it| Some((it.expected.as_deref().unwrap_or_default(), it.actual.as_ref()?)))
    {
        Some((expected, actual)) => Symptom::Output(&test.id, differences(expected, actual)),
        None => {
            let scope = depends_on_test(test).then_some(test.id.as_str());
            Symptom::Message(kind_word(test), without_particulars(&cause(test)), scope)
        }
    }
}

fn without_particulars(message: &str) -> String {
    PARTICULARS.replace_all(message, "…").into_owned()
}

fn headline(symptom: &Symptom, students: &BTreeMap<usize, Vec<&TestResult>>) -> String {
    let messages: Vec<String> = students.values().flatten().map(|test| cause(test)).collect();
    let quoted = |text: &str| format!("\"{}\"", one_line(&shorten(text, 80)));
    let headline = match symptom {
        Symptom::Cases(ids) => {
            let cases = students.values().next().into_iter().flatten();
            let names: Vec<String> = cases.map(|case| test_name(case)).collect();
            format!("Fails exactly {}: {}.", count(ids.len(), "case"), names.join("; "))
        }
        Symptom::Compared(_, failed, cases) => {
            let simplest = cases.first().map(|case| one_line(&shorten(case, 200)));
            let (cases, simplest) = (count(*failed as usize, "case"), simplest.unwrap_or_default());
            format!("Differs from the model in {cases}; the simplest is {simplest}.")
        }
        Symptom::Output(_, differences) => {
            let difference =
                differences.first().map(|(expected, actual)| match (&**expected, &**actual) {
                    (_, "") => format!("{} is missing.", quoted(expected)),
                    ("", _) => format!("{} should not be there.", quoted(actual)),
                    _ => {
                        format!("{} stands where {} is expected.", quoted(actual), quoted(expected))
                    }
                });
            // A message such as "The menu differs" fits several causes, so it needs the difference.
            match (shared(&messages), difference) {
                (Some(message), _) if message.contains('"') && !message.contains('…') => message,
                (Some(message), Some(difference)) if !message.contains('…') => {
                    format!("{message} {difference}")
                }
                (message, difference) => {
                    difference.or(message).unwrap_or("The output differs.".into())
                }
            }
        }
        Symptom::Message(_, pattern, _) => shared(&messages).unwrap_or_else(|| pattern.clone()),
    };
    shorten(&headline, 400)
}

/// The message, with `…` for each particular in which they differ. `None` if they differ in more.
fn shared(messages: &[String]) -> Option<String> {
    let first = messages.first()?;
    let mut particulars: Vec<&str> = PARTICULARS.find_iter(first).map(|it| it.as_str()).collect();
    let pattern = without_particulars(first);
    for message in messages.iter().filter(|message| *message != first) {
        if without_particulars(message) != pattern {
            return None;
        }
        let pairs = particulars.iter_mut().zip(PARTICULARS.find_iter(message));
        pairs.filter(|(ours, theirs)| **ours != theirs.as_str()).for_each(|(ours, _)| *ours = "…");
    }
    let mut particulars = particulars.into_iter();
    Some(
        PARTICULARS
            .replace_all(first, |_: &regex::Captures| particulars.next().unwrap_or("…"))
            .into_owned(),
    )
}
