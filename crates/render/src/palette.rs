//! How each call path is drawn, worked out once so that painting only looks it up.
//!
//! Procedures of one colour share an *ink*. Inks are numbered in the order in which they stack, from the bottom:
//! communication, then computation, each with the costliest first.

use crate::theme::Theme;
use rankline_protocol::questions::picture::Viewport;
use rankline_protocol::{Colouring, Search};
use rankline_trace::{PathId, Rgb, Trace};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The last lane of an open track stands for all deeper ones, and shows the innermost call.
pub const MOST_LANES: u16 = 64;
/// In each family. Further colours, which only a file or the user can bring, take the nearest ink.
const MOST_INKS: usize = 64;
const DIMMED: f32 = 0.2;

/// All that a palette depends on, but for the presentation.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    hidden: BTreeSet<String>,
    highlighted: BTreeSet<String>,
    search: Search,
    is_dark: bool,
}

impl Recipe {
    pub fn new(Viewport { settings, search, screen, .. }: &Viewport) -> Self {
        let (hidden, highlighted) = (settings.hidden_procedures.clone(), settings.highlighted_procedures.clone());
        Self { hidden, highlighted, search: search.clone(), is_dark: screen.is_dark }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// The path itself or, if that is hidden, its nearest caller that is not. May be the root.
    pub drawn: PathId,
    /// What is drawn in the lane above.
    pub above: PathId,
    /// In a closed track: the innermost path that is not dimmed, else `drawn`.
    pub foremost: PathId,
    /// The lanes down to its own.
    pub lanes: u16,
    pub ink: u16,
    pub is_dimmed: bool,
}

#[derive(Debug)]
pub struct Palette {
    /// The ink after the last is that of the root, and is never drawn.
    pub inks: Vec<Rgb>,
    /// This many inks, from the first, are of communication.
    pub communicating: usize,
    /// By path.
    pub looks: Vec<Look>,
    /// By path: the ink of its `foremost`.
    pub closed_inks: Vec<u16>,
    /// By procedure, before any dimming.
    pub colours: Vec<Rgb>,
    pub deepest: u16,
    /// The paths that match a search with a least length. They are dimmed too, and their long calls drawn on top.
    pub sought: Option<Vec<bool>>,
}

impl Palette {
    pub fn new(trace: &Trace, colouring: &Colouring, recipe: &Recipe) -> Self {
        let Recipe { hidden, highlighted, search, is_dark } = recipe;
        let matches = search.is_active().then(|| search.procedures(trace).ok()).flatten();
        let (mut colours, mut is_hidden, mut is_lit) = (Vec::new(), Vec::new(), Vec::new());
        for (id, procedure) in trace.procedures() {
            colours.push(colouring.of(procedure));
            is_hidden.push(hidden.contains(&procedure.name));
            is_lit.push(match &matches {
                Some(matches) => matches[id.index()],
                None => highlighted.is_empty() || highlighted.contains(&procedure.name),
            });
        }
        let sought = (matches.is_some() && search.at_least > 0)
            .then(|| trace.paths.select(|id| is_lit[id.index()] && !is_hidden[id.index()]));
        if sought.is_some() {
            is_lit.fill(false);
        }
        let theme = Theme::of(*is_dark);
        let shade = |index: usize| if is_lit[index] { colours[index] } else { theme.faded(colours[index], DIMMED) };
        let (inks, communicating, ink_of) = mix_inks(trace, shade);

        let (root, ink) = (PathId::ROOT, inks.len() as u16);
        let mut looks = vec![Look { drawn: root, above: root, foremost: root, lanes: 0, ink, is_dimmed: true }];
        for path in trace.paths.ids() {
            let (caller, procedure) = (looks[trace.paths.parent(path).index()], trace.paths.procedure(path).index());
            let is_dimmed = !is_lit[procedure];
            let own = Look {
                drawn: path,
                above: if caller.lanes == MOST_LANES { caller.above } else { caller.drawn },
                foremost: if is_dimmed && !looks[caller.foremost.index()].is_dimmed { caller.foremost } else { path },
                lanes: (caller.lanes + 1).min(MOST_LANES),
                ink: ink_of[procedure],
                is_dimmed,
            };
            looks.push(if is_hidden[procedure] { caller } else { own });
        }
        let closed_inks = looks.iter().map(|look| looks[look.foremost.index()].ink).collect();
        let deepest = looks.iter().map(|look| look.lanes).max().unwrap_or(0);
        Self { inks, communicating, looks, closed_inks, colours, deepest, sought }
    }

    #[inline]
    pub fn look(&self, path: PathId) -> Look {
        self.looks[path.index()]
    }

    /// Whether a path is neither hidden nor the root.
    pub fn draws(&self, path: PathId) -> bool {
        path != PathId::ROOT && self.look(path).drawn == path
    }
}

/// The inks, how many of them communicate, and the ink of each procedure that is called.
fn mix_inks(trace: &Trace, shade: impl Fn(usize) -> Rgb) -> (Vec<Rgb>, usize, Vec<u16>) {
    let mut is_called = vec![false; trace.procedures().len()];
    trace.paths.ids().for_each(|path| is_called[trace.paths.procedure(path).index()] = true);
    let (mut inks, mut ink_of) = (Vec::new(), vec![0; is_called.len()]);
    let [communicating, _] = [true, false].map(|communicates| {
        let members =
            trace.procedures().filter(|(id, it)| is_called[id.index()] && it.role.communicates() == communicates);
        let mut members: Vec<(u32, u32)> = members.map(|(id, procedure)| (procedure.prominence, id.0)).collect();
        members.sort();
        let (first, mut known) = (inks.len(), FxHashMap::default());
        for (_, procedure) in members {
            let colour = shade(procedure as usize);
            ink_of[procedure as usize] = *known.entry(colour).or_insert_with(|| {
                if inks.len() - first < MOST_INKS {
                    inks.push(colour);
                }
                (first..inks.len()).min_by_key(|&ink| distance(inks[ink], colour)).unwrap_or(first) as u16
            });
        }
        inks.len()
    });
    (inks, communicating, ink_of)
}

fn distance(one: Rgb, other: Rgb) -> u32 {
    [(one.0, other.0), (one.1, other.1), (one.2, other.2)].map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).iter().sum()
}
