//! Pieces that know nothing of scenarios.

mod checkbox;
mod command;
mod dialog;
mod diff;
mod icon;
mod keyed_list;
mod long_table;
mod menu;
mod notice;
mod resizable_pane;
mod table;
mod tabs;
mod toast;
mod words;

pub use checkbox::checkbox;
pub use command::command;
pub use dialog::Dialog;
pub use diff::diff;
pub use icon::{Icon, IconButton};
pub use keyed_list::KeyedList;
pub use long_table::{MOST_DRAWN_ROWS, long_table};
pub use menu::{Menu, MenuGroup, MenuItem};
pub use notice::{notice, severity_name};
pub use resizable_pane::{PaneSide, ResizablePane};
pub use table::table;
pub use tabs::{Tab, TabList, TabPanel};
pub use toast::{Toast, Toaster};
pub use words::{breakable, count, list_with_more, prose};
