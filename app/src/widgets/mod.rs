//! Pieces that know nothing of scenarios.

mod dialog;
mod icon;
mod long_table;
mod menu;
mod notice;
mod table;
mod tabs;
mod toast;
mod words;

pub use dialog::Dialog;
pub use icon::{Icon, IconButton};
pub use long_table::{DrawRow, MOST_DRAWN_ROWS, long_table};
pub use menu::{Menu, MenuItem};
pub use notice::notice;
pub use table::table;
pub use tabs::{TabList, TabPanel, Tabs};
pub use toast::{Toast, Toaster};
pub use words::{breakable, count, list_with_more, prose};
