//! A run as one of several, and the links to comparisons.

use rankline_protocol::Outline;
use rankline_trace::{Rgb, TimeRange, TrackKey};
use rankline_view::link::{ComparisonLink, LinkError, LocalFiles, PageLink, Place};
use rankline_view::{Action, Alignment, ComparisonPanel, ComparisonView, Frame, MOST_COMPARED, TraceState, update};

/// Links that a release has made. They must open for ever, so the file only grows.
const KEPT: &str = include_str!("../../../../tests/links/comparisons-2.txt");

fn kept() -> Vec<ComparisonLink> {
    let read = |line| match PageLink::read(line) {
        Ok(Some(PageLink::Comparison(link))) => link,
        other => panic!("{other:?}"),
    };
    KEPT.lines().map(read).collect()
}

/// A run of 1,000 ns whose time 100 is aligned with time 400 of a run of 3,000 ns.
fn framed(range: Option<TimeRange>) -> TraceState {
    let mut state = TraceState::default();
    update(&mut state, Action::Outlined(Outline { span: 1000, ..Outline::default() }.into()));
    let frame = Frame::of_run(1000, 100).shared_with(&[Frame::of_run(3000, 400)]);
    update(&mut state, Action::ShowInFrame { frame, range });
    state
}

#[test]
fn a_short_run_is_shown_on_the_scale_of_the_longest_and_moves_through_all_of_it() {
    let mut state = framed(None);
    assert_eq!(state.view.visible(1000), TimeRange::new(-300, 2700));
    update(&mut state, Action::Zoom { factor: 0.5, anchor: Some(0.0) });
    assert_eq!(state.view.range_from_anchor(), Some(TimeRange::new(-400, 1100)));
    update(&mut state, Action::Pan(5.0));
    assert_eq!(state.view.visible(1000), TimeRange::new(1200, 2700));
}

#[test]
fn a_run_that_leaves_gets_its_own_bounds_and_colours_back() {
    let mut state = framed(Some(TimeRange::new(2000, 2200)));
    update(&mut state, Action::ShareColours([("solve".into(), Rgb(1, 2, 3))].into()));
    assert_eq!(state.presentation().colouring.chosen["solve"], Rgb(1, 2, 3));
    update(&mut state, Action::LeaveComparison);
    assert_eq!(state.view.visible(1000), TimeRange::new(800, 1000));
    assert!(state.presentation().colouring.chosen.is_empty());
}

#[test]
fn kept_links_to_comparisons_open_whole() {
    let call = Alignment::Call { procedure: "solve".into(), track: TrackKey { process: 2, thread: 1 }, earlier: 4 };
    let expected = [
        (Alignment::Start, ComparisonPanel::Procedures),
        (Alignment::EndOfStartup, ComparisonPanel::CallTree),
        (Alignment::Step(7), ComparisonPanel::Verdicts),
        (call, ComparisonPanel::Scaling),
    ];
    assert_eq!(kept().len(), expected.len());
    for (link, (alignment, panel)) in kept().into_iter().zip(expected) {
        let range = Some(TimeRange::new(-500, 9000));
        assert_eq!(link.view, ComparisonView { alignment, range, is_weak: true, panel: Some(panel) });
        assert!(link.runs[0].view.timeline.shows_waits);
        assert_eq!(link.runs[1].run.as_deref(), Some("after"));
        assert_eq!(link.runs[2].place, Place::Local(LocalFiles::new(vec!["8.tar.gz".into()], 42)));
        assert_eq!(PageLink::read(&link.spell()), Ok(Some(PageLink::Comparison(link))));
    }
}

#[test]
fn a_link_that_is_cut_changed_or_too_large_is_refused() {
    let link = kept().remove(0);
    let text = link.spell();
    assert_eq!(PageLink::read(&text[..text.len() / 2]), Err(LinkError::Cut));
    assert_eq!(PageLink::read(&text.replace("compare=", "compare=A")), Err(LinkError::Damaged));
    let crowded = ComparisonLink { runs: vec![link.runs[0].clone(); MOST_COMPARED + 1], ..link };
    assert_eq!(PageLink::read(&crowded.spell()), Err(LinkError::Damaged));
}
