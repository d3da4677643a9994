//! All that comes before a trace is on screen: taking files, following links, loading, and saying why that failed.

mod drop_notices;
mod drop_zone;
mod folders;
mod follow;
mod link_screens;
mod listing;
mod load;
mod progress_screen;
mod runs;
mod sample_cards;
mod served;
mod start_screen;
mod survey;

pub use drop_notices::DropNotices;
pub use drop_zone::{DropZone, choose_files, choose_folder};
pub use follow::{follow_link, source_of_link};
pub use link_screens::{OtherFilesNotice, ReplacedNotice};
pub use listing::{files_of, list};
pub use load::read_and_recognise;
pub use progress_screen::{Loading, fraction_done};
pub use runs::{RunChooser, RunTitle};
pub use served::{ServedRunsButton, open_served};
pub use start_screen::StartScreen;
pub use survey::cause_of;
