//! Counts connections and drops idle ones, so that one laptop can't use up what the class needs.

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::serve::Listener;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{self, Instant, Sleep};

use super::limits;

const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\n\
    Connection: close\r\n\r\nToo many connections are open to this game. Try again shortly.\n";

/// Descriptors kept back for the rooms' files and the runtime.
const OTHER_FILES: u64 = limits::ROOMS as u64 + 32;

pub(super) struct Gate {
    listener: TcpListener,
    capacity: usize,
    /// Each connection holds a clone of this and of its address's, so the counts keep themselves.
    everyone: Arc<()>,
    addresses: HashMap<IpAddr, Arc<()>>,
}

impl Gate {
    pub(super) fn new(listener: TcpListener) -> Self {
        // The usual soft limit of 1024 files is less than one full room needs.
        let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
        // macOS has no hard limit, and yet refuses more than this.
        let current = maximum.or(Some(10_240));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
        let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let capacity = files.saturating_sub(OTHER_FILES).min(limits::CONNECTIONS) as usize;
        Self { listener, capacity, everyone: Arc::default(), addresses: HashMap::new() }
    }

    fn admit(&mut self, address: IpAddr) -> Option<[Arc<()>; 2]> {
        let holders = |counter: &Arc<()>| Arc::strong_count(counter) - 1;
        self.addresses.retain(|_, counter| holders(counter) > 0);
        let own = self.addresses.entry(address).or_default();
        let has_space = holders(&self.everyone) < self.capacity && holders(own) < self.capacity / 2;
        has_space.then(|| [own.clone(), self.everyone.clone()])
    }
}

impl Listener for Gate {
    type Io = Admitted;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Admitted, SocketAddr) {
        loop {
            let (stream, address) = Listener::accept(&mut self.listener).await;
            if let Some(_counted) = self.admit(address.ip()) {
                // Without this a reveal can wait 40 ms behind the receipt for an answer.
                let _ = stream.set_nodelay(true);
                let idle = Box::pin(time::sleep(limits::IDLE));
                return (Admitted { stream, idle, _counted }, address);
            }
            let _ = stream.into_std().and_then(|mut stream| stream.write_all(BUSY));
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

/// A connection that fails once nothing could be written to it for [`limits::IDLE`]. A response
/// or a heartbeat keeps it alive; a request that never ends does not.
pub(super) struct Admitted {
    stream: TcpStream,
    idle: Pin<Box<Sleep>>,
    _counted: [Arc<()>; 2],
}

impl Admitted {
    fn check_idle(&mut self, context: &mut Context) -> io::Result<()> {
        match self.idle.as_mut().poll(context) {
            Poll::Ready(()) => Err(io::ErrorKind::TimedOut.into()),
            Poll::Pending => Ok(()),
        }
    }
}

impl AsyncRead for Admitted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.check_idle(context)?;
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Admitted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.check_idle(context)?;
        let written = ready!(Pin::new(&mut self.stream).poll_write(context, bytes));
        self.idle.as_mut().reset(Instant::now() + limits::IDLE);
        Poll::Ready(written)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
