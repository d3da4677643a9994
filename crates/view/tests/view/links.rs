//! Links: what is written is read back, and what is wrong is named.

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use proptest::{option, sample};
use rankline_protocol::table::{Arrangement, Sort};
use rankline_protocol::{
    Arrows, Colouring, Focus, Measure, Outline, Search, TimelineSettings, TrackFilter, TrackOutline,
};
use rankline_trace::{ClockCorrection, Clocks, Nanos, Rgb, TimeRange, TrackKey};
use rankline_view::link::{self, Link, LinkError, LocalFiles, Place};
use rankline_view::{Action, ClockChoice, Panel, PanelSettings, PreviewSettings, TraceState, View, update};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SPAN: Nanos = 1 << 55;

/// A link of some version with a right checksum around any JSON.
fn forged(version: u32, json: &[u8]) -> String {
    let text = format!("v={version}&sample=ring.slog&view={}", link::pack(json));
    format!("#{text}&sum={:08x}", crc32fast::hash(text.as_bytes()))
}

fn read_forged(version: u32, json: &Value) -> View {
    Link::read(&forged(version, json.to_string().as_bytes())).unwrap().unwrap().view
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

fn names() -> impl Strategy<Value = BTreeSet<String>> {
    btree_set(text(), 0..4)
}

fn tracks() -> impl Strategy<Value = BTreeSet<TrackKey>> {
    btree_set(track(), 0..5)
}

fn clocks() -> impl Strategy<Value = ClockChoice> {
    let drift = prop_oneof![Just(0), any::<i64>()];
    let correction = (-SPAN..SPAN, drift).prop_map(|(offset, drift)| ClockCorrection { offset, drift });
    let given = btree_map(any::<u32>(), correction, 0..4).prop_map(|given| ClockChoice::Given(Clocks(given)));
    prop_oneof![Just(ClockChoice::Automatic), Just(ClockChoice::File), given]
}

prop_compose! {
    fn timeline()(
        (hidden_procedures, highlighted_procedures) in (names(), names()),
        (opened, closed, pinned) in (tracks(), tracks(), tracks()),
        arrows in sample::select(&[Arrows::All, Arrows::Selection, Arrows::Off]),
        (shows_waits, shows_path, groups_threads, scroll) in any::<(bool, bool, bool, u32)>(),
        (all_open, shows_counters) in any::<(Option<bool>, Option<bool>)>(),
        arrows_between in any::<Option<((u32, u32), (u32, u32))>>(),
        unfolded in btree_set(any::<u32>(), 0..20),
        (sorted_by, unfolded_groups) in (option::of(text()), tracks()),
        (featured, counterpart) in (tracks(), option::of(focus())),
        row_height in option::of(0.01..=TimelineSettings::TALLEST_ROW),
    ) -> TimelineSettings {
        TimelineSettings {
            hidden_procedures, highlighted_procedures, opened, closed, pinned, arrows, shows_waits, shows_path, all_open,
            shows_counters, groups_threads, scroll, arrows_between, unfolded, sorted_by, row_height, unfolded_groups,
            counterpart, featured: featured.into_iter().rev().take(2).collect(), ..TimelineSettings::default()
        }
    }
}

prop_compose! {
    fn panels()(
        tables in btree_map(text(), arrangement(), 0..3),
        procedure in option::of(text()),
        hidden in names(),
        matrix in sample::select(&[Measure::Count, Measure::Bytes, Measure::Flight]),
        [by_group, bottom_up, lists_unmatched, as_lines, computed] in any::<[bool; 5]>(),
    ) -> PanelSettings {
        let preview = PreviewSettings { as_lines, computed, hidden };
        PanelSettings {
            tables, procedure, matrix, by_group, bottom_up, lists_unmatched, preview, ..PanelSettings::default()
        }
    }
}

prop_compose! {
    fn view()(
        (range, selection) in (option::of(range()), option::of(range())),
        cursor in option::of(0..SPAN),
        focus in option::of(focus()),
        aspect in option::of(text()),
        clocks in clocks(),
        (from_file, chosen) in (any::<bool>(), btree_map(text(), any::<u32>().prop_map(Rgb::hex), 0..4)),
        tracks in (tracks(), text()).prop_map(|(hidden, text)| TrackFilter { hidden, text }),
        (text, is_regex, at_least) in (text(), any::<bool>(), 0..SPAN),
        timeline in timeline(),
        panel in sample::select(&[Panel::Procedures, Panel::CallTree, Panel::Waits, Panel::About]),
        panels in panels(),
    ) -> View {
        let colouring = Colouring { from_file, chosen };
        let search = Search { text, is_regex, at_least };
        let frame = None;
        View {
            range,
            frame,
            selection,
            cursor,
            focus,
            aspect,
            clocks,
            colouring,
            tracks,
            search,
            timeline,
            panel,
            panels,
        }
    }
}

fn link() -> impl Strategy<Value = Link> {
    let place = prop_oneof![
        text().prop_map(Place::Sample),
        Just(Place::Served),
        vec(text(), 1..4).prop_map(Place::Hosted),
        (vec(text(), 1..14), any::<u32>()).prop_map(|(names, print)| Place::Local(LocalFiles::new(names, print))),
        vec(any::<u8>(), 0..40).prop_map(|bytes| Place::Excerpt(link::pack(&bytes))),
    ];
    (place, option::of(text()), any::<Option<u32>>(), view()).prop_map(|(place, run, content, view)| Link {
        place,
        run,
        content,
        view,
    })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: 128, ..Config::default()
    })]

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
        let place = "#v=2&".len() + place.index(spelled.len() - "#v=2&&sum=12345678".len());
        spelled.replace_range(place..=place, "~");
        prop_assert_eq!(Link::read(&spelled), Err(LinkError::Damaged));
    }

    #[test]
    fn a_confined_view_lies_within_the_run(times in any::<[Nanos; 5]>(), shift in 0..64, span in 0..2000_i64) {
        let [start, end, from, to, cursor] = times.map(|time| time >> shift);
        let view = read_forged(2, &json!({"range": [start, end], "selection": [from, to], "cursor": cursor}));
        let mut state = TraceState::default();
        update(&mut state, Action::Restore(view.into()));
        update(&mut state, Action::Outlined(Outline { span, ..Outline::default() }.into()));
        let view = state.view;
        let cursor = view.cursor.map(|time| TimeRange::new(time, time));
        for range in [view.range, view.selection, cursor].into_iter().flatten() {
            prop_assert!(0 <= range.start && range.start <= range.end && range.end <= span);
        }
    }
}

