//! The `profile-origin` of a repair. To llvm-bolt a repaired profile looks fresh, so the header must say what it is.

use crate::profile::Header;

const PREFIX: &str = "repaired by profmatch from build ";

/// How a profile came to be, if it was not recorded on the binary that it fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The builds that the counts were recorded on.
    pub builds: String,
    /// How many times the counts have been carried.
    pub repairs: u32,
}

impl Origin {
    /// `None` if the profile is not a repair.
    pub fn of(header: &Header) -> Option<Self> {
        let (builds, repairs) = header.origin.strip_prefix(PREFIX)?.rsplit_once(", repairs ")?;
        Some(Self { builds: builds.to_owned(), repairs: repairs.parse().ok()? })
    }

    /// After one more carry, which counts as a repair unless the profile fitted as it was.
    pub(super) fn after(header: &Header, build_id: Option<String>, fitted: bool) -> Option<Self> {
        let recorded = || Self { builds: header.build_id.clone().or(build_id).unwrap_or("unknown".into()), repairs: 0 };
        let before = Self::of(header).unwrap_or_else(recorded);
        Some(Self { repairs: before.repairs.saturating_add(u32::from(!fitted)), ..before })
            .filter(|after| after.repairs > 0)
    }

    pub(super) fn merge(self, other: Self) -> Self {
        let mut builds: Vec<_> = self.builds.split(" and ").chain(other.builds.split(" and ")).collect();
        builds.sort_unstable();
        builds.dedup();
        Self { builds: builds.join(" and "), repairs: self.repairs.max(other.repairs) }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{PREFIX}{}, repairs {}", self.builds, self.repairs)
    }
}
