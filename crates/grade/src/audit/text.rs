//! An audit, for a person to read.

use serde_json::Value;

use super::report::{Audit, Cases, MutantResult, MutantStatus};

/// Of each test's cases, unless all are asked for.
const SHOWN_CASES: usize = 10;

impl Audit {
    /// What matters most comes last, where a terminal leaves it in sight.
    pub fn text(&self, shows_every_case: bool) -> String {
        let mut sections = Vec::new();
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                sections.push(format!("{title}\n  {}\n", lines.join("\n  ")));
            }
        };
        for Cases { test, inputs } in &self.cases {
            let most = if shows_every_case { inputs.len() } else { SHOWN_CASES };
            let mut lines: Vec<_> = super::spread(inputs, most).into_iter().map(example).collect();
            if inputs.len() > most {
                lines.push(format!("and {} more; `--cases` shows them all", inputs.len() - most));
            }
            section(&format!("Cases of the test `{test}`:"), lines);
        }
        let unreached =
            self.unreached.iter().map(|it| format!("{}:{}  {}", it.file, it.line, it.code));
        section("Lines that no test reaches:", unreached.collect());
        let rewordings = self.rewordings.iter().map(|it| match it.failed.is_empty() {
            true => format!("{}: passes every test", it.change),
            false => format!("{}: fails {}", it.change, it.failed.join(", ")),
        });
        section("The model in other words:", rewordings.collect());
        let errors = self
            .mutants
            .iter()
            .filter_map(|it| Some(format!("{}: {}", heading(it), it.error.as_ref()?)));
        section("Tests that ended in an error, and so gave no grade:", errors.collect());
        let same = self.with_status(MutantStatus::Same).map(heading);
        section(
            "Changes that get full marks, and that no input was found to show:",
            same.collect(),
        );
        section(
            "Bugs that get full marks:",
            self.with_status(MutantStatus::Missed).flat_map(missed).collect(),
        );
        section("Notes:", self.notes.clone());
        let [caught, missed, same] =
            [MutantStatus::Caught, MutantStatus::Missed, MutantStatus::Same]
                .map(|it| self.with_status(it).count());
        sections.push(format!("Mutants: {caught} caught, {missed} missed, {same} same.\n"));
        sections.join("\n")
    }
}

fn heading(mutant: &MutantResult) -> String {
    format!("{}:{}  {}", mutant.file, mutant.line, mutant.change)
}

fn missed(mutant: &MutantResult) -> Vec<String> {
    let mut lines = vec![heading(mutant), format!("    code:   {}", mutant.code)];
    if let Some(difference) = &mutant.difference {
        let pause =
            difference.think.map(|it| format!(", with pauses of up to {it} s")).unwrap_or_default();
        lines.push(format!("    input:  {}{pause}", example(&difference.input)));
        lines.push(format!("    model:  {}", difference.model));
        lines.push(format!("    mutant: {}", difference.mutant));
    }
    lines
}

/// As YAML on one line, ready to be pasted under `inputs` or `calls`.
fn example(input: &Value) -> String {
    match input {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(example).collect::<Vec<_>>().join(", "))
        }
        Value::Object(keys) => {
            let pairs = keys.iter().map(|(key, value)| format!("{key}: {}", example(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        text => text.to_string(),
    }
}
