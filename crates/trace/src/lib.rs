//! What a trace is, the [`Builder`] that makes one, and its time index. Knows no format and no browser.

mod apart;
mod builder;
mod calls;
mod counter;
mod details;
mod ids;
pub mod limits;
mod messages;
mod order;
mod pace;
mod paths;
mod procedure;
mod records;
mod role;
mod stored;
mod time;
mod trace;
mod track;

pub use apart::apart;
pub use builder::{Builder, SendId};
pub use calls::{Calls, Interval, Intervals, ProcedureTotal, Share, Stretch, Total, Totals};
pub use counter::{Counter, Series};
pub use details::{Details, Value};
pub use ids::{CollectiveId, CommunicatorId, CounterId, DetailsId, MessageId, PathId, ProcedureId, TextId, TrackId};
pub use messages::{Channel, Message, MessageEnd, Messages, Receipt, Side};
pub use order::Order;
pub use pace::Pace;
pub use paths::CallPaths;
pub use procedure::{Procedure, Rgb};
pub use records::{RawRecord, RecordField, RecordPage, RecordType};
pub use role::Role;
pub use stored::{Cell, PreviewSet, StoredPreview, StoredTable, StoredTotal};
pub use time::{Nanos, TimeRange, nanos_from_seconds, seconds};
pub use trace::{About, Aspect, Collective, Communicator, Origin, Property, Trace};
pub use track::{Gap, Instant, Note, Track, TrackKey};
