//! Finds what this machine offers, by trying it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use super::warm::SharedParents;
use super::{Start, State};
use crate::clock::{self, Seed};
use crate::language;
use crate::sandbox::{Level, Policy, Sandbox, TestDir, Toolchain};

/// What the user asks for.
#[derive(Debug, Clone, Copy, Default)]
pub struct HostOptions {
    /// `None` for the strongest level that this machine offers.
    pub sandbox: Option<Level>,
    /// A quiet period and the real clock, instead of exact turns and virtual time.
    pub portable: bool,
    /// Every start builds its own sandbox and starts its own interpreter.
    pub cold: bool,
}

/// Why no program can be run on this machine as asked.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HostError(String);

/// This machine, ready to run programs under one policy.
#[derive(Clone)]
pub struct Host {
    pub(super) parents: SharedParents,
    sandbox: Arc<Sandbox>,
    has_exact_turns: bool,
    can_preload: bool,
    pub(super) options: HostOptions,
    /// Stronger levels that were tried, and why each failed.
    refused: Vec<(Level, String)>,
}

impl Host {
    pub fn new(policy: &Policy, host_options: HostOptions) -> Result<Self, HostError> {
        let toolchain = Toolchain::discover(&policy.commands);
        let levels = host_options.sandbox.map_or(Level::ALL.to_vec(), |level| vec![level]);
        let mut refused = Vec::new();
        for level in levels {
            match Self::at(level, policy, &toolchain, host_options) {
                Ok(host) => return Ok(Self { refused, ..host }),
                Err(why) => refused.push((level, why.to_string())),
            }
        }
        Err(HostError(match refused.pop() {
            Some((level, why)) if host_options.sandbox.is_some() => format!(
                "this machine does not offer the sandbox level `{level}`: {why}. {}",
                level.remedy()
            ),
            last => format!("can't run programs: {}", last.map(|it| it.1).unwrap_or_default()),
        }))
    }

    /// For the user's own code, which needs no protection so much that it should fail to run.
    pub fn for_own_code(policy: &Policy, host_options: HostOptions) -> Result<Self, HostError> {
        let host = Self::new(policy, host_options)?;
        if host_options.sandbox.is_some() || host.sandbox.user_gaps().is_empty() {
            return Ok(host);
        }
        Self::new(&Policy { keep_user: true, ..policy.clone() }, host_options)
    }

    /// Really starts a program at `level`.
    pub fn at(
        level: Level,
        policy: &Policy,
        toolchain: &Toolchain,
        options: HostOptions,
    ) -> io::Result<Self> {
        let sandbox = Arc::new(Sandbox::new(level, policy, toolchain)?);
        let texts = language::SUPPORT_FILES.map(|(name, text)| (name, text.as_bytes()));
        let library = clock::preload().map(|bytes| (clock::PRELOAD_NAME, bytes));
        for (name, bytes) in texts.into_iter().chain(library) {
            let path = sandbox.support().join(name);
            fs::write(&path, bytes)?;
            fs::set_permissions(path, Permissions::from_mode(0o644))?;
        }
        let (refused, can_preload) = (Vec::new(), library.is_some());
        let (parents, trial) =
            (SharedParents::default(), HostOptions { portable: false, ..options });
        let mut host =
            Self { parents, sandbox, has_exact_turns: true, can_preload, options: trial, refused };
        // Its output ends our pause at once.
        let words = ["/bin/sh", "-c", "printf '>'; read line"].map(String::from).to_vec();
        let start = Start { seed: Some(Seed::new(0)), ..Start::new(words) };
        let mut console = host.start(&host.test_dir()?, &start).map_err(io::Error::other)?;
        let turn = console.run_turn()?;
        if turn.state != State::Waiting {
            return Err(io::Error::other(format!("a trial program failed: {}", turn.text.trim())));
        }
        host.has_exact_turns = console.time.reader.is_some();
        host.can_preload = console.clock.as_ref().is_some_and(clock::Clock::is_attached);
        Ok(Self { options, ..host })
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn test_dir(&self) -> io::Result<TestDir> {
        TestDir::new(&self.sandbox)
    }

    pub fn has_exact_turns(&self) -> bool {
        self.has_exact_turns && !self.options.portable
    }

    /// Without exact turns, nothing could tell a sleep from a read with a time-out.
    pub fn has_virtual_clock(&self) -> bool {
        self.can_preload && self.has_exact_turns()
    }

    /// Whether an interpreter that is started again and again is forked from a warm one.
    pub fn starts_warm(&self) -> bool {
        self.sandbox.has_parents() && self.has_virtual_clock()
    }

    pub(super) fn can_preload(&self) -> bool {
        self.can_preload
    }

    /// Why strangers' code is not safe here, and how to mend that; `None` if it is.
    pub fn risk(&self) -> Option<String> {
        let (level, gaps) = (self.sandbox.level(), self.sandbox.user_gaps());
        let mut lines = match level {
            Level::Full | Level::Files => return None,
            Level::User if gaps.is_empty() => return None,
            Level::User => vec!["the sandbox level `user` is not safe here:".to_owned()],
            _ => vec![format!("the sandbox level `{level}` does not protect your files")],
        };
        lines.extend(gaps.iter().map(|gap| format!("- {gap}")));
        let remedy = |(level, _): &(Level, String)| level.remedy();
        for alike in self.refused.chunk_by(|one, next| remedy(one) == remedy(next)) {
            let (level, why) = &alike[0];
            let missing = match alike.len() {
                1 => format!("The level `{level}` is"),
                _ => "The stronger levels are".to_owned(),
            };
            lines.push(format!("- {missing} missing: {why}. {}", level.remedy()));
        }
        Some(lines.join("\n"))
    }
}
