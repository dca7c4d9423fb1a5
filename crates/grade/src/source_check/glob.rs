//! File patterns, as a shell's: `*`, `?`, `[ab]`, `{a,b}`, and `**` for any folders.

use globset::{Error, GlobBuilder, GlobSet};

/// Matches relative paths. Case is ignored, as students vary it, and a folder's name means all
/// that is in it.
pub(crate) fn any_of(globs: &[String]) -> Result<GlobSet, Error> {
    let mut set = GlobSet::builder();
    for glob in globs {
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        // A shell would read `**.py` as `*.py`, but whoever writes it means any depth.
        let deep = glob.split('/').map(|part| match part.strip_prefix("**") {
            Some(rest) if !rest.is_empty() => format!("**/*{rest}"),
            _ => part.to_owned(),
        });
        let glob = deep.collect::<Vec<_>>().join("/");
        for pattern in [format!("{glob}/**"), glob] {
            set.add(
                GlobBuilder::new(&pattern)
                    .case_insensitive(true)
                    .literal_separator(true)
                    .build()?,
            );
        }
    }
    set.build()
}
