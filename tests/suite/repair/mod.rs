//! Tests of `repair`.
