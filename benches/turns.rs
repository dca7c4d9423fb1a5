//! What one turn costs.

fn main() {}
