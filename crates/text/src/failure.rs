//! Why a command could not do its job. A student's crash is a result, never one of these.

/// A fault that stops a command, sorted by whose it is.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    /// Wrong usage, or a file that we can't accept.
    #[error("{0}")]
    Input(String),
    /// Our own fault or the machine's.
    #[error("{0}")]
    Machine(String),
}
