//! The page's logic, tested without a browser.

mod comparing;
mod dropping;
mod kept_links;
mod links;
mod update;
