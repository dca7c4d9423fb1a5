//! A full room of players on loopback.

fn main() {}
