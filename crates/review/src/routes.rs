//! The page's files, and the requests that it makes.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use gradeline_report::table::Table;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::desk::{Desk, SharedDesk};
use crate::guard::{self, Key};
use crate::overrides_file::Change;
use crate::play::{self, Games};
use crate::sources::Sources;
use crate::{Refusal, marks, views};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/page");
/// As much as an overrides file or a table of marks may hold.
const MOST_BODY_BYTES: usize = 16 << 20;

struct Server {
    desk: Arc<SharedDesk>,
    sources: Sources,
    games: Games,
    /// Two gradings can't share the journal.
    regrading: Mutex<()>,
}

type Shared = State<Arc<Server>>;

#[derive(Deserialize)]
struct Student {
    id: String,
    /// For a game: the test whose start it has.
    test: Option<String>,
}

#[derive(Deserialize)]
struct Since {
    since: Option<u64>,
}

#[derive(Deserialize)]
struct Typed {
    /// `None` ends the game.
    line: Option<String>,
}

pub(crate) fn router(desk: Arc<SharedDesk>, key: Key) -> Router {
    let server = Server {
        desk,
        sources: Sources::default(),
        games: Games::default(),
        regrading: Mutex::new(()),
    };
    Router::new()
        .route("/", get(|| file(Path("index.html".into()))))
        .route("/page/{name}", get(file))
        .route("/api/class", get(class))
        .route("/api/student", get(student))
        .route("/api/source", get(source))
        .route("/api/decisions", post(decide))
        .route("/api/marks", post(import))
        .route("/api/regrade", post(regrade))
        .route("/api/games", post(start_game))
        .route("/api/games/{number}", get(watch_game).post(type_line))
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(middleware::from_fn_with_state(key, guard::guard))
        .with_state(Arc::new(server))
}

async fn file(Path(name): Path<String>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/html; charset=utf-8",
    };
    let bytes = match name.as_str() {
        "report.css" => Some(gradeline_report::html::STYLE.as_bytes()),
        name => PAGE.get_file(name).map(|file| file.contents()),
    };
    bytes
        .map(|bytes| ([(header::CONTENT_TYPE, kind)], bytes))
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}

/// Runs `work`, which may wait for the disk or a program, on a thread of its own.
async fn answer(
    State(server): Shared,
    work: impl FnOnce(&Server) -> Result<Value, Refusal> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(move || work(&server).map(Json).into_response()).await {
        Ok(response) => response,
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "gradeline has a bug").into_response(),
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = if self.is_conflict { StatusCode::CONFLICT } else { StatusCode::BAD_REQUEST };
        (status, self.message).into_response()
    }
}

/// `null` if nothing has changed since that revision.
async fn class(shared: Shared, Query(Since { since }): Query<Since>) -> Response {
    let view = move |desk: &mut Desk| match since == Some(desk.revision) {
        true => Ok(Value::Null),
        false => Ok(views::class(desk)),
    };
    answer(shared, move |server| server.desk.with(view)).await
}

async fn student(shared: Shared, Query(Student { id, .. }): Query<Student>) -> Response {
    answer(shared, move |server| server.desk.with(|desk| views::student(desk, &id))).await
}

async fn source(shared: Shared, Query(Student { id, .. }): Query<Student>) -> Response {
    answer(shared, move |server| {
        let request = server.desk.with(|desk| Sources::request(desk, &id))?;
        server.sources.show(&request)
    })
    .await
}

async fn decide(shared: Shared, Json(changes): Json<Vec<Change>>) -> Response {
    answer(shared, move |server| server.desk.with(|desk| decided(desk, changes))).await
}

async fn import(shared: Shared, bytes: Bytes) -> Response {
    let import = move |desk: &mut Desk| {
        let table = Table::parse(&bytes, &marks::STUDENT);
        let changes = table.and_then(|table| marks::changes(&table, desk));
        decided(desk, changes.map_err(|problem| format!("The file {problem}"))?)
    };
    answer(shared, move |server| server.desk.with(import)).await
}

fn decided(desk: &mut Desk, changes: Vec<Change>) -> Result<Value, Refusal> {
    let before = desk.revision;
    let undo = desk.decide(changes)?;
    let students = views::rows(desk, &undo.iter().map(|change| change.student.as_str()).collect());
    Ok(json!({"before": before, "revision": desk.revision, "students": students, "undo": undo}))
}

async fn regrade(shared: Shared, Json(Student { id, .. }): Json<Student>) -> Response {
    answer(shared, move |server| {
        let _alone = server.regrading.lock();
        play::regrade(server.desk.with(|desk| play::command(desk, "grade", &id))?)?;
        server.desk.with(|desk| Ok(views::class(desk)))
    })
    .await
}

async fn start_game(shared: Shared, Json(Student { id, test }): Json<Student>) -> Response {
    answer(shared, move |server| {
        let command = server.desk.with(|desk| play::command(desk, "replay", &id))?;
        Ok(server.games.start(command, test.as_deref())?.into())
    })
    .await
}

async fn watch_game(
    shared: Shared,
    Path(number): Path<u64>,
    Query(from): Query<Since>,
) -> Response {
    answer(shared, move |server| server.games.watch(number, from.since.unwrap_or(0) as usize)).await
}

async fn type_line(shared: Shared, Path(number): Path<u64>, Json(typed): Json<Typed>) -> Response {
    answer(shared, move |server| server.games.type_line(number, typed.line).map(|()| Value::Null))
        .await
}
