//! Says what the picture leaves out, and offers to bring it back.

use super::State;
use leptos::prelude::*;
use rankline_protocol::{Arrows, TrackFilter, units};
use rankline_view::View;

const SKEW: &str = "A message cannot arrive before it is sent, so the clocks of these ranks disagree. \
                    Such arrows are dashed.";

/// A button for each filter that is on, which takes it off.
#[component]
pub fn Filters(state: State) -> impl IntoView {
    let app = state.app;
    let chip = move |text: Memo<Option<String>>, undo: &'static str, clear: fn(&mut View)| {
        move || {
            let button = |text| view! { <button class="timeline-chip" title=undo on:click=move |_| app.act(|view, _| clear(view))>{text}</button> };
            text.get().map(button)
        }
    };
    let tracks = Memo::new(move |_| {
        let (shown, all) = (state.extent.get().tracks.into(), app.outline.read().tracks.len() as u64);
        let is_filtered = app.view.read().tracks != TrackFilter::default() && shown < all;
        is_filtered.then(|| format!("{} of {}", units::count(shown), units::counted(all, "track")))
    });
    let ranks = |(first, last): (u32, u32)| if first == last { first.to_string() } else { format!("{first}–{last}") };
    let arrows = app.watch(move |view| {
        view.timeline.arrows_between.map(|(from, to)| format!("Arrows from {} to {}", ranks(from), ranks(to)))
    });
    let procedures =
        |count: usize, what: &str| (count > 0).then(|| format!("{} {what}", units::counted(count as u64, "procedure")));
    let hidden = app.watch(move |view| procedures(view.timeline.hidden_procedures.len(), "hidden"));
    let lit = app.watch(move |view| procedures(view.timeline.highlighted_procedures.len(), "highlighted"));
    view! {
        {chip(tracks, "Show all tracks", |view| view.tracks = TrackFilter::default())}
        {chip(arrows, "Show the arrows of all ranks", |view| view.timeline.arrows_between = None)}
        {chip(hidden, "Show all procedures", |view| view.timeline.hidden_procedures.clear())}
        {chip(lit, "Dim no procedure", |view| view.timeline.highlighted_procedures.clear())}
    }
}

#[component]
pub fn Remarks(state: State) -> impl IntoView {
    let app = state.app;
    let lacks_selection =
        app.watch(|view| view.timeline.arrows == Arrows::Selection && view.selection.is_none() && view.focus.is_none());
    let remarks = Memo::new(move |_| {
        let Some(picture) = state.picture.get() else { return String::new() };
        let (arrows, merged, backward) = (picture.arrows, picture.extent.merged, app.outline.read().backward_messages);
        let remarks = [
            picture.shortest_match.map(|length| format!("Zoom in for matches under {}", units::duration(length))),
            lacks_selection.get().then(|| "Select a range or a call to see its arrows".into()),
            (arrows.wanted > 0).then(|| format!("{arrows} drawn")),
            (backward > 0).then(|| format!("{} back in time (clock skew)", units::counted(backward, "message"))),
            (merged > 1).then(|| format!("Up to {} tracks share a row", units::count(merged.into()))),
        ];
        remarks.into_iter().flatten().collect::<Vec<String>>().join(" · ")
    });
    let title = move || match app.outline.read().backward_messages {
        0 => remarks.get(),
        _ => format!("{}\n{SKEW}", remarks.get()),
    };
    view! { <span class="timeline-remarks grow clipped faint" title=title>{remarks}</span> }
}

/// Lies over the picture when that has nothing to show.
#[component]
pub fn Blank(state: State) -> impl IntoView {
    let reason = Memo::new(move |_| match state.picture.get()? {
        picture if picture.is_blank => {
            Some("Nothing to draw: this file is a summary, or is empty. It has no calls over time.")
        }
        picture => (picture.extent.tracks == 0).then_some("Nothing to draw: all tracks are hidden or filtered out."),
    });
    move || reason.get().map(|reason| view! { <p class="timeline-blank">{reason}</p> })
}
