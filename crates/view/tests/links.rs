//! Links: what is written is read back, what was released still opens, and what is wrong is named.

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use proptest::{option, sample};
use rankline_protocol::table::{Arrangement, Branch, Sort};
use rankline_protocol::{Arrows, Focus, Measure, Outline, TimelineSettings, TrackOutline};
use rankline_trace::{Nanos, Rgb, TimeRange, TrackKey};
use rankline_view::link::{self, Link, LinkError, LocalFiles, Place};
use rankline_view::{Panel, View};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SPAN: Nanos = 1 << 55;

fn link_to(view: View) -> Link {
    Link { place: Place::Sample("ring.slog".into()), run: None, view }
}

/// A link with a right checksum around any JSON.
fn forged(json: &[u8]) -> String {
    let text = format!("v=1&sample=ring.slog&view={}", link::pack(json));
    format!("#{text}&sum={:08x}", crc32fast::hash(text.as_bytes()))
}

fn read_forged(json: &Value) -> View {
    Link::read(&forged(json.to_string().as_bytes())).unwrap().unwrap().view
}

fn text() -> impl Strategy<Value = String> + Clone {
    prop_oneof![".{0,12}", "@tracks|@steps|&sum=|%41| +|#"]
}

fn range() -> impl Strategy<Value = TimeRange> {
    (0..SPAN / 4, 10..SPAN / 4).prop_map(|(start, length)| TimeRange::new(start, start + length))
}

fn track() -> impl Strategy<Value = TrackKey> {
    any::<(u32, u32)>().prop_map(|(process, thread)| TrackKey::new(process, thread))
}

fn focus() -> impl Strategy<Value = Focus> {
    (0..3, track(), track(), range(), text(), 0..3_u32).prop_map(|(kind, track, to, range, name, nth)| match kind {
        0 => Focus::Call { track, range, procedure: name, nth },
        1 => Focus::Message { from: track, to, sent: range.end, received: range.start, nth },
        _ => Focus::Instant { track, time: range.start, name, nth },
    })
}

fn arrangement() -> impl Strategy<Value = Arrangement> {
    let sort = (text(), any::<bool>()).prop_map(|(column, descending)| Sort { column, descending });
    (option::of(sort), text(), vec(any::<(u32, bool)>(), 0..4)).prop_map(|(sort, filter, branches)| Arrangement {
        sort,
        filter,
        branches,
    })
}

prop_compose! {
    fn timeline()(
        names in [btree_set(text(), 0..4), btree_set(text(), 0..4)],
        tracks in [btree_set(track(), 0..5), btree_set(track(), 0..5), btree_set(track(), 0..5)],
        arrows in sample::select(&[Arrows::All, Arrows::Selection, Arrows::Off]),
        switches in any::<(bool, Option<bool>, Option<bool>, bool, u32)>(),
        arrows_between in any::<Option<((u32, u32), (u32, u32))>>(),
        (unfolded, sorted_by) in (btree_set(any::<u32>(), 0..20), option::of(text())),
        row_height in option::of(0.01..=TimelineSettings::TALLEST_ROW),
    ) -> TimelineSettings {
        let mut timeline = TimelineSettings { arrows, arrows_between, unfolded, sorted_by, row_height, ..Default::default() };
        [timeline.hidden_procedures, timeline.highlighted_procedures] = names;
        [timeline.opened, timeline.closed, timeline.pinned] = tracks;
        (timeline.shows_waits, timeline.all_open, timeline.shows_counters, timeline.groups_threads, timeline.scroll) = switches;
        timeline
    }
}

prop_compose! {
    fn view()(
        (range, selection, cursor, focus) in (option::of(range()), option::of(range()), option::of(0..SPAN), option::of(focus())),
        presentation in (option::of(text()), btree_map(any::<u32>(), -SPAN..SPAN, 0..4)),
        chosen in btree_map(text(), any::<u32>().prop_map(Rgb::hex), 0..4),
        tracks in (btree_set(track(), 0..5), text()),
        search in (text(), any::<bool>(), 0..SPAN),
        timeline in timeline(),
        panel in sample::select(&[Panel::Procedures, Panel::CallTree, Panel::Waits, Panel::About]),
        tables in (btree_map(text(), arrangement(), 0..3), option::of(text()), btree_set(text(), 0..3)),
        matrix in sample::select(&[Measure::Count, Measure::Bytes, Measure::Flight]),
        switches in any::<[bool; 6]>(),
    ) -> View {
        let mut view = View { range, selection, cursor, focus, timeline, panel, ..View::default() };
        let (panels, colouring) = (&mut view.panels, &mut view.presentation.colouring);
        view.presentation.aspect = presentation.0;
        view.presentation.clocks = rankline_trace::Clocks::from_offsets(presentation.1);
        (view.tracks.hidden, view.tracks.text) = tracks;
        (view.search.text, view.search.is_regex, view.search.at_least) = search;
        (panels.tables, panels.procedure, panels.preview.hidden) = tables;
        (panels.matrix, colouring.chosen) = (matrix, chosen);
        [colouring.from_file, panels.by_group, panels.bottom_up, panels.lists_unmatched, panels.preview.as_lines, panels.preview.computed] = switches;
        view
    }
}

