use serde_json::{Value, json};

use crate::{Desk, Run, assert_fit_for_a_student, class};

const CANVAS: &str = include_str!("../data/report/canvas.csv");
const MOODLE: &str = include_str!("../data/report/moodle.csv");

fn run(results: &Value, book: impl AsRef<[u8]>, options: &str) -> (Desk, Run) {
    let desk = Desk::with(results);
    desk.write("book.csv", &book);
    let run = desk.report(&format!("in.json --gradebook book.csv {options}"));
    assert_eq!(std::fs::read(desk.path("book.csv")).unwrap(), book.as_ref());
    (desk, run)
}

/// The filled copy and the warnings.
fn fill(results: &Value, book: &str, options: &str) -> (String, String) {
    let (desk, run) = run(results, book, options);
    assert_ne!(run.code, 2, "{}", run.stderr);
    (desk.read("book-filled.csv"), run.stderr)
}

fn filled_canvas() -> String {
    CANVAS.replace("18.50,,", "18.50,10,").replace(",9.00,", ",4.5,")
}

#[test]
fn canvas_gets_settled_grades_and_everybody_else_is_listed() {
    let (filled, warnings) = fill(&class(), CANVAS, "");
    assert_eq!(filled, filled_canvas());
    assert_eq!(
        warnings,
        "warning: submission Crash, Early (103): not in the gradebook\n\
         warning: Wörding, Own (102): 4.5 replaces the grade 9.00\n\
         warning: Review, Needs (104): left as it was: marked for review\n\
         warning: Error, Grader (105): left as it was: its grading ended in an error\n\
         warning: Work, No (106): left as it was: no submission\n\
         gradebook: filled \"Math game (8)\" for 2 of 5 students, in book-filled.csv\n"
    );
}

