//! Reads text however it was saved, and writes it back the same way.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    has_bom: bool,
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as cp1252.
/// Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> (String, Encoding) {
    let (charset, bom_length) =
        encoding_rs::Encoding::for_bom(bytes).unwrap_or_else(|| (guess_charset(bytes), 0));
    let (text, _) = charset.decode_without_bom_handling(&bytes[bom_length..]);
    let has_bom = bom_length > 0;
    (text.into_owned(), Encoding { charset, has_bom })
}

fn guess_charset(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

impl Encoding {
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
    fn a_character_outside_cp1252_is_refused() {
        assert_eq!(decode(b"n\xe9").1.encode("✓"), None);
    }
}
