use proptest::prelude::*;

use super::*;

#[test]
fn yes_or_no_is_recognised_however_it_is_written() {
    for (text, yes, no) in [
        ("Go again? [y|n] ", "y", "n"),
        ("Another round? (Y/N)\n> ", "Y", "N"),
        ("Play [yes/no]? ", "yes", "no"),
        ("Want a rematch? Yes or No\n", "Yes", "No"),
        ("Type 'y' or 'n': ", "y", "n"),
        ("Save it? [N/y] ", "y", "N"),
        ("More? (y)es, (n)o ", "y", "n"),
        ("More? [yn] ", "y", "n"),
        ("More? y\\n ", "y", "n"),
        ("Once more? y - yes, n - no\n", "y", "n"),
        ("Enter 1 for yes or 0 for no: ", "1", "0"),
        ("Enter Y to go on: ", "Y", "n"),
        ("More? (y/n)\nYour choice: ", "y", "n"),
        ("More?\n1. Yes\n2. No\nPick one: ", "1", "2"),
        ("Give your name? (y/n) ", "y", "n"),
    ] {
        let prompt = Prompt::read(text);
        assert_eq!(prompt.kind, PromptKind::YesOrNo, "{text}");
        assert_eq!((prompt.yes.as_deref(), prompt.no.as_deref()), (Some(yes), Some(no)), "{text}");
    }
    for text in [
        "(r)ed, (g)reen or (y)ellow? ",
        "Type y for yellow: ",
        "Use r, g, b, y to guess: ",
        "Yes, no luck there.\nYour guess: ",
        "More? (y/n) y\nHow many? ",
        "Why not? ",
    ] {
        assert_eq!(Prompt::read(text).yes, None, "{text}");
    }
}

#[test]
fn each_kind_has_its_plainest_answer() {
    use PromptKind::*;
    for (text, kind, usual) in [
        ("Rules\nPress ENTER to continue...\n> ", Pause, Some("")),
        ("Type your guess and press enter:", Unknown, None),
        ("What's your name?", Name, Some("Ada")),
        ("Pick an alias: ", Name, Some("Ada")),
        ("Name your car: ", Name, Some("Ada")),
        ("The chest is locked. Name four gems.", Unknown, None),
        ("Who's at the keyboard?", Name, Some("Ada")),
        ("Ready? (Y/N)", YesOrNo, Some("y")),
        ("Show the rules first?\n(yes/no) ", YesOrNo, Some("no")),
        ("(b)eginner, (i)ntermediate or (a)dvanced?", Setting, Some("b")),
        ("1) Hard\n2) Easy\n> ", Setting, Some("2")),
        ("Easy, medium or hard?", Setting, Some("easy")),
        ("Difficulty (calm/wild)?", Setting, Some("calm")),
        ("Level (3-5): ", Setting, Some("3")),
        ("How many operators, one or more?", Setting, Some("2")),
        ("How many players? ", Setting, Some("1")),
        ("Tea or coffee? ", Menu, None),
        ("What's your guess?", Unknown, None),
        ("", Unknown, None),
    ] {
        let prompt = Prompt::read(text);
        assert_eq!((prompt.kind, prompt.usual.as_deref()), (kind, usual), "{text}");
    }
}

#[test]
fn choices_are_listed_without_the_one_that_quits() {
    for (text, choices) in [
        ("1) Stroll\n2) Sprint\n3) Quit\n> ", "1 2"),
        ("A. Stroll\nB. Sprint\nYour pick: ", "A B"),
        ("Type 1 for a stroll, 2 for a sprint: ", "1 2"),
        ("Pace A=stroll B=sprint: ", "A B"),
        ("(q)uit, (s)troll or (r)un?", "s r"),
        ("Pace [stroll/sprint]? ", "stroll sprint"),
        ("Pace ('Stroll', 'Jog' or 'Sprint'): ", "Stroll Jog Sprint"),
        ("S, M or L? ", "M S L"),
        ("s/m/l: ", "s m l"),
        ("Press w to walk, r for a run, x to exit", "w r"),
        ("Stroll or sprint, it is up to you.\nHow long [seconds]? ", ""),
        ("1. 4+5 = ", ""),
    ] {
        assert_eq!(Prompt::read(text).choices.join(" "), choices, "{text}");
    }
}