#[test]
fn no_other_byte_changes_however_the_file_was_saved() {
    let savers: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("Grades\n\n{}", text.trim_end()).into(),
        |text| text.replace(',', ";").replace('.', ",").into(),
        |text| text.chars().map(|character| character as u8).collect(),
        |text| {
            format!("\u{feff}{}", text.replace(',', "\t"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for save in savers {
        let (desk, _) = run(&class(), save(CANVAS), "");
        assert_eq!(std::fs::read(desk.path("book-filled.csv")).unwrap(), save(&filled_canvas()));
    }
}

#[test]
fn the_column_is_never_guessed_among_several() {
    let book = CANVAS.replace("Math game", "PA 4");
    run(&class(), &book, "").1.assert_refused(r#"--column one of "Essay (7)", "PA 4 (8)""#);
    run(&class(), &book, "--column 'PA 5'").1.assert_refused("no column");
    for column in ["8", "'pa 4'", "'PA 4 (8)'"] {
        let (filled, _) = fill(&class(), &book, &format!("--column {column}"));
        assert_eq!(filled, filled_canvas().replace("Math game", "PA 4"));
    }
}

#[test]
fn another_maximum_is_pointed_out_or_scaled_to() {
    assert!(
        fill(&class(), CANVAS, "--column Essay")
            .1
            .contains("out of 20 and the tests are out of 10")
    );
    assert!(fill(&class(), CANVAS, "--column Essay --scale").0.contains("own-wording,A,9,9.00"));
}

#[test]
fn an_excused_student_stays_excused() {
    let book = CANVAS.replace("18.50,,", "18.50,EX,");
    assert!(fill(&class(), &book, "").0.contains("18.50,EX,"));
}

#[test]
fn folders_match_by_login_or_name_unless_that_is_in_doubt() {
    let with_ids = |first: &str, second: &str| {
        let mut results = class();
        for (index, id) in [first, second].into_iter().enumerate() {
            let submission = &mut results["submissions"][index];
            (submission["id"], submission["name"], submission["email"]) =
                (json!(id), json!(null), json!(null));
        }
        fill(&results, CANVAS, "")
    };
    assert_eq!(with_ids("All-Correct", "own_wörding").0, filled_canvas());
    let (filled, warnings) = with_ids("101", "all-correct");
    assert_eq!(filled, CANVAS);
    assert!(warnings.contains("more than one submission fits: 101, all-correct"));
}

#[test]
fn a_namesake_with_another_id_is_not_the_student() {
    let book = CANVAS.replace(",102,", ",902,");
    assert!(fill(&class(), &book, "").0.contains(",9.00,"));
}

#[test]
fn moodle_gets_grades_and_feedback() {
    let mut results = class();
    results["submissions"][1]["comment"] = json!("<b>Close</b>");
    let (filled, warnings) = fill(&results, MOODLE, "");
    let comment = "\"Score: 4.5/10 (late, penalty 1)<br>\
        Uses the three messages: After 25 was typed, the program printed something else.<br>\
        1 hidden test: The details of hidden tests are not shown.<br>&lt;b&gt;Close&lt;/b&gt;\"";
    let expected = MOODLE
        .replacen(",,10.00,Yes,-,-,\n", ",10,10.00,Yes,-,-,Score: 10/10\n", 1)
        .replacen(",,10.00,Yes,-,-,\n", &format!(",4.5,10.00,Yes,-,-,{comment}\n"), 1);
    assert_eq!(filled, expected);
    assert_fit_for_a_student(&filled);
    assert!(warnings.contains("Early Crash (103): left as it was: the grade is locked"));
}

#[test]
fn a_row_whose_cells_have_shifted_is_left_alone() {
    let book = "Identifier,Full name,Status,Grade\nParticipant 101,All, Correct,Submitted,7\n";
    let (filled, warnings) = fill(&class(), book, "");
    assert_eq!(filled, book);
    assert!(warnings.contains("more cells than the header"), "{warnings}");
}

#[test]
fn a_worksheet_in_another_language_keeps_its_decimal_comma() {
    let book = "ID,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n\
                Teilnehmer/in102,Abgegeben,,\"10,00\",-,-\n";
    assert_eq!(fill(&class(), book, "").0, book.replace(",,", ",\"4,5\","));
}

#[test]
fn a_groups_grade_goes_to_its_members_and_not_to_its_number() {
    let mut results = class();
    results["submissions"][0]["name"] = json!("Team A");
    let book = "Identifier,Group,Grade\nParticipant 1,Team A,\nParticipant 2,Team A,\nParticipant 101,Team B,\n";
    assert_eq!(fill(&results, book, "").0, book.replace("A,\n", "A,10\n"));
}

#[test]
fn moodle_gets_no_grade_that_it_would_skip() {
    let mut results = class();
    results["submissions"][0]["score"] = json!(11);
    assert!(fill(&results, MOODLE, "").0.contains("Submitted,10,10.00"));
    let (_, warnings) = fill(&results, &MOODLE.replace("10.00", "5.00"), "");
    assert!(warnings.contains("left as it was: 11 is over Moodle's maximum of 5"));
}

#[test]
fn the_original_is_overwritten_only_on_request() {
    let desk = Desk::with(&class());
    desk.write("out/grades.csv", CANVAS);
    desk.report("in.json --out out --gradebook out/grades.csv").assert_refused("would overwrite");
    desk.report("in.json --gradebook out/grades.csv --gradebook-out out/grades.csv");
    assert_eq!(desk.read("out/grades.csv"), filled_canvas());
}

#[test]
fn other_files_are_refused_with_the_cause() {
    for (book, words) in [
        ("name,score\na,1\n", "neither a Canvas"),
        ("PK\x03\x04", "saved as CSV"),
        ("Student,ID,Section,A (1)\n\"open,1", "quote on line 2"),
        ("Identifier,Grade,Scale\n", "scale of labels"),
        (&",".repeat(1_000_001), "limit of 1000000 cells"),
    ] {
        run(&class(), book, "").1.assert_refused(words);
    }
}

#[test]
fn moved_columns_and_ids_with_a_point_read_as_the_export_does() {
    let desk = Desk::with(&class());
    desk.write("book.csv", "PA 4 (8),Section,ID,Student\n,A,101.0,\"All, Correct\"\n");
    desk.report("in.json --gradebook book.csv");
    assert_eq!(desk.read("book-filled.csv").lines().nth(1), Some("10,A,101.0,\"All, Correct\""));
}
