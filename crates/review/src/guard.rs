//! Lets in only the key's holder, and only from this server's own page.

use std::fmt;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};

/// No cookie holds the key, so a browser never sends it on another site's behalf.
const KEY_HEADER: &str = "x-gradeline-key";
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

#[derive(Clone, Copy)]
pub(crate) struct Key(u128);

impl Key {
    pub(crate) fn new() -> Self {
        Self(rand::random())
    }

    /// Digests are compared, so the time taken says nothing of how much of a guess was right.
    fn is(self, offered: &str) -> bool {
        Sha256::digest(offered) == Sha256::digest(self.to_string())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

pub(crate) async fn guard(State(key): State<Key>, request: Request, next: Next) -> Response {
    let mut response = match objection(key, &request) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn objection(key: Key, request: &Request) -> Option<&'static str> {
    let header = |name: &str| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
    let host = header(header::HOST.as_str()).unwrap_or_default();
    // Another site can point a name of its own at this address. The port may be a tunnel's.
    let is_loopback = |it: Authority| ["127.0.0.1", "localhost", "[::1]"].contains(&it.host());
    let is_foreign = |origin: &str| origin.strip_prefix("http://") != Some(host);
    if !host.parse().is_ok_and(is_loopback) || header("origin").is_some_and(is_foreign) {
        return Some("Only the review page itself may ask this.");
    }
    let uri = request.uri();
    let offered = match uri.path() {
        "/" => uri.query().and_then(|it| it.split('&').find_map(|pair| pair.strip_prefix("key="))),
        // Scripts and styles are the same for everybody.
        path if path.starts_with("/page/") => return None,
        _ => header(KEY_HEADER),
    };
    let has_key = offered.is_some_and(|offered| key.is(offered));
    (!has_key)
        .then_some("Open the link that `gradeline review` printed. Each start makes a new one.")
}
