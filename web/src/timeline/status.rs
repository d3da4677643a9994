//! Says what the picture leaves out, and offers to bring it back.

use super::state::TimelineState;
use crate::open_trace::OpenTrace;
use leptos::prelude::*;
use rankline_protocol::{Arrows, TrackFilter, units};
use rankline_view::Action;

const SKEW: &str = "A message cannot arrive before it is sent, so the clocks of these ranks disagree. \
                    Such arrows are dashed.";

/// A button for each filter that is on, which takes it off.
#[component]
pub fn Filters(state: TimelineState) -> impl IntoView {
    let trace = state.trace;
    let tracks = Memo::new(move |_| {
        let shown = u64::from(state.extent.get().tracks);
        let all = trace.outline.read().tracks.len() as u64;
        let is_filtered = trace.view.read().tracks != TrackFilter::default() && shown < all;
        is_filtered.then(|| format!("{} of {}", units::count(shown), units::counted(all, "track")))
    });
    let arrows = trace.watch(|view| {
        let (senders, receivers) = view.timeline.arrows_between?;
        Some(format!("Arrows from {} to {}", spell_ranks(senders), spell_ranks(receivers)))
    });
    let hidden = trace.watch(|view| count_procedures(view.timeline.hidden_procedures.len(), "hidden"));
    let highlighted = trace.watch(|view| count_procedures(view.timeline.highlighted_procedures.len(), "highlighted"));
    view! {
        {chip(trace, tracks, "Show all tracks", Action::ShowAllTracks)}
        {chip(trace, arrows, "Show the arrows of all ranks", Action::ShowArrowsOfAllRanks)}
        {chip(trace, hidden, "Show all procedures", Action::ShowAllProcedures)}
        {chip(trace, highlighted, "Dim no procedure", Action::HighlightNone)}
    }
}

fn chip(trace: OpenTrace, text: Memo<Option<String>>, title: &'static str, undo: Action) -> impl IntoView {
    move || {
        let text = text.get()?;
        let undo = undo.clone();
        Some(view! {
            <button class="timeline-chip" title=title on:click=move |_| trace.act(undo.clone())>{text}</button>
        })
    }
}

fn spell_ranks((first, last): (u32, u32)) -> String {
    if first == last { first.to_string() } else { format!("{first}–{last}") }
}

fn count_procedures(count: usize, what: &str) -> Option<String> {
    (count > 0).then(|| format!("{} {what}", units::counted(count as u64, "procedure")))
}

#[component]
pub fn Remarks(state: TimelineState) -> impl IntoView {
    let trace = state.trace;
    let lacks_selection = trace
        .watch(|view| view.timeline.arrows == Arrows::Selection && view.selection.is_none() && view.focus.is_none());
    let remarks = Memo::new(move |_| {
        let Some(picture) = state.picture.get() else { return String::new() };
        let backward = trace.outline.read().backward_messages;
        let merged = picture.extent.merged;
        let remarks = [
            picture.shortest_match.map(|length| format!("Zoom in for matches under {}", units::duration(length))),
            lacks_selection.get().then(|| "Select a range or a call to see its arrows".into()),
            (picture.arrows.wanted > 0).then(|| format!("{} drawn", picture.arrows)),
            (backward > 0).then(|| format!("{} back in time (clock skew)", units::counted(backward, "message"))),
            picture.extent.has_bands.then(|| "Bands show the mean".into()),
            (merged > 1).then(|| format!("Up to {} tracks share a row", units::count(merged.into()))),
        ];
        remarks.into_iter().flatten().collect::<Vec<String>>().join(" · ")
    });
    let title = move || match trace.outline.read().backward_messages {
        0 => remarks.get(),
        _ => format!("{}\n{SKEW}", remarks.get()),
    };
    view! { <span class="timeline-remarks grow clipped faint" title=title>{remarks}</span> }
}

/// Lies over the picture when that has nothing to show.
#[component]
pub fn Blank(state: TimelineState) -> impl IntoView {
    let reason = Memo::new(move |_| {
        let picture = state.picture.get()?;
        if picture.is_blank {
            Some("Nothing to draw: this file is a summary, or is empty. It has no calls over time.")
        } else {
            (picture.extent.tracks == 0).then_some("Nothing to draw: all tracks are hidden or filtered out.")
        }
    });
    move || reason.get().map(|reason| view! { <p class="timeline-blank">{reason}</p> })
}
