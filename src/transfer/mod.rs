//! Carries counts from old blocks to new ones.
