//! Gradescope: a folder `submission_<number>` each, and a file that says whose they are.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};

use gradeline_results::Student;
use serde::Deserialize;

use super::{Download, Site, Sorter, Upload};
use crate::submission::tree::{self, Content, Files, Node};

const YAML: &str = "submission_metadata.yml";
const CSV: &str = "submission_metadata.csv";
const CSV_BYTES: u64 = 16 << 20;
/// The YAML holds every earlier result, so it is read a line at a time and may be large.
const YAML_BYTES: u64 = 1 << 30;
const LINE_BYTES: u64 = 1 << 20;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Record {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
    #[serde(skip)]
    late: bool,
}

/// By the name of the submission's folder.
type Records = HashMap<String, Record>;

pub(super) fn sort(files: &Files) -> Download {
    let mut sorter = Sorter::new(Site::Gradescope);
    let named = |wanted| files.iter().find(|it| it.0.eq_ignore_ascii_case(wanted)).map(|it| it.1);
    let mut records = match (named(YAML), named(CSV)) {
        (Some(Node::File(content)), _) => read_yaml(content),
        (_, Some(Node::File(content))) => read_csv(&content.text(CSV_BYTES).unwrap_or_default()),
        _ => return sorter.finish(),
    };
    let is_metadata = |name: &str| [YAML, CSV].iter().any(|it| it.eq_ignore_ascii_case(name));
    for (name, node) in files.iter().filter(|(name, _)| !is_metadata(name)) {
        let folder = name.strip_suffix(".zip").unwrap_or(name);
        if !folder.starts_with("submission_") || (folder == name && !node.is_folder()) {
            sorter.pass_over(name, node);
            continue;
        }
        let mut upload = upload_of(records.remove(folder).unwrap_or_default(), folder);
        if node.is_folder() {
            upload.add_folder_content(node);
        } else {
            upload.add_file(name, node);
        }
        sorter.uploads.insert((name.clone(), None), upload);
    }
    let reason = || "the metadata names it, but the download does not hold it".to_owned();
    sorter.rest.extend(records.into_keys().map(|folder| (folder, reason())));
    sorter.finish()
}

/// Each member of a group gets a result of their own, so that each reaches the gradebook.
fn upload_of(record: Record, folder: &str) -> Upload {
    let clean = |text: Option<String>| {
        text.map(|text| tree::composed(text.trim())).filter(|text| !text.is_empty())
    };
    let mut upload = Upload::default();
    let group = (record.submitters.len() > 1).then(|| folder.to_owned());
    let shared = Student { handed_in: clean(record.created_at), group, ..Student::default() };
    for Submitter { name, sid, email, late } in record.submitters {
        let student = Student { name: clean(name), email: clean(email), late, ..shared.clone() };
        let id = clean(sid).or(student.email.clone()).unwrap_or_else(|| folder.to_owned());
        upload.students.push((id, student));
    }
    if upload.students.is_empty() {
        upload.students.push((folder.to_owned(), Student::default()));
        upload.notes.push("The download's metadata does not say whose this is.".to_owned());
    } else if upload.students.len() > 1 {
        let ids: Vec<&str> = upload.students.iter().map(|(id, _)| id.as_str()).collect();
        upload.notes.push(format!("Handed in by a group: {}.", ids.join(", ")));
    }
    upload
}

fn read_yaml(content: &Content) -> Records {
    let records = content.read(|reader| parse_yaml(BufReader::new(reader.take(YAML_BYTES))));
    records.unwrap_or_default()
}

/// Parses each submission's entry by itself and without its results, so that a program's output
/// in one, or a stray `...` line, can't cost the others their names.
fn parse_yaml(mut reader: impl BufRead) -> Records {
    let mut records = Records::new();
    let mut entry = String::new();
    let mut parse = |entry: String| {
        // Ruby has a spelling of its own for this tag.
        let entry = entry.replace(": !binary ", ": !!binary ");
        records.extend(gradeline_text::yaml::from_str::<Records>(&entry).unwrap_or_default());
    };
    let mut skipped_indent = None;
    let mut bytes = Vec::new();
    while reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|n| n > 0) {
        if !bytes.ends_with(b"\n") && reader.skip_until(b'\n').is_err() {
            break;
        }
        let line = String::from_utf8_lossy(&std::mem::take(&mut bytes)).into_owned();
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let text = line.trim_start();
        let indent = line.len() - text.len();
        let is_skipped = skipped_indent.is_some_and(|skipped| {
            indent > skipped || (indent == skipped && text.starts_with('-'))
        });
        if is_skipped || matches!(line, "" | "---" | "...") {
            continue;
        }
        if line.starts_with("submission_") {
            parse(std::mem::take(&mut entry));
        }
        let is_bulky = [":results:", ":history:"].iter().any(|key| text.starts_with(key));
        skipped_indent = is_bulky.then_some(indent);
        if !is_bulky && (entry.len() as u64) < LINE_BYTES {
            entry.extend([line, "\n"]);
        }
    }
    parse(entry);
    records
}

