//! The Parquet tables.
