//! Says what lies under the pointer.

use super::state::TimelineState;
use crate::answer::use_background_answer;
use crate::controls::swatch;
use leptos::prelude::*;
use rankline_protocol::questions::picture::{Hit, Pick, PointQuestion, RULER_HEIGHT};
use rankline_protocol::units;
use rankline_trace::Rgb;

/// From the pointer, in CSS pixels.
const DISTANCE: f64 = 14.0;
/// Past these parts of the picture's width and height, the tooltip opens to the left and upwards, where there is room.
const TURNS_LEFT: f32 = 0.55;
const TURNS_UP: f32 = 0.6;

#[component]
pub fn Tooltip(state: TimelineState) -> impl IntoView {
    let hit = use_background_answer(move || {
        let at = state.pointer.get().filter(|pointer| pointer.y >= 0.0)?;
        Some(PointQuestion { viewport: state.viewport.get()?, at: (at.x, at.y), pick: Pick::Drawn })
    });
    let style = move || placement(state).unwrap_or("display:none".into());
    move || {
        let hit = match hit.failure.get() {
            Some(failure) => Hit { title: failure.to_string(), ..Hit::default() },
            None => (*hit.get()?).clone()?,
        };
        Some(view! { <div class="timeline-tooltip" role="tooltip" prop:style=style>{content(hit)}</div> })
    }
}

fn placement(state: TimelineState) -> Option<String> {
    let pointer = state.pointer.get()?;
    let plot = state.plot.get()?.get_bounding_client_rect();
    let left = plot.left() + f64::from(pointer.x);
    let top = plot.top() + f64::from(pointer.y + RULER_HEIGHT);
    let shift = |turns: bool| if turns { format!("calc(-100% - {DISTANCE}px)") } else { format!("{DISTANCE}px") };
    let sideways = shift(pointer.x > state.width() * TURNS_LEFT);
    let upright = shift(pointer.y > state.height() * TURNS_UP);
    Some(format!("left:{left}px;top:{top}px;translate:{sideways} {upright}"))
}

fn content(Hit { title, colour, lines, shares, .. }: Hit) -> impl IntoView {
    let share = |(colour, name, share): (Rgb, String, f32)| {
        view! {
            <div class="row">
                {swatch(colour)}
                <span class="grow clipped">{name}</span>
                {units::percent(share.into())}
            </div>
        }
    };
    let shares = (!shares.is_empty()).then(|| {
        view! {
            <p class="faint timeline-shares">"Time in this pixel"</p>
            {shares.into_iter().map(share).collect_view()}
        }
    });
    view! {
        <strong>{colour.map(swatch)} {title}</strong>
        {lines.into_iter().map(|line| view! { <p>{line}</p> }).collect_view()}
        {shares}
    }
}
