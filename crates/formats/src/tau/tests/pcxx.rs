//! What only pC++ writes.

use super::made::{MAIN, bytes, files, init, instants, layouts};
use crate::testing::{assert_warns, details, figures, messages, open, recorded};
use rankline_writers::tau::{CLOSE, packed};

#[test]
fn pcxx_events_show_their_parameters_but_not_the_bookkeeping() {
    let trace = open(&recorded("tau-pcxx-static-synthetic")).unwrap();
    assert!(details(&trace, 0, "Barrier")[0].starts_with("sequence: "));
    assert_eq!(instants(&trace)[..2], ["TimerClear (timer: 2)", "Timer2Start ()"]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_pcxx_message_runs_from_the_peer_to_the_node_that_records_it() {
    let edf = "3\n1 RUNTIME -7 Fetch-Start\n2 RUNTIME -8 Fetch-End\n3 - 0 Tick\n".into();
    let records = [(3, (1, 0), 0, 1), (1, MAIN, packed(1, 4, 64), 5), (2, MAIN, packed(1, 4, 64), 9)];
    let [message] = messages(&open(&files(edf, &records)).unwrap())[..] else { panic!() };
    assert_eq!(message.from.0, 1);
    assert_eq!(message.to.0, 0);
    assert_eq!(message.bytes, Some(64));
}

#[test]
fn an_ariadne_record_is_an_instant() {
    let access = 7 << 32 | 3 << 22 | 9 << 12 | 2 << 8 | 5;
    let trace = open(&files("1\n900 - 0 Access packed\n".into(), &[(900, MAIN, access, 5)])).unwrap();
    assert_eq!(instants(&trace), [format!("Access (packed: {access})")]);
}

#[test]
fn the_payload_of_a_long_event_invents_nothing() {
    let payloads: [&[u8]; 4] =
        [b"a message of some length, in three records", b"hi", &[0; 30], &[0, 0, 0, 1, 0, 0, 0, 2]];
    for (layout, payload) in layouts().filter(|layout| layout.size != 24).flat_map(|one| payloads.map(|it| (one, it))) {
        const LATER: u64 = 5_000_000;
        let mut trc = bytes(layout, &[init(MAIN, LATER), (1, MAIN, 0, LATER), (7, MAIN, payload.len() as i64, LATER)]);
        for part in payload.chunks(layout.size / 4 * 3) {
            let mut record = bytes(layout, &[(60006, MAIN, 0, LATER)]);
            record[2..2 + layout.size / 4 * 3].fill(0);
            record[2..2 + part.len()].copy_from_slice(part);
            trc.extend(record);
        }
        trc.extend(bytes(layout, &[(7, MAIN, 0, LATER + 5), (2, MAIN, 0, LATER + 9), (CLOSE, MAIN, 0, LATER + 10)]));
        let edf = "3\n1 USER 1 main-Entry\n2 USER -9 main-Exit\n7 - 0 Note\n";
        let trace = open(&vec![("a.0000.trc".into(), trc), ("a.edf".into(), edf.into())]).unwrap();
        assert_eq!((trace.tracks.len(), trace.span, instants(&trace).len()), (1, 10_000, 2), "{layout:?} {payload:?}");
        assert_eq!(figures(&trace).procedures["main"].1, 9000);
        assert_warns(&trace, "long events");
    }
}
