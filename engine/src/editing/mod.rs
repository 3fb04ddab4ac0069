mod edit;
pub use edit::*;
