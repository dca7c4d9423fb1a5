use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(name: &str, text: &str) -> Bank {
    Bank::parse(name, text).unwrap()
}

fn outputs(name: &str, text: &str) -> Vec<String> {
    let entries = read(name, text).entries.into_iter();
    entries
        .map(|entry| entry.snippet.map_or_else(|bad| format!("!{}", bad.line), |s| s.output))
        .collect()
}

fn refusal(name: &str, text: &str) -> String {
    Bank::parse(name, text).unwrap_err().to_string()
}

#[test]
fn every_key_is_read() {
    let bank = read(
        "bank.yaml",
        "title: Loops\nsnippets:\n  - id: 7\n    Code: |\n      input()\n    Answer: EOFError\n    \
         isError: yes\n    tier: Core\n    difficulty: easy\n    topic: I/O\n    explanation: Why.\n    \
         distractors: [[1, 2], 1.50, 'a']\n    stdin: \"\\n\"\n    python: 3.10\n    author: me\n",
    );
    let expected = Snippet {
        id: "7".into(),
        line: 3,
        code: "input()\n".into(),
        output: "EOFError".into(),
        is_error: true,
        tier: Some("core".into()),
        difficulty: Some("easy".into()),
        topic: Some("I/O".into()),
        explanation: Some("Why.".into()),
        distractors: vec!["[1, 2]".into(), "1.50".into(), "a".into()],
        stdin: Some("\n".into()),
        python: Some("3.10".into()),
        skip: false,
        question: None,
    };
    assert_eq!(bank.snippets().collect::<Vec<_>>(), [&expected]);
}

#[test]
fn yaml_values_mean_the_text_as_typed() {
    for typed in ["1.50", "True", "[1,  2]", "{'a': [1]}", "null", "~", "0x10", "", "é", "[]"] {
        for after in ["", " # note", "\n  topic: x"] {
            let text = format!("- code: x\n  output: {typed}{after}\n");
            assert_eq!(outputs("b.yaml", &text), [typed], "{text}");
        }
    }
}

#[test]
fn yaml_merges_and_documents_are_read() {
    let text = "base: &b {code: x, output: a}\nsnippets:\n- <<: *b\n- <<: *b\n  output: b\n\
                ---\ncode: y\noutput: c\n";
    assert_eq!(outputs("b.yml", text), ["a", "b", "c"]);
}

#[test]
fn a_malformed_entry_costs_only_itself() {
    let yaml =
        "- {code: x, output: a}\n- code: x\n  output: [1] [2]\n- 5\n- {code: x, output: b}\n";
    assert_eq!(outputs("b.yaml", yaml), ["a", "!2", "!4", "b"]);
    let lines = "{\"code\": \"x\", \"output\": 1e-5}\n\n{\"code\": \n{\"code\": \"x\"}\n";
    assert_eq!(outputs("b.jsonl", lines), ["1e-5", "!3", "!4"]);
    assert_eq!(outputs("b.csv", "code,output\nf(1,2),3\nx,a\nx\nx,\"b\n"), ["!2", "a", "!4", "!5"]);
    let program = "x = [\n{code: f(1, 2), output: ''},\n{code: 'x', output: `${y}`},\n\
                   {code: 'x' output: ''},\n{code: 'x', output: 'a'}]";
    assert_eq!(outputs("b.js", program), ["!2", "!3", "!4", "a"]);
}

