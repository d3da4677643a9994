//! What a trace is, the [`Builder`] that makes one, and its time index. Knows no format and no browser.

mod builder;
mod calls;
mod clocks;
pub mod cores;
mod counter;
mod details;
mod ids;
mod launches;
pub mod limits;
mod messages;
mod names;
mod pace;
mod path_nesting;
mod paths;
mod procedure;
mod records;
mod role;
#[cfg(not(target_family = "wasm"))]
mod rows;
mod stored;
mod synchronisation;
mod time;
mod trace;
mod track;

#[cfg(not(target_family = "wasm"))]
pub use builder::Outlet;
pub use builder::{Builder, Renumbering, SendId};
pub use calls::{Calls, Interval, Intervals, Piece, ProcedureTotal, Share, Stretch, Total, Totals};
pub use clocks::{ClockCorrection, Clocks};
pub use counter::{Counter, Series};
pub use details::{Details, Value};
pub use ids::{CollectiveId, CommunicatorId, CounterId, DetailsId, MessageId, PathId, ProcedureId, TextId, TrackId};
pub use launches::{Launch, Launches};
pub use messages::{Channel, Message, MessageEnd, Messages, Receipt, Side};
pub use pace::Pace;
pub use path_nesting::PathNesting;
pub use paths::CallPaths;
pub use procedure::{Procedure, Rgb};
pub use records::{RawRecord, RecordField, RecordPage, RecordType};
pub use role::{Operation, Paradigm, Pattern, Role};
#[cfg(not(target_family = "wasm"))]
pub use rows::{CallRow, EndRow, Partner, RankThread, Rows};
pub use stored::{Cell, PreviewSet, StoredPreview, StoredTable, StoredTotal};
pub use synchronisation::{SyncEvent, SyncRecord};
pub use time::{Nanos, TimeRange, nanos_from_seconds, seconds};
pub use trace::{About, Aspect, Collective, Communicator, Origin, Property, Trace};
pub use track::{Gap, Instant, Note, Place, Track, TrackKey, TrackKind};
