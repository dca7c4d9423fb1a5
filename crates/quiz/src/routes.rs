//! The HTTP side: the embedded pages, the counts for the filters, the QR code and the results.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Path, Query, State, WebSocketUpgrade};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use gradeline_verify::export::Filter;
use include_dir::{Dir, include_dir};
use qrcode::QrCode;
use qrcode::render::svg;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::{Shared, limits, results_csv, secret, socket};

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web");

/// Older Safari does not count a page's own socket as 'self'.
const CONTENT_POLICY: &str = "default-src 'self'; connect-src 'self' ws: wss:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/", get(async || file("player.html")))
        .route("/host", get(async || file("host.html")))
        .route("/web/{*path}", get(async |Path(path): Path<String>| file(&path)))
        .route("/ws", get(upgrade))
        .route("/api/meta", get(meta))
        .route("/api/rooms/{code}", get(about_room))
        .route("/api/rooms/{code}/qr.svg", get(qr_code))
        .route("/api/rooms/{code}/{sheet}", get(results))
        .fallback(async || not_found())
        .layer(middleware::map_response(add_headers))
        .with_state(shared)
}

async fn add_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is no such page. Players join at /.\n").into_response()
}

fn file(path: &str) -> Response {
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return not_found(),
    };
    let found = WEB.get_file(path).map(|file| ([(header::CONTENT_TYPE, kind)], file.contents()));
    found.map_or_else(not_found, IntoResponse::into_response)
}

async fn upgrade(State(shared): State<Arc<Shared>>, request: WebSocketUpgrade) -> Response {
    request
        .max_message_size(limits::MESSAGE_BYTES)
        .max_frame_size(limits::MESSAGE_BYTES)
        // The default, 128 KiB a socket, is cleared at every read.
        .read_buffer_size(1024)
        .on_upgrade(|socket| socket::serve(socket, shared))
}

async fn meta(
    State(shared): State<Arc<Shared>>,
    Query(filter): Query<Filter>,
    headers: HeaderMap,
) -> Json<Value> {
    let mut meta = shared.hub().deck.counts(&filter);
    meta["address"] = json!(join_address(&shared, &headers));
    Json(meta)
}

/// What the form for joining needs. A code that is no room's reads as a room without teams.
async fn about_room(State(shared): State<Arc<Shared>>, Path(code): Path<String>) -> Json<Value> {
    Json(json!({"teams": shared.hub().room(&code).is_some_and(|room| room.game().teams)}))
}

async fn qr_code(
    State(shared): State<Arc<Shared>>,
    Path(code): Path<String>,
    headers: HeaderMap,
) -> Response {
    let link = secret::is_room_code(&code)
        .then(|| format!("{}?room={code}", join_address(&shared, &headers)));
    let Some(Ok(drawn)) = link.map(QrCode::new) else { return not_found() };
    ([(header::CONTENT_TYPE, "image/svg+xml")], drawn.render::<svg::Color>().build())
        .into_response()
}

/// The address by which the asker came, if others could use it too. In a container, or with
/// several networks, that is better than what we can see from inside.
fn join_address(shared: &Shared, headers: &HeaderMap) -> String {
    let used = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = |host: &str| match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost",
    };
    let used = used.filter(|used| !is_local(used.host()));
    used.map_or_else(|| shared.players_url.clone(), |used| format!("http://{used}/"))
}

async fn results(
    State(shared): State<Arc<Shared>>,
    Path((code, sheet)): Path<(String, String)>,
    headers: HeaderMap,
) -> Response {
    let hub = shared.hub();
    let key = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let key = key.and_then(|key| key.strip_prefix("Bearer ")).unwrap_or_default();
    if !secret::matches(key, &hub.host_key) {
        return (StatusCode::FORBIDDEN, Refusal::NotHost.to_string()).into_response();
    }
    let Some(room) = hub.room(&code) else {
        return (StatusCode::NOT_FOUND, Refusal::NoRoom.to_string()).into_response();
    };
    let table = match sheet.as_str() {
        "players.csv" => results_csv::by_player(room),
        "questions.csv" => results_csv::by_question(room),
        _ => return not_found(),
    };
    ([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], table).into_response()
}
