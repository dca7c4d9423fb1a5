//! Reads a request part by part, in the order that `protocol` gives.

use core::ffi::CStr;

pub struct Request<'a>(pub &'a [u8]);

/// A request that was cut short reads as zeroes and empty texts, on which a later step fails.
impl<'a> Request<'a> {
    pub fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at_checked(count).unwrap_or_default();
        self.0 = rest;
        taken
    }

    pub fn number(&mut self) -> u64 {
        self.bytes(8).first_chunk().map_or(0, |bytes| u64::from_ne_bytes(*bytes))
    }

    pub fn text(&mut self) -> &'a CStr {
        let text = CStr::from_bytes_until_nul(self.0).unwrap_or_default();
        self.bytes(text.count_bytes() + 1);
        text
    }

    /// Fills the start of `pointers` with a list of texts, as `execve` takes it, and gives the rest.
    pub fn list<'b>(&mut self, pointers: &'b mut [usize]) -> (&'b [usize], &'b mut [usize]) {
        let (list, rest) = pointers.split_at_mut(self.number() as usize + 1);
        if let [texts @ .., end] = list {
            texts.fill_with(|| self.text().as_ptr().expose_provenance());
            *end = 0;
        }
        (list, rest)
    }
}