fn link() -> impl Strategy<Value = Link> {
    let place = prop_oneof![
        text().prop_map(Place::Sample),
        vec(text(), 1..4).prop_map(Place::Hosted),
        (vec(text(), 1..14), any::<u32>()).prop_map(|(names, print)| Place::Local(LocalFiles::new(names, print))),
        vec(any::<u8>(), 0..40).prop_map(|bytes| Place::Excerpt(link::pack(&bytes))),
    ];
    (place, option::of(text()), view()).prop_map(|(place, run, view)| Link { place, run, view })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: 128, ..Config::default() })]

    #[test]
    fn any_link_is_read_as_it_was_written(link in link()) {
        let spelled = link.spell();
        prop_assert!(spelled[1..].chars().all(|sign| sign.is_ascii_alphanumeric() || "&=%-_.".contains(sign)));
        prop_assert_eq!(Link::read(&spelled), Ok(Some(link)));
    }

    #[test]
    fn a_link_cut_anywhere_is_called_cut(link in link(), place in any::<sample::Index>()) {
        let spelled = link.spell();
        for length in [2, 3, 4, 2 + place.index(spelled.len() - 2), spelled.len() - 13, spelled.len() - 1] {
            prop_assert_eq!(Link::read(&spelled[..length]), Err(LinkError::Cut));
        }
    }

    #[test]
    fn a_changed_character_is_called_damage(link in link(), place in any::<sample::Index>()) {
        let mut spelled = link.spell();
        let place = "#v=1&".len() + place.index(spelled.len() - "#v=1&&sum=12345678".len());
        spelled.replace_range(place..=place, "~");
        prop_assert_eq!(Link::read(&spelled), Err(LinkError::Damaged));
    }

    #[test]
    fn a_confined_view_lies_within_the_run(times in any::<[Nanos; 5]>(), shift in 0..64, span in 0..2000_i64) {
        let [start, end, from, to, cursor] = times.map(|time| time >> shift);
        let mut view = read_forged(&json!({"range": [start, end], "selection": [from, to], "cursor": cursor}));
        view.confine(span);
        let cursor = view.cursor.map(|time| TimeRange::new(time, time));
        for range in [view.range, view.selection, cursor].into_iter().flatten() {
            prop_assert!(0 <= range.start && range.start <= range.end && range.end <= span);
        }
    }
}

#[test]
fn absurd_values_are_made_harmless() {
    let view = read_forged(&json!({
        "range": [900, 100],
        "focus": {"Call": {"track": [0, 0], "range": [Nanos::MIN, Nanos::MAX], "procedure": "solve"}},
        "search": {"at_least": -5, "text": "é".repeat(100_000)},
        "timeline": {"row_height": 1e30},
    }));
    assert_eq!((view.range, view.focus, view.search.at_least), (Some(TimeRange::new(100, 900)), None, 0));
    assert_eq!(view.search.text.chars().count(), 4096);
    assert_eq!(view.timeline.row_height, Some(TimelineSettings::TALLEST_ROW));
}

