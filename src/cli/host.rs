//! `gradeline host`.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use anstyle::AnsiColor;
use gradeline_quiz::{Deck, Server};
use gradeline_text::failure::Failure;
use gradeline_verify::export::{Filter, Selection};
use gradeline_verify::verify::Unverified;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::export::{BankArgs, tell_left_out};
use super::{Outcome, print, tell};

/// Run the live game Guess the Output for a class
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline host
  gradeline host bank.yaml --port 9000

Open the `Host:` link yourself and keep it from the class. Players open the `Players:` address.")]
pub(super) struct Args {
    #[command(flatten)]
    bank: BankArgs,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// The IP address to listen on; 127.0.0.1 keeps the game to this machine
    #[arg(long, value_name = "ADDRESS", default_value = "0.0.0.0")]
    bind: IpAddr,
    /// Where games are saved [default: ~/.local/state/gradeline/host]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let deck = verified_deck(&args.bank)?;
    let bind = SocketAddr::new(args.bind, args.port);
    let server = Server::start(deck, bind, args.state.as_deref(), |text| tell("warning", text))?;

    let players = &server.player_urls[0];
    for other in &server.player_urls[1..] {
        tell("note", &format!("players on this machine's other network join at {other}"));
    }
    print(&format!("Players: {players}\nHost: {}\n{}", server.host_url, qr_code(players)))?;
    tell("note", "open the Host link, and keep it off the projector; Ctrl-C stops the server");
    server.run()?;
    Ok(Outcome::Passed)
}

fn verified_deck(bank: &BankArgs) -> Result<Deck, Failure> {
    let mut selection = Selection::of(&bank.read()?, &Filter::default())?;
    let verified = match bank.verify(&mut selection) {
        Ok(()) => true,
        Err(Unverified::NoPython(why)) => {
            tell("warning", &format!("the bank is unverified: {why}"));
            false
        }
        Err(Unverified::Failed(failure)) => return Err(failure),
    };
    let (deck, too_long) = Deck::new(selection.snippets, verified);
    tell_left_out(&selection.left_out);
    tell_left_out(&too_long);
    match deck.size() {
        0 => return Err(Failure::Input("the bank has no snippet left to play".into())),
        size if verified => tell("verified", &format!("{size} to play")),
        _ => {}
    }
    Ok(deck)
}

/// Light blocks on a dark ground, so that it scans on a dark terminal even without colour.
fn qr_code(url: &str) -> String {
    let Ok(code) = QrCode::new(url) else { return String::new() };
    let drawn = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let style = AnsiColor::BrightWhite.on(AnsiColor::Black);
    drawn.lines().map(|line| format!("{style}{line}{style:#}\n")).collect()
}
