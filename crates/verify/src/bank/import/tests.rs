use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::bank::tests::seeded;
use crate::bank::{Bank, Document, Effect, Keys, Ruling, Source};

fn read(name: &str, bytes: &[u8]) -> Result<Bank, String> {
    let source = Source::new(Path::new(name), bytes).map_err(|error| error.to_string())?;
    Bank::of(&source, &Keys::default()).map_err(|error| error.to_string())
}

/// For each entry its line, then its code and options with the marked one first, or why it has none.
fn outline(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let entries = read(name, bytes.as_ref()).unwrap().entries.into_iter();
    let line = |entry: crate::bank::entry::Entry| match entry.snippet {
        Ok(it) => {
            let options = [vec![it.output], it.distractors].concat();
            let options: Vec<_> = options.iter().map(|option| option.trim_end()).collect();
            format!("{} {} => {}", it.line, it.code.trim_end(), options.join(" | "))
        }
        Err(bad) => format!("{} {}", bad.line, if bad.skip { "skipped" } else { "invalid" }),
    };
    entries.map(line).collect()
}

fn is_right(bank: &Bank, place: usize, printed: &str) -> bool {
    let snippet = bank.entries[place].snippet.as_ref().unwrap();
    snippet.question.as_ref().unwrap().rule("", &Effect::printing(printed)) == Ruling::Right
}

const GIFT: &str = r"$CATEGORY: loops

// [tag:easy] [tag:sets]
::one::[html]<p>Output?</p><pre>d \= \{1\: 2\}\nprint(d)</pre>{
  ~%50%1 #nearly
  =<code>\{1\: 2\}</code> #yes
  ####Keys come first.
}

Python has loops.{T}

What does print(1 / 3) show? {#0.33:0.01}

What does print('Ab' * 2) show? {=ab* =x}

Just a description.

What does print(1) show? {=1 ~2
";

#[test]
fn gift_is_read_under_either_name() {
    for name in ["b.gift", "b.txt"] {
        let expected = [
            "4 d = {1: 2}\nprint(d) => {1: 2} | 1",
            "10 skipped",
            "12 print(1 / 3) => 0.33",
            "14 print('Ab' * 2) => ab*",
            "18 invalid",
        ];
        assert_eq!(outline(name, GIFT.replace('\n', "\r\n")), expected);
    }
    let bank = read("b.gift", GIFT.as_bytes()).unwrap();
    let first = bank.snippets().next().unwrap();
    let labels = [&first.difficulty, &first.topic, &first.explanation].map(|it| it.as_deref());
    assert_eq!(labels, [Some("easy"), Some("sets"), Some("Keys come first.")]);
    assert!(is_right(&bank, 2, "0.3333\n") && !is_right(&bank, 2, "0.35\n"));
    assert!(is_right(&bank, 3, "AbAb\n") && !is_right(&bank, 3, "bAb\n"));
}

const MOODLE: &str = r#"<?xml version="1.0"?>
<quiz><question type="category"><category><text>top</text></category></question>
<question type="multichoice"><name><text>a</text></name>
 <questiontext format="html"><text>&lt;pre&gt;
print(1 &amp;lt; 2)&lt;/pre&gt;</text></questiontext>
 <answer fraction="-25" format="html"><text><![CDATA[<p dir="ltr">1<br></p>]]></text></answer>
 <answer fraction="100" format="html"><text><![CDATA[<p>True</p>]]></text></answer></question>
<question type="shortanswer"><questiontext format="markdown"><text>What does `print('A*')` show?</text></questiontext>
 <usecase>1</usecase><answer fraction="100"><text>A\*</text></answer><answer fraction="0"><text>*</text></answer></question>
<question type="essay"><questiontext><text>Explain `print(1)`.</text></questiontext></question>
</quiz>"#;

#[test]
fn moodle_xml_is_read() {
    let expected = ["3 print(1 < 2) => True | 1", "8 print('A*') => A*", "10 skipped"];
    assert_eq!(outline("b.xml", MOODLE), expected);
    let bank = read("b.xml", MOODLE.as_bytes()).unwrap();
    assert!(
        is_right(&bank, 1, "A*\n") && !is_right(&bank, 1, "a*\n") && !is_right(&bank, 1, "AB\n")
    );
    assert!(outline("pom.xml", "<project><question/></project>").is_empty());
}

#[test]
fn qti_2_is_read() {
    let item = r#"<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" title="t">
<responseDeclaration><correctResponse><value>y</value></correctResponse></responseDeclaration>
<itemBody><pre>print(2 &gt; 1)</pre><choiceInteraction><prompt>What is printed?</prompt>
<simpleChoice identifier="x">2</simpleChoice><simpleChoice identifier="y"><code>True</code></simpleChoice>
</choiceInteraction></itemBody></assessmentItem>"#;
    assert_eq!(outline("b.zip", zipped(item.as_bytes())), ["1 print(2 > 1) => True | 2"]);
}

const TEXT2QTI: &str = "Quiz title: Week 2

Title: rows
Points: 2
1.  What is printed?

    ```python
    for row in 'ab':
        print(row)
    ```
... A string is a sequence.
a)  ab
... Not on one line.
*b) ```
    a
    b
    ```

