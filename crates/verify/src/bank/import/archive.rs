//! The zip files that hold a workbook or a QTI package. Nothing is written to disk.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

const MAX_UNPACKED_MEGABYTES: u64 = 256;
const MAX_FILES: usize = 20_000;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Whether a zip file says that it holds a course's material. Most are something else.
pub(in crate::bank) fn is_package(path: &Path) -> bool {
    let archive = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    archive.is_some_and(|archive| archive.index_for_name("imsmanifest.xml").is_some())
}

/// Opens an archive, once it is known to unpack within the limits. It may lie about its sizes.
pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MAX_FILES {
        return Err(format!("it holds more than {MAX_FILES} files"));
    }
    let mut left = MAX_UNPACKED_MEGABYTES << 20;
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).map_err(damaged)?.take(left + 1);
        let size = io::copy(&mut file, &mut io::sink()).map_err(damaged)?;
        let too_large = || format!("it unpacks to over {MAX_UNPACKED_MEGABYTES} MB; split it up");
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(archive)
}

/// The name and text of each XML file.
pub(super) fn xml_files(bytes: &[u8]) -> Result<Vec<(String, String)>, String> {
    let (mut archive, mut files) = (open(bytes)?, Vec::new());
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        // Canvas keeps a course's question banks as .qti, and macOS adds a folder of its own.
        let is_xml = [".xml", ".qti"].iter().any(|end| name.to_lowercase().ends_with(end));
        if is_xml && !name.starts_with("__MACOSX") {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(damaged)?;
            files.push((name, gradeline_text::decode(&bytes).0));
        }
    }
    Ok(files)
}

pub(super) fn damaged(error: impl std::fmt::Display) -> String {
    format!("it is damaged, or is not what its name says: {error}")
}
