use proptest::prelude::*;

use super::*;
use crate::bank::tests::{seeded, syntax_soup};
use crate::bank::{Document, Effect, Keys, rewrite};

fn source(name: &str, text: &str) -> Source {
    Source::new(name.as_ref(), text.as_bytes()).unwrap()
}

/// `code => output` for each block.
fn blocks(name: &str, text: &str) -> Vec<String> {
    let describe = |block: &Block| match (block.skip, &block.claim) {
        (Some(skip), _) => format!("{skip:?}"),
        (None, Some(claim)) => format!("{} => {}", block.code.trim(), claim.text()),
        (None, None) => block.code.trim().to_owned(),
    };
    read(&source(name, text)).unwrap().iter().map(describe).collect()
}

#[test]
fn fences_are_read_in_the_dialects_of_site_builders() {
    for page in [
        "~~~ Python title=\"a.py\"\na\n~~~\nSo:\n````output\nb\n````",
        "```{.python}\na\n```\n```{.output}\nb\n```",
        "~~~\na\n~~~\n{: .language-python}\n~~~\nb\n~~~\n{: .output}",
        "!!! note\n\n    ```python\n    a\n    ```\n\n    ```output\n    b\n    ```\n",
        "```{code-cell} ipython3\na\n```\n**Output:**\n```text\nb\n```",
        "Try:\n\n    >>> a\n    b\n",
        "> Try:\n>\n> ```\n> >>> a\n> b\n> ```\n",
    ] {
        assert_eq!(blocks("a.md", page), ["a => b"], "{page}");
    }
}

#[test]
fn output_is_not_paired_with_code_that_it_may_not_belong_to() {
    let (a, b, output) = ("```py\na\n```\n", "```py\nb\n```\n", "```output\n1\n```\n");
    assert_eq!(blocks("a.md", &[a, b, output].concat()), ["a", "b => 1"]);
    assert_eq!(blocks("a.md", &[a, b, output, output].concat()), ["a", "b", "NoCode", "NoCode"]);
    for between in ["## Next\n", "```sh\nls\n```\n"] {
        assert_eq!(blocks("a.md", &[a, between, output].concat()), ["a", "NoCode"]);
    }
}

#[test]
fn the_prose_above_an_output_says_how_sure_it_is() {
    use Pairing::{Certain, Likely, Plausible, Possible};
    for (above, between, language, pairing, is_protected) in [
        ("", "", "output", Certain, false),
        ("", "You should see:", "output", Likely, false),
        ("", "", "text", Likely, true),
        ("", "which gives", "", Likely, true),
        ("", "Save this:", "", Possible, true),
        ("", "Which index gives this?", "output", Possible, true),
        ("", "What does it print?", "output", Likely, true),
        ("", "Had we left it out, it would print:", "output", Possible, true),
        ("", "### Solution", "output", Likely, true),
        ("", "<details><summary>Answer</summary>", "text", Plausible, true),
        ("## Exercise 1", "", "output", Certain, true),
        ("Fix this so that it prints a number.", "", "output", Possible, true),
        ("We can fix this, so that it runs:", "", "output", Certain, false),
    ] {
        let page = format!("{above}\n\n```py\na\n```\n\n{between}\n\n```{language}\n1\n```\n");
        let [block] = &read(&source("a.md", &page)).unwrap()[..] else { panic!("{page}") };
        assert_eq!((block.pairing, block.is_protected), (pairing, is_protected), "{page}");
    }
}

#[test]
fn front_matter_is_only_on_the_first_line() {
    let slide = "---\n# A\n\n```py\na\n```\n\n";
    assert_eq!(
        blocks("a.md", &["---\nb: |\n  >>> b\n---\n", slide, slide, "---"].concat()),
        ["a", "a"]
    );
}

#[test]
fn a_comment_skips_one_block() {
    let fence = "```python\na\n```\n";
    assert_eq!(
        blocks("a.md", &["<!-- gradeline: skip -->\n\n", fence, fence].concat()),
        ["Marked", "a"]
    );
    assert_eq!(blocks("a.md", &["Write `<!-- gradeline: skip -->`.\n", fence].concat()), ["a"]);
    assert_eq!(
        blocks("a.md", "<!-- gradeline: skip -->\n>>> a\n\nNext:\n\n>>> b\n"),
        ["Marked", "b => "]
    );
    assert_eq!(blocks("a.txt", ">>> a # doctest: +SKIP\n>>> b\n"), ["Marked", "b => "]);
    assert_eq!(blocks("a.md", "<!--\n>>> a\n-->\n"), [""; 0]);
}

#[test]
fn blanks_and_magics_are_told_from_python() {
    for code in ["x = '____'  # ____", "x = (7\n  % size)", "a = (1\n  != 2)", "s = '''\n!ls\n'''"]
    {
        assert_eq!(blocks("a.md", &format!("```python\n{code}\n```")), [code]);
    }
    for (code, skip) in [
        ("x = ____", "Blanks"),
        ("!ls", "NotPython"),
        ("len?", "NotPython"),
        ("%nosuch", "UnknownMagic"),
    ] {
        assert_eq!(blocks("a.md", &format!("```python\n{code}\n```")), [skip]);
    }
}

#[test]
fn the_exception_is_found_in_any_traceback() {
    for shown in [
        "KeyError: 1",
        "Traceback (most recent call last):\n  ...\nKeyError: 1\nits second line",
        "  File \"<stdin>\", line 1\n    a\n    ^\nKeyError: 1",
        "--------------------------\nKeyError   Traceback (most recent call last)\n----> 1 a\n\nKeyError: 1",
        "Traceback (most recent call last):\nOSError\n\nThen:\n\nTraceback (most recent call last):\nKeyError: 1",
        "  + Exception Group Traceback (most recent call last):\n  |   File \"a\", line 1\n  | KeyError: 1\n  +-+--\n    | OSError: 2",
    ] {
        let page = format!("```python\na\n```\n```error\n{shown}\n```");
        assert_eq!(blocks("a.md", &page), ["a => KeyError: 1"], "{shown}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_panics_a_lesson_reader_or_an_update(text in syntax_soup(), printed in syntax_soup()) {
        let wanted = Effect::printing(printed);
        for name in ["a.md", "a.rst", "a.ipynb", "a.py", "a.yaml", "a.js", "a.csv"] {
            let source = source(name, &text);
            let Ok(document) = Document::of(&source, &Keys::default()) else { continue };
            let count = match &document {
                Document::Bank(bank) => bank.entries.len(),
                Document::Lesson(blocks) => blocks.len(),
            };
            let all: Vec<_> = (0..count).map(|index| (index, &wanted)).collect();
            if let Some((new, _)) = rewrite(&source, &document, &Keys::default(), &all) {
                prop_assert!(Document::of(&new, &Keys::default()).is_ok());
            }
        }
    }
}
