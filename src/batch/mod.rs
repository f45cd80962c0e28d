//! The nightly run over a fleet.