2.  What does `print(2 ** 3)` show?
*   8
*   eight

3.  What does `print(2 ** 0.5)` show?
=   1.41 +- 0.01

4.  Which word opens a loop?
[*] for
[ ] if
";

#[test]
fn typed_lists_of_options_are_read() {
    let expected = [
        "5 for row in 'ab':\n    print(row) => a\nb | ab",
        "19 print(2 ** 3) => 8",
        "23 print(2 ** 0.5) => 1.41",
        "26 skipped",
    ];
    assert_eq!(outline("b.txt", TEXT2QTI), expected);
    let aiken = "What does print(3) show?\nA. 2\nB. 3\nANSWER: B\n\nWhat is printed?\nprint(4)\nA) 4\nB) 5\nANSWER: A\n";
    assert_eq!(outline("b.txt", aiken), ["1 print(3) => 3 | 2", "6 print(4) => 4 | 5"]);
    let markdown = "# Quiz\n\n#### Q1. What is printed?\n\n```python\n# a) no option\nprint(5)\n```\n\n\
                    - [ ] `4`\n- [x]\n\n```\n5\n```\n\n## 2. Output?\n\n```python\nprint(6)\n```\n\n- A: 5\n- B: 6\n\n\
                    <details><summary>Answer</summary>\n\n#### Answer: B\n\n</details>\n\n- [ ] plan\n- [ ] write\n";
    assert_eq!(
        outline("b.md", markdown),
        ["3 # a) no option\nprint(5) => 5 | 4", "17 print(6) => 6 | 5"]
    );
}

#[test]
fn a_page_of_transcripts_is_not_taken_for_a_quiz() {
    let page = "1. Sets\n\n* a point\n\n>>> f'{x!r:=5}', {~1, 2}\n('', {-2, 2})\n";
    let source = Source::new(Path::new("notes.txt"), page.as_bytes()).unwrap();
    assert!(matches!(Document::of(&source, &Keys::default()), Ok(Document::Lesson(_))));
}

#[test]
fn a_workbook_is_read_as_its_author_sees_it() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me first").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Week 3").unwrap().write_row(2, 1, ["Code", "Output"]).unwrap();
    sheet.write_column(3, 1, ["print(6 / 2)", "print(1 < 2)", "pass", "print('1/2')"]).unwrap();
    sheet.write(3, 2, 3.0).unwrap().write(4, 2, true).unwrap();
    let (date, format) = (ExcelDateTime::from_ymd(2020, 1, 2).unwrap(), Format::new());
    sheet.write_with_format(6, 2, &date, &format.set_num_format("d-mmm")).unwrap();
    // The last cell of a sheet must not cost the memory of all those before it.
    sheet.write(1_048_575, 16_383, "stray").unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    let expected = ["4 print(6 / 2) => 3", "5 print(1 < 2) => True", "6 pass => ", "7 invalid"];
    assert_eq!(outline("b.xlsx", &bytes), expected);
    let bank = read("b.xlsx", &bytes).unwrap();
    assert!(is_right(&bank, 0, "3.0\n") && !is_right(&bank, 0, "3.5\n"));
    assert!(read("b.xlsx", &bytes[..bytes.len() / 2]).unwrap_err().contains("damaged"));
}

fn zipped(content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("a.xml", zip::write::SimpleFileOptions::DEFAULT).unwrap();
    zip.write_all(content).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn broken_and_hostile_xml_is_refused() {
    for (xml, why) in [
        ("<quiz>\n<question></quiz>".to_owned(), "line 2"),
        ("<a>".repeat(100_000), "nested"),
        ("<!DOCTYPE q [<!ENTITY a 'aa'>]><quiz>&a;</quiz>".to_owned(), "entities"),
    ] {
        assert!(read("b.xml", xml.as_bytes()).unwrap_err().contains(why), "{why}");
        assert!(read("b.zip", &zipped(xml.as_bytes())).unwrap_err().contains("b.zip: a.xml: "));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_slip_panics_a_reader(at in any::<prop::sample::Index>(), cut in 0..9_usize, put in "[é`{}=~#<>*:\\\\\n ]{0,3}") {
        for (name, sample) in [("b.gift", GIFT), ("b.xml", MOODLE), ("b.txt", TEXT2QTI), ("b.md", TEXT2QTI)] {
            let at = at.index(sample.len() - cut);
            let text = [&sample[..at], &put, &sample[at + cut..]].concat();
            if let Err(refusal) = read(name, text.as_bytes()) {
                prop_assert!(refusal.starts_with(name));
            }
        }
    }
}
