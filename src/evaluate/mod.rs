//! How near a profile comes to a fresh one.
