//! Decides each student's cells, and says who was left out and why.

use std::path::Path;

use gradeline_results::{Results, SubmissionResult};
use gradeline_text::failure::Failure;
use minijinja::HtmlEscape;

use super::Gradebook;
use super::layout::{Person, Site};
use super::matching::{Match, People};
use super::names;
use super::sheet::{self, Row, read_number};
use crate::wording::{Standing, count, number, one_line, who};
use crate::{feedback, folder};

/// What filling a gradebook did.
pub struct Filled {
    pub summary: String,
    /// One line for each thing to check before the upload.
    pub warnings: Vec<String>,
}

impl Gradebook {
    /// Writes a copy to `target` with the scores in `column`, scaled to its points if asked.
    pub fn fill(
        &self,
        results: &Results,
        column: usize,
        scale: bool,
        target: &Path,
    ) -> Result<Filled, Failure> {
        let mut filler = Filler::new(self, column, scale)?;
        filler.compare_maximums(results);
        let (rows, people): (Vec<&Row>, Vec<Person>) =
            self.rows.iter().filter_map(|row| Some((row, self.layout.person(row)?))).unzip();
        let claims = claims(self.layout.site, &results.submissions, &people, &mut filler.warnings);

        let mut edits = Vec::new();
        for ((row, person), claims) in rows.into_iter().zip(&people).zip(claims) {
            match filler.cells(row, person, &claims) {
                Ok(cells) => edits.push((row, cells)),
                Err(why) => {
                    filler.warnings.push(format!("{}: left as it was: {why}", label(person)))
                }
            }
        }
        let text = sheet::replace(&self.text, self.separator, &edits);
        let bytes = self.encoding.encode(&text).ok_or_else(|| {
            Failure::Machine(format!("can't write {} in its own encoding", target.display()))
        })?;
        folder::save(target, |output| output.write_all(&bytes))?;

        let (title, students) = (self.layout.title(column), count(people.len(), "student"));
        let summary =
            format!("filled {title:?} for {} of {students}, in {}", edits.len(), target.display());
        Ok(Filled { summary, warnings: filler.warnings })
    }
}

/// For each person, the submissions that may be theirs.
fn claims<'a>(
    site: Site,
    submissions: &'a [SubmissionResult],
    people: &[Person],
    warnings: &mut Vec<String>,
) -> Vec<Vec<&'a SubmissionResult>> {
    let index = People::new(site, people);
    if site == Site::Brightspace && people.iter().all(|person| person.name.is_empty()) {
        let advice =
            "Brightspace's downloads are matched by name: export with Last Name and First Name";
        warnings.push(advice.to_owned());
    }
    let mut claims = vec![Vec::new(); people.len()];
    for submission in submissions {
        let found = index.find(submission);
        found.people().iter().for_each(|person| claims[*person].push(submission));
        let name = submission.student.name.as_deref();
        let warning = match found {
            Match::Nobody => "not in the gradebook".to_owned(),
            Match::Several => "not entered: more than one row of the gradebook fits".to_owned(),
            Match::Contradicted(person) => {
                format!("not entered: that id is in the row of {}", label(&people[person]))
            }
            // Brightspace's downloads can only be matched by name, so that needs no warning.
            Match::Name(_) if site == Site::Brightspace && name.is_some() => continue,
            Match::Name(person) => format!("matched by name alone, to {}", label(&people[person])),
            Match::Key(person)
                if name.is_some_and(|name| is_named_otherwise(name, &people[person])) =>
            {
                format!("matched by id to {}, whose name differs", label(&people[person]))
            }
            Match::Key(_) | Match::Group(_) => continue,
        };
        warnings.push(format!("submission {}: {warning}", who(submission)));
    }
    claims
}

fn is_named_otherwise(name: &str, person: &Person) -> bool {
    names::differ(name, &person.name) && !person.alias.iter().any(|it| names::agree(name, it))
}

fn label(person: &Person) -> String {
    one_line(format!("{} ({})", person.name, person.keys[0]).trim_start())
}

struct Filler<'a> {
    book: &'a Gradebook,
    column: usize,
    /// What the site grades the column out of.
    maximum: Option<f64>,
    decimal_mark: &'static str,
    scale: bool,
    warnings: Vec<String>,
}

