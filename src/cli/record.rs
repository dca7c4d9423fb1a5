//! `gradeline record`.

use super::Outcome;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<Outcome, Failure> {
    Err(Failure::Machine("this command is not built yet".into()))
}
