use super::*;

#[test]
fn these_match_in_both_modes() {
    for (source, turn) in [
        ("Name: <<x>>", "Name:"),
        ("Name:<<x>>", "Name:  "),
        ("a\nb\n", "a \t\r\nb"),
        ("a", "a\n\n\n"),
        ("a\n\n\n", "a\n"),
        ("", ""),
        ("<<x>>", ""),
        ("a\n<<x>>", "a\n"),
        ("...", ""),
        ("...\nend", "end\n"),
        ("...\nend", "end\nmore\nend\n"),
        ("a\n...", "a"),
        ("a\n...\nb", "a\nb"),
        ("a\n...\n...\nb", "a\n1\n\n2\nb"),
        ("...\n<<x>>", "Menu\n> "),
        ("a\n...\n<<x>>", "a\n"),
        ("...\n> <<x>>", "Menu\n> "),
        ("wait...", "wait..."),
        ("\\...\n\\<<a>> \\{{b}} c\\d", "...\n<<a>> {{b}} c\\d"),
        ("{{_}}, {{_}}!", "Hello, big, wide world!"),
        ("{{a:float}} {{b:float}} {{c:float}} {{d:float}}.", "6 6.0 1e-05 -0.5."),
        ("{{a:int}}-{{b:int}}", "3--4"),
        ("{{a:int}} + {{b:int}} = {{= a + b}}", "2 + 30 = 32"),
        ("...\n{{a:int}}\n...\n{{= a * 2}}", "1\n2\n3\n6"),
        ("{{a:/[a-c]{2}/}}{{b:/x|xy/}}!", "abxy!"),
        ("{{a:/\\d+/\\d+/}}", "1/2"),
        ("Items: {{a:/.*/}}", "Items: "),
        ("{{= 'a}}b'}} {{{a:int}}}", "a}}b {5}"),
        ("é{{a}}✓", "é漢✓"),
    ] {
        for mode in [Exact, Loose] {
            assert_eq!(judge(source, turn, mode).err(), None, "{source:?} {turn:?} {mode:?}");
        }
    }
}

#[test]
fn these_match_only_loosely() {
    for (source, turn) in [
        ("Keep trying.", "keep  TRYING!"),
        ("Goodbye", "Good bye"),
        ("You're done", "You’re\ndone..."),
        ("Name: <<x>>", "Name?\n"),
        ("a\nb", "a\n\nb"),
        (" a", "a"),
        ("well-done", "well done"),
        ("Play [yes/no]?", "play (yes, no):"),
        ("1. Add", "1) add"),
        ("1 - Add", "1: Add"),
        ("MENU", "=== Menu ===\n-----"),
        ("1, 2", "1 2"),
        ("5+9+7 = ", "5 + 9 + 7="),
        ("Got {{a:int}} in {{b:float}} s.", "got: 3, in 6.5s"),
        ("Hot 🔥", "hot 🔥\u{fe0f}"),
        ("a\n...\nb", "A!\nanything\nB."),
        ("{{a:/[RGB]{2}/}}!", "rg"),
        ("Try again.\n5", "Try again.5"),
    ] {
        assert!(judge(source, turn, Exact).is_err(), "{source:?} {turn:?}");
        assert_eq!(judge(source, turn, Loose).err(), None, "{source:?} {turn:?}");
    }
}

