use serde_json::{Value, json};

use crate::Desk;

const PYTHON: &str = r#"age = int(input("Age: "))
if age > 64:
    print("The price is 4")
elif age < 12:
    print("The price is 0")
else:
    print("The price is 9")
"#;
const RUBY: &str = r#"print "Age: "
if (age = gets.to_i) && age > 64
  puts "The price is 4"
elsif age < 12
  puts "The price is 0"
else
  puts "The price is 9"
end
"#;
const C: &str = r#"int age, printf(const char *, ...), scanf(const char *, ...); int main(void) { printf("Age: "); scanf("%d", &age);
  if (age > 64)
    printf("The price is 4\n");
  else if (age < 12)
    printf("The price is 0\n");
  else
    printf("The price is 9\n");
  return 0;
}
"#;
const CPP: &str = r#"#include <cstdio>
int main() { int age; std::printf("Age: "); std::scanf("%d", &age); if (age > 64) {
    std::printf("The price is 4\n");
  } else if (age < 12) {
    std::printf("The price is 0\n");
  } else {
    std::printf("The price is 9\n");
  }
}
"#;
const JAVA: &str = r#"public class Main { public static void main(String[] args) { System.out.print("Age: ");
  int age = new java.util.Scanner(System.in).nextInt(); if (age > 64)
    System.out.println("The price is 4");
  else if (age < 12)
    System.out.println("The price is 0");
  else
    System.out.println("The price is 9");
} }
"#;

/// A dialogue for each age and its price.
fn dialogues(ages: &[(u32, u32)]) -> String {
    let test = |(age, price): &(u32, u32)| {
        format!("  - {{id: age-{age}, dialogue: \"Age: <<{age}>>\\nThe price is {price}\"}}\n")
    };
    format!("tests:\n{}", ages.iter().map(test).collect::<String>())
}

fn mutant<'a>(audit: &'a Value, line: u32, change: &str) -> &'a Value {
    let mut all = audit["mutants"].as_array().unwrap().iter();
    all.find(|it| it["line"] == line && it["change"] == change)
        .unwrap_or_else(|| panic!("no `{change}` in line {line}: {audit:#}"))
}

/// Each model compares with 64 in line 2, and gives a child's price in line 5.
fn finds_the_untested_edge(top: &str, file: &str, source: &str) {
    let desk = Desk::empty();
    desk.write("task/assignment.yaml", format!("{top}\n{}", dialogues(&[(70, 4), (30, 9)])));
    desk.write(&format!("model/{file}"), source);
    let audit = desk.run("audit task --model model --format json", "", 1).json();
    let edge = mutant(&audit, 2, "> to >=");
    assert_eq!(
        (&edge["file"], &edge["status"], &edge["input"]),
        (&json!(file), &json!("missed"), &json!(["64"]))
    );
    assert_eq!(mutant(&audit, 2, "> to <")["status"], "caught");
    let unreached = audit["unreached"].as_array().unwrap();
    assert_eq!(Vec::from_iter(unreached.iter().map(|it| &it["line"])), [5], "{audit:#}");
    assert_eq!(
        audit["rewordings"][0],
        json!({"change": "other words in every message", "failed": ["age-70", "age-30"]})
    );
}

#[test]
fn an_untested_edge_is_found_in_python() {
    finds_the_untested_edge("run: python3 main.py", "main.py", PYTHON);
}

#[test]
#[ignore = "needs Ruby, a C++ compiler and a JDK"]
fn an_untested_edge_is_found_in_the_other_languages() {
    finds_the_untested_edge("run: ruby main.rb", "main.rb", RUBY);
    finds_the_untested_edge("build: cc -o main main.c\nrun: ./main", "main.c", C);
    finds_the_untested_edge("build: c++ -o main main.cpp\nrun: ./main", "main.cpp", CPP);
    finds_the_untested_edge("build: javac Main.java\nrun: java Main", "Main.java", JAVA);
}

#[test]
fn tests_at_every_edge_miss_nothing() {
    let tests = dialogues(&[(65, 4), (64, 9), (12, 9), (11, 0)]);
    let desk = Desk::new(&format!("run: python3 main.py\n{tests}"), PYTHON);
    let said = desk.run("audit task --model model", "", 0).stdout;
    assert!(said.ends_with("Mutants: 11 caught, 0 missed, 0 same.\n"), "{said}");
}

#[test]
fn a_change_that_makes_no_difference_is_not_a_missed_bug() {
    let tests = "entry: main.py\ntests:\n\
        - {id: first, call: 'larger(3, 2)', assert: result == 3}\n\
        - {id: second, call: 'larger(2, 3)', assert: result == 3}\n";
    let desk = Desk::new(tests, "def larger(a, b):\n    return a if a > b else b\n");
    let audit = desk.run("audit task --model model --format json", "", 0).json();
    assert_eq!(mutant(&audit, 2, "> to >=")["status"], "same");
}

#[test]
fn a_model_that_fails_a_test_is_refused() {
    let desk = Desk::new(&format!("run: python3 main.py\n{}", dialogues(&[(70, 5)])), PYTHON);
    desk.attempt("audit task --model model", "").assert_refused("does not pass the test `age-70`");
    desk.attempt("audit task", "").assert_refused("--model PATH");
}

#[test]
fn the_calls_in_a_file_of_unit_tests_are_varied() {
    let tests = "tests: [{id: units, run: python3 -m unittest -q test_main, exit: 0, files: [test_main.py]}]";
    let model = "class Till:\n    def __init__(self):\n        pass\n\n\
        \x20   def is_large(self, price):\n        return price > 50\n";
    let desk = Desk::new(tests, model);
    desk.write(
        "task/test_main.py",
        "import unittest, main\nclass T(unittest.TestCase):\n    def setUp(self):\n        self.till = main.Till()\n\
         \x20   def test_it(self):\n        self.assertTrue(self.till.is_large(80))\n",
    );
    let audit = desk.run("audit task --model model --format json", "", 1).json();
    assert_eq!(mutant(&audit, 6, "> to >=")["input"], "till = Till()\ntill.is_large(50)");
}

#[test]
fn the_cases_of_a_compare_test_are_shown_and_leave_no_bug() {
    let tests = "run: python3 main.py\nmodel: ../model\n\
        tests: [{id: price, compare: {inputs: [[70], [30], [5]], cases: 20}}]";
    let audit = Desk::new(tests, PYTHON).run("audit task --format json", "", 0).json();
    let cases = audit["cases"][0]["inputs"].as_array().unwrap();
    assert_eq!(cases.len(), 20);
    assert!(["11", "12", "64", "65"].iter().all(|it| cases.contains(&json!([it]))), "{cases:?}");
    assert!(audit["rewordings"].as_array().unwrap().iter().all(|it| it["failed"] == json!([])));
}
