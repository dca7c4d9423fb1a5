"""compare_with_bare.py GRADELINE FILE [NAME...]: holds each program of FILE to its dialogue on a
bare terminal, and through gradeline with warm and with cold starts, and prints every difference.

A program is a line `=== NAME OPTION...`, its source, a line `---`, and its dialogue. Options:

    hides-input    it turns the terminal's echo off
    exit=CODE      its exit code, if not 0
    think=TIME     the test's `think`
    fails=KIND     it is faulty, and must fail for a reason of this kind
    review=KIND    it is sound, but gradeline can't tell, and must say so with this kind
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bare_terminal

SCRIPTS = {
    "python": ("py", "python3"),
    "ruby": ("rb", "ruby"),
    "node": ("js", "node"),
    "shell": ("sh", "bash"),
}


class Program:
    def __init__(self, text):
        heading, rest = text.split("\n", 1)
        self.name, *options = heading.split()
        self.options = dict(option.partition("=")[::2] for option in options)
        self.source, self.dialogue = (rest.rstrip("\n") + "\n").split("\n---\n")
        self.command = None


def build(language, programs, folder):
    """Sets each program's command. Compilers are slow to start, so each runs only once."""

    def compile_one(name, source, *command):
        (folder / name).write_text(source)
        subprocess.run([*command, name, "-o", "all"], cwd=folder, check=True)

    for program in programs:
        program.command = f"./all {program.name}"
    if language in SCRIPTS:
        extension, interpreter = SCRIPTS[language]
        for program in programs:
            name = f"my_{program.name}.{extension}"
            (folder / name).write_text(program.source + "\n")
            program.command = f"{interpreter} {name}"
    elif language == "java":
        for program in programs:
            (folder / f"{program.name}.java").write_text(program.source)
            program.command = f"java {program.name}"
        sources = [f"{program.name}.java" for program in programs]
        subprocess.run(["javac", "-encoding", "UTF-8", *sources], cwd=folder, check=True)
    elif language == "c":
        for program in programs:
            (folder / f"{program.name}.c").write_text(program.source + "\n")
            command = ["cc", "-w", f"{program.name}.c", "-o", program.name, "-lm", "-pthread"]
            subprocess.run(
                command + ["-static"] * ("static" in program.name), cwd=folder, check=True
            )
            program.command = f"./{program.name}"
    elif language == "cpp":
        include = re.compile(r"#include.*\n")
        source = "".join(line for it in programs for line in include.findall(it.source))
        for it in programs:
            source += f"namespace my_{it.name} {{\n{include.sub('', it.source)}\n}}\n"
        source += "int main(int, char **words) {\nstd::string name = words[1];\n"
        for it in programs:
            source += f'if (name == "{it.name}") return my_{it.name}::main();\n'
        compile_one("all.cpp", source + "}\n", "c++", "-w", "-std=c++17", "-pthread")
    else:
        source = "".join(f"mod my_{it.name} {{\n{it.source}\n}}\n" for it in programs)
        source = source.replace("fn main", "pub fn main")
        source += "fn main() { match std::env::args().nth(1).unwrap().as_str() {\n"
        source += "".join(f'"{it.name}" => my_{it.name}::main(),\n' for it in programs)
        options = ["--edition=2021", "-Awarnings", "-Cstrip=symbols"]
        compile_one("all.rs", source + "_ => {} } }\n", "rustc", *options)


def bare_difference(program, submission):
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(submission, f"{scratch}/copy")
        hides_input = "hides-input" in program.options
        try:
            code = bare_terminal.play(program.command, folder, program.dialogue, hides_input)
        except bare_terminal.Differs as screen:
            return f"{program.name} shows this on a bare terminal:\n{screen}"
    if code != int(program.options.get("exit", 0)):
        return f"{program.name} ends with {code} on a bare terminal"
    return None


def graded_differences(gradeline, programs, submission, options):
    tests = []
    for program in programs:
        test = {"id": program.name, "run": program.command, "dialogue": program.dialogue}
        keys = ["think"] if "fails" in program.options else ["think", "exit"]
        tests.append({**test, **{k: program.options[k] for k in keys if k in program.options}})
    assignment = submission.with_name("assignment.yaml")
    assignment.write_text(json.dumps({"version": 1, "tests": tests}, ensure_ascii=False))
    command = [gradeline, "grade", assignment, submission, "--format=json", *options]
    variables = {**os.environ, "GRADELINE_ALWAYS_WARM": "1"}
    output = subprocess.run(command, stdout=subprocess.PIPE, env=variables, check=False).stdout
    results = json.loads(output)["submissions"][0]["tests"]
    assert len(results) == len(programs)
    for program, result in zip(programs, results):
        wanted, reason = ("passed", None), result.get("reason") or {}
        for option, status in [("fails", "failed"), ("review", "blocked")]:
            if option in program.options:
                wanted = (status, program.options[option])
        if (result["status"], reason.get("kind")) != wanted:
            yield f"{program.name} is {result['status']}, not {wanted}: {reason} {options}"


def read(file):
    return [Program(text) for text in re.split(r"(?m)^=== ", file.read_text())[1:]]


def main(gradeline, file, *names):
    programs = [it for it in read(Path(file)) if it.name in names or not names]
    assert programs
    with tempfile.TemporaryDirectory() as scratch:
        submission = Path(scratch, "ada")
        submission.mkdir()
        build(Path(file).stem, programs, submission)
        with ThreadPoolExecutor(4) as pool:
            bare = pool.map(lambda program: bare_difference(program, submission), programs)
            differences = [difference for difference in bare if difference]
        for options in [], ["--cold"]:
            differences += graded_differences(gradeline, programs, submission, options)
    sys.exit("\n\n".join(differences) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
