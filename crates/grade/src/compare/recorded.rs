//! The cases of a test with their expected results, as a student kit holds them in place of the model.

use serde::{Deserialize, Serialize};

use super::Cases;

const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Recorded {
    version: u32,
    /// It decided the model's calendar, so a student's program gets it too.
    pub(crate) seed: u64,
    /// One for each model.
    pub(super) cases: Vec<Cases>,
}

impl Recorded {
    /// The file's text; `None` if these cases can't be judged without the model.
    pub fn text_of(seed: u64, cases: &[Cases]) -> Option<String> {
        let cases = cases.iter().map(Cases::for_students).collect::<Option<_>>()?;
        serde_json::to_string(&Self { version: VERSION, seed, cases }).ok()
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let damaged = |why: &dyn ToString| format!("these cases are damaged: {}", why.to_string());
        if serde_json::from_str::<Header>(text).map_err(|it| damaged(&it))?.version > VERSION {
            return Err("these cases need a newer gradeline".to_owned());
        }
        let recorded: Self = serde_json::from_str(text).map_err(|it| damaged(&it))?;
        match !recorded.cases.is_empty() && recorded.cases.iter().all(Cases::is_whole) {
            true => Ok(recorded),
            false => Err(damaged(&"a part is missing")),
        }
    }
}

impl Cases {
    /// With nothing of the model's source that the results do not show.
    fn for_students(&self) -> Option<Self> {
        match self {
            Self::Console(cases) => Some(Self::Console(cases.for_students())),
            Self::Calls(cases) => Some(Self::Calls(cases.for_students())),
            // Judging a game takes the model itself.
            Self::Game(_) => None,
        }
    }

    fn is_whole(&self) -> bool {
        match self {
            Self::Calls(cases) => cases.is_whole(),
            Self::Console(cases) => {
                let is_whole = |run: &super::console::play::Recording| {
                    run.turns.len() == run.input.lines.len() + 1
                };
                !cases.runs.is_empty() && cases.runs.iter().all(is_whole)
            }
            Self::Game(_) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNS: &str = include_str!("../../../../tests/data/compare/stored-v1/runs.json");
    const CALLS: &str = include_str!("../../../../tests/data/compare/stored-v1/calls.json");

    #[test]
    fn the_cases_in_a_kit_of_version_1_still_open() {
        let (runs, calls) = (Recorded::parse(RUNS).unwrap(), Recorded::parse(CALLS).unwrap());
        let [Cases::Console(runs)] = &runs.cases[..] else { panic!("{runs:?}") };
        assert_eq!(runs.runs[1].screen(), "N: «12»\nSquare: 144");
        assert_eq!(runs.runs[1].files["last.txt"], "12\n");
        let [Cases::Calls(calls)] = &calls.cases[..] else { panic!("{calls:?}") };
        let made: Vec<_> = calls.calls.iter().map(|it| it.call.as_str()).collect();
        assert_eq!(made, ["share(7, 0)", "share(7, 2)", "share(7, -1)"]);
    }
}
