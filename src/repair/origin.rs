//! The `profile-origin` of a repair. To llvm-bolt a repaired profile looks fresh, so the header must say what it is.

use crate::profile::Header;
use crate::support::sorted_set;

const PREFIX: &str = "repaired by profmatch from build ";

/// How a profile came to be, if it was not recorded on the binary that it fits.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// The builds that the counts were recorded on.
    pub builds: String,
    /// How many times the counts have been carried.
    pub repairs: u32,
    /// Of all those repairs.
    pub expected_loss: f64,
    /// The weight as it was first recorded, where the header says.
    pub recorded: Option<u64>,
}

impl Origin {
    /// `None` if the profile is not a repair.
    pub fn of(header: &Header) -> Option<Self> {
        let mut fields = header.origin.strip_prefix(PREFIX)?.split(", ");
        let builds = fields.next()?.to_owned();
        let field = |name: &str| fields.clone().find_map(|field| field.strip_prefix(name));
        let expected_loss = field("expected loss ").and_then(|text| text.parse().ok());
        Some(Self {
            builds,
            repairs: field("repairs ")?.parse().ok()?,
            expected_loss: expected_loss.filter(|loss| (0.0..=1.0).contains(loss)).unwrap_or(0.0),
            recorded: field("recorded weight ").and_then(|text| text.parse().ok()),
        })
    }

    /// After one more carry, which counts as a repair unless the profile fitted as it was.
    pub(super) fn after(header: &Header, build_id: Option<String>, fitted: bool) -> Option<Self> {
        let builds = header.build_id.clone().or(build_id).unwrap_or("unknown".into());
        let before = Self::of(header).unwrap_or(Self { builds, repairs: 0, expected_loss: 0.0, recorded: None });
        Some(Self { repairs: before.repairs.saturating_add(u32::from(!fitted)), ..before })
            .filter(|after| after.repairs > 0)
    }

    pub(super) fn merge(self, other: Self) -> Self {
        let builds = sorted_set(self.builds.split(" and ").chain(other.builds.split(" and ")).collect()).join(" and ");
        Self { builds, repairs: self.repairs.max(other.repairs), ..self }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{PREFIX}{}, expected loss {:.4}", self.builds, self.expected_loss)?;
        if let Some(recorded) = self.recorded {
            write!(f, ", recorded weight {recorded}")?;
        }
        write!(f, ", repairs {}", self.repairs)
    }
}
