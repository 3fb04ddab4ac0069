//! The lesson format, its expected results and challenge goals.