#[test]
fn absurd_values_are_made_harmless() {
    let view = read_forged(
        1,
        &json!({
            "range": [900, 100],
            "focus": {"Call": {"track": [0, 0], "range": [Nanos::MIN, Nanos::MAX], "procedure": "solve"}},
            "search": {"at_least": -5, "text": "é".repeat(100_000)},
            "timeline": {"row_height": 1e30},
        }),
    );
    assert_eq!(view.range, Some(TimeRange::new(100, 900)));
    assert_eq!(view.focus, None);
    assert_eq!(view.search.at_least, 0);
    assert_eq!(view.search.text.chars().count(), 4096);
    assert_eq!(view.timeline.row_height, Some(TimelineSettings::TALLEST_ROW));
}

#[test]
fn what_cannot_be_a_view_is_refused() {
    let steps = format!(r#"{{"tracks":{{"hidden":["@tracks",{0},0,{0},0]}}}}"#, i64::MAX);
    for version in [1, 2] {
        for json in ["", "7", r#"{"panel":"None"}"#, &"[".repeat(100_000), &steps] {
            assert_eq!(Link::read(&forged(version, json.as_bytes())), Err(LinkError::Damaged));
        }
        assert_eq!(Link::read(&forged(version, &vec![b' '; link::UNPACKED_BYTES + 1])), Err(LinkError::TooLarge));
    }
    assert_eq!(Link::read(&forged(1, br#"{"lens":7}"#)), Err(LinkError::Damaged));
    assert_eq!(Link::read("#v=3&anything"), Err(LinkError::Newer));
}

#[test]
fn a_link_survives_being_wrapped_escaped_anew_or_followed_by_a_full_stop() {
    let view = View { cursor: Some(5), ..View::default() };
    let link = Link { place: Place::Hosted(vec!["https://host/a b.slog".into()]), run: None, content: None, view };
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
    view.tracks.hidden = every(1);
    view.timeline.opened = every(3);
    view.timeline.unfolded = (0..16_384).collect();
    let names = (0..16_384).map(|rank| format!("tautrace.{rank}.0.0.trc")).collect();
    let link = Link { place: Place::Local(LocalFiles::new(names, 1)), run: None, content: None, view };
    assert!(link.spell().len() < 800, "{}", link.spell());
    assert_eq!(Link::read(&link.spell()), Ok(Some(link)));
}

#[test]
fn the_view_of_an_excerpt_names_nothing_that_the_excerpt_lacks() {
    let names = || BTreeSet::from(["solve".to_owned(), "/home/secret.c".to_owned()]);
    let mut view = View { selection: Some(TimeRange::new(0, 150)), cursor: Some(7), ..View::default() };
    view.timeline.hidden_procedures = names();
    view.timeline.highlighted_procedures = names();
    view.timeline.sorted_by = names().pop_first();
    view.panels.preview.hidden = names();
    view.panels.procedure = names().pop_first();
    view.colouring.chosen = names().into_iter().map(|name| (name, Rgb::default())).collect();
    view.focus = Some(Focus::Instant { track: TrackKey::default(), time: 120, name: "secret".into(), nth: 0 });
    let outline = Outline {
        tracks: vec![TrackOutline { kind: Default::default(), key: TrackKey::default(), label: "rank 0".into() }],
        ..Outline::default()
    };
    let view = view.for_excerpt(TimeRange::new(100, 200), &outline, &["solve".into()]);
    assert!(!format!("{view:?}").contains("secret") && view.timeline.hidden_procedures.contains("solve"));
    assert_eq!(view.selection, Some(TimeRange::new(100, 150)));
    assert_eq!(view.cursor, None);
    assert_eq!(view.clocks, ClockChoice::File, "the sender's corrections are built into the excerpt");
}

#[test]
fn a_field_from_a_later_release_is_passed_over() {
    let view = read_forged(2, &json!({"later": 1, "cursor": 5, "timeline": {"later": {"still": []}}}));
    assert_eq!(view, View { cursor: Some(5), ..View::default() });
}

#[test]
fn only_links_that_are_newer_than_version_1_have_their_clocks_corrected_automatically() {
    let clocks_of = |fragment: &str| Link::read(fragment).unwrap().unwrap().view.clocks;
    assert_eq!(clocks_of("#sample=ring.slog"), ClockChoice::Automatic);
    assert_eq!(read_forged(2, &json!({})).clocks, ClockChoice::Automatic);
    assert_eq!(clocks_of("#v=1&sample=ring.slog&sum=e61b284e"), ClockChoice::File);
    assert_eq!(
        read_forged(1, &json!({"lens": {"clock_offsets": {}}, "clocks": "automatic"})).clocks,
        ClockChoice::File
    );
    let shifted = read_forged(1, &json!({"lens": {"clock_offsets": {"3": -250}}}));
    assert_eq!(shifted.clocks, ClockChoice::Given(Clocks::from_offsets([(3, -250)])));
}

#[test]
fn version_1_names_columns_by_titles_which_only_a_stored_table_keeps() {
    let sorted = json!({"sort": {"column": "In flight"}});
    let view = read_forged(1, &json!({"panels": {"tables": {"pairs": sorted, "stored-table": sorted}}}));
    let column = |table: &str| view.panels.tables[table].sort.clone().unwrap().column;
    assert_eq!(column("pairs"), "in_flight");
    assert_eq!(column("stored-table"), "In flight");
}
