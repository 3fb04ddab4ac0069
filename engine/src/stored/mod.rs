//! The formats that users keep: links, files and saves.
