//! Turns traces into the transcripts that results store, of a size that reports can hold.

use gradeline_console::session::call::Call;
use gradeline_console::session::{self, Trace};
use gradeline_results::{Event, Reason};

pub(crate) fn of(trace: &Trace) -> impl Iterator<Item = Event> {
    trace.events().iter().filter_map(|event| match event {
        session::Event::Printed(text) => Some(Event::Output(text.clone())),
        session::Event::Typed(keys) => Some(Event::Input(keys.shown())),
        session::Event::Called(calls) => calling(calls).map(Event::Note),
    })
}

fn calling(calls: &[Call]) -> Option<String> {
    let first = calls.first()?.shown()?;
    let times = if calls.len() > 1 { format!(", {} times", calls.len()) } else { String::new() };
    Some(format!("Calling {first}{times}"))
}

/// Keeps the first quarter and the last three of `most` bytes, where a failure shows.
pub(crate) fn clip(mut events: Vec<Event>, most: usize) -> Vec<Event> {
    for event in &mut events {
        let (Event::Output(text) | Event::Input(text) | Event::Note(text)) = event;
        shorten(text, most / 2);
    }
    let size = |event: &Event| {
        let (Event::Output(text) | Event::Input(text) | Event::Note(text)) = event;
        text.len() + 16
    };
    let fitting = |events: &mut dyn Iterator<Item = &Event>, mut room: usize| {
        events
            .take_while(|event| room.checked_sub(size(event)).map(|left| room = left).is_some())
            .count()
    };
    let (head, tail) =
        (fitting(&mut events.iter(), most / 4), fitting(&mut events.iter().rev(), most / 4 * 3));
    if head + tail < events.len() {
        let note = Event::Note(format!("{} steps are left out here.", events.len() - head - tail));
        events.splice(head..events.len() - tail, [note]);
    }
    events
}

pub(crate) fn clip_reason(reason: &mut Reason) {
    shorten(&mut reason.message, 1000);
    for text in [&mut reason.expected, &mut reason.actual, &mut reason.detail].into_iter().flatten()
    {
        shorten(text, 64 << 10);
    }
}

fn shorten(text: &mut String, most: usize) {
    if text.len() > most {
        let middle =
            text.floor_char_boundary(most / 2)..text.floor_char_boundary(text.len() - most / 2);
        text.replace_range(
            middle.clone(),
            &format!("\n[{} bytes are left out here]\n", middle.len()),
        );
    }
}

/// As a person would see it, with what was typed in «angle quotes».
pub(crate) fn screen(events: &[Event]) -> String {
    let shown = events.iter().map(|event| match event {
        Event::Output(text) => text.clone(),
        Event::Input(line) => format!("«{line}»\n"),
        Event::Note(_) => String::new(),
    });
    shown.collect::<String>().trim_end().to_owned()
}
