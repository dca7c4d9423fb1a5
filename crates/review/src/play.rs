//! Plays and regrades a student's program, through `gradeline replay` and `gradeline grade`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use crate::Refusal;
use crate::desk::Desk;

/// A further game ends the oldest, which a closed tab may have left.
const MOST_GAMES: usize = 4;
const MOST_SCREEN_BYTES: usize = 2 << 20;
/// Lines that may be typed before the program reads them.
const MOST_LINES_AHEAD: usize = 100;
/// How long a request waits for more of the screen.
const PATIENCE: Duration = Duration::from_secs(20);

/// The subcommand `verb` for one student, with the options that they were graded with.
pub(crate) fn command(desk: &Desk, verb: &str, id: &str) -> Result<Command, Refusal> {
    let invocation = desk.class.invocation_of(id)?;
    let program =
        std::env::current_exe().map_err(|error| format!("can't find gradeline: {error}"))?;
    let mut command = Command::new(program);
    command.arg(verb).current_dir(&invocation.directory).arg(format!("--student={id}"));
    command.args(invocation.arguments());
    Ok(command)
}

pub(crate) fn regrade(mut command: Command) -> Result<(), Refusal> {
    let output =
        command.stdin(Stdio::null()).stdout(Stdio::null()).output().map_err(cannot_start)?;
    let said = String::from_utf8_lossy(&output.stderr);
    // Code 3 also stands for a test that ended in an error, which is a result like any other.
    let error = said.find("error: ").map(|at| said[at..].trim_end().to_owned());
    match (output.status.code(), error) {
        (Some(0 | 1), _) | (Some(3), None) => Ok(()),
        (_, error) => Err(error
            .unwrap_or_else(|| format!("The grading ended with {}.", output.status))
            .into()),
    }
}

fn cannot_start(error: std::io::Error) -> Refusal {
    format!("can't start gradeline in the folder that it graded from: {error}").into()
}

/// By number.
#[derive(Default)]
pub(crate) struct Games(Mutex<BTreeMap<u64, Game>>);

struct Game {
    /// Dropping it closes the input of `replay`, which then ends the program.
    keyboard: Option<SyncSender<String>>,
    screen: Arc<(Mutex<Screen>, Condvar)>,
}

#[derive(Default)]
struct Screen {
    bytes: Vec<u8>,
    /// How the game ended, once it has.
    ending: Option<String>,
}

impl Games {
    pub(crate) fn start(&self, mut replay: Command, test: Option<&str>) -> Result<u64, Refusal> {
        replay.arg("--keyboard").args(test.map(|id| format!("--only={id}")));
        replay.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = replay.spawn().map_err(cannot_start)?;
        let (keyboard, lines) = mpsc::sync_channel::<String>(MOST_LINES_AHEAD);
        let input = child.stdin.take();
        std::thread::spawn(move || {
            input.map(|mut input| lines.iter().try_for_each(|line| writeln!(input, "{line}")))
        });
        let game = Game { keyboard: Some(keyboard), screen: Arc::default() };
        let screen = game.screen.clone();
        std::thread::spawn(move || follow(child, &screen));

        let mut games = lock(&self.0);
        let number = games.last_key_value().map_or(1, |(last, _)| last + 1);
        games.insert(number, game);
        if games.len() > MOST_GAMES {
            games.pop_first();
        }
        Ok(number)
    }

    /// `None` ends the game.
    pub(crate) fn type_line(&self, number: u64, line: Option<String>) -> Result<(), Refusal> {
        let mut games = lock(&self.0);
        let keyboard = &mut games.get_mut(&number).ok_or_else(game_over)?.keyboard;
        match (line, &keyboard) {
            (Some(line), Some(keyboard)) => keyboard.try_send(line).map_err(|_| game_over()),
            _ => {
                *keyboard = None;
                Ok(())
            }
        }
    }

    /// The screen past its first `from` bytes, once there is any or the game has ended.
    pub(crate) fn watch(&self, number: u64, from: usize) -> Result<Value, Refusal> {
        let shared = lock(&self.0).get(&number).ok_or_else(game_over)?.screen.clone();
        // A character may have come only in part.
        let news = |screen: &Screen| {
            let rest = screen.bytes.get(from..).unwrap_or_default();
            rest.utf8_chunks().next().map_or("", |chunk| chunk.valid()).to_owned()
        };
        let is_quiet = |screen: &mut Screen| screen.ending.is_none() && news(screen).is_empty();
        let waited = shared.1.wait_timeout_while(lock(&shared.0), PATIENCE, is_quiet);
        let screen = waited.unwrap_or_else(PoisonError::into_inner).0;
        let text = news(&screen);
        Ok(json!({"next": from + text.len(), "text": text, "ending": screen.ending}))
    }
}

/// Copies what `replay` prints to the screen, until it ends.
fn follow(mut child: Child, (screen, changed): &(Mutex<Screen>, Condvar)) {
    let output = child.stdout.take();
    std::thread::scope(|scope| {
        let ended = scope.spawn(|| child.wait_with_output());
        let mut output = output.map(BufReader::new);
        while let Some(output) = &mut output
            && let Ok(bytes @ [_, ..]) = output.fill_buf()
        {
            let (length, mut screen) = (bytes.len(), lock(screen));
            if screen.bytes.len() < MOST_SCREEN_BYTES {
                screen.bytes.extend(bytes);
            }
            output.consume(length);
            changed.notify_all();
        }
        let said = ended.join().ok().and_then(Result::ok).map(|it| it.stderr).unwrap_or_default();
        // Notes on the class come first, and the last word is on the program.
        let said = format!("\n{}", String::from_utf8_lossy(&said));
        let last = said.find("\nerror: ").or(said.rfind("\nnote: ")).unwrap_or(0);
        lock(screen).ending = Some(said[last..].trim().trim_start_matches("note: ").to_owned());
        changed.notify_all();
    });
}

fn game_over() -> Refusal {
    "The program is not reading any more.".to_owned().into()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
