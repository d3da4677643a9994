//! From a table's subject to its rows.

use crate::call_tree::{Direction, Unfolding, call_tree};
use crate::listing::Listing;
use crate::{cursor, devices, messages, procedures, ranks};
use rankline_protocol::questions::Subject;
use rankline_protocol::table::Arrangement;
use rankline_trace::{Pace, Trace};

/// The table as the page shows it.
pub async fn listing(trace: &Trace, subject: &Subject, arrangement: &Arrangement, pace: &Pace) -> Listing {
    list(trace, subject, arrangement, Unfolding::AsChosen, pace).await
}

/// The table for export, which has the rows of closed branches too.
pub async fn full_listing(trace: &Trace, subject: &Subject, arrangement: &Arrangement, pace: &Pace) -> Listing {
    list(trace, subject, arrangement, Unfolding::ForExport, pace).await
}

async fn list(trace: &Trace, subject: &Subject, arranged: &Arrangement, unfolding: Unfolding, pace: &Pace) -> Listing {
    match subject {
        Subject::Procedures(scope) => Listing::new(trace, procedures::each(trace, scope, pace).await, arranged),
        Subject::Groups(scope) => Listing::new(trace, procedures::by_group(trace, scope, pace).await, arranged),
        Subject::CallTree(scope) => call_tree(trace, scope, Direction::TopDown, arranged, unfolding, pace).await,
        Subject::Callers(scope) => call_tree(trace, scope, Direction::BottomUp, arranged, unfolding, pace).await,
        Subject::RankTimes(scope, only) => {
            Listing::new(trace, ranks::times(trace, scope, only.as_deref(), pace).await, arranged)
        }
        Subject::Imbalance(scope) => Listing::new(trace, ranks::imbalance(trace, scope, pace).await, arranged),
        Subject::Pairs(scope) => Listing::new(trace, messages::pairs(trace, scope, pace).await, arranged),
        Subject::Unmatched(scope) => Listing::new(trace, messages::unmatched(trace, scope, pace).await, arranged),
        Subject::Stacks(tracks, time) => {
            Listing::new(trace, cursor::stacks(trace, tracks, *time, pace).await, arranged)
        }
        Subject::InFlight(tracks, time) => {
            Listing::new(trace, cursor::in_flight(trace, tracks, *time, pace).await, arranged)
        }
        Subject::Readings(tracks, time) => Listing::new(trace, cursor::readings(trace, tracks, *time), arranged),
        Subject::Devices(scope) => Listing::new(trace, devices::device_times(trace, scope, pace).await, arranged),
        Subject::IdleStreams(scope) => Listing::new(trace, devices::idle_streams(trace, scope, pace).await, arranged),
        Subject::Given(table) => Listing::given(table.clone(), arranged),
    }
}
