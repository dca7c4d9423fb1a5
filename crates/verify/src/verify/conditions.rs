//! The things that differ from run to run, and from machine to machine.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Factor {
    Addresses,
    Chance,
    Clock,
    HashSeed,
    Zone,
    Locale,
    Folder,
    Process,
    Host,
}

impl Factor {
    /// In the order they are tried. Addresses can't be held still, so they are ruled out first.
    pub(super) const ALL: [Self; 9] = [
        Self::Addresses,
        Self::Chance,
        Self::Clock,
        Self::HashSeed,
        Self::Zone,
        Self::Locale,
        Self::Folder,
        Self::Process,
        Self::Host,
    ];

    /// The worker's word for it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Addresses => "addresses",
            Self::Chance => "chance",
            Self::Clock => "clock",
            Self::HashSeed => "hash_seed",
            Self::Zone => "zone",
            Self::Locale => "locale",
            Self::Folder => "folder",
            Self::Process => "process",
            Self::Host => "host",
        }
    }

    /// It stays the same on one machine, and differs on the next.
    pub(super) fn is_environment(self) -> bool {
        !matches!(self, Self::Addresses | Self::Chance | Self::Clock | Self::HashSeed)
    }

    /// Only code that imports something can come to depend on it.
    pub(super) fn needs_import(self) -> bool {
        !matches!(self, Self::Addresses | Self::HashSeed | Self::Folder)
    }

    /// How many different settings of it there are.
    pub(super) fn settings(self, seeds: u32) -> u32 {
        match self {
            Self::HashSeed => seeds,
            Self::Addresses | Self::Chance | Self::Clock => 16,
            _ => 5,
        }
    }
}

/// A setting for each factor. 0 is the machine as it is, in UTC.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Conditions {
    settings: [u32; Factor::ALL.len()],
    /// The clock, entropy and process id follow from the settings alone.
    pub is_held: bool,
}

impl Conditions {
    /// The runs after the first, in which everything varies. Few seeds still try every time zone.
    pub(super) fn varied(seeds: u32) -> impl Iterator<Item = Self> {
        (1..seeds.max(Factor::Zone.settings(seeds))).map(move |run| Self {
            settings: Factor::ALL.map(|factor| run % factor.settings(seeds)),
            is_held: false,
        })
    }

    /// Runs that differ in `factor` alone.
    pub(super) fn trying(factor: Factor, seeds: u32) -> impl Iterator<Item = Self> {
        (0..factor.settings(seeds)).map(move |setting| Self {
            settings: Factor::ALL.map(|other| if other == factor { setting } else { 0 }),
            is_held: true,
        })
    }

    /// Runs whose layouts differ need workers of their own: a fork keeps its parent's addresses.
    pub(super) fn layout(&self) -> u32 {
        if self.is_held { self.get(Factor::Addresses) % 2 } else { 0 }
    }

    pub(super) fn get(&self, factor: Factor) -> u32 {
        self.settings[factor as usize]
    }
}