#[test]
fn what_cannot_be_a_view_is_refused() {
    let steps = format!(r#"{{"tracks":{{"hidden":["@tracks",{0},0,{0},0]}}}}"#, i64::MAX);
    for json in ["", "7", r#"{"panel":"None"}"#, &"[".repeat(100_000), &steps] {
        assert_eq!(Link::read(&forged(json.as_bytes())), Err(LinkError::Damaged));
    }
    assert_eq!(Link::read(&forged(&vec![b' '; link::UNPACKED_BYTES + 1])), Err(LinkError::TooLarge));
    assert_eq!(Link::read("#v=2&anything"), Err(LinkError::Newer));
}

#[test]
fn a_link_survives_being_wrapped_escaped_anew_or_followed_by_a_full_stop() {
    let view = View { cursor: Some(5), ..View::default() };
    let link = Link { place: Place::Hosted(vec!["https://host/a b.slog".into()]), run: None, view };
    let passed_on = link.spell().replace("%2F", "/").replace("view=", "view=%0A%20") + ").";
    assert_eq!(Link::read(&passed_on), Ok(Some(link)));
}

#[test]
fn a_link_written_by_hand_names_files_and_nothing_else() {
    let link = Link::read("#url=a%2Fb.trc&url=c+d.edf").unwrap().unwrap();
    assert_eq!(link.place, Place::Hosted(vec!["a/b.trc".into(), "c+d.edf".into()]));
    assert_eq!(Link::read("#url=a&view=AA"), Err(LinkError::Damaged));
    assert_eq!([Link::read(""), Link::read("#top")], [Ok(None), Ok(None)]);
}

#[test]
fn a_link_stays_short_with_thousands_of_ranks() {
    let mut view = View::default();
    let every = |step| (0..16_384).step_by(step).map(|process| TrackKey::new(process, 0)).collect();
    (view.tracks.hidden, view.timeline.opened, view.timeline.unfolded) = (every(1), every(3), (0..16_384).collect());
    let names = (0..16_384).map(|rank| format!("tautrace.{rank}.0.0.trc")).collect();
    let link = Link { place: Place::Local(LocalFiles::new(names, 1)), run: None, view };
    assert!(link.spell().len() < 800, "{}", link.spell());
    assert_eq!(Link::read(&link.spell()), Ok(Some(link)));
}

#[test]
fn the_view_of_an_excerpt_names_nothing_that_the_excerpt_lacks() {
    let names = || BTreeSet::from(["solve".to_owned(), "/home/secret.c".to_owned()]);
    let mut view = View { selection: Some(TimeRange::new(0, 150)), cursor: Some(7), ..View::default() };
    (view.timeline.hidden_procedures, view.timeline.highlighted_procedures, view.panels.preview.hidden) =
        (names(), names(), names());
    (view.timeline.sorted_by, view.panels.procedure) = (names().pop_first(), names().pop_first());
    view.presentation.colouring.chosen = names().into_iter().map(|name| (name, Rgb::default())).collect();
    view.focus = Some(Focus::Instant { track: TrackKey::default(), time: 120, name: "secret".into(), nth: 0 });
    let outline = Outline {
        tracks: vec![TrackOutline { key: TrackKey::default(), label: "rank 0".into() }],
        ..Outline::default()
    };
    let view = view.for_excerpt(TimeRange::new(100, 200), &outline, &["solve".into()]);
    assert!(!format!("{view:?}").contains("secret") && view.timeline.hidden_procedures.contains("solve"));
    assert_eq!((view.selection, view.cursor), (Some(TimeRange::new(100, 150)), None));
}

/// Links that releases have made, each with what it must mean. Entries are added, and never changed.
fn kept() -> Vec<(Link, Value)> {
    let entries: Vec<Value> = serde_json::from_str(include_str!("../../../tests/links/views.json")).unwrap();
    let read = |entry: Value| (Link::read(entry["link"].as_str().unwrap()).unwrap().unwrap(), entry["view"].clone());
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

#[test]
fn kept_links_mean_what_they_meant() {
    for (link, meant) in kept() {
        let view = serde_json::to_value(&link.view).unwrap();
        leaves(&meant).iter().for_each(|(path, leaf)| assert_eq!(view.pointer(path), Some(leaf), "{path}"));
    }
    let places: Vec<(Place, Option<String>)> =
        kept().into_iter().take(3).map(|(link, _)| (link.place, link.run)).collect();
    let files =
        LocalFiles { names: vec!["events.0.edf".into(), "größe 1.trc".into()], more: 62, fingerprint: 0x0123_abcd };
    let urls = vec!["traces/run.tar.gz".into(), "https://example.org/a?b=c&d".into()];
    let sample = link_to(View::default()).place;
    assert_eq!(places, [(sample, None), (Place::Local(files), Some("run 2".into())), (Place::Hosted(urls), None)]);
}

#[test]
fn every_field_of_the_view_is_set_in_a_kept_link() {
    let views: Vec<Value> = kept().iter().map(|(link, _)| serde_json::to_value(&link.view).unwrap()).collect();
    for (path, default) in leaves(&serde_json::to_value(View::default()).unwrap()) {
        let is_set = views.iter().any(|view| view.pointer(&path) != Some(&default));
        assert!(is_set, "add a link that sets {path} to tests/links/views.json");
    }
}

#[test]
fn a_field_from_a_later_release_is_passed_over() {
    let view = read_forged(&json!({"later": 1, "cursor": 5, "timeline": {"later": {"still": []}}}));
    assert_eq!(view, View { cursor: Some(5), ..View::default() });
}

#[test]
fn a_branch_keeps_the_key_by_which_links_name_it() {
    assert_eq!(Branch::key(Branch::key(0, "main"), "solve"), crc32fast::hash(b"main\nsolve\n"));
}

#[test]
fn the_samples_that_links_name_never_change() {
    for line in include_str!("../../../tests/links/samples.txt").lines() {
        let (sum, name) = line.split_once(' ').unwrap();
        let bytes = std::fs::read(format!("{}/../../public/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(format!("{:08x}", crc32fast::hash(&bytes)), sum, "{name}");
    }
}
