use crate::fixture::*;
use rankline_protocol::questions::picture::RowKind;
use rankline_trace::{Builder, TrackKey};

#[test]
fn all_tracks_fit_at_first_and_are_open_when_few() {
    for (ranks, is_open) in [(1, true), (8, true), (16, false), (64, false), (333, false), (5000, false)] {
        for density in [1.0, 1.25, 2.0] {
            let mut fixture = Fixture::new(nested(ranks));
            fixture.viewport.screen.density = density;
            fixture.viewport.screen.height = (400.0 * density) as u32;
            fixture.viewport.screen.width = 50;
            let picture = fixture.paint().picture;
            assert_eq!((picture.extent.most_scroll, picture.extent.tracks), (0.0, ranks));
            assert!(picture.rows.iter().all(|row| row.kind == RowKind::Track { is_open } && row.height > 0.0));
            let middles: Vec<f32> = picture.rows.iter().filter_map(|row| row.name_at).collect();
            assert!(middles.len() >= (ranks as usize).min(10), "{ranks} ranks have {} names", middles.len());
            assert!(middles.windows(2).all(|pair| pair[1] - pair[0] >= 10.0));
        }
    }
}

#[test]
fn the_last_of_many_tracks_is_in_the_picture() {
    for ranks in [401, 997, 3001] {
        let mut builder = Builder::new();
        for process in 0..ranks {
            call(&mut builder, rank(process), if process + 1 < ranks { "solve" } else { "MPI_Recv" }, 0..9);
        }
        assert!(Fixture::new(builder).paint().at(500, 399).0 > 0, "of {ranks}");
    }
}

#[test]
fn one_open_track_among_a_thousand_is_legible_and_the_rest_still_fit() {
    let mut fixture = Fixture::new(nested(1000));
    fixture.viewport.settings.set_open(rank(500), true);
    let shot = fixture.paint();
    assert_eq!((shot.row("rank 500").height, shot.picture.extent.most_scroll), (39.0, 0.0));
    assert_eq!(shot.texts(false).len(), 3);
}

#[test]
fn stretching_keeps_the_track_under_the_pointer_in_place_and_shrinks_back_to_fit() {
    let mut fixture = Fixture::new(nested(1000));
    let fitted = fixture.paint().picture.extent;
    fixture.viewport.settings.stretch(50.0, 300.0, fitted.row_height, fitted.fitting_height);
    let shot = fixture.paint();
    assert_eq!((shot.row("rank 750").top, shot.row("rank 750").height), (300.0, 20.0));
    fixture.viewport.settings.stretch(0.01, 300.0, 20.0, fitted.fitting_height);
    assert_eq!(fixture.paint().picture.extent, fitted);
}

#[test]
fn a_pinned_track_stays_on_top_while_the_rest_scroll() {
    let mut builder = nested(100);
    call(&mut builder, rank(70), "MPI_Recv", 700..800);
    let mut fixture = Fixture::new(builder);
    fixture.viewport.settings.pinned.insert(rank(70));
    fixture.viewport.settings.row_height = Some(20.0);
    fixture.viewport.settings.scroll = 210;
    let shot = fixture.paint();
    assert_eq!((shot.row("rank 70").top, shot.row("rank 11").top), (0.0, 30.0));
    assert_eq!([15, 22].map(|y| shot.at(750, y)), [RED, BLUE]);
}

#[test]
fn tracks_are_sorted_by_their_time_in_a_procedure_and_filtered() {
    let mut builder = nested(4);
    call(&mut builder, rank(2), "MPI_Recv", 700..800);
    call(&mut builder, rank(3), "MPI_Recv", 700..750);
    let mut fixture = Fixture::new(builder);
    assert_eq!(rankline_render::costliest(&fixture.trace), ["MPI_Recv", "main", "solve"]);
    fixture.viewport.settings.sorted_by = Some("MPI_Recv".into());
    assert_eq!(fixture.paint().names(), ["rank 2", "rank 3", "rank 0", "rank 1"]);
    fixture.viewport.settings.sorted_by = Some("solve".into());
    fixture.viewport.tracks.text = "1-3".into();
    fixture.viewport.tracks.hidden = [rank(2)].into();
    assert_eq!(fixture.paint().names(), ["rank 1", "rank 3"]);
}

#[test]
fn grouped_threads_share_a_row_that_unfolds() {
    let mut builder = Builder::new();
    for (process, thread, name) in [(0, 0, "solve"), (0, 1, "MPI_Recv"), (1, 0, "solve")] {
        call(&mut builder, TrackKey::new(process, thread), name, 0..1000);
    }
    let mut fixture = Fixture::new(builder);
    assert_eq!(fixture.paint().names(), ["rank 0, thread 0", "rank 0, thread 1", "rank 1"]);
    fixture.viewport.settings.groups_threads = true;
    let shot = fixture.paint();
    assert_eq!(shot.names(), ["rank 0", "rank 1"]);
    assert_near(shot.shares(0..1000, shot.heights(shot.row("rank 0"))), [0.5, 0.5, 0.0], 0.01);
    fixture.viewport.settings.unfolded.insert(0);
    assert_eq!(fixture.paint().names(), ["rank 0", "thread 0", "thread 1", "rank 1"]);
}
