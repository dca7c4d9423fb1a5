//! Turns IPython's common magics into plain Python.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::block::{Block, Skip};
use super::python::outside_text;
use crate::patterns::{is_listed, pattern};

/// These change only how things look, or install what must be there already.
const HARMLESS: &str = "matplotlib config load_ext reload_ext unload_ext autoreload aimport xmode \
    colors pdb autosave gui automagic autoawait";

/// These print something that is not the code's doing, and change no variable.
const REPORTING: &str = "pip conda mamba uv who whos who_ls history hist lsmagic magic quickref pinfo \
    pinfo2 pdoc pdef psource pwd ls cat timeit memit watermark";

/// The rest of those that come with IPython.
const OTHERS: &str = "alias alias_magic autocall bash bookmark cd clear code_wrap connect_info cp debug \
    dhist dirs doctest_mode edit env html javascript js killbgscripts latex less load loadpy logoff \
    logon logstart logstate logstop macro man markdown micromamba mkdir more mv notebook page pastebin \
    perl pfile popd pprint precision psearch pushd pycat pylab pypy python python2 python3 qtconsole \
    recall rehashx rep rerun reset reset_selective rm rmdir ruby run save sc script set_env sh store svg \
    sx system tb unalias xdel capture writefile file time prun";

static LINE_MAGIC: LazyLock<Regex> = LazyLock::new(|| {
    let magic = r"^([ \t]*)(\w+ *= *)?(?:%%?([a-zA-Z]{2}\w*)|!([\w./ ]))(.*)";
    outside_text(&format!(r"{magic}|^[\w.]+\?\??$|^\?\??[\w.]+$"))
});

static TIMING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(CPU times:|Wall time:) .*\n?"));

/// Keeps each line of Python on its line. A block with a magic that we can't run is skipped.
pub(super) fn translate(block: &mut Block) {
    if !block.code.contains(['%', '!', '?']) {
        return;
    }
    let mut code = std::mem::take(&mut block.code);
    if let Some(rest) = code.trim_start().strip_prefix("%%") {
        let (first, body) = rest.split_once('\n').unwrap_or((rest, ""));
        let (name, argument) = first.trim().split_once(' ').unwrap_or((first.trim(), ""));
        let above = "\n".repeat(code[..code.len() - body.len()].matches('\n').count());
        code = match name {
            "time" => above + body,
            "timeit" | "prun" | "capture" if !(name == "capture" && has_word(argument)) => {
                block.is_run_only = true;
                // What is timed has variables of its own.
                if name == "timeit" { above } else { above + body }
            }
            "writefile" | "file" => {
                let path = argument.trim_start_matches("-a ").trim().trim_matches(['"', '\'']);
                let mode = if argument.starts_with("-a ") { "a" } else { "w" };
                let [path, text] = [path, &format!("{}\n", body.trim_end())].map(literal);
                block.is_run_only = true;
                block.code = format!(
                    "with open({path}, '{mode}', encoding='utf-8') as __file:\n __file.write({text})\n\
                     __import__('importlib').invalidate_caches()\n"
                );
                return;
            }
            _ => {
                block.skip.get_or_insert(why_not(name));
                block.code = code;
                return;
            }
        };
    }
    let translated = LINE_MAGIC.replace_all(&code, |found: &Captures| match found.get(1) {
        Some(_) => line_magic(found, block),
        None => found[0].to_owned(),
    });
    block.code = translated.into_owned();
}

fn line_magic(found: &Captures, block: &mut Block) -> String {
    let [indent, target, name, shell, argument] =
        [2, 3, 4, 5, 6].map(|group| found.get(group).map_or("", |text| text.as_str()));
    let command = format!("{shell}{argument}");
    let installs = name.is_empty() && command.trim_start().starts_with("pip ");
    let argument = argument.trim();
    let word = literal(argument.trim_matches(['"', '\'']));
    let is_one_word = !argument.is_empty() && !argument.contains([' ', '$', '{']);
    let python = match name {
        "time" => argument.to_owned(),
        _ if !target.is_empty() => {
            block.skip.get_or_insert(if name.is_empty() { Skip::NotPython } else { why_not(name) });
            "None".into()
        }
        _ if is_listed(HARMLESS, name) => "pass".into(),
        "run" if is_one_word && !argument.ends_with(".ipynb") => {
            let path = literal(&format!("{}.py", argument.trim_end_matches(".py")));
            format!("exec(compile(open({path}, 'rb').read(), {path}, 'exec'))")
        }
        _ => {
            let python = match (name, argument.split_once(['=', ' '])) {
                ("cd", _) if is_one_word => format!("__import__('os').chdir({word})"),
                ("env" | "set_env", Some((key, value))) => {
                    format!("__import__('os').environ[{}] = {}", literal(key), literal(value))
                }
                ("prun", _) if !argument.starts_with('-') => argument.to_owned(),
                _ if installs || is_listed(REPORTING, name) => "pass".into(),
                _ => {
                    let why = if name.is_empty() { Skip::NotPython } else { why_not(name) };
                    block.skip.get_or_insert(why);
                    "pass".into()
                }
            };
            block.is_run_only |= block.skip.is_none();
            python
        }
    };
    format!("{indent}{target}{python}")
}

/// Takes what `%time` prints out of a block's stored output, which can then not be written back.
pub(super) fn drop_timings(block: &mut Block) {
    let printed = block.claim.as_mut().and_then(|claim| claim.printed.as_mut());
    let is_timed = |printed: &&mut String| printed.contains("Wall time: ");
    if let Some(printed) = printed.filter(is_timed).filter(|_| !block.code.contains("Wall time")) {
        *printed = TIMING.replace_all(printed, "").into_owned();
        block.is_protected = true;
    }
}

fn why_not(name: &str) -> Skip {
    let is_known =
        [HARMLESS, REPORTING, OTHERS].iter().any(|list| is_listed(list, &name.to_lowercase()));
    if is_known || name == "!" { Skip::NotPython } else { Skip::UnknownMagic }
}

/// Whether there is more than options.
fn has_word(argument: &str) -> bool {
    argument.split_whitespace().any(|word| !word.starts_with('-'))
}

/// A string of JSON is one of Python too.
fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
