use proptest::prelude::*;

use super::*;

#[test]
fn inputs_are_read_as_written() {
    let source = "{{a:int}} <<yes>>\n<<>>\n<< x >> \n<<= a + 1>>\n<<n{{= a}}>>\n<<=>>\n<<a>>>\n\
                  <<= 'a>>b'>><<2>>\n<<^C>>\n<<^D>>";
    let captures = judge(source, "4", Exact).unwrap();
    let typed = |step: &Step| match step.input.as_ref()? {
        Input::Line(line) => line.render(&captures).ok(),
        key => Some(format!("{key:?}")),
    };
    assert_eq!(
        dialogue(source).steps().iter().filter_map(typed).collect::<Vec<_>>(),
        ["yes", "", " x ", "5", "n4", "=", "a>", "a>>b", "2", "Interrupt", "End"]
    );
}

#[test]
fn a_whole_text_pattern_has_no_inputs() {
    let pattern = Pattern::parse("cout << x >> y", &mut Names::new()).unwrap();
    assert_eq!(pattern.judge("cout << x >> y\n", "it", Exact, &mut Captures::default()), Ok(()));
}

#[test]
fn the_first_reply_that_fits_the_last_line_answers() {
    let rules = [(r"(?i)level.*\[(?P<first>[a-z]+)/", "{{= first}}"), ("(?i)level", "2")].map(
        |(when, send)| {
            let (when, names) = Reply::parse_when(when).unwrap();
            Reply { when, send: Template::parse(send, &names).unwrap() }
        },
    );
    let answer = |turn| Reply::answer(&rules, turn).map(|answer| (answer.before, answer.line));
    assert_eq!(answer("Hi\nLevel [easy/hard]? "), Some(("Hi\n", "easy".to_owned())));
    assert_eq!(answer("Level?\n\n"), Some(("", "2".to_owned())));
    assert_eq!(answer("Level 1\nName? "), None);
    assert_eq!(answer(""), None);
}

fn made_of(fragments: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(fragments), 0..12).prop_map(|parts| parts.concat())
}

const TEXT: &[&str] = &[
    "a", "B", "1", "2.5", "-", ".", " ", "\n", "\n", "(", ")", "é", "İ", "漢", "\t", "=", "\r", "!",
];
const NOTATION: &[&str] = &[
    "a",
    "1",
    "-",
    ".",
    " ",
    "\n",
    "é",
    "<<",
    ">>",
    "{{",
    "}}",
    "=",
    ":",
    "/",
    "\\",
    "'",
    "...",
    "\n...\n",
    "{{a}}",
    "{{a:int}}",
    "{{_:float}}",
    "{{= a}}",
    "{{a:/é*|1/}}",
    "<<x>>\n",
    "<<^D>>",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn written_text_reads_back_as_itself(printed in made_of(NOTATION), typed in made_of(NOTATION)) {
        let (printed, typed) = (printed.replace('\n', "\u{1}"), typed.replace('\n', "\u{1}"));
        let source = write::output(&printed) + &write::input(&typed);
        prop_assert!(judge(&source, &printed, Exact).is_ok(), "{}", source);
        let Some(Input::Line(line)) = dialogue(&source).steps()[0].input.clone() else { panic!() };
        prop_assert_eq!(line.render(&Captures::default()), Ok(typed));
    }

    #[test]
    fn nothing_panics_and_loose_takes_all_that_exact_does(
        source in made_of(NOTATION),
        turn in made_of(TEXT),
    ) {
        match Dialogue::parse(&source, &mut Names::new()) {
            Err(problems) => prop_assert!(problems.iter().all(|p| p.span.start <= source.len())),
            Ok(dialogue) => for step in dialogue.steps() {
                let fits = |mode| step.judge(&turn, mode, &mut Captures::default()).is_ok();
                prop_assert!(fits(Loose) >= fits(Exact));
                drop(step.refresh(&source, &turn, Exact, &mut Captures::default()));
                prop_assert!(step.begins_with(&turn, Loose, &Captures::default()) >= fits(Loose));
            },
        }
    }
}
