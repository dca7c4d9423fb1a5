//! Brightspace: `<user id>-<assignment id> - <name> - <time>`, as a folder for each attempt or
//! before ` - <file>`.

use std::collections::{BTreeMap, BTreeSet};

use gradeline_results::Student;
use jiff::civil::DateTime;

use super::{Download, Pattern, Site, Sorter, Upload, named, pattern};
use crate::submission::tree::{Files, Node};

/// A name may hold ` - ` too, so the time is known by its year and its hour.
static ENTRY: Pattern = Pattern::new(|| {
    let time = r"(?:[^-]|-\S)*?20[0-9]{2}(?:[^-]|-\S)*?[0-9](?:[:_.]| ?h ?)?[0-9]{2}[^-0-9]*?";
    pattern(&format!(
        r"^(?<first>[0-9]+)-(?<second>[0-9]+) - (?<name>.+?) - (?<time>{time})(?: - (?<file>.+))?$"
    ))
});
static TIME: Pattern = Pattern::new(|| {
    let hour = r"(?<hour>[0-9]{1,2})(?:[:_.]| ?h ?)?(?<minute>[0-9]{2})";
    pattern(&format!(r"^(?<date>.+)\s{hour}\s*(?:(?<half>[ap])\.?\s?m\.?)?$"))
});

/// How each month's name starts in English, French, Spanish, Portuguese, Dutch and German.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"],
    &["feb", "fév", "fev"],
    &["mar", "mrt", "maa", "mär"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "ago"],
    &["sep", "set"],
    &["oct", "okt", "out"],
    &["nov"],
    &["dec", "déc", "dic", "dez"],
];

/// The entries of one attempt: each one's name in the download, and its file's if it is no folder.
type Attempt<'a> = Vec<(&'a str, Option<&'a str>)>;

pub(super) fn sort(files: &Files) -> Download {
    let mut sorter = Sorter::new(Site::Brightspace);
    // By the two numbers and the name, then by time.
    let mut students: BTreeMap<_, BTreeMap<_, Attempt>> = BTreeMap::new();
    for (entry, node) in files {
        let found =
            ENTRY.captures(entry).filter(|it| node.is_folder() || it.name("file").is_some());
        match found {
            Some(found) => {
                let part = |name| found.name(name).map(|part| part.as_str());
                let [first, second, name, time] =
                    ["first", "second", "name", "time"].map(|name| part(name).unwrap_or_default());
                let attempts = students.entry((first, second, name)).or_default();
                attempts.entry((read_time(time), time)).or_default().push((entry, part("file")));
            }
            // The site's own list of comments.
            None if entry == "index.html" => {}
            None => sorter.pass_over(entry, node),
        }
    }
    // The assignment's number is the one that everybody shares.
    let firsts: BTreeSet<_> = students.keys().map(|(first, ..)| *first).collect();
    let is_id_second = firsts.len() == 1 && students.len() > 1;
    for ((first, second, name), mut attempts) in students {
        let unread = attempts.keys().find(|(time, _)| time.is_none()).map(|(_, text)| *text);
        let Some(((time, _), last)) = attempts.pop_last() else { continue };
        let student = Student { handed_in: time.map(|time| time.to_string()), ..named(name) };
        let upload = sorter.upload_of(if is_id_second { second } else { first }, student);
        add_attempt(upload, &last, files);
        if attempts.is_empty() {
            continue;
        }
        if let Some(text) = unread {
            let why = format!("the time \"{text}\" can't be read, so the last attempt is unknown");
            upload.add("attempts", &Node::Refused(why));
        }
        upload.notes.push(format!("The last of {} attempts was graded.", attempts.len() + 1));
        let mut earlier = Upload::default();
        attempts.values().for_each(|attempt| add_attempt(&mut earlier, attempt, files));
        upload.earlier = earlier.files;
    }
    sorter.finish()
}

fn add_attempt(upload: &mut Upload, attempt: &Attempt, files: &Files) {
    for (entry, file) in attempt {
        match file {
            Some(file) => upload.add_file(file, &files[*entry]),
            None => upload.add_folder_content(&files[*entry]),
        }
    }
}

/// `Oct 10, 2025 905 PM`, `10 octobre 2025 21_05` or `2025-10-10 2105`. With the day and the month
/// both in digits before the year, nothing says which is which.
fn read_time(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase();
    let found = TIME.captures(text.trim())?;
    let words = || found["date"].split(|it: char| !it.is_alphanumeric());
    let numbers: Vec<i16> = words().filter_map(|word| word.parse().ok()).collect();
    let month_of = |word: &str| {
        MONTHS.iter().position(|starts| starts.iter().any(|start| word.starts_with(start)))
    };
    let (year, month, day) = match (&numbers[..], words().filter_map(month_of).next_back()) {
        (&[day, year], Some(month)) => (year, month as i16 + 1, day),
        (&[year, month, day], None) if year > 31 => (year, month, day),
        _ => return None,
    };
    let hour: i8 = found["hour"].parse().ok()?;
    let hour = match found.name("half").map(|half| half.as_str()) {
        Some("a") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
    DateTime::new(year, month, day, hour, found["minute"].parse().ok()?, 0, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_each_spelling_and_never_guessed() {
        for text in [
            "Oct 10, 2025 905 PM",
            "October 10, 2025 9:05 PM",
            "Oct 10, 2025 9_05\u{202f}p.m.",
            "10 octobre 2025 21 h 05",
            "10 de out. de 2025 2105",
            "2025-10-10 2105",
        ] {
            assert_eq!(read_time(text).unwrap().to_string(), "2025-10-10T21:05:00", "{text}");
            let entry = format!("1-2 - Lee - Park - {text} - a - 2025 100.py");
            let found = ENTRY.captures(&entry).unwrap();
            assert_eq!([&found["name"], &found["time"]], ["Lee - Park", text]);
        }
        assert_eq!(read_time("Oct 10, 2025 1205 AM").unwrap().hour(), 0);
        assert_eq!(read_time("10_11_2025 905 PM"), None);
    }
}
