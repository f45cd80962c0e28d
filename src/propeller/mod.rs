//! Propeller cluster files: reading, checking, building and repairing them.