impl<'a> Filler<'a> {
    fn new(book: &'a Gradebook, column: usize, scale: bool) -> Result<Self, Failure> {
        let written = book.layout.maximum(&book.rows, column).unwrap_or_default();
        let maximum = read_number(written).filter(|maximum| *maximum > 0.0);
        if scale && maximum.is_none() {
            let (path, title) = (book.path.display(), book.layout.title(column));
            return Err(Failure::Input(format!(
                "can't scale: {path} gives no points for {title:?}"
            )));
        }
        let decimal_mark = if written.rfind(',') > written.rfind('.') { "," } else { "." };
        Ok(Self { book, column, maximum, decimal_mark, scale, warnings: Vec::new() })
    }

    fn compare_maximums(&mut self, results: &Results) {
        let ours = results.submissions.first().map(|submission| number(submission.max_score));
        if let (Some(ours), Some(theirs)) = (ours, self.maximum.map(number))
            && ours != theirs
            && !self.scale
        {
            self.warnings.push(format!(
                "the gradebook's column is out of {theirs} and the tests are out of {ours}; \
                 scores went in unchanged, and --scale would convert them"
            ));
        }
    }

    /// The columns to set in `row` and their values, or why it stays as it is.
    fn cells(
        &mut self,
        row: &Row,
        person: &Person,
        claims: &[&SubmissionResult],
    ) -> Result<Vec<(usize, String)>, String> {
        let shifted = self.book.layout.shift(row);
        let submission = match claims {
            [] => return Err(shifted.unwrap_or("no submission").into()),
            [only] => only,
            all => {
                let ids: Vec<String> = all.iter().map(|claim| one_line(&claim.id)).collect();
                return Err(format!("more than one submission fits: {}", ids.join(", ")));
            }
        };
        if let Some(lock) = self.book.layout.lock(row, self.column) {
            return Err(lock.into());
        }
        let grade = number(self.grade(submission, person)?);
        let earlier = row.get(self.column);
        if !earlier.is_empty() && read_number(earlier).map(number).as_ref() != Some(&grade) {
            let earlier = one_line(earlier);
            self.warnings.push(format!("{}: {grade} replaces the grade {earlier}", label(person)));
        }
        let mut cells = vec![(self.column, grade.replace('.', self.decimal_mark))];
        let feedback = self.book.layout.feedback_column();
        cells.extend(feedback.map(|column| (column, self.comment(submission))));
        Ok(cells)
    }

    fn grade(&mut self, submission: &SubmissionResult, person: &Person) -> Result<f64, String> {
        let score = submission.settled_score().ok_or(match Standing::of(submission) {
            Standing::Review => "marked for review",
            _ => "its grading ended in an error",
        })?;
        let Some(maximum) = self.maximum else { return Ok(score) };
        let (grade, full_marks) = match self.scale && submission.max_score > 0.0 {
            true => (score / submission.max_score * maximum, maximum),
            false => (score, submission.max_score),
        };
        // Moodle skips a grade above its maximum without a word.
        if self.book.layout.site != Site::Moodle || number(grade.min(maximum)) == number(grade) {
            return Ok(grade);
        }
        let problem = format!("{} is over Moodle's maximum of {}", number(grade), number(maximum));
        if full_marks > maximum {
            return Err(problem);
        }
        self.warnings.push(format!("{}: {problem}, which went in instead", label(person)));
        Ok(maximum)
    }

    /// Moodle takes a comment as HTML. This one starts with a word, so it is never a formula.
    fn comment(&self, submission: &SubmissionResult) -> String {
        let escape = |line: &String| HtmlEscape(line).to_string().replace("&#x2f;", "/");
        let html =
            feedback::summary(submission).iter().map(escape).collect::<Vec<_>>().join("<br>");
        if self.book.encoding.encode(&html).is_some() {
            return html;
        }
        let ascii = |character: char| match character.is_ascii() {
            true => character.to_string(),
            false => format!("&#{};", u32::from(character)),
        };
        html.chars().map(ascii).collect()
    }
}
