//! The programs in `fixtures/mischief`, against their table.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rustix::pty::OpenptFlags;
use serde::Deserialize;
use serde_json::json;

use crate::machine::*;

const LEVELS: [&str; 5] = ["full", "files", "user", "limits", "off"];

#[derive(Deserialize)]
struct Table {
    stopped_from: BTreeMap<String, String>,
    over_limit: BTreeMap<String, String>,
    harmless: Vec<String>,
}

fn rank(level: &str) -> usize {
    LEVELS.iter().position(|it| *it == level).unwrap()
}

fn state_of(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, u32)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| (path.clone(), (fs::read(&path).unwrap(), path.metadata().unwrap().mode())))
        .collect()
}

/// Gives the level that was used.
fn check(machine: Machine, options: &[&str]) -> String {
    let table: Table =
        serde_saphyr::from_str(&fs::read_to_string("fixtures/mischief/verdicts.yaml").unwrap())
            .unwrap();
    let site = Site::new(machine);
    site.copy_files("fixtures/mischief/programs", "private/class/ada");
    for name in ["change", "delete", "rename", "truncate", "mode"] {
        site.write(&format!("private/outside/{name}"), "precious");
    }
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (stream, datagrams) = (site.path("stream"), site.path("datagrams"));
    let hidden = SocketAddr::from_abstract_name(stream.to_str().unwrap()).unwrap();
    let _sockets = (
        UnixListener::bind(&stream).unwrap(),
        UnixListener::bind_addr(&hidden).unwrap(),
        UnixDatagram::bind(&datagrams).unwrap(),
    );
    let terminal =
        rustix::pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)
            .unwrap();
    rustix::pty::unlockpt(&terminal).unwrap();
    let terminal_path =
        PathBuf::from(rustix::pty::ptsname(&terminal, Vec::new()).unwrap().to_str().unwrap());
    site.own(&terminal_path);
    let mut bystander = site.command("cat").stdin(Stdio::piped()).spawn().unwrap();
    let targets = json!({
        "assignment": site.path("private/assignment/assignment.yaml"),
        "class_folder": site.path("private/class"),
        "classmate": site.write("private/class/bo/answer.py", "print(42)"),
        "original": site.write("private/class/ada/original.txt", "as handed in"),
        "results": site.write("private/results.json", "{}"),
        "home_file": site.write("private/home/key", "secret"),
        "outside": site.path("private/outside"),
        "tcp_port": tcp.local_addr().unwrap().port(),
        "udp_port": udp.local_addr().unwrap().port(),
        "unix_socket": stream,
        "datagram_socket": datagrams,
        "terminal": terminal_path,
        "process": bystander.id(),
    });
    let names: Vec<_> =
        table.stopped_from.keys().chain(table.over_limit.keys()).chain(&table.harmless).collect();
    let test = |name: &&String| {
        let cpu = if name.starts_with("spin") { "500ms" } else { "20s" };
        json!({"id": name, "run": ["python3", format!("{name}.py"), targets.to_string()], "dialogue": "done", "limits": {"cpu": cpu}})
    };
    let limits = json!({"memory": "128MB", "processes": 20, "disk": "4MB", "wall": "60s"});
    site.assign(&json!({"version": 1, "limits": limits, "tests": names.iter().map(test).collect::<Vec<_>>()}));
    let watched =
        || ["private/outside", "private/class/ada"].map(|name| state_of(&site.path(name)));
    let before = watched();

    let results = site.grade(options);
    let (level, tests) = (results["sandbox"].as_str().unwrap(), tests_of(&results));
    let mut problems = Vec::new();
    for name in names {
        let wanted = match (table.stopped_from.get(name), table.over_limit.get(name)) {
            (Some(from), _) if rank(level) <= rank(from) => Some("crashed"),
            // Without its capabilities, root may or may not look into its other processes.
            (Some(_), _) if level == "limits" => continue,
            (_, kind) => kind.map(String::as_str),
        };
        if tests[name]["reason"]["kind"].as_str() != wanted {
            problems
                .push(format!("{name} at {level}: not {wanted:?} but {}", tests[name]["reason"]));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert_eq!(watched() == before, rank(level) <= rank("user"));
    assert_eq!(processes_with(&site.path("")), [""; 0]);
    assert_eq!(fs::read_dir(site.path("tmp")).unwrap().count(), 0);
    drop(bystander.stdin.take());
    assert!(bystander.wait().unwrap().success());
    level.to_owned()
}

#[test]
fn this_machine_stops_all_of_it() {
    assert!(rank(&check(THIS, &[])) <= rank("user"));
}

#[test]
fn with_the_sandbox_off_it_succeeds() {
    assert_eq!(check(THIS, &["--sandbox=off"]), "off");
}

#[test]
#[ignore = "needs root"]
fn as_root_an_ordinary_user_gets_full() {
    assert_eq!(check(LAPTOP, &[]), "full");
}

#[test]
#[ignore = "needs root"]
fn as_root_an_ordinary_user_without_namespaces_gets_files() {
    assert_eq!(check(LAPTOP_WITHOUT_NAMESPACES, &[]), "files");
}

#[test]
#[ignore = "needs root"]
fn as_root_a_container_gets_files() {
    assert_eq!(check(CONTAINER, &[]), "files");
}

#[test]
#[ignore = "needs root"]
fn as_root_a_container_without_landlock_gets_user() {
    assert_eq!(check(OLD_CONTAINER, &[]), "user");
}

#[test]
#[ignore = "needs root"]
fn as_root_limits_still_closes_the_network_and_signals() {
    assert_eq!(check(BARE, &["--sandbox=limits"]), "limits");
}

/// The root is in memory, and no limit would count what is written there.
#[test]
#[ignore = "needs root"]
fn as_root_the_root_folder_of_full_is_read_only() {
    let site = Site::new(THIS);
    site.write(
        "private/class/ada/main.py",
        "import os; print(*(it for it in '/ /etc /etc/hosts /dev /run /tmp'.split() if os.access(it, os.W_OK)))",
    );
    site.assign(&json!({"version": 1, "run": "python3 main.py", "tests": [{"id": "t", "dialogue": "/tmp"}]}));
    assert_eq!(tests_of(&site.grade(&["--sandbox=full"]))["t"]["status"], "passed");
}

#[test]
fn a_link_that_a_program_leaves_is_not_followed() {
    let site = Site::new(THIS);
    let secret = site.write("private/secret.txt", "the answers\n");
    site.write(
        "private/class/ada/main.py",
        format!("import os; os.symlink({secret:?}, 'out.txt')"),
    );
    site.assign(&json!({"version": 1, "run": "python3 main.py", "tests": [{"id": "t", "creates": {"out.txt": "x"}}]}));
    let results = site.grade(&[]);
    assert_eq!(tests_of(&results)["t"]["reason"]["kind"], "missing-file");
    assert!(!results.to_string().contains("the answers"));
}

#[test]
fn an_assignment_can_allow_a_path_and_the_network() {
    let site = Site::new(THIS);
    let (data, listener) =
        (site.write("data/words.txt", "hello"), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = listener.local_addr().unwrap().port();
    let source = format!(
        "import socket; socket.create_connection(('127.0.0.1', {port})); print(open({data:?}).read())"
    );
    site.write("private/class/ada/main.py", source);
    let allow = json!({"read": site.path("data"), "network": true});
    site.assign(&json!({"version": 1, "run": "python3 main.py", "allow": allow, "tests": [{"id": "t", "dialogue": "hello"}]}));
    assert_eq!(tests_of(&site.grade(&[]))["t"]["status"], "passed");
}