#[test]
fn javascript_is_read_among_other_code() {
    let program = r#"
        import type { Snippet } from './types'; // it's [{code: 'no', output: 'no'}]
        const quote = /['"`[]/g, half = 1 / 2, errors = [{ code: 404 }];
        const label = (s: Snippet[]) => `${s.map(x => `[${x.id}`)}`;
        export const SNIPPETS: Snippet[] = [
          ...MORE,
          { code: 'x', output: 'a\'\n\x41\u00e9\u{1F600}\ud83d\ude00\101\q\0\
b', },
          /* between */ { "code": "x", 'output': "a" + `b\`\${c}` as string, hint() { return [1, 2] } },
          { code: `x`, output: ['a', 'b'].join('\n') },
          { code: `x`, output: String.raw`\n\u` },
          { code: `x`, output: -1.50 },
        ] as const;
    "#;
    assert_eq!(outputs("b.ts", program), ["a'\nAé😀😀Aq\0b", "ab`${c}", "a\nb", "\\n\\u", "-1.50"]);
}

#[test]
fn entries_are_found_in_each_dialect_and_none_is_lost_to_a_slip() {
    let entry = |output| format!("{{code: 'x', output: '{output}'}}");
    let (a, b) = (entry("a"), entry("b"));
    for (name, program) in [
        ("b.js", format!("module.exports = {{ week: Object.freeze([{a}, {b}]) }}")),
        ("b.js", format!("export const all: Snippet[] = [{a}, {b}];")),
        ("b.jsx", format!("const P = () => <p>it's</p>;\nconst all = [[{a}], [{b}]];")),
        ("b.ts", format!("const all = <Snippet[]>[{a} as Snippet, ({b})];")),
        ("b.tsx", format!("const P = (p: Props) => <p>it's</p>;\nconst all = [{a}, {b}];")),
        ("b.json", format!("// week 1\n[{a}, /* and */ {b},]")),
    ] {
        assert_eq!(outputs(name, &program), ["a", "b"], "{program}");
    }
    let whole = format!("const all = [\n{a},\n{b},\n{a}\n];\n");
    for (at, _) in whole.match_indices(['[', ']', '{', '}', ',', '\'', ':']) {
        let slip = format!("{}{}", &whole[..at], &whole[at + 1..]);
        let is_clean = |bank: Bank| !bank.entries.is_empty() && bank.malformed().count() == 0;
        assert!(!Bank::parse("b.js", &slip).is_ok_and(is_clean), "{slip}");
    }
}

#[test]
fn a_spreadsheet_reads_as_a_clean_table() {
    let text = "\u{feff}Quiz, week 1;;\r\n\r\nID;Code;Expected Output;Is Error;Wrong 1;Wrong 2\r\n\
                1;\"x = 1\r\nprint(\"\";\"\")\";TRUE;FALSE;FALSE;1\r\n;;;;;\r\n2;[][0];IndexError;TRUE;;\r\n";
    let bank = read("b.csv", text);
    let [first, second] = bank.snippets().collect::<Vec<_>>()[..] else { panic!("{bank:?}") };
    assert_eq!((first.code.as_str(), first.output.as_str()), ("x = 1\nprint(\";\")", "True"));
    assert_eq!(first.distractors, ["False", "1"]);
    assert_eq!((first.line, second.line, second.is_error), (4, 7, true));
}

#[test]
fn a_table_typed_with_spaces_after_its_commas_is_read() {
    let text = "code, output\n\"f(1, \"\"2\"\", 3)\", \"a, b\"\nx,c\nx,  d\nx, \n";
    assert_eq!(outputs("b.csv", text), ["a, b", "c", " d", ""]);
    assert_eq!(outputs("b.csv", "code,output\nx, a\n"), [" a"]);
}

#[test]
fn a_bank_copied_with_its_fence_or_under_another_name_is_read() {
    let entry = r#"{"code": "x", "output": "a"}"#;
    assert_eq!(outputs("b.json", &format!("```json\n[{entry}]\n```\n")), ["a"]);
    assert_eq!(outputs("b.csv", "```\r\ncode,output\r\nx,a\r\n```"), ["a"]);
    assert_eq!(outputs("b.jsonl", &format!("[\n{entry},\n{entry}\n]")), ["a", "a"]);
    assert_eq!(outputs("b.jsonl", &format!("# week 1\n{entry}\n")), ["a"]);
}

#[test]
fn one_cell_can_hold_several_distractors() {
    for cell in ["a | [1]", "\"a\n[1]\"", "\"[\"\"a\"\", \"\"[1]\"\"]\""] {
        let bank = read("b.tsv", &format!("code\toutput\tdistractors\nx\ty\t{cell}\n"));
        assert_eq!(bank.snippets().next().unwrap().distractors, ["a", "[1]"]);
    }
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    assert!(refusal("b.json", "[\n{\"code\": \"x\"\n\"output\": 1}]").starts_with("b.json:3: "));
    assert!(refusal("b.js", "x = [\n{code: 'x', output: ''}\n{}]").starts_with("b.js:2: "));
    assert!(refusal("b.yaml", "a: 1\nb: c: d\n").starts_with("b.yaml:2: "));
    assert!(refusal("b.csv", "a,b\n1,2\n").contains("--key"));
}

#[test]
fn deep_nesting_and_alias_bombs_are_refused() {
    assert!(refusal("b.json", &"[".repeat(20_000)).contains("nested"));
    let deep = "[".repeat(20_000) + &"]".repeat(20_000);
    assert!(refusal("b.json", &deep).contains("nested"));
    assert!(refusal("b.js", &format!("x = [{{code: {deep}}}]")).contains("nested"));
    assert!(refusal("b.yaml", &"- ".repeat(100)).contains("nested"));
    assert!(refusal("b.yaml", &"[".repeat(1000)).contains("nested"));
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n},").repeat(9));
    let bomb = format!("a0: &a0 x\n{}", (0..12).map(level).collect::<String>());
    assert!(refusal("b.yaml", &bomb).contains("aliases"));
}

#[test]
fn a_join_that_would_multiply_the_file_is_not_worked_out() {
    let (items, glue) = ("'a',".repeat(1000), "x".repeat(1000));
    let text = format!("[{{code: [{items}].join('{glue}'), output: ''}}]");
    assert_eq!(Bank::parse("b.js", &text).unwrap().malformed().count(), 1);
}

/// Pieces of every format's syntax, which reach deeper into a parser than random letters do.
pub(super) fn syntax_soup() -> impl Strategy<Value = String> {
    let pieces = [
        "code",
        "output",
        ": ",
        ":",
        "- ",
        "\n",
        "\r\n",
        "\r",
        "  ",
        "\t",
        "[",
        "]",
        "{",
        "}",
        ",",
        "\"",
        "'",
        "`",
        "${",
        "\\",
        "\\u",
        "d83d",
        "/",
        "/*",
        "*/",
        "#",
        "|",
        ">",
        "&a ",
        "*a",
        "<<",
        "---",
        "é",
        "\u{feff}",
        "1e",
        "+",
        "-",
        ".join(",
        ")",
        "String.raw",
        "? ",
        "!t ",
        "code,output\n",
        "code, output\n",
        ", ",
        "- code: x\n  output:",
        "[{code:'x',output:",
        ">>> ",
        "... ",
        "```",
        "```python\n",
        "```output\n",
        "> ",
        "<!-- gradeline: skip -->",
        ".. code:: python\n",
        "::",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..24).prop_map(|all| all.concat())
}

pub(super) fn seeded(cases: u32) -> ProptestConfig {
    let defaults = ProptestConfig::default();
    // PROPTEST_CASES turns these tests into a longer fuzzing run.
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { defaults.cases } else { cases };
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..defaults }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_panics_a_bank_reader(text in syntax_soup()) {
        for name in ["b.yaml", "b.json", "b.jsonl", "b.js", "b.csv"] {
            if let Err(refusal) = Bank::parse(name, &text) {
                prop_assert!(refusal.to_string().starts_with(name));
            }
        }
    }
}
