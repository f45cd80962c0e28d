//! Tests of `stacks`.
