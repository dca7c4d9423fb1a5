use std::fmt::Write;

use super::*;

#[test]
fn each_kind_of_difference_has_its_sentence() {
    let mut shown = String::new();
    for (source, turn, mode) in [
        ("Keep trying.\n> <<1>>", "Keep trying!\n> ", Exact),
        ("Correct!", "correct!", Exact),
        ("Correct!", "correct.", Exact),
        ("a b", "a  b", Exact),
        ("{{= 'ab ' * 40}}end", &format!("{}and", "ab ".repeat(40)), Exact),
        ("Hello, {{name}}!", "Welcome, Ada.", Exact),
        ("a b", "a\tb", Exact),
        ("a b", "a\u{a0}b", Exact),
        ("Name: <<x>>", "Name:\n", Exact),
        ("Name:\n<<x>>", "Name: ", Exact),
        ("Name: <<x>>", "", Exact),
        ("<<x>>", "Name: ", Exact),
        ("a\nb", "a", Exact),
        ("a", "a\ndebug", Exact),
        ("a\nb", "a\n\nb", Exact),
        ("a\n\nb", "a\nb", Exact),
        ("a\n{{n:int}} left", "a\ndebug\n3 left", Exact),
        ("Title\n{{n:int}} left", "3 left", Exact),
        ("Got {{n:int}} right in {{s:float}} seconds.", "Got 3 correct in 6.01 seconds.", Exact),
        ("Got {{n:int}}.", "Got three.", Exact),
        ("Got {{n:int}}.", "Got 3.5.", Exact),
        ("{{eq}} = <<1>>", "1+2=", Exact),
        ("Hello, {{name}}! Bye.", "Hello, Ada! See you.", Exact),
        ("{{a:int}} + {{b:int}} = {{= a + b}}", "2 + 2 = 5", Exact),
        ("{{eq}} = {{= calc(eq)}}", "two = 2", Exact),
        ("...\nTotal: 5", "one\ntwo\nTotal: 6", Exact),
        ("...\nTotal: 5\n...", "one\ntotal: 5\ntwo", Exact),
        ("Hello there.\nYou have 5.", "HELLO THERE\nyou have 6", Loose),
        ("Hello there.\nYou have 5.", "hello there, you have 6", Loose),
        ("Correct!\nBye", "correct indeed\nbye", Loose),
    ] {
        let Mismatch { message, expected, actual } = judge(source, turn, mode).unwrap_err();
        writeln!(shown, "{source:?}\n  {message}\n  - {expected:?}\n  + {actual:?}").unwrap();
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_later_turn_says_which_input_it_follows() {
    let dialogue = dialogue("> <<1>>\n> <<2>>\nBye");
    let mismatch = dialogue.steps()[2].judge("Ciao", Exact, &mut Captures::default()).unwrap_err();
    assert_eq!(
        mismatch.message,
        r#"Line 1 of the output after input 2 should be "Bye", but is "Ciao"."#
    );
}

#[test]
fn refreshing_changes_fixed_text_and_keeps_the_rest() {
    let refreshed = |source: &str, turn| {
        let dialogue = dialogue(source);
        let edit =
            dialogue.steps()[0].refresh(source, turn, Exact, &mut Captures::default()).ok()?;
        let mut source = source.to_owned();
        source.replace_range(edit.range, &edit.text);
        assert!(judge(&source, turn, Exact).is_ok(), "{source}");
        Some(source)
    };
    for (source, turn, wanted) in [
        ("Name: <<x>>\nBye\n", "Hi\nYour name? ", Some("Hi\nYour name? <<x>>\nBye\n")),
        ("Name: <<x>>", "Name:\n", Some("Name: \n<<x>>")),
        ("Hello, {{ name }}!\n", "Welcome, Ada.", Some("Welcome, {{ name }}.\n")),
        ("Hi {{name}}!", "Welcome Ada!", Some("Welcome {{name}}!")),
        ("{{a:int}} twice is {{= a*2}}", "Double 4: 8", Some("Double {{a:int}}: {{= a*2}}")),
        ("Old\n...\nTotal {{n:int}}\n", "New\n1\n2\nSum 3", Some("New\n...\nSum {{n:int}}\n")),
        ("a\nb\nc\n", "a\nc\n<<", Some("a\nc\n{{= \"<<\"}}\n")),
        ("", "New", Some("New\n")),
        ("Total {{n:int}}", "Nothing", None),
        ("{{a:int}} twice is {{= a*2}}", "4 twice is 88", None),
    ] {
        assert_eq!(refreshed(source, turn).as_deref(), wanted);
    }
}
