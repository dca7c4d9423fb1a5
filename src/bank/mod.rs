//! Reads, rewrites and exports each snippet format.
