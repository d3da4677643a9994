//! Links that releases have made, each with what it must mean. Entries are added to those files, and never changed.

use rankline_protocol::Grouping;
use rankline_protocol::table::{Arrangement, Branch, Sort};
use rankline_protocol::{Arrows, Colouring, Focus, Measure, Search, TimelineSettings, TrackFilter, WaitList};
use rankline_trace::{Clocks, Rgb, TimeRange, TrackKey};
use rankline_view::link::{Link, LocalFiles, Place, view_as_json};
use rankline_view::{ClockChoice, Panel, PanelSettings, PreviewSettings, View};
use serde_json::{Value, json};

const VERSION_1: &str = include_str!("../../../../tests/links/views.json");
const VERSION_2: &str = include_str!("../../../../tests/links/views-2.json");

struct Kept {
    link: Link,
    /// Fields of the view, as the link's own version names them.
    meant: Value,
}

fn kept(file: &str) -> Vec<Kept> {
    let entries: Vec<Value> = serde_json::from_str(file).unwrap();
    let read = |entry: Value| Kept {
        link: Link::read(entry["link"].as_str().unwrap()).unwrap().unwrap(),
        meant: entry["view"].clone(),
    };
    entries.into_iter().map(read).collect()
}

/// Each value that is no object with fields, by its JSON pointer.
fn leaves(value: &Value) -> Vec<(String, Value)> {
    let Some(fields) = value.as_object().filter(|fields| !fields.is_empty()) else {
        return vec![(String::new(), value.clone())];
    };
    let under = |(name, field)| leaves(field).into_iter().map(move |(path, leaf)| (format!("/{name}{path}"), leaf));
    fields.iter().flat_map(under).collect()
}

/// Where version 2 has what version 1 has at `path`, and how it spells that value.
fn in_version_2(path: &str, value: Value) -> (String, Value) {
    if path == "/lens/clock_offsets" {
        return ("/clocks".into(), json!("file"));
    }
    if path.ends_with("/sort/column") {
        return (path.into(), value.as_str().unwrap().to_lowercase().replace(' ', "_").into());
    }
    (path.replace("/lens/clock_offsets/", "/clocks/given/offsets/").replace("/lens/", "/"), value)
}

#[test]
fn links_of_version_1_mean_what_they_meant() {
    for Kept { link, meant } in kept(VERSION_1) {
        let view = view_as_json(&link.view);
        for (path, value) in leaves(&meant) {
            let (path, value) = in_version_2(&path, value);
            assert_eq!(view.pointer(&path), Some(&value), "{path}");
        }
        assert_ne!(link.view.clocks, ClockChoice::Automatic);
        assert_eq!(link.view.timeline.grouping, Grouping::None);
    }
}

#[test]
fn links_of_version_2_mean_what_they_meant() {
    for Kept { link, meant } in kept(VERSION_2) {
        let view = view_as_json(&link.view);
        for (path, value) in leaves(&meant) {
            assert_eq!(view.pointer(&path), Some(&value), "{path}");
        }
    }
}

#[test]
fn kept_links_name_the_places_that_they_named() {
    let names = vec!["events.0.edf".into(), "größe 1.trc".into()];
    let urls = vec!["traces/run.tar.gz".into(), "https://example.org/a?b=c&d".into()];
    let expected = [
        (Place::Sample("ring.slog".into()), None),
        (Place::Local(LocalFiles { names, more: 62, fingerprint: 0x0123_abcd }), Some("run 2".to_owned())),
        (Place::Hosted(urls), None),
    ];
    for file in [VERSION_1, VERSION_2] {
        let places: Vec<_> = kept(file).into_iter().take(3).map(|kept| (kept.link.place, kept.link.run)).collect();
        assert_eq!(places, expected);
    }
}

/// The tests above read a view through the link's own types, and so would miss two fields that those have swapped.
#[test]
fn each_field_of_a_link_reaches_its_own_field_of_the_view() {
    let procedure = "MPI_Send".into();
    let table = Arrangement {
        sort: Some(Sort { column: "calls".into(), descending: true }),
        filter: "mpi".into(),
        branches: vec![(7, true)],
    };
    let expected = View {
        frame: None,
        range: Some(TimeRange::new(1000, 900_000)),
        selection: Some(TimeRange::new(2000, 3000)),
        cursor: Some(2500),
        focus: Some(Focus::Call { track: TrackKey::new(3, 1), range: TimeRange::new(2100, 2200), procedure, nth: 0 }),
        aspect: Some("Piece by piece".into()),
        clocks: ClockChoice::Given(Clocks::from_offsets([(1, -250), (2, 40)])),
        colouring: Colouring { from_file: true, chosen: [("solve".into(), Rgb(1, 2, 3))].into() },
        tracks: TrackFilter { hidden: [TrackKey::new(1, 0), TrackKey::new(4, 2)].into(), text: "0-7".into() },
        search: Search { text: "^MPI_".into(), is_regex: true, at_least: 50 },
        timeline: TimelineSettings {
            hidden_procedures: ["dot".into()].into(),
            highlighted_procedures: ["solve".into()].into(),
            arrows: Arrows::Selection,
            arrows_between: Some(((0, 1), (2, 3))),
            shows_waits: true,
            shows_path: false,
            all_open: Some(false),
            opened: [TrackKey::new(0, 0)].into(),
            closed: [TrackKey::new(2, 0)].into(),
            shows_counters: Some(true),
            groups_threads: true,
            unfolded: [0, 1, 2, 3, 5, 8, 13, 21, 34, 55].into(),
            pinned: [TrackKey::new(3, 1)].into(),
            sorted_by: Some("solve".into()),
            row_height: Some(12.5),
            scroll: 70,
            ..TimelineSettings::default()
        },
        panel: Panel::CallTree,
        panels: PanelSettings {
            tables: [("procedures".into(), table)].into(),
            procedure: Some("solve".into()),
            by_group: true,
            bottom_up: true,
            matrix: Measure::Bytes,
            lists_unmatched: true,
            waits: WaitList::Calls,
            preview: PreviewSettings { as_lines: true, computed: true, hidden: ["dot".into()].into() },
            ..PanelSettings::default()
        },
    };
    assert_eq!(kept(VERSION_2)[1].link.view, expected);
    let timeline = TimelineSettings { grouping: Grouping::None, ..expected.timeline.clone() };
    assert_eq!(kept(VERSION_1)[1].link.view, View { timeline, ..expected });
}

#[test]
fn every_field_of_the_view_is_set_in_a_kept_link() {
    let views: Vec<Value> = kept(VERSION_2).iter().map(|kept| view_as_json(&kept.link.view)).collect();
    for (path, default) in leaves(&view_as_json(&View::default())) {
        let is_set = views.iter().any(|view| view.pointer(&path) != Some(&default));
        assert!(is_set, "add a link that sets {path} to tests/links/views-2.json");
    }
}

#[test]
fn a_branch_keeps_the_key_by_which_links_name_it() {
    assert_eq!(Branch::key(Branch::key(0, "main"), "solve"), crc32fast::hash(b"main\nsolve\n"));
}

#[test]
fn the_samples_that_links_name_never_change() {
    for line in include_str!("../../../../tests/links/samples.txt").lines() {
        let (sum, name) = line.split_once(' ').unwrap();
        let bytes = std::fs::read(format!("{}/../../public/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(format!("{:08x}", crc32fast::hash(&bytes)), sum, "{name}");
    }
}
