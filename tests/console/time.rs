//! The virtual clock: what waits costs no real time, and ends when it should.

use crate::{python, seconds, start};

#[test]
fn a_timer_fires_when_its_time_has_passed_and_not_before() {
    let mut game =
        start("import threading; threading.Timer(60, print, ['up']).start(); input('? ')");
    assert_eq!(game.wait(seconds(59)).unwrap().text(), "");
    assert_eq!(game.wait(seconds(2)).unwrap().text(), "up\n");
}

#[test]
fn a_countdown_thread_does_not_run_the_clock_away() {
    let mut game = start(
        "import threading, time
left = 100
def count():
    global left
    while left: time.sleep(1); left -= 1
threading.Thread(target=count, daemon=True).start()
while True: input(f'{left} left: ')",
    );
    assert_eq!(game.send("").unwrap().text(), "100 left: ");
    game.wait(seconds(40)).unwrap();
    assert_eq!(game.send("").unwrap().text(), "60 left: ");
}

#[test]
fn a_read_with_a_time_out_expires_only_when_the_test_waits() {
    for read in [
        "select.select([0], [], [], 2)",
        "p = select.poll(); p.register(0, select.POLLIN); p.poll(2000)",
        "p = select.epoll(); p.register(0, select.EPOLLIN); p.poll(2)",
        "signal.signal(signal.SIGALRM, lambda *_: sys.exit('late')); signal.alarm(2); input()",
    ] {
        let mut game =
            start(&format!("import select, signal, sys; print('Quick!'); {read}; print('late')"));
        assert_eq!(game.turn().text(), "Quick!\n", "{read}");
        assert_eq!(game.wait(seconds(1)).unwrap().text(), "", "{read}");
        assert_eq!(game.wait(seconds(1)).unwrap().text(), "late\n", "{read}");
    }
}

#[test]
fn a_loop_that_checks_for_a_key_is_waiting() {
    let mut game = start(
        "import select, time
while not select.select([0], [], [], 0)[0]: time.sleep(0.1)
print(input().upper())",
    );
    assert!(game.turn().is_waiting());
    assert_eq!(game.send("key").unwrap().text(), "KEY\n");
}

#[test]
fn a_reader_thread_does_not_cut_off_a_delayed_prompt() {
    let game = start(
        "import threading, time
threading.Thread(target=input).start()
print('Ready'); time.sleep(2); print('Go: ', end='', flush=True)",
    );
    assert_eq!(game.turn().text(), "Ready\nGo: ");
}

#[test]
fn a_loop_of_reads_that_do_not_block_is_waiting() {
    let mut game = start(
        "import os, time; os.set_blocking(0, False)
while True:
    try: print(os.read(0, 9)); break
    except BlockingIOError: time.sleep(0.1)",
    );
    assert_eq!(game.send("a").unwrap().text(), "b'a\\n'\n");
}

#[test]
fn a_computation_never_takes_no_time() {
    let game = start(
        "import time; print([0 < -(now() - now()) < 1e-5 for now in (time.time, time.perf_counter)])",
    );
    assert_eq!(game.turn().text(), "[True, True]\n");
}

#[test]
fn busy_waiting_ends() {
    let game =
        start("import time; end = time.time() + 60\nwhile time.time() < end: pass\nprint('ok')");
    assert_eq!(game.turn().text(), "ok\n");
    let game = start(
        "import threading; done = []; threading.Timer(0.2, done.append, [1]).start()
while not done: pass
print('ok')",
    );
    assert_eq!(game.turn().text(), "ok\n");
}

#[test]
fn sleeping_for_ever_is_an_endless_loop() {
    let error = python("import time\nwhile True: time.sleep(1)")
        .cpu_limit(seconds(60))
        .start()
        .err()
        .unwrap();
    assert!(error.to_string().contains("slept again and again"), "{error}");
}

