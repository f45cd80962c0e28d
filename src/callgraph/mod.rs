//! The weighted call graph, and function orders made from it.
