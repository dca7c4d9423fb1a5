//! Reads and checks `assignment.yaml`.
