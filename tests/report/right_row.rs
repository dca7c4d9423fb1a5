//! A grade never lands on the wrong student.

use serde_json::{Value, json};

use crate::Desk;

/// Fills `book` with submissions that score 1, 2, 3 and so on. Gives the cells of `column`, with
/// `-` for an empty one, and the warnings.
fn grades(
    students: Value,
    book: &str,
    column: usize,
    options: &[(&str, &str)],
) -> (String, String) {
    let mut submissions = students.as_array().unwrap().clone();
    for (index, submission) in submissions.iter_mut().enumerate() {
        (submission["score"], submission["max_score"]) = (json!(index + 1), json!(10));
        submission["tests"] = json!([]);
    }
    let results = json!({"version": 1, "assignment": "Lab", "seed": 1, "submissions": submissions});
    let desk = Desk::with(&results);
    desk.write("book.csv", book);
    let mut arguments = "in.json --gradebook book.csv".to_owned();
    for (option, content) in options {
        desk.write(option, content);
        arguments += &format!(" --{option} {option}");
    }
    let run = desk.report(&arguments);
    assert_ne!(run.code, 2, "{}\n{book}", run.stderr);
    let filled = desk.read("book-filled.csv");
    let rows = csv::Reader::from_reader(filled.as_bytes()).into_records().map(Result::unwrap);
    let cells =
        rows.map(|row| if row[column].is_empty() { "-".into() } else { row[column].to_owned() });
    (cells.collect::<Vec<_>>().join(" "), run.stderr)
}

/// A worksheet whose titles are in no language at all. A row is its cells before the grade.
fn worksheet(rows: &[&str]) -> String {
    let before = "t,".repeat(rows[0].split(',').count());
    let row = |(index, row)| format!("Osaleja{},{row},,\"10,00\",Jah,-,-,\n", index + 1);
    let rows: String = rows.iter().enumerate().map(row).collect();
    format!("t,{before}t,t,t,t（a）,t（b）,t\n{rows}")
}

#[test]
fn a_worksheet_is_read_by_the_order_of_its_columns() {
    let students = json!([{"id": "2", "name": "Noor ONeil"}, {"id": "3", "name": "Kim Park"}]);
    let book = worksheet(&["Li Wu,,7,ok", "Noor O'Neil,,7,ok", "Kim Park,,7,ok"]);
    let book = book.replace("Kim Park,,7,ok,,\"10,00\",Jah", "Kim Park,,7,ok,,\"10,00\",Ei");
    assert_eq!(grades(students.clone(), &book, 5, &[]).0, "- 1 -");
    assert_eq!(grades(students, &book, 10, &[]).0, "- Score: 1/10 -");
}

#[test]
fn a_groups_number_is_no_participants_in_any_language() {
    let students = json!([
        {"id": "2", "name": "Rock amp; Roll"}, {"id": "1", "name": "Team 1-1"}, {"id": "4", "name": "Park"},
    ]);
    let rows =
        ["Li Wu,ok,Rock & Roll", "Noor Aziz,ok,Team 11", "Jo Bell,ok,Team 1-1", "Kim Park,ok,Owls"];
    let (cells, warnings) = grades(students.clone(), &worksheet(&rows), 4, &[]);
    assert_eq!(cells, "1 - 2 -");
    assert!(
        warnings.contains("Park (4): not entered: that id is in the row of Kim Park"),
        "{warnings}"
    );
    let with_markers = rows.map(|row| format!("{row},Marker One"));
    let book = worksheet(&with_markers.each_ref().map(String::as_str));
    assert_eq!(grades(students, &book, 5, &[]).0, "1 - 2 -");
}

#[test]
fn blind_marking_and_older_group_downloads_go_by_id() {
    let blind = json!([{"id": "2", "name": "Osaleja"}]);
    assert_eq!(grades(blind, &worksheet(&["ok", "ok"]), 2, &[]).0, "- 1");
    let older = json!([{"id": "2", "name": "Owls-Kim Park"}]);
    assert_eq!(grades(older, &worksheet(&["Li Wu,ok,Owls", "Kim Park,ok,Owls"]), 4, &[]).0, "- 1");
}

#[test]
fn on_canvas_an_id_serves_a_group_but_not_another_students_name() {
    let book = "Student,ID,Lab (1)\n\"Wu, Li\",1,\n\"Park, Kim\",2,\n\"Bell, Jo\",3,\n";
    let students = json!([
        {"id": "1", "name": "owl_1"}, {"id": "2", "name": "belljo"}, {"id": "3", "name": "Noor Aziz"},
    ]);
    assert_eq!(grades(students, book, 2, &[]).0, "1 - -");
}

#[test]
fn brightspace_goes_by_name_and_leaves_namesakes_alone() {
    let book = "OrgDefinedId,Last Name,First Name,Quiz Points Grade,\
                Lab Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n\
                #41,Wu,Li,,,#\n#900,Park,Kim,,,#\n#901,Bell,Jo,,,#\n#902,Bell,Jo,,,#\n";
    let students = json!([{"id": "41", "name": "Kim Park"}, {"id": "42", "name": "Jo Bell"}]);
    let (cells, warnings) = grades(students, book, 4, &[]);
    assert_eq!(cells, "- 1 - -");
    assert!(warnings.contains("Jo Bell (42): not entered: more than one row"), "{warnings}");
}

#[test]
fn repositories_go_by_login_or_by_the_roster() {
    let book = "Student,ID,SIS Login ID,Lab (1)\nLi Wu,1,ann,\nKim Park,2,kp,\nJo Bell,3,jb,\n";
    let students =
        json!([{"id": "lab-ann", "logins": ["ann"]}, {"id": "lab-owls", "logins": ["owls"]}]);
    assert_eq!(grades(students.clone(), book, 3, &[]).0, "1 - -");
    let roster = "identifier,github_username,github_id,name\nkp,Ann,77,\n";
    let (cells, warnings) = grades(students.clone(), book, 3, &[("roster", roster)]);
    assert_eq!(cells, "- 1 -");
    assert!(warnings.contains("\"lab-owls\" is not in the roster"));
    let teams = "github_username,roster_identifier,student_repository_name\n\
                 ann,jb,lab-ann\nx,Li Wu,lab-owls\ny,kp,lab-owls\n";
    assert_eq!(grades(students, book, 3, &[("roster", teams)]).0, "2 2 1");
}
