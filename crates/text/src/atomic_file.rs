//! Replaces a file so that a reader, a crash or a full disk sees the old bytes or the new.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes `bytes` to `path`, through a link if it is one, keeping an existing file's mode.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, |output| output.write_all(bytes))
}

/// The same, for content too large to hold in memory.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &fs::File| {
        let mut output = BufWriter::new(file);
        fill(&mut output).and_then(|()| output.flush())
    };
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
        return fill(&fs::File::create(path)?);
    }
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty());
    let draft = tempfile::Builder::new()
        .prefix(".gradeline-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder.unwrap_or(Path::new(".")))?;
    fill(draft.as_file())?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_data()?;
    draft.persist(&target)?;
    Ok(())
}
