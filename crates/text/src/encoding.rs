//! Reads text however it was saved, and writes it back the same way.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_bom: bool,
}

/// Decodes UTF-8, UTF-16 or Windows-1252. Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> (String, Encoding) {
    let (text, charset, _) = unmarked_charset(bytes).decode(bytes);
    let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
    (text.into_owned(), Encoding { charset, has_bom })
}

/// What the bytes are in, unless a byte order mark says otherwise.
///
/// This is a fixed rule because stored assignments must keep their meaning. A statistical detector
/// takes `áéíóú` in Windows-1252 for Hebrew, and a class would fail for it.
fn unmarked_charset(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    match bytes {
        // As YAML and JSON specify it.
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

impl Encoding {
    /// One line for the author of the file `name`, unless it is UTF-8. A single stray byte is
    /// enough to make every other accent in a UTF-8 file read as two characters.
    pub fn warning(self, name: &str) -> Option<String> {
        let charset = self.charset.name();
        (self.charset != UTF_8).then(|| {
            format!("{name} is not UTF-8, and was read as {charset}; save it as UTF-8 to be sure")
        })
    }

    /// The bytes of `text` in this encoding, or `None` if it can't hold some character.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = format!("{}{text}", if self.has_bom { "\u{feff}" } else { "" });
        if self.charset == UTF_16LE {
            Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        } else if self.charset == UTF_16BE {
            Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
        } else {
            let (bytes, _, lossy) = self.charset.encode(&text);
            (!lossy).then(|| bytes.into_owned())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_is_written_back_unchanged() {
        let saved: [&[u8]; 6] = [
            b"n\xc3\xa9\r\n",
            b"\xef\xbb\xbfn\xc3\xa9\r\n",
            b"n\xe9\r\n",
            b"\xff\xfen\0\xe9\0\r\0\n\0",
            b"n\0\xe9\0\r\0\n\0",
            b"\xfe\xff\0n\0\xe9\0\r\0\n",
        ];
        for bytes in saved {
            let (text, encoding) = decode(bytes);
            assert_eq!(text, "né\r\n");
            assert_eq!(encoding.encode(&text).unwrap(), bytes);
        }
    }

    #[test]
    fn one_odd_byte_in_a_short_text_is_windows_1252() {
        for odd in 0xa0..=0xff {
            for (before, after) in [("", ""), ("a", ""), ("", "b\n"), ("x: 20 ", "C\n")] {
                let bytes = [before.as_bytes(), &[odd], after.as_bytes()].concat();
                assert_eq!(decode(&bytes).0, format!("{before}{}{after}", char::from(odd)));
            }
        }
    }

    #[test]
    fn windows_1252_is_never_taken_for_another_alphabet() {
        for text in ["vowels: áéíóú", "ÁÉÍÓÚ", "PIN: ••••", "°°° Müller", "Þórður"]
        {
            assert_eq!(decode(&WINDOWS_1252.encode(text).0).0, text);
        }
    }

    #[test]
    fn only_a_file_that_is_not_utf_8_earns_a_warning() {
        let warning = |bytes| decode(bytes).1.warning("a.yaml");
        for bytes in [&b""[..], b"plain", "20 °C".as_bytes(), b"\xef\xbb\xbfa"] {
            assert_eq!(warning(bytes), None);
        }
        assert!(warning(b"20 \xc2\xb0C # caf\xe9").unwrap().contains("as windows-1252"));
        assert!(warning(b"\xff\xfea\0").unwrap().contains("as UTF-16LE"));
    }

    #[test]
    fn a_character_outside_cp1252_is_refused() {
        assert_eq!(decode(b"n\xe9").1.encode("✓"), None);
    }
}
