//! What a comparison forgives: the keys `match`, `tolerance` and `order`.

/// The key `match`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum MatchMode {
    /// CRLF, spaces at the end of a line, and blank lines at the very end.
    #[default]
    Exact,
    /// Also case, spacing, line breaks and punctuation.
    Loose,
}

/// The key `order`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Written,
    /// The lines of a turn may come in any order. A prompt still comes last.
    Any,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Matching {
    pub mode: MatchMode,
    /// By how much a number may differ. With any tolerance, its count of decimals is free.
    pub tolerance: Option<f64>,
    pub order: Order,
}

impl Matching {
    pub(super) fn with_mode(self, mode: MatchMode) -> Self {
        Self { mode, ..self }
    }
}

impl From<MatchMode> for Matching {
    fn from(mode: MatchMode) -> Self {
        Self { mode, ..Self::default() }
    }
}
