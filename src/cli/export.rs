//! `gradeline export`.

use std::fs;
use std::path::PathBuf;

use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
use gradeline_verify::bank::{Bank, KeyName, Keys};
use gradeline_verify::export::{self, Filter, Format, LeftOut, Selection};
use gradeline_verify::verify::{Settings, Unverified};

use super::{Outcome, tell};

const OUR_BANK: &str = include_str!("../../snippets/python.yaml");

/// Write a bank's verified snippets for Moodle, Canvas, Kahoot or Anki
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline export bank.yaml --to moodle -o quiz.xml
  gradeline export --to kahoot --tier core --difficulty easy -o warm-up.xlsx")]
pub(super) struct Args {
    #[command(flatten)]
    bank: BankArgs,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    filter: Filter,
    /// Write the snippets without running them
    #[arg(long, conflicts_with = "python")]
    unverified: bool,
}

// Shared with `gradeline host`.
#[derive(clap::Args)]
pub(super) struct BankArgs {
    /// A bank of snippets [default: the one built in]
    bank: Option<PathBuf>,
    /// What the bank calls one of our keys, such as output=Solution (repeatable)
    #[arg(long, value_name = "KEY=NAME", requires = "bank")]
    key: Vec<KeyName>,
    /// The Python that verifies the bank (repeatable) [default: the one on PATH]
    #[arg(long, value_name = "EXE")]
    python: Vec<PathBuf>,
}

impl BankArgs {
    pub(super) fn read(&self) -> Result<Bank, Failure> {
        match &self.bank {
            Some(path) => Bank::read(path, &Keys(self.key.clone())),
            None => Bank::parse("python.yaml", OUR_BANK),
        }
    }

    /// `NoPython` only when none was named: one that was named has to work.
    pub(super) fn verify(&self, selection: &mut Selection) -> Result<(), Unverified> {
        match selection.verify(&Settings { pythons: self.python.clone(), ..Settings::default() }) {
            Err(why) if !self.python.is_empty() => Err(Failure::from(why).into()),
            outcome => outcome,
        }
    }

    fn title(&self) -> String {
        let stem = self.bank.as_deref().and_then(|path| path.file_stem());
        stem.map_or("Guess the Output".into(), |stem| stem.to_string_lossy().into_owned())
    }
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let out = args.out.display();
    let bank_file = args.bank.bank.as_ref().and_then(|path| fs::canonicalize(path).ok());
    if bank_file.is_some() && bank_file == fs::canonicalize(&args.out).ok() {
        return Err(Failure::Input(format!("{out} is the bank itself; name another file with -o")));
    }
    let mut selection = Selection::of(&args.bank.read()?, &args.filter)?;
    if args.unverified {
        tell("warning", "the bank is unverified");
    } else {
        args.bank.verify(&mut selection).map_err(|why| match why {
            Unverified::NoPython(why) => Failure::Machine(format!("{why}, or pass --unverified")),
            Unverified::Failed(failure) => failure,
        })?;
    }
    tell_left_out(&selection.left_out);

    let export = export::export(&args.bank.title(), &selection.snippets, args.to)?;
    tell_left_out(&export.left_out);
    if export.written == 0 {
        return Err(Failure::Input(format!("no snippet is left, so {out} was not written")));
    }
    atomic_file::write(&args.out, &export.bytes)
        .map_err(|error| Failure::Input(format!("can't write {out}: {error}")))?;
    export.notes.iter().for_each(|note| tell("note", note));
    let considered = export.written + export.left_out.len() + selection.left_out.len();
    tell("wrote", &format!("{} of {considered} snippets to {out}", export.written));
    Ok(if selection.has_faults { Outcome::NotPassed } else { Outcome::Passed })
}

pub(super) fn tell_left_out(left_out: &[LeftOut]) {
    for LeftOut { id, reason } in left_out {
        tell("left out", &format!("{id}: {reason}"));
    }
}
