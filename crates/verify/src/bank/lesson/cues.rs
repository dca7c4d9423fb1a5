//! What the prose around a fence says of it. The words are English: with any others, an output is
//! still compared, but is never updated.

use std::sync::LazyLock;

use regex::Regex;

use crate::patterns::pattern;

macro_rules! cue {
    ($(#[$about:meta])* $name:ident, $text:literal) => {
        $(#[$about])*
        pub(super) fn $name(text: &str) -> bool {
            static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(concat!("(?ix-u)", $text)));
            !text.is_empty() && PATTERN.is_match(text)
        }
    };
}

cue!(
    /// A whole line such as `Output:` or `This prints:`.
    is_label,
    r"^(?u:\W)*((the\ |its\ )?(output|result)(\ is)?|(this|it|which)\ (prints|outputs))(?u:\W)*$"
);

cue!(
    /// Prose that ends by announcing output, as in `which gives`.
    announces_output,
    r"\b(gives?|giving|prints?|printed|printing|outputs?|produces?|returns?|shows?|displays?|yields?
        |see|get|results?)
      (\ (is|in|us|you|out|this|the|following|output|will|should|would|be|as|follows|looks?|like))*
      (?u:\W)*$"
);

cue!(
    /// A heading, or a line that stands for one.
    is_solution,
    r"^(?u:\W)*(<\w+>\ *)*((admonition|dropdown|tab|tab-item|toggle|success|note)(?u:\W)+)?
      ((show|see|the|click\ for)\ )*(solution|answer)s?\b(\ (to|for)\b(?u:.)*|(?u:[^a-zA-Z])*(</\w+>\ *)*)$"
);

cue!(
    is_exercise,
    r"^(?u:\W)*((coding|practice|programming)\ )?(exercise|challenge|task|problem|quiz|question|homework|your\ turn)s?\b"
);

cue!(
    /// Prose that asks the reader for code, so that the output below it is a target.
    sets_task,
    r"(^|[.!?:]\s+|\d[.)]\s+|[-*]\s+)(now,?\ |then,?\ )?
      (fix|fill\ in|complete|modify|change|rewrite|correct|debug|edit|extend|adapt|rearrange|write|make|implement)\b
      |\byour\ (own\ )?(program|code|function|solution|script|answer)\b
      |\b(desired|target)\ (output|result)"
);

cue!(
    /// Prose above code that says that the code does not yet do what follows it.
    introduces_task,
    r"(^|[.!?:]\s+|\d[.)]\s+|[-*]\s+)
      (fix|fill\ in|complete|modify|change|rewrite|correct|debug|edit|extend|adapt|rearrange)\b
      (?u:[^.:])*\b(so\ that|so\ it|until|should|to\ (print|produce|get|give|match))\b"
);

cue!(
    asks_for_output,
    r"\bwhat\b(?u:[^.?])*\b(print|printed|prints|output|result|display|displayed|happens?)\b(?u:[^.?])*\?"
);

cue!(
    /// The output below is of other code than that above, or is only a sample.
    is_hypothetical,
    r"\bhad\ (we|you)\b|\bif\ (we|you|it)\ (had|were|change|changed|replace|remove|forget|omit|use|used)\b
      |\b(instead|otherwise|something\ like|similar\ to|(may|will|might)\ (vary|differ)|python\ 2)\b"
);

cue!(
    /// A sentence that says that the block below it does not give the output shown, as it stands.
    is_not_as_shown,
    r"\bif\b(?u:.)*\bwere\ to\b(?u:.)*\bwould\b
      |\b(after|once)\ ((you|we)('ve|\ have)?\ )?(fix|correct|mend)(ing|ed)?\b
      |\b(output|result|number|value|path)s?\ (may|will|might)\ (vary|differ|be\ different)\b"
);

cue!(
    supposes,
    r"\b(suppose|supposing|assume|assumes|assuming|imagine|pretend|let's\ say|say\ (that\ )?(you|we))\b"
);

cue!(is_already_there, r"\balready\b");

cue!(
    /// A sentence that gives the block below it as the whole of a file.
    dictates_file,
    r"\b(create|save|saved|put|called|named|contents?|contains?|containing)\b|^(?u:\W)*(file(?u:\W)+)?\w+\.py(?u:\W)*$"
);

cue!(is_conditional, r"\b(would|if|had|when|might|could|otherwise|instead)\b");

cue!(
    /// Code that the reader is to finish.
    has_placeholder,
    r#"\#(?u:.)*\b(your\ (code|solution|answer|turn)|code\ goes\ here|todo|fill\ in|fix\ ?me)\b
      |(?m:^def\ (?u:.)*:\n(\s+("{3}(?u:[^"])*"{3}|\#(?u:.)*)\n)*\s+(pass\b|\.\.\.|raise\ NotImplementedError))"#
);

cue!(
    /// More code, or a command, where output might have been.
    looks_like_code,
    r"(?m)^\s*(\$\ |(pip3?|python3?|conda|uv|import|def|class)\ |from\ [\w.]+\ import\ |print\()"
);
