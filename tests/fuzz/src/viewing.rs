//! Asks of a trace all that the page can ask.

use pollster::block_on;
use rankline_analysis::waits::{Waits, estimate_clock_offsets};
use rankline_analysis::{describe, durations, full_listing, matrix, next_match, preview, rank_bars};
use rankline_protocol::Outline;
use rankline_protocol::questions::picture::{Pick, PointQuestion, Screen};
use rankline_protocol::questions::{DurationsQuestion, ExcerptQuestion, NextMatchQuestion, PreviewQuestion, Subject};
use rankline_protocol::table::Arrangement;
use rankline_render::Painter;
use rankline_trace::{Pace, Trace};
use rankline_view::View;

const SCREEN: Screen = Screen { width: 96, height: 128, density: 1.0, is_dark: false };

pub fn look_at(mut trace: Trace, view: &View) {
    block_on(ask_all(&trace, view));
    let mut zoomed = view.clone();
    zoomed.zoom(0.25, 0.5, trace.span);
    trace.aspects.iter().for_each(|aspect| block_on(ask_all(&aspect.trace, &zoomed)));
    let offsets = block_on(estimate_clock_offsets(&trace, &Pace::default()));
    trace.set_clock_offsets(|process| offsets.get(&process).copied().unwrap_or(0));
    Painter::default().figure(&trace, &view.presentation, &zoomed.viewport(trace.span, SCREEN), None);
}

async fn ask_all(trace: &Trace, view: &View) {
    let (pace, colouring, scope) = (&Pace::default(), &view.presentation.colouring, view.scope(trace.span));
    Outline::new(trace, trace);
    preview(trace, &PreviewQuestion { tracks: view.tracks.clone(), computed: false }, colouring, pace).await;
    let by_scope = [Subject::Procedures, Subject::Groups, Subject::CallTree, Subject::Callers, Subject::Imbalance];
    let by_scope =
        by_scope.into_iter().chain([Subject::Pairs, Subject::Unmatched, |scope| Subject::RankTimes(scope, None)]);
    let by_time = [Subject::Stacks, Subject::InFlight].map(|subject| subject(view.tracks.clone(), trace.span / 2));
    for subject in by_scope.map(|subject| subject(scope.clone())).chain(by_time) {
        full_listing(trace, &subject, &Arrangement::default(), pace).await.window(trace, colouring, 0..4);
    }
    rankline_export::write_chrome(&mut std::io::sink(), trace, &scope, pace).await.expect("a sink takes all");
    rankline_export::excerpt::answer(trace, &ExcerptQuestion { scope: scope.clone(), room: 1 << 20 }, pace).await;
    matrix(trace, &scope, pace).await;
    rank_bars(trace, &scope, colouring, pace).await;
    if let Some((_, procedure)) = trace.procedures().next() {
        durations(
            trace,
            &DurationsQuestion { scope: scope.clone(), procedure: procedure.name.clone() },
            colouring,
            pace,
        )
        .await;
    }
    if let Ok(waits) = Waits::find(trace, pace).await {
        waits.report(trace, &scope, pace).await;
    }

    let (mut painter, viewport) = (Painter::default(), view.viewport(trace.span, SCREEN));
    painter.paint(trace, &view.presentation, &viewport, None, &mut Vec::new());
    let point = PointQuestion { viewport, at: (40.0, 10.0), pick: Pick::Drawn };
    let clicked = painter.hit(trace, &view.presentation, &point).and_then(|hit| hit.focus);
    let (search, tracks) = (view.search.clone(), view.tracks.clone());
    let question = NextMatchQuestion { search, tracks, from: clicked.clone(), time: 0, backwards: true };
    for focus in [clicked, next_match(trace, &question, pace).await, view.focus.clone()].iter().flatten() {
        describe(trace, focus, colouring, pace).await;
        view.clone().reveal(focus.clone(), trace.span);
    }
}
