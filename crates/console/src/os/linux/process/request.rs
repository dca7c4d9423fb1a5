//! Writes the request for one forked start, in the order that `protocol` gives.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use crate::limits::Limits;
use crate::os::launch::Launch;
use crate::os::linux::confine::Forks;
use crate::os::linux::fault::c_string;
use crate::os::linux::protocol::{IS_PARENT, MAX_REQUEST, ON_TERMINAL, OWN_NETWORK};
use crate::os::policy::RunPaths;

/// What the forked process does.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// It runs the launch's program.
    Program(&'a Limits),
    /// It goes on from its parent's pause.
    GoesOn(&'a Limits),
    /// It runs the launch's program, which becomes a parent on this socket.
    Parent(BorrowedFd<'a>),
}

#[derive(Default)]
struct Request(Vec<u8>);

/// Gives the message, and the descriptors that go with it.
pub(super) fn write<'a>(
    forks: &'a Forks,
    launch: &Launch<'a>,
    paths: &RunPaths,
    role: Role<'a>,
) -> io::Result<(Vec<u8>, Vec<BorrowedFd<'a>>)> {
    let (mut request, mut files) = (Request::default(), launch.stdio.to_vec());
    let terminal = if launch.on_terminal { ON_TERMINAL } else { 0 };
    let (flags, limits) = match (role, &forks.networks) {
        (Role::Parent(socket), _) => {
            files.push(socket);
            (IS_PARENT, None)
        }
        (Role::Program(limits) | Role::GoesOn(limits), None) => (terminal, Some(limits)),
        (Role::Program(limits) | Role::GoesOn(limits), Some((queue, spares))) => {
            files.extend([queue.as_fd(), spares.as_fd()]);
            (terminal | OWN_NETWORK, Some(limits))
        }
    };
    request.number(flags);
    request.text(launch.last_pid().unwrap_or_default())?;
    // A parent's terminal will be gone, and nothing can be mounted over a file that is.
    let terminal = (flags & ON_TERMINAL != 0).then_some(launch.stdio[0]);
    request.list(&forks.binds(paths, terminal)?, |request, bind| {
        request
            .0
            .extend([bind.source.to_bytes_with_nul(), bind.target.to_bytes_with_nul()].concat());
        request.number(bind.is_writable.into());
        Ok(())
    })?;
    request.text(launch.folder)?;
    request.list(&Forks::backstops(limits), |request, &(resource, limit)| {
        request.number(resource as u64);
        request.number(limit.current.unwrap_or(u64::MAX));
        request.number(limit.maximum.unwrap_or(u64::MAX));
        Ok(())
    })?;
    let (flags, instructions) = forks.filter.parts();
    request.number(flags);
    request.list(instructions, |request, step| {
        request.0.extend(step.code.to_ne_bytes());
        request.0.extend([step.jt, step.jf]);
        request.0.extend(step.k.to_ne_bytes());
        Ok(())
    })?;
    if !matches!(role, Role::GoesOn(_)) {
        request.text(launch.program)?;
        request.list(launch.words, |request, word| request.text(word))?;
        request.list(launch.environment, |request, (name, value)| {
            request.text([name.as_os_str(), value].join(OsStr::new("=")))
        })?;
    }
    match request.0.len() < MAX_REQUEST {
        true => Ok((request.0, files)),
        false => Err(io::ErrorKind::ArgumentListTooLong.into()),
    }
}

impl Request {
    fn number(&mut self, number: u64) {
        self.0.extend(number.to_ne_bytes());
    }

    fn text(&mut self, text: impl AsRef<OsStr>) -> io::Result<()> {
        c_string(text).map(|text| self.0.extend(text.to_bytes_with_nul()))
    }

    fn list<T>(
        &mut self,
        items: &[T],
        write: impl Fn(&mut Self, &T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.number(items.len() as u64);
        items.iter().try_for_each(|item| write(self, item))
    }
}
