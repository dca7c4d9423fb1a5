//! The four ways to print findings, and the pre-commit hook.

use regex::Regex;

use crate::{Desk, project_file, text, yaml};

const BANK: &str = r#"
- {id: right, code: print(1), output: 1}
- id: "a, b: 50%"
  code: print('same\n::error::<x>\x1b[2J', 'end ', sep='\n')
  output: "same\nold\nend"
- {id: 3, code: 'import time; print(time.ctime(0))', output: Thu}
- {id: later, code: x, output: y, skip: true}
- {id: half}
"#;

#[test]
fn each_format() {
    let desk = Desk::with("bank.yaml", BANK);
    let version = Regex::new(r"3\.\d+\.\d+").unwrap();
    for format in ["text", "json", "junit", "github"] {
        let run = desk.verify(&format!("bank.yaml --seeds 2 --format {format}"));
        assert_eq!(run.code, 1, "{}", run.stderr);
        insta::assert_snapshot!(format, version.replace(&run.stdout, "3.x"));
    }
}

#[test]
fn the_pre_commit_hook_fails_only_for_what_is_wrong() {
    let hook = &yaml(&project_file(".pre-commit-hooks.yaml"))[0];
    let options = text(hook, "entry").strip_prefix("packaging/gradeline verify").unwrap();
    let files = Regex::new(text(hook, "files")).unwrap();
    assert!(files.is_match("src/snippets.js") && !files.is_match("package.json"));
    let desk = Desk::with("README.md", "No code here.");
    desk.verify(&format!("{options} README.md")).assert(0, "nothing to check");
    let others = [
        ("bank.csv", "date,amount\n2020-01-01,5\n"),
        ("snippets.json", r#"{"loop": {"prefix": "for", "body": ["for $1 in $2:"]}}"#),
        ("bank.yml", "{{ template }}: [\n"),
        ("bank.ts", "export const rates = [{ code: 'EUR' }];\n"),
        ("bank-large.tsv", ""),
    ];
    others.iter().for_each(|(name, text)| desk.write(name, text));
    std::fs::File::create(desk.path("bank-large.tsv")).unwrap().set_len(65 << 20).unwrap();
    for (name, _) in others {
        assert!(files.is_match(name));
        desk.verify(&format!("{options} {name}")).assert(0, "nothing");
    }
    desk.write("bank.yaml", "- {code: print(1), output: [\n");
    desk.verify(&format!("{options} bank.yaml")).assert(2, "bank.yaml");
    desk.write("a.md", ">>> 1\n2\n");
    desk.verify(&format!("{options} README.md a.md")).assert(1, "a.md:1: wrong");
}
