//! Tests of `propeller`.
