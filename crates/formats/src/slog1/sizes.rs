//! IBM's tools give a message's size as an argument of the state that sends it, and not with its arrow.

use rankline_trace::{Builder, Message, TimeRange, TrackId};

/// The label of that argument.
pub(super) const SIZE_SENT: &str = "msgSizeSent";

/// Holds the arrows back until all states are known.
#[derive(Default)]
pub(super) struct SentSizes {
    pub sends: Vec<Send>,
    pub arrows: Vec<Message>,
}

pub(super) struct Send {
    pub track: TrackId,
    pub range: TimeRange,
    pub bytes: u64,
}

impl SentSizes {
    /// An arrow gets the size of the state in which it leaves, unless another arrow leaves in that state too.
    pub fn add_messages(mut self, builder: &mut Builder) {
        self.arrows.sort_by_key(|arrow| (arrow.from, arrow.sent));
        for Send { track, range, bytes } in self.sends {
            let first = self.arrows.partition_point(|arrow| (arrow.from, arrow.sent) < (track, range.start));
            let end = self.arrows.partition_point(|arrow| (arrow.from, arrow.sent) <= (track, range.end));
            if let Some([only]) = self.arrows.get_mut(first..end) {
                only.bytes = Some(bytes);
            }
        }
        for arrow in self.arrows {
            builder.message(arrow);
        }
    }
}

#[test]
fn an_arrow_takes_the_size_of_its_state_unless_it_shares_that() {
    let mut builder = Builder::new();
    let track = builder.track(Default::default());
    let arrow = |sent| Message {
        from: track,
        to: track,
        sent,
        received: 99,
        tag: None,
        bytes: None,
        posted: None,
        send_completed: None,
    };
    let send = |start, bytes| Send { track, range: TimeRange::new(start, start + 9), bytes };
    SentSizes { sends: vec![send(0, 64), send(20, 8)], arrows: [25, 0, 21, 50].map(arrow).into() }
        .add_messages(&mut builder);
    let trace = builder.finish().unwrap();
    let sizes: Vec<_> = trace.messages.sent_by(track, trace.range()).map(|(_, message)| message.bytes).collect();
    assert_eq!(sizes, [Some(64), None, None, None]);
}
