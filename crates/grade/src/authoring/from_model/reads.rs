//! Guesses what a line of source expects to be typed. Running the model then tests the guesses.
//!
//! A guess is a *template*: text with `%d` for a whole number, `%f` for a decimal one, `%l` for
//! several whole numbers, `%c` for a letter, `%s` for a word, `%t` for several words, and `%w` for
//! a word that the model or its prompt names.

use regex::{Captures, Regex};

use crate::mutants::Source;

/// Tried where the source does not say. The plainest come first.
#[rustfmt::skip]
const ANY_TEXT: [&str; 15] = [
    "%s", "%w", "%d", "%t", "%f", "%l", "%w %d", "%w %s", "%w %s %d", "%s %d", "%d %w %d", "%d:%d",
    "%d/%d", "%d,%d", "%c",
];
/// How many lines after a read are searched for what is done with it.
const LINES_AHEAD: usize = 12;

const READS: &str = r"\b(?:input|gets|scanf|getchar|f?getc|fgets|getline|readLine|next[A-Z]\w*|next) *\(|\b(?:gets|cin|stdin|STDIN|ARGF)\b";
const WHOLE: &str = r"\bint *[(,]|\bto_i\b|Integer *\(|\.isdigit|\.isnumeric|ato[il]|sto[il]|strtol|parse(?:Int|Long)";
const DECIMAL: &str =
    r"\b(?:float|Float|Decimal) *[(,]|\bto_f\b|atof|sto[df]|strtod|parse(?:Double|Float)";

pub(super) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

pub(super) fn mentions(text: &str, pattern: &str) -> bool {
    regex(pattern).is_match(text)
}

/// The lines of `source` that read input, counted from 1, each with its templates.
pub(crate) fn in_source(source: &Source) -> Vec<(usize, Vec<String>)> {
    let (lines, reads): (Vec<_>, _) = (source.text.lines().collect(), regex(READS));
    let reading = (0..lines.len()).filter(|at| reads.is_match(lines[*at]));
    reading.map(|at| (at + 1, templates(&lines[at..], &source.text))).collect()
}

pub(super) fn any_text() -> Vec<String> {
    ANY_TEXT.map(str::to_owned).into()
}

