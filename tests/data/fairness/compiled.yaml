run: ./greet
cases:
  renamed-source-in-a-wrapper:
    assignment: &c {build: cc -o greet greet.c}
    files:
      lab/Hello.c: |
        #include <stdio.h>
        int main(void) { char name[9]; printf("Name: "); scanf("%8s", name); printf("Hi %s\n", name); }
    start: failed | start-differs | Hello.c
    greets: passed
  build-failure:
    assignment: *c
    files: {greet.c: "int main(void) { return missing; }"}
    start: failed | build-failed
    greets: failed | build-failed | undeclared
  segmentation-fault-behind-a-shell:
    assignment: {build: cc -o greet greet.c, run: ./greet && true}
    files: {greet.c: "int main(void) { return *(volatile int *)0; }"}
    start: failed | crashed
    greets: failed | crashed | segmentation fault
  panic:
    assignment: {build: rustc greet.rs}
    files: {greet.rs: "fn main() {\n    None::<u8>.unwrap();\n}"}
    start: failed | crashed
    greets: failed | crashed | greet.rs:2
  lost-its-executable-bit-and-has-no-first-line:
    files: {greet: "printf 'Name: '; read name; echo Hi $name"}
    start: passed
    greets: passed
  no-program:
    files: {notes.txt: ""}
    start: failed | missing-file
    greets: failed | missing-file | greet
  a-panic-is-handled-after-join:
    assignment: {build: rustc greet.rs}
    files:
      greet.rs: |
        use std::io::Write;
        fn main() {
            let worker = std::thread::spawn(|| assert_eq!(1, 2));
            print!("Name: "); std::io::stdout().flush().unwrap();
            let name = std::io::stdin().lines().next().unwrap().unwrap();
            if worker.join().is_err() { println!("Hi {name}"); }
        }
    start: passed
    greets: passed
  one-thread-is-joined-and-another-is-not:
    assignment: {build: rustc greet.rs}
    files:
      greet.rs: |
        fn main() {
            std::thread::spawn(|| panic!("lost"));
            std::thread::spawn(|| std::thread::sleep(std::time::Duration::from_secs(1))).join().unwrap();
        }
    start: blocked | not-observed | may or may not
    greets: blocked | not-observed | greet.rs:2
