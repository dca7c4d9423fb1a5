use super::*;

fn cause(output: &str) -> Option<Cause> {
    crash(output, Status::Code(1)).map(|crash| crash.cause)
}

#[test]
fn a_programs_own_error_message_is_no_crash() {
    for output in [
        "25:61: Invalid time\n",
        "in.txt:3: syntax error, unexpected ')'\n",
        "line:7: unterminated string\n",
        "prog.lox:3:5: runtime error: undefined variable\n",
        "stdin:1:2: runtime error: division by zero\n",
    ] {
        assert_eq!((cause(output), survived_crash(output)), (None, None), "{output}");
    }
}

#[test]
fn rubys_syntax_errors_are_found() {
    for output in [
        "a.rb:3: syntax error, unexpected end\n",
        "-e:1: syntax error, unexpected end\n",
        "game: game:3: syntax error, unexpected end (SyntaxError)\n",
        "25:61: Invalid time\na.rb:3: syntax error, unexpected end\n",
    ] {
        assert_eq!(cause(output), Some(Cause::Syntax("unexpected end".into())), "{output}");
    }
}

#[test]
fn undefined_behaviour_is_found_in_sources_and_headers() {
    for file in ["a.c", "src/Main.CPP", "../list.h", "b.cc", "/usr/include/c++/12/array"] {
        let report = format!("{file}:2:42: runtime error: division by zero");
        let found = survived_crash(&format!("Sum: {report}\n")).expect(file);
        assert!(found.cause.is_division_by_zero(), "{file}");
        assert_eq!(found.report, Some(report));
    }
}
