//! Gives each program a network of its own, with only a loopback in it.
//!
//! Making one and removing it costs a tenth of a start, and few programs open a socket. So a
//! network that is still as new goes into a queue for a later program. The queue is a socket pair.

use core::ffi::{CStr, c_int};

use super::calls::{self, Fault, NEW_NETWORK, check};
use super::socket;
use crate::page::mix;

/// Everything that can outlast a program shows in one of these: a socket that is still closing, a
/// packet that was sent or refused, a flow label.
const TRACES: [&CStr; 4] = [
    c"/proc/self/net/sockstat",
    c"/proc/self/net/snmp",
    c"/proc/self/net/snmp6",
    c"/proc/self/net/ip6_flowlabel",
];

pub struct Network {
    queue: c_int,
    as_new: [u8; 8],
}

impl Network {
    /// Call it once /proc is our own.
    pub fn enter([queue, spares]: [c_int; 2]) -> Result<Self, Fault> {
        let mut as_new = [0; 8];
        if let (8, [spare @ (0..), ..]) = socket::receive(spares, &mut as_new, socket::DO_NOT_WAIT)
        {
            check(calls::setns(spare, NEW_NETWORK), "enter a network")?;
            calls::close(spare);
            return Ok(Self { queue, as_new });
        }
        check(calls::unshare(NEW_NETWORK), "make a network")?;
        raise_loopback();
        Ok(Self { queue, as_new: state().unwrap_or_default() })
    }

    /// Call it once the program and all that it started are dead.
    pub fn pass_on(self) {
        if state() == Some(self.as_new) {
            socket::send(self.queue, &self.as_new, Some(calls::open(c"/proc/self/ns/net", 0)));
        }
    }
}

fn state() -> Option<[u8; 8]> {
    let (mut buffer, mut hash) = ([0; 8192], 0);
    for (index, path) in TRACES.into_iter().enumerate() {
        let file = calls::open(path, 0);
        // A kernel may have no IPv6.
        if file < 0 && index < 2 {
            return None;
        }
        let length = calls::read(file, &mut buffer);
        calls::close(file);
        // The other lines count the whole machine's sockets.
        let text = buffer[..length].split(|&byte| index == 0 && byte == b'\n').next()?;
        hash = text.iter().fold(hash, |hash, &byte| mix(hash ^ u64::from(byte)));
    }
    Some(hash.to_ne_bytes())
}

/// Few programs need it, so a failure stops nothing.
fn raise_loopback() {
    const INTERNET_DATAGRAMS: (c_int, c_int) = (2, 2);
    const SET_FLAGS: core::ffi::c_ulong = 0x8914;
    let mut request = [0_u16; 20];
    (request[0], request[8]) = (u16::from_ne_bytes(*b"lo"), 1);
    let socket = socket::socket(INTERNET_DATAGRAMS.0, INTERNET_DATAGRAMS.1, 0);
    unsafe { calls::ioctl(socket, SET_FLAGS, request.as_mut_ptr().cast()) };
    calls::close(socket);
}
