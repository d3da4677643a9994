//! Says what lies under the pointer.

use super::State;
use crate::answer::use_background_answer;
use crate::details::swatch;
use leptos::prelude::*;
use rankline_protocol::questions::picture::{Hit, Pick, PointQuestion, RULER_HEIGHT};
use rankline_protocol::units;
use rankline_trace::Rgb;

/// From the pointer, in CSS pixels.
const DISTANCE: f64 = 14.0;

#[component]
pub fn Tooltip(state: State) -> impl IntoView {
    let hit = use_background_answer(move || {
        let at = state.pointer.get().filter(|(_, y)| *y >= 0.0)?;
        Some(PointQuestion { viewport: state.viewport.get()?, at, pick: Pick::Drawn })
    });
    // It opens towards the middle of the picture, where there is room.
    let place = move || {
        let ((x, y), corner) = (state.pointer.get()?, state.plot.get()?.get_bounding_client_rect());
        let (width, height) = state.size();
        let side =
            |is_past: bool| if is_past { format!("calc(-100% - {DISTANCE}px)") } else { format!("{DISTANCE}px") };
        let (left, top) = (corner.left() + f64::from(x), corner.top() + f64::from(y + RULER_HEIGHT));
        Some(format!("left:{left}px;top:{top}px;translate:{} {}", side(x > width * 0.55), side(y > height * 0.6)))
    };
    move || {
        let hit = hit.get().and_then(|hit| (*hit).clone())?;
        Some(view! {
            <div class="timeline-tooltip" role="tooltip" prop:style=move || place().unwrap_or("display:none".into())>
                {content(hit)}
            </div>
        })
    }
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