#[test]
fn these_never_match() {
    for (source, turn) in [
        ("12", "13"),
        ("12", "1 2"),
        ("1 2", "12"),
        ("1\n2", "12"),
        ("1, 2", "12"),
        ("1.5", "15"),
        ("1.5", "1 5"),
        ("1.5", "1,5"),
        ("1.5", "1. 5"),
        ("1.5", "1 .5"),
        ("5", ".5"),
        ("5", "5.0"),
        ("5", "-5"),
        ("5", "+5"),
        ("-5", "--5"),
        ("Total: 5", "Total: - 5"),
        ("Total: $5", "Total: -$5"),
        ("is inf", "is -inf"),
        ("-inf", "inf"),
        ("2+3", "2*3"),
        ("2-3", "2 3"),
        ("6/3", "6 3"),
        ("2*3", "2**3"),
        ("x - y", "x y"),
        ("a = b", "a != b"),
        ("a < b", "a > b"),
        ("50%", "50"),
        ("Correct", "Not correct"),
        ("Correct", "Correct indeed"),
        ("...\nCorrect", "Incorrect"),
        ("...\nCorrect", "Not correct"),
        ("Correct\n...", "Correct not"),
        ("Score 1\n...", "Score 12"),
        ("Score 1\n...", "Score 1.5"),
        ("{{a:int}}", "1.5"),
        ("{{a:int}} 2", "12"),
        ("1 {{a:int}}", "12"),
        ("{{a:int}} {{b:int}}", "12"),
        ("{{a:int}} {{b:float}}", "1.5"),
        ("{{a:float}}", "six"),
        ("Hello {{a}}", "Hello "),
        ("{{a}}", "two\nlines"),
        ("{{a:int}} {{= a + 1}}", "1 3"),
        ("{{a:/\\d/}}", "12"),
        ("", "a"),
        ("a", ""),
    ] {
        for mode in [Exact, Loose] {
            assert!(judge(source, turn, mode).is_err(), "{source:?} {turn:?} {mode:?}");
        }
    }
}

#[test]
fn captures_keep_the_text_as_printed() {
    for (source, turn, mode, a) in [
        ("{{a}} = <<x>>", "(3*2)-(2) = ", Exact, "(3*2)-(2)"),
        ("{{a}} = <<x>>", "(3*2)-(2)=", Loose, "(3*2)-(2)"),
        ("Hello, {{a}}!", "hello: Ada O'Neil.", Loose, "Ada O'Neil"),
        ("{{b}}-{{a}}!", "3 - 4", Loose, "4"),
        ("Total: {{a:int}}", "total -5", Loose, "-5"),
        ("{{a:int}} {{a:int}}", "1 2", Exact, "2"),
        ("{{a:float}}", "6", Exact, "6"),
        ("{{a:float}}", "6.50", Exact, "6.5"),
    ] {
        let captures = judge(source, turn, mode).unwrap();
        assert_eq!(value(&captures, "a").unwrap(), a, "{source:?} {turn:?}");
    }
}

#[test]
fn a_turn_that_fails_leaves_the_captures_alone() {
    let mut captures = judge("{{a:int}}", "1", Exact).unwrap();
    assert!(dialogue("{{a:int}}!").steps()[0].judge("2?", Exact, &mut captures).is_err());
    assert_eq!(value(&captures, "a").unwrap(), "1");
}

#[test]
fn a_correct_beginning_is_told_from_wrong_output() {
    let dialogue = dialogue("Correct!\n{{eq}} = <<1>>");
    for (turn, begins) in [
        ("", true),
        ("Corr", true),
        ("Correct!\n", true),
        ("Correct!\n1+2 = ", true),
        ("Wrong!\n", false),
        ("Correct!\nBye\n", false),
    ] {
        let found = dialogue.steps()[0].begins_with(turn, Exact, &Captures::default());
        assert_eq!(found, begins, "{turn:?}");
    }
}

#[test]
fn a_program_may_end_the_line_after_a_key_but_not_after_enter() {
    let second = |source: &str, turn| {
        dialogue(source).steps()[1].judge(turn, Exact, &mut Captures::default()).is_ok()
    };
    assert!(second("> <<^D>>\nBye", "Bye\n") && second("> <<^C>>\nBye", "\nBye\n"));
    assert!(!second("> <<q>>\nBye", "\nBye\n"));
}

#[test]
fn hostile_turns_are_refused_and_huge_right_ones_accepted() {
    let (line, lines) = ("a ".repeat(20_000), "1\n".repeat(20_000));
    assert!(judge("{{a}} {{b}} {{c}} {{d}}!", &line, Exact).is_err());
    assert!(judge("...\n{{a}}\n...\n{{b}}\n...\nend", &lines, Loose).is_err());
    assert!(judge("...\n{{a}}\n...\n{{b}}\n...\nend", &(lines + "end"), Exact).is_ok());
}
