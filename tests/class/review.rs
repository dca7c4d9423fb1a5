//! `gradeline review` over its socket, and both pages in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::Desk;
use crate::marking::{CLASS, graded_class};

struct Server {
    child: Child,
    address: String,
    key: String,
}

impl Server {
    fn start(desk: &Desk) -> Self {
        let mut child = desk.command("review out").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let link = line.trim().strip_prefix("Review: http://").expect(&line);
        let (address, key) = link.split_once("/?key=").unwrap();
        Self { address: address.into(), key: key.into(), child }
    }

    /// The status and the body.
    fn send(&self, target: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let fixed = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let request =
            format!("{target} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n{fixed}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn ask(&self, target: &str, body: &Value) -> (u16, String) {
        let headers = format!("Host: {}\r\nX-Gradeline-Key: {}", self.address, self.key);
        self.send(target, &headers, &body.to_string())
    }

    fn decide(&self, changes: &Value) -> (u16, String) {
        self.ask("POST /api/decisions", changes)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn style(student: &str, points: &str) -> Value {
    json!([{"student": student, "key": ["tests", "style"], "value": points, "was": null}])
}

#[test]
fn a_decision_is_on_disk_when_it_is_answered_and_can_be_undone() {
    let (desk, typed) = (graded_class(), "# Mine\nstudents:\n  bo: {comment: Hi}  # too\n");
    desk.write("out/overrides.yaml", typed);
    let server = Server::start(&desk);
    let saved: Value = serde_json::from_str(&server.decide(&style("ada", "3")).1).unwrap();
    assert!(desk.read("out/grades.csv").contains("\nada,,,13,15,"));
    assert!(desk.read("out/feedback/ada.txt").contains("Score: 13/15"));
    assert_eq!(server.decide(&saved["undo"]).0, 200);
    assert_eq!(desk.read("out/overrides.yaml"), typed);

    assert_eq!(server.decide(&style("ada", "4")).0, 200);
    drop(server);
    assert_eq!(desk.run("report out --format json").scores(), "ada=14 bo=6?");
    assert_eq!(desk.grade(CLASS).scores(), "ada=14 bo=6?");
}

#[test]
fn nobody_overwrites_what_they_have_not_seen() {
    let desk = graded_class();
    let server = Server::start(&desk);
    desk.run("review out").assert_refused("another `gradeline review`");
    desk.write("out/overrides.yaml", "students: {ada: {tests: {style: 1}}}\n");
    assert_eq!(server.decide(&style("ada", "2")).0, 409);
    assert_eq!(server.decide(&style("bo", "2")).0, 200);
    assert_eq!(server.decide(&style("bo", "3")).0, 409);
    assert_eq!(desk.run("report out --format json").scores(), "ada=11 bo=8");

    desk.write("out/overrides.yaml", "students: [half typed");
    assert_eq!(server.decide(&style("bo", "3")).0, 400);
    assert_eq!(desk.read("out/overrides.yaml"), "students: [half typed");
}

#[test]
fn only_the_keys_holder_is_answered_and_only_from_the_page_itself() {
    let desk = graded_class();
    let server = Server::start(&desk);
    let (host, key) =
        (format!("Host: {}", server.address), format!("X-Gradeline-Key: {}", server.key));
    for headers in [
        host.clone(),
        format!("{host}\r\nX-Gradeline-Key: 0"),
        format!("{host}\r\n{key}\r\nOrigin: http://other.example"),
        format!("Host: other.example\r\n{key}"),
    ] {
        for target in ["GET /", "GET /api/class", "GET /api/source?id=ada", "POST /api/decisions"] {
            assert_eq!(
                server.send(target, &headers, &style("ada", "1").to_string()).0,
                403,
                "{headers}"
            );
        }
    }
    assert!(!desk.path("out/overrides.yaml").exists());
    assert_eq!(server.send(&format!("GET /?key={}", server.key), &host, "").0, 200);
    assert_eq!(server.ask("GET /api/source?id=../lab", &Value::Null).0, 400);
}

#[test]
#[ignore = "needs Chromium, Node and `npm ci`"]
fn a_person_reads_the_report_and_marks_a_class_in_a_browser() {
    let mut node = Command::new("node");
    node.arg("tests/browser/review.js").current_dir(env!("CARGO_MANIFEST_DIR"));
    let run = node.env("GRADELINE", env!("CARGO_BIN_EXE_gradeline")).output().expect("node runs");
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&[run.stdout, run.stderr].concat())
    );
}