fn read_csv(text: &str) -> Records {
    // A spreadsheet may have put lines above the header.
    let found = text.to_ascii_lowercase().find("submission id").unwrap_or(0);
    let text = &text[text[..found].rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
    let first_line = text.lines().next().unwrap_or_default();
    let delimiter = b"\t;,".iter().copied().max_by_key(|&d| first_line.matches(d as char).count());
    let mut builder = csv::ReaderBuilder::new();
    builder.flexible(true).trim(csv::Trim::All).delimiter(delimiter.unwrap_or(b','));
    let mut reader = builder.from_reader(text.as_bytes());
    let header = reader.headers().cloned().unwrap_or_default();
    let title = |cell: &str| cell.split(['(', '（']).next().unwrap_or(cell).trim().to_lowercase();
    let header: Vec<String> = header.iter().map(title).collect();
    let mut records = Records::new();
    for row in reader.records().flatten() {
        let cell = |titles: &[&str]| {
            let column = header.iter().position(|title| titles.contains(&title.as_str()))?;
            let cell = row.get(column).filter(|cell| !cell.is_empty())?;
            // It may also have made 101 into 101.0.
            Some(cell.trim_end_matches(".0").to_owned())
        };
        let Some(number) = cell(&["submission id"]) else { continue };
        let name_parts = [cell(&["first name", "name"]), cell(&["last name"])];
        let lateness = cell(&["lateness"]).unwrap_or_default();
        let record = records.entry(format!("submission_{number}")).or_default();
        record.created_at = cell(&["submission time"]);
        record.submitters.push(Submitter {
            name: Some(name_parts.into_iter().flatten().collect::<Vec<_>>().join(" ")),
            sid: cell(&["sid", "student id"]),
            email: cell(&["email"]),
            late: lateness.contains(|digit| matches!(digit, '1'..='9')),
        });
    }
    records
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn one_broken_entry_costs_no_other_its_name() {
        let yaml = "---\nsubmission_1:\n  :submitters:\n  - :name: !binary |-\n      w4lsw6h2ZQ==\n    \
            :sid: 007\n    :email: \n  :results:\n    output: \"\x1b\n  :history:\n  - :id: [\n...\n\
            submission_2:\n  :submitters: [\nsubmission_3:\r\n  :submitters:\r\n  - :sid: '3'\r\n";
        let records = parse_yaml(yaml.as_bytes());
        let first = &records["submission_1"].submitters[0];
        assert_eq!((first.name.as_deref(), first.sid.as_deref()), (Some("Élève"), Some("007")));
        assert_eq!(first.email, None);
        assert!(!records.contains_key("submission_2"));
        assert_eq!(records["submission_3"].submitters[0].sid.as_deref(), Some("3"));
    }

    #[test]
    fn a_table_that_a_spreadsheet_saved_again_reads_the_same() {
        let csv =
            "sep=;\r\nLab 1\r\n\r\nName;SID;Submission ID;Lateness (H:M:S)\r\nA;70.0;1.0;0:10:00";
        let records = read_csv(csv);
        let only = &records["submission_1"].submitters[0];
        assert_eq!((only.sid.as_deref(), only.late), (Some("70"), true));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_the_metadata_an_upload_has_a_student(
            text in "(submission_1:|:submitters:|:results:|Submission ID|\n|  |- |,|\"|\\PC){0,30}"
        ) {
            for (folder, record) in parse_yaml(text.as_bytes()).into_iter().chain(read_csv(&text)) {
                prop_assert!(!upload_of(record, &folder).students.is_empty());
            }
        }
    }
}