#[test]
fn waits_of_every_kind_take_their_time() {
    let game = start(
        "import asyncio, queue, subprocess, threading, time
began = time.monotonic()
threading.Event().wait(100)
try: queue.Queue().get(timeout=200)
except queue.Empty: pass
asyncio.run(asyncio.sleep(300))
subprocess.run(['sleep', '400'])
print(round(time.monotonic() - began))",
    );
    assert_eq!(game.turn().text(), "1000\n");
}

#[test]
fn entropy_of_every_kind_follows_the_seed() {
    let program = python(
        "import datetime, os, random, secrets, subprocess, sys, uuid
print(random.random(), secrets.token_hex(8), uuid.uuid4(), hash('a'), datetime.datetime.now(), sep='\\n')
print(open('/dev/urandom', 'rb').read(8).hex(), flush=True)
for _ in 'ab': subprocess.run([sys.executable, '-c', 'import random; print(random.random())'])",
    );
    let [first, again, other] =
        [1, 1, 2].map(|seed| program.clone().seed(seed).start().unwrap().transcript());
    assert_eq!(first, again);
    let lines: std::collections::HashSet<_> = first.lines().chain(other.lines()).collect();
    assert_eq!(lines.len(), 16, "{first}{other}");
}

#[test]
fn a_loop_that_computes_until_a_deadline_ends_in_time() {
    for step in ["pass", "sum(range(50_000))", "depth += 1; sum(range(3 ** depth))"] {
        let game = start(&format!(
            "import time; depth, end = 0, time.monotonic() + 0.5
while time.monotonic() < end: {step}
print('ok')"
        ));
        assert_eq!(game.turn().text(), "ok\n", "{step}");
    }
}

#[test]
fn a_quick_search_does_not_reach_its_time_limit() {
    let game = start(
        "import time; end = time.time() + 5; print(all(time.time() < end for _ in range(100_000)))",
    );
    assert_eq!(game.turn().text(), "True\n");
}

#[test]
fn elapsed_time_beside_threads_is_never_zero_and_replays() {
    let program = python(
        "import threading, time
for now in time.time, time.perf_counter:
    began = now()
    threads = [threading.Thread(target=lambda: sum(it for it in range(100_000))) for _ in 'ab']
    for thread in threads: thread.start()
    for thread in threads: thread.join()
    print(1 / (now() - began), now())",
    );
    let [first, again] = [0, 1].map(|_| program.start().unwrap().turn().clone());
    assert_eq!(first.exit_code(), Some(0), "{}", first.text());
    assert_eq!(first, again);
}

#[test]
fn printing_takes_no_time() {
    let game = start(
        "import os, time; began, out = time.monotonic(), open(os.devnull, 'w')
for _ in range(30_000): print(file=out, flush=True)
print(time.monotonic() - began < 1e-5)",
    );
    assert_eq!(game.turn().text(), "True\n");
}

#[test]
fn files_are_as_old_as_the_clock_says() {
    let game = start(
        "import os, time
def ages(name): return [round(time.time() - it) for it in (os.path.getmtime(name), os.path.getctime(name))]
open('first', 'w').close()
print(ages('first'))
time.sleep(100)
open('second', 'w').close()
time.sleep(5)
print(ages('first'), ages('second'))",
    );
    assert_eq!(game.turn().text(), "[0, 0]\n[105, 105] [5, 5]\n");
}

#[test]
fn a_program_that_spins_until_input_comes_is_waiting() {
    let reader = "threading.Thread(target=lambda: got.append(input()), daemon=True).start()";
    for spin in [
        format!("{reader}\nwhile not got: pass"),
        format!("{reader}\nwhile not got and time.time() < end: pass"),
        "while not select.select([0], [], [], 0)[0]: pass\ngot.append(input())".to_owned(),
    ] {
        let mut game = start(&format!(
            "import select, threading, time; got, end = [], time.time() + 10
print('Name: ', end='', flush=True)\n{spin}\nprint(got)"
        ));
        assert_eq!(game.turn().text(), "Name: ", "{spin}");
        assert_eq!(game.send("Bo").unwrap().text(), "['Bo']\n", "{spin}");
    }
}
