//! The tooltip of a chart.

use super::sheet::MARGINS;
use crate::controls::swatch;
use leptos::prelude::*;
use rankline_trace::Rgb;
use web_sys::Element;

pub struct Tip {
    pub title: String,
    pub lines: Vec<TipLine>,
}

pub struct TipLine {
    pub colour: Option<Rgb>,
    pub label: String,
    pub value: String,
}

/// Shows a tip for the place `across` a plot: outside the plot, on the side where the window has more room.
pub fn tip_view(tip: Tip, across: f64, plot: &Element) -> impl IntoView + use<> {
    let plot = plot.get_bounding_client_rect();
    let page = gloo::utils::body().get_bounding_client_rect();
    let x = plot.left() + across * plot.width();
    let sideways =
        if x < page.width() / 2.0 { format!("left:{x:.0}px") } else { format!("right:{:.0}px", page.width() - x) };
    let upright = if plot.top() < page.height() / 2.0 {
        format!("top:{:.0}px", plot.bottom() + MARGINS.bottom)
    } else {
        format!("bottom:{:.0}px", page.height() - plot.top() + MARGINS.top)
    };
    let line = |line: TipLine| {
        view! {
            <div class="row">
                {line.colour.map(swatch)}
                <span class="grow clipped">{line.label}</span>
                " "
                {line.value}
            </div>
        }
    };
    view! {
        <div class="chart-tip" prop:style=format!("{sideways};{upright}")>
            <strong>{tip.title}</strong>
            {tip.lines.into_iter().map(line).collect_view()}
        </div>
    }
}
