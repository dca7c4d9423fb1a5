//! Room codes, and the secrets that prove who is the host and whose a seat is.

use rand::seq::IndexedRandom;
use sha2::{Digest, Sha256};

/// With no vowels, a code spells no word.
const CODE_LETTERS: &[u8] = b"BCDFGHJKLMNPQRSTVWXZ";
const CODE_LENGTH: usize = 5;
const SECRET_DIGITS: usize = 32;

pub(super) fn new_room_code() -> String {
    let mut rng = rand::rng();
    let letters = (0..CODE_LENGTH).filter_map(|_| CODE_LETTERS.choose(&mut rng));
    letters.map(|letter| char::from(*letter)).collect()
}

pub(super) fn is_room_code(text: &str) -> bool {
    text.len() == CODE_LENGTH && text.bytes().all(|letter| CODE_LETTERS.contains(&letter))
}

pub(super) fn new_secret() -> String {
    format!("{:0SECRET_DIGITS$x}", rand::random::<u128>())
}

pub(super) fn is_secret(text: &str) -> bool {
    text.len() == SECRET_DIGITS && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Compares digests, so that the time taken says nothing about how much of a guess was right.
pub(super) fn matches(guess: &str, secret: &str) -> bool {
    Sha256::digest(guess) == Sha256::digest(secret)
}