#[test]
fn an_answer_is_tried_first_in_the_letter_case_shown() {
    assert_eq!(Prompt::read("Easy or Hard? ").likely, ["Easy", "easy", "Hard", "hard"]);
    assert_eq!(Prompt::read("Hints? (Y/N) ").likely, ["N", "n", "Y", "y"]);
    let open = Prompt::read("How many pegs? (5-8) ");
    assert!(open.likely.is_empty() && open.guesses[..2] == ["5", "8"], "{open:?}");
}

#[test]
fn a_menu_gives_its_keys() {
    for (text, key) in [
        ("Would you like to (p)lay or (q)uit?", Some("p")),
        ("[P]lay [Q]uit", Some("p")),
        ("1. Rules\n2. Play", Some("2")),
        ("Enter 'g' to play or 'q' to quit", Some("g")),
        ("Play (s) or quit (q)", Some("s")),
        ("Play: 1\nQuit: 2", Some("1")),
        ("To play, press s.", Some("s")),
        ("To play, type a number", None),
        ("Let's play!", None),
        ("It's play time", None),
    ] {
        assert_eq!(menu_key(text, &["play"]).as_deref(), key, "{text}");
    }
}

/// Searches a program that is a function from the lines typed so far to its last words, or to
/// `None` once it has ended. Gives the way to the words "Goal", and how many restarts it took.
fn way_in(program: impl Fn(&[&str]) -> Option<&'static str>) -> (Option<Vec<String>>, usize) {
    let (mut explorer, mut restarts) = (Explorer::new(12), 0);
    loop {
        let typed: Vec<String> = explorer.route();
        let next = match program(&typed.iter().map(String::as_str).collect::<Vec<_>>()) {
            Some("Goal") => return (Some(typed), restarts),
            Some(text) => explorer.at_prompt(text, Prompt::read(text).answers()),
            None => explorer.at_dead_end(),
        };
        match next {
            Move::Type(answer) => assert_eq!(explorer.route(), [typed, vec![answer]].concat()),
            Move::Restart(_) => restarts += 1,
            Move::GiveUp => return (None, restarts),
        }
    }
}

#[test]
fn pages_that_end_alike_are_no_circle() {
    let found = way_in(|typed| Some(if typed.len() < 3 { "Press Enter" } else { "Goal" }));
    assert_eq!(found, (Some(vec![String::new(); 3]), 0));
}

#[test]
fn menus_that_end_alike_are_no_circle() {
    let texts = ["1. Game\n2. Quit\nChoice: ", "1. Alone\n2. Quit\nChoice: ", "Goal"];
    assert_eq!(way_in(|typed| Some(texts[typed.len()])), (Some(vec!["1".to_owned(); 2]), 0));
    let texts = ["(p)lay or (q)uit?\n[You] ", "(s)hort or (l)ong?\n[You] ", "Goal"];
    assert_eq!(way_in(|typed| Some(texts[typed.len()])), (Some(vec!["p".into(), "s".into()]), 0));
}

#[test]
fn a_wrong_turn_is_backed_out_of_before_it_is_searched_through() {
    let (way, restarts) = way_in(|typed| match typed {
        [] | ["1"] => Some("1) Scores\n2) Shop\n3) Game"),
        ["2"] => Some("Item: "),
        ["2", _] => Some("Amount: "),
        ["3"] => Some("Goal"),
        _ => None,
    });
    assert_eq!(way, Some(vec!["3".to_owned()]));
    assert!(restarts <= 6, "{restarts}");
}

#[test]
fn a_search_ends_when_its_starts_are_used_up() {
    let prompts = ["Password: ", "Colour: ", "Town: "];
    assert_eq!(way_in(|typed| prompts.get(typed.len()).copied()), (None, 12));
}

proptest! {
    #[test]
    fn any_text_gives_answers_of_one_line(text in r"(\PC|\n|\(y\)|İ|yes|no|1\. | or |easy){0,30}") {
        prop_assert!(Prompt::read(&text).answers().iter().all(|answer| !answer.contains('\n')));
        prop_assert!(menu_key(&text, &["", "é", "no"]).is_none_or(|key| key.chars().count() == 1));
    }
}
