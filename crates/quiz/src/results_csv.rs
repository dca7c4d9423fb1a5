//! A room's results for a spreadsheet. Only revealed questions are in them.

use std::cmp::Reverse;

use gradeline_text::{formula, printable};

use super::rules::Room;

pub(super) fn by_player(room: &Room) -> Vec<u8> {
    let rounds = 1..=room.revealed_questions().len();
    let mut header = ["rank", "name", "score", "right", "answered"].map(String::from).to_vec();
    header.extend(rounds.clone().flat_map(|n| [format!("q{n} answer"), format!("q{n} points")]));
    let rows = room.standings().into_iter().map(|standing| {
        let answers: Vec<_> = rounds.clone().map(|n| standing.seat.answers.get(&n)).collect();
        let mut row = vec![
            standing.rank.to_string(),
            cell(standing.seat.name()),
            standing.score.to_string(),
            answers.iter().flatten().filter(|given| given.right).count().to_string(),
            answers.iter().flatten().count().to_string(),
        ];
        row.extend(answers.iter().flat_map(|given| match given {
            Some(given) => [answer_cell(&given.text), given.points.to_string()],
            None => Default::default(),
        }));
        row
    });
    table(header, rows)
}

pub(super) fn by_question(room: &Room) -> Vec<u8> {
    let header = "question,id,topic,difficulty,code,output,right,wrong,unanswered,mean seconds,\
        commonest wrong answer";
    let rows = (1..).zip(room.revealed_questions()).map(|(round, question)| {
        let answered = room.answers_to(round).count();
        let right = room.answers_to(round).filter(|given| given.right).count();
        let millis: u64 = room.answers_to(round).map(|given| given.took).sum();
        let mean = (answered > 0).then(|| format!("{:.1}", millis as f64 / 1e3 / answered as f64));
        let wrong = room.tally(round).into_iter().filter(|tally| !tally.right && tally.count > 0);
        let commonest = wrong.min_by_key(|tally| Reverse(tally.count));
        vec![
            round.to_string(),
            cell(&question.id),
            cell(&question.topic),
            cell(&question.difficulty),
            cell(&question.code),
            cell(&question.output),
            right.to_string(),
            (answered - right).to_string(),
            (room.asked(round) - answered).to_string(),
            mean.unwrap_or_default(),
            commonest.map(|tally| answer_cell(tally.text)).unwrap_or_default(),
        ]
    });
    table(header.split(',').map(String::from).collect(), rows)
}

/// Text that a spreadsheet would take for a formula gets an apostrophe first.
fn cell(text: &str) -> String {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_number { text.to_owned() } else { formula::guarded(&printable(text)).into() }
}

/// On one line, so that it can't start a row. Its spacing never counted.
fn answer_cell(text: &str) -> String {
    cell(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn table(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    // Without the byte order mark, Excel garbles names that are not ASCII.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for row in std::iter::once(header).chain(rows) {
        writer.write_record(row).expect("rows of one length, written to memory");
    }
    writer.into_inner().expect("written to memory")
}
