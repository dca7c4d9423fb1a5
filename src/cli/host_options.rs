//! The options that say how programs are confined and watched.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gradeline_console::console::HostOptions;
use gradeline_console::sandbox::Level;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct HostArgs {
    /// Confine programs at this level [default: the strongest that this machine offers]
    #[arg(long, value_name = "LEVEL", value_parser = level_parser())]
    pub sandbox: Option<Level>,
    /// Use a quiet period and the real clock, instead of exact turns and virtual time
    #[arg(long)]
    pub portable: bool,
    /// Start every program from nothing, instead of forking a warm interpreter
    #[arg(long)]
    pub cold: bool,
}

impl From<HostArgs> for HostOptions {
    fn from(HostArgs { sandbox, portable, cold }: HostArgs) -> Self {
        Self { sandbox, portable, cold }
    }
}

pub(super) fn level_parser() -> impl TypedValueParser<Value = Level> {
    let values = Level::ALL.map(|level| PossibleValue::new(level.name()).help(about(level)));
    PossibleValuesParser::new(values).try_map(|name| {
        Level::ALL.into_iter().find(|level| level.name() == name).ok_or("there is no such level")
    })
}

fn about(level: Level) -> &'static str {
    match level {
        Level::Full => "Namespaces: the program sees only its folder and the system",
        Level::Files => "Landlock: the contents of other files are protected",
        Level::User => "An unused uid for each test; needs root",
        Level::Limits => "No network and no signals to others, but files are not protected",
        Level::Off => "Resource limits only",
    }
}
