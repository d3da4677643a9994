//! Many ranks: bands, nodes, sorting, and the tracks that the user is led to.

use crate::fixture::*;
use rankline_protocol::questions::picture::{Pick, RowKind};
use rankline_protocol::{Grouping, TrackFigure};
use rankline_trace::{Builder, Nanos};

/// Each rank solves for its time, give or take a little noise, and then waits until 10,000 ns have passed.
fn run(ranks: u32, time_of: impl Fn(u32) -> Nanos) -> Fixture {
    let mut builder = Builder::new();
    for process in 0..ranks {
        let solved = time_of(process) + Nanos::from(process * 7919 % 300);
        call(&mut builder, rank(process), "main", 0..10_000);
        call(&mut builder, rank(process), "solve", 0..solved);
        call(&mut builder, rank(process), "MPI_Recv", solved..10_000);
        builder.name_node(process, &format!("node {}", process % 2));
    }
    let mut fixture = Fixture::new(builder);
    fixture.viewport.settings.grouping = Grouping::Automatic;
    fixture
}

fn with_slow_rank() -> Fixture {
    run(1000, |process| if process == 737 { 9000 } else { 6000 })
}

#[test]
fn a_rank_that_differs_gets_a_full_row_without_any_verdict() {
    let shot = with_slow_rank().paint();
    assert_eq!(shot.names(), ["rank 737", "999 ranks like this"]);
    assert!(shot.row("rank 737").height >= 18.0 && shot.row("rank 737").name_at.is_some());
    assert_near(shot.shares(700..850, shot.heights(shot.row("rank 737"))), [0.0, 1.0, 0.0], 0.01);
    assert_near(shot.shares(700..850, shot.heights(shot.row("999 ranks like this"))), [1.0, 0.0, 0.0], 0.01);
}

#[test]
fn noise_makes_no_bands_but_halves_and_slopes_do() {
    assert_eq!(run(1000, |_| 6000).paint().names(), ["1,000 ranks like this"]);
    let halves = run(1000, |process| if process % 5 < 2 { 8000 } else { 6000 }).paint();
    assert_eq!(halves.names(), ["400 ranks like this", "600 ranks like this"]);
    assert!(run(1000, |process| Nanos::from(process) * 7).paint().names().len() >= 4);
    assert_eq!(run(64, |_| 6000).paint().names().len(), 64);
}

#[test]
fn a_band_opens_into_its_members_and_the_rank_that_differs_keeps_its_row() {
    let mut fixture = with_slow_rank();
    let band = fixture.paint().row("999 ranks like this").track;
    fixture.viewport.settings.unfolded_groups.insert(band);
    let shot = fixture.paint();
    assert_eq!(shot.row("999 ranks like this").kind, RowKind::Group { is_open: true });
    assert_eq!(shot.row("rank 737").height, 18.0);
    assert_eq!(shot.picture.extent.most_scroll, 0.0);
    assert!(shot.row("rank 0").top > shot.row("999 ranks like this").top);
}

#[test]
fn featured_tracks_are_open_named_and_on_top_with_bands_or_without() {
    for grouping in [Grouping::Automatic, Grouping::None, Grouping::Node] {
        let mut fixture = with_slow_rank();
        fixture.viewport.settings.grouping = grouping;
        fixture.viewport.settings.featured = vec![rank(737), rank(736)];
        let shot = fixture.paint();
        assert_eq!(shot.names()[..2], ["rank 737", "rank 736"]);
        for row in &shot.picture.rows[..2] {
            assert!(row.kind == RowKind::Track { is_open: true } && row.height >= 26.0 && row.name_at.is_some());
        }
    }
}

#[test]
fn featured_tracks_stay_in_place_among_few() {
    let mut fixture = run(16, |_| 6000);
    fixture.viewport.settings.featured = vec![rank(9)];
    let shot = fixture.paint();
    assert_eq!(shot.names()[9], "rank 9");
    assert_eq!(shot.row("rank 9").kind, RowKind::Track { is_open: true });
}

#[test]
fn a_click_on_a_shared_row_chooses_the_rank_that_it_is_named_after() {
    let mut fixture = with_slow_rank();
    fixture.viewport.settings.grouping = Grouping::None;
    fixture.viewport.causes = vec![rank(737)];
    let top = fixture.paint().row("rank 737").top;
    assert_eq!(fixture.point((100.0, top + 0.5), Pick::Drawn).unwrap().focus.unwrap().track(), rank(737));
}

#[test]
fn nodes_fold_and_their_ranks_are_sorted_by_any_figure() {
    let mut fixture = run(4, |process| Nanos::from(process + 1) * 1000);
    fixture.viewport.settings.grouping = Grouping::Node;
    assert_eq!(fixture.paint().names(), ["node 0", "node 1"]);
    fixture.viewport.settings.unfolded_groups.insert(rank(1));
    fixture.viewport.settings.sort_figure = TrackFigure::Work;
    assert_eq!(fixture.paint().names(), ["node 1", "rank 3", "rank 1", "node 0"]);
    fixture.viewport.settings.sort_figure = TrackFigure::LongestCall;
    fixture.viewport.settings.sorted_by = Some("MPI_Recv".into());
    assert_eq!(fixture.paint().names(), ["node 0", "node 1", "rank 1", "rank 3"]);
}
