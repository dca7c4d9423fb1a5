//! Reads YAML within fixed limits: into serde types, or into a tree that remembers where each
//! value stands, so that every mistake in a hand-written file can be shown at once.

mod document;
mod edit;
mod parse;
mod reader;

pub use document::{Document, Problem};
pub use edit::{is_plain, quoted};
pub use parse::{Limits, Stop, documents};
pub use reader::{Fields, Reader};
use serde::de::DeserializeOwned;

pub use crate::tree::{Node, Style, Value};

/// The most that a YAML text may hold, with its aliases written out.
const MAX_BYTES: usize = 16 << 20;
const MAX_NODES: usize = 1_000_000;
const MAX_DEPTH: usize = 32;

/// Reads one document into `T`. Only `true` and `false` are booleans: `yes` and `no` are answers.
/// An error is one line that says where.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    let mut budget = serde_saphyr::Budget::default();
    budget.max_depth = MAX_DEPTH;
    budget.max_nodes = MAX_NODES;
    budget.max_events = 2 * MAX_NODES;
    budget.max_total_scalar_bytes = MAX_BYTES;
    let options = serde_saphyr::options! {
        budget: Some(budget),
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| error.to_string())
}

fn too_large() -> String {
    format!("this YAML is larger than the limit of {} MB", MAX_BYTES >> 20)
}

#[cfg(test)]
mod tests;
