use super::*;

fn source(file: &str, text: &str) -> Source {
    Source::parse(file, text.as_bytes()).unwrap()
}

fn changes(file: &str, text: &str) -> Vec<String> {
    source(file, text)
        .mutants()
        .into_iter()
        .map(|it| format!("{}: {}", it.line, it.change))
        .collect()
}

fn reworded(file: &str, text: &str, change: &str) -> String {
    let all = rewordings(&[source(file, text)]);
    let found = all.into_iter().find(|it| it.change.ends_with(change));
    found
        .map_or_else(|| text.to_owned(), |it| String::from_utf8(it.files[0].bytes.clone()).unwrap())
}

#[test]
fn each_language_has_the_usual_mistakes() {
    let python = "n = 5\nwhile n > 0 and not done(n):\n    n -= len(s.lower())\n";
    let expected = [
        "1: 5 to 6",
        "1: 5 to 4",
        "2: while to if",
        "2: > to >=",
        "2: > to <",
        "2: 0 to 1",
        "2: and to or",
        "2: remove not",
        "3: remove n -= len(s.lower())",
        "3: -= to +=",
        "3: remove lower",
    ];
    assert_eq!(changes("a.py", python), expected);
    assert_eq!(
        changes("a.rb", "(a..b).each do |i|\n  next if i.odd?\nend\n"),
        ["1: .. to ...", "2: remove next", "2: negate i.odd?"]
    );
    assert_eq!(
        changes("a.c", "double f(int a) {\n  a++;\n  return (double)a / 2.5;\n}\n"),
        [
            "2: remove a++",
            "2: ++ to --",
            "3: remove (double)",
            "3: / to *",
            "3: 2.5 to 2.6",
            "3: 2.5 to 2.4"
        ]
    );
    assert_eq!(
        changes(
            "a.cpp",
            "void f() {\n  if (a) std::cout << \"odd\";\n  v.push_back(std::max(a, b));\n}\n"
        ),
        [
            "2: negate a",
            "2: remove std::cout << \"odd\"",
            "3: remove v.push_back(std::max(a, b))",
            "3: max to min"
        ]
    );
    assert_eq!(
        changes(
            "A.java",
            "class A { boolean f(String s) {\n  return s.equals(\"q\") || false;\n} }\n"
        ),
        ["2: equals to ==", "2: || to &&", "2: false to true"]
    );
}

#[test]
fn looks_and_setting_up_are_left_alone() {
    let python = "if __name__ == '__main__':\n    print('-' * 40 + name.center(9), flush=True)\n    sleep(2)\n";
    assert_eq!(changes("a.py", python), [""; 0]);
    let c = "#define SIZE 80\nint main(void) {\n  char a[SIZE], b[20];\n  int n;\n  n = f();\n  return 0;\n}\n";
    assert_eq!(changes("a.c", c), [""; 0]);
}

#[test]
fn a_line_that_the_handout_leaves_open_is_left_alone() {
    for (file, open, other) in [
        ("a.py", "top = 9  # gradeline: any\n", "low = 3\n"),
        ("a.rb", "top = 9 # gradeline: any\n", "low = 3\n"),
        ("A.java", "class A { int top = 9; // gradeline: any\n", "int low = 3; }\n"),
    ] {
        let lines =
            |text: &str| Vec::from_iter(source(file, text).mutants().iter().map(|it| it.line));
        let text = format!("{open}{other}");
        assert_eq!(lines(&text), [2, 2], "{file}");
        assert_eq!(lines(&text.replace("gradeline", "")), [1, 1, 2, 2], "{file}");
    }
}

#[test]
fn a_mutant_keeps_the_rest_of_the_file_byte_for_byte() {
    let file = Source::parse("a.py", b"\xef\xbb\xbfs = '\xc3\xa9'\r\nok = a <= b\r\n").unwrap();
    let mutant = &file.mutants()[0];
    assert_eq!(mutant.applied_to(&file).bytes, b"\xef\xbb\xbfs = '\xc3\xa9'\r\nok = a < b\r\n");
    assert_eq!(mutant.changed_line(&file), "ok = a < b");
}

#[test]
fn only_what_is_shown_is_reworded() {
    let python = r#"
BYE = "Goodbye"
def ask(text):
    return input(text)
word = ask("Enter a word, or done: ")
if word == "done":
    print(BYE, table["total"], f"Total {n:>3} of {table['sum']}", "%d large" % n)
print("total", file=open("total.txt", "w"))
def sign(n):
    return "large"
"#;
    let messages =
        python.replace("Goodbye", "Bye").replace("Total {", "Sum {").replace("%d large", "%d big");
    assert_eq!(reworded("a.py", python, "message"), messages);
    assert_eq!(reworded("a.py", python, "prompt"), python.replace("Enter", "Type"));

    let c = r#"int main(void) { printf("Age: "); scanf("%d total", &n); printf("%ld total\n", n); fprintf(f, "total"); }"#;
    assert_eq!(reworded("a.c", c, "message"), c.replace("%ld total", "%ld sum"));
    assert_eq!(reworded("a.c", c, "prompt"), c.replace("Age", "Now Age"));

    let ruby = "puts \"(q)uit or enter #{total}\"\nputs 'Sum' if gets == 'sum it'\n";
    assert_eq!(
        reworded("a.rb", ruby, "message"),
        ruby.replace("enter", "type").replace("Sum", "Total")
    );
    let java = r#"class A { void f() { System.out.println("Total: " + m.get("total")); } }"#;
    assert_eq!(reworded("A.java", java, "message"), java.replace("Total", "Sum"));
    let cpp = r#"void f() { cout << "Total " << n; file << "Total"; }"#;
    assert_eq!(reworded("a.cpp", cpp, "message"), cpp.replace("Total ", "Sum "));
}

#[test]
fn constants_are_found_through_names_lists_and_cases() {
    let python =
        "LIMIT = 50\nif n > LIMIT or c in (5, -10) or s == 'quit':\n    print('no', n * 3)\n";
    let found = Constants::of(&[source("a.py", python)]);
    assert_eq!((found.compared, found.words), (vec![50.0, 5.0, -10.0], vec!["quit".to_owned()]));
    assert!(found.numbers.contains(&3.0));
    let c = "#define TOP 9\nvoid f() { switch (c) { case 'q': g(2); } if (n < TOP) g(4); }";
    let found = Constants::of(&[source("a.c", c)]);
    assert_eq!((found.compared, found.words), (vec![9.0], vec!["q".to_owned()]));
}
