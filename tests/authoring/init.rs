use serde_json::Value;

use crate::Desk;

/// Runs the command that `init` suggests. Every example has a sample that passes.
fn grades(option: &str) {
    let desk = Desk::empty();
    let said = desk.run(&format!("init 'week 1' {option}"), "", 0);
    let suggested = said.stdout.split_once("    gradeline ").unwrap().1.trim();
    let results: Value =
        serde_json::from_str(&desk.attempt(&format!("{suggested} --format json"), "").stdout)
            .unwrap();
    let samples = results["submissions"].as_array().unwrap();
    let scores: Vec<_> = samples.iter().map(|it| it["score"].as_f64().expect("no error")).collect();
    assert!(
        scores.len() > 1 && scores.iter().any(|it| Some(*it) >= samples[0]["max_score"].as_f64()),
        "{option}"
    );
    if desk.path("week 1/.cs50.yml").exists() {
        return;
    }
    assert!(
        desk.read("week 1/assignment.yaml")
            .starts_with("# yaml-language-server: $schema=assignment.schema.json\n")
    );
    assert_eq!(
        desk.read("week 1/assignment.schema.json"),
        include_str!("../../schema/assignment.schema.json")
    );
}

#[test]
fn the_starter_grades() {
    grades("");
}

#[test]
#[ignore = "needs Ruby and a JDK"]
fn every_example_grades() {
    let folders = std::fs::read_dir("grader").unwrap().map(|entry| entry.unwrap());
    for folder in folders.filter(|it| it.path().is_dir()) {
        grades(&format!("--example {}", folder.file_name().display()));
    }
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new("mine", "");
    assert!(desk.run("init task", "", 2).stderr.contains("overwrites nothing"));
    assert_eq!(desk.assignment(), "mine");
    assert!(!desk.path("task/submissions").exists());
}

#[test]
fn an_unknown_example_lists_the_known() {
    assert!(Desk::empty().run("init task --example chess", "", 2).stderr.contains("math-game"));
}