/// For the program's arguments, which spaces part. `data` are the files beside the model.
pub(crate) fn arguments(sources: &[Source], data: &[String]) -> Vec<String> {
    let text: String = sources.iter().map(|it| it.text.as_str()).collect();
    if !mentions(&text, r"sys\.argv|argv *\[\w|ARGV|args *\[\w|: *args *\)|argparse") {
        return vec![String::new()];
    }
    let places = regex(r"(argv|ARGV|args) *\[(\d)\]");
    let counts = places
        .captures_iter(&text)
        .filter_map(|it| Some(it[2].parse::<usize>().ok()? + usize::from(&it[1] != "argv")));
    let count = counts.max().unwrap_or(regex(r#"add_argument\(['"]\w"#).find_iter(&text).count());
    let mut kinds = vec!["%s", "%w", "%d"];
    kinds.rotate_right(usize::from(mentions(&text, WHOLE) || mentions(&text, DECIMAL)));
    let firsts = data.iter().map(String::as_str).chain(kinds.clone());
    let mut all = Vec::new();
    for first in firsts {
        let rest = |kind: &&str| format!("{first}{}", format!(" {kind}").repeat(count.max(1) - 1));
        all.extend(kinds.iter().map(rest));
    }
    all.extend(["%l", "%t", "%d %w %d", ""].map(str::to_owned));
    all.dedup();
    all
}

/// `lines` start with the one that reads.
fn templates(lines: &[&str], whole: &str) -> Vec<String> {
    if let Some(template) = declared(lines[0], whole) {
        let named = template.replace("%s", "%w").replace("%c", "%w");
        return if named == template { vec![template] } else { vec![template, named] };
    }
    let target = regex(r"(?:fgets *\( *|getline *\([\w:]+, *)(\w+)|(\w+) *(?::?=|\bin\b)[^=]");
    let name = target.captures(lines[0]).and_then(|it| it.get(1).or(it.get(2)));
    let name = name.map(|it| regex(&format!(r"\b{}\b", it.as_str())));
    let later = lines[1..].iter().take(LINES_AHEAD);
    let uses = later.filter(|line| name.as_ref().is_some_and(|it| it.is_match(line)));
    let text = lines[..1].iter().chain(uses).copied().collect::<Vec<_>>().join("\n");
    let kind_in = |text: &str| {
        let kinds = [(DECIMAL, "%f"), (WHOLE, "%d")];
        kinds.into_iter().find(|(pattern, _)| mentions(text, pattern)).map(|(_, kind)| kind)
    };
    let split = regex(r#"(?m)^(.*?)\.split(?:\( *['"]([^'"\\]+)['"])?"#).captures(&text);
    let likely = match (split, kind_in(lines[0]), kind_in(&text)) {
        (Some(split), _, kind) => {
            let gap = split.get(2).map_or(" ", |it| it.as_str());
            let count = split[1].split_once('=').map_or(0, |(names, _)| names.split(',').count());
            let several = |kind: &str| match (count, gap, kind) {
                (2.., ..) => vec![kind; count].join(gap),
                (_, " ", "%s") => "%t".to_owned(),
                (_, " ", _) => "%l".to_owned(),
                _ => [kind; 3].join(gap),
            };
            kind.into_iter().chain(["%s", "%d"]).map(several).collect()
        }
        (None, Some(kind), _) => {
            let checks = r"ValueError|ArgumentError|NumberFormatException";
            let others = ["%s"].into_iter().filter(|_| mentions(whole, checks));
            return [kind].into_iter().chain(others).map(str::to_owned).collect();
        }
        (None, None, Some(kind)) => vec![kind.to_owned()],
        _ if mentions(
            &text,
            r#"[=!]= *['"]\w|\bin *[(\[]['"]|equals|strcmp|\b(?:case|match|switch)\b"#,
        ) =>
        {
            vec!["%w".to_owned()]
        }
        _ if mentions(&text, r"(?i)getc|text|sentence|phrase|message") => vec!["%t".to_owned()],
        _ => Vec::new(),
    };
    let others: Vec<_> = any_text().into_iter().filter(|it| !likely.contains(it)).collect();
    [likely, others].concat()
}

/// The template of a read that says what it takes: `scanf`, `cin` or a `Scanner`.
fn declared(line: &str, whole: &str) -> Option<String> {
    let code_of = |kind: &str| match kind {
        "d" | "i" | "u" | "int" | "long" | "short" | "unsigned" | "size_t" | "Int" | "Long" => "%d",
        "f" | "g" | "e" | "float" | "double" | "Float" | "Double" => "%f",
        "c" | "char" => "%c",
        _ if kind.starts_with('[') => "%t",
        _ => "%s",
    };
    let kinds: Vec<_> = if let Some(format) = regex(r#"\bscanf *\( *"([^"]*)""#).captures(line) {
        // The mark keeps two fields that touch, as in `%d%d`, from running together.
        let fields = regex(r"%\*?\d*[lhz]*(\[[^\]]*\]|[a-z])");
        let template =
            fields.replace_all(&format[1], |it: &Captures| format!("{}\0", code_of(&it[1])));
        return Some(
            template.replace("\0%", " %").replace('\0', "").replace("\\n", " ").trim().to_owned(),
        );
    } else if line.contains("cin") && line.contains(">>") {
        let kind_of = |name: &str| {
            let kinds = "int|long|short|unsigned|size_t|float|double|char|string";
            let found = regex(&format!(r"\b({kinds})\b[^;(){{}}]*\b{name}\b")).captures(whole);
            code_of(found.and_then(|it| it.get(1)).map_or("int", |it| it.as_str()))
        };
        regex(r">> *(\w+)").captures_iter(line).map(|it| kind_of(&it[1])).collect()
    } else {
        regex(r"\bnext(Int|Long|Double|Float|) *\(\)")
            .captures_iter(line)
            .map(|it| code_of(&it[1]))
            .collect()
    };
    (!kinds.is_empty()).then(|| kinds.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_template_comes_from_the_read_and_what_follows_it() {
        let table = [
            (r#"scanf("%d%lf", &a, &b);"#, "%d %f"),
            (r#"scanf("%d:%d\n", &h, &m);"#, "%d:%d"),
            ("cin >> n >> price;\ndouble price; int n;", "%d %f"),
            ("int n = in.nextInt();", "%d"),
            ("a, b = map(int, input().split())", "%d %d"),
            ("time = input()\nh, m = time.split(':')\nprint(float(time))", "%f:%f"),
            ("s = input()\nif s.isdigit(): pass", "%d"),
            ("s = input()\nif s == 'quit': pass", "%w"),
            ("price = gets.to_f", "%f"),
            ("name = input()\nage = int(input())", "%s"),
        ];
        for (code, likeliest) in table {
            assert_eq!(templates(&Vec::from_iter(code.lines()), code)[0], likeliest, "{code}");
        }
    }
}
