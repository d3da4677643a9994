//! How each call path is drawn, worked out once so that painting only looks it up.
//!
//! Procedures of one colour share an *ink*. Inks are numbered in the order in which they stack, from the bottom:
//! communication, then computation, each with the costliest first.

use crate::theme::Theme;
use rankline_protocol::questions::picture::Viewport;
use rankline_protocol::{Colouring, Search};
use rankline_trace::{PathId, ProcedureId, Rgb, Trace};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The last lane of an open track stands for all deeper ones, and shows the innermost call.
pub const MOST_LANES: u16 = 64;
/// Communication and computation have this many inks each. Further colours, which only a file or the user can bring,
/// take the nearest ink.
const MOST_INKS: usize = 64;
/// How much of its colour a dimmed procedure keeps.
const DIMMED: f32 = 0.2;

/// All that a palette depends on, but for the presentation.
#[derive(Clone, Debug, PartialEq)]
pub struct PaletteKey {
    hidden: BTreeSet<String>,
    highlighted: BTreeSet<String>,
    search: Search,
    is_dark: bool,
}

impl PaletteKey {
    pub fn new(Viewport { settings, search, screen, .. }: &Viewport) -> Self {
        Self {
            hidden: settings.hidden_procedures.clone(),
            highlighted: settings.highlighted_procedures.clone(),
            search: search.clone(),
            is_dark: screen.is_dark,
        }
    }
}

/// How one call path is drawn.
#[derive(Clone, Copy, Debug)]
pub struct PathStyle {
    /// The path itself or, if that is hidden, its nearest caller that is not. It may be the root.
    pub drawn: PathId,
    /// What is drawn in the lane above.
    pub above: PathId,
    /// What a closed track shows: the innermost path that is not dimmed, or else `drawn`.
    pub foremost: PathId,
    /// The number of lanes down to its own.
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
    /// The style of each path.
    styles: Vec<PathStyle>,
    /// For each path, the ink of its `foremost`.
    pub closed_inks: Vec<u16>,
    /// The colour of each procedure, before any dimming.
    pub colours: Vec<Rgb>,
    /// The most lanes that any path needs.
    pub deepest: u16,
    /// The paths that match a search with a least length. They are dimmed too, and their long calls drawn on top.
    pub sought: Option<Vec<bool>>,
}

impl Palette {
    pub fn new(trace: &Trace, colouring: &Colouring, key: &PaletteKey) -> Self {
        let PaletteKey { hidden, highlighted, search, is_dark } = key;
        let matches = search.is_active().then(|| search.procedures(trace).ok()).flatten();
        let colours: Vec<Rgb> = trace.procedures().map(|(_, procedure)| colouring.of(procedure)).collect();
        let is_hidden: Vec<bool> = trace.procedures().map(|(_, procedure)| hidden.contains(&procedure.name)).collect();
        let seeks_length = matches.is_some() && search.at_least > 0;
        let is_highlighted = |name: &str| highlighted.is_empty() || highlighted.contains(name);
        let mut is_lit: Vec<bool> =
            matches.unwrap_or_else(|| trace.procedures().map(|(_, it)| is_highlighted(&it.name)).collect());
        let sought = seeks_length.then(|| trace.paths.select(|id| is_lit[id.index()] && !is_hidden[id.index()]));
        if seeks_length {
            is_lit.fill(false);
        }

        let theme = Theme::of(*is_dark);
        let shade = |id: ProcedureId| match colours[id.index()] {
            colour if is_lit[id.index()] => colour,
            colour => theme.faded(colour, DIMMED),
        };
        let mut inks = Inks { colours: Vec::new(), of_procedure: vec![0; colours.len()] };
        inks.add_family(&called_by_prominence(trace, true), shade);
        let communicating = inks.colours.len();
        inks.add_family(&called_by_prominence(trace, false), shade);

        let styles = path_styles(trace, &inks, &is_hidden, &is_lit);
        let closed_inks = styles.iter().map(|style| styles[style.foremost.index()].ink).collect();
        let deepest = styles.iter().map(|style| style.lanes).max().unwrap_or(0);
        Self { inks: inks.colours, communicating, styles, closed_inks, colours, deepest, sought }
    }

    #[inline]
    pub fn style(&self, path: PathId) -> PathStyle {
        self.styles[path.index()]
    }

    /// What each lane shows while a path is the innermost, from the lowest lane up.
    pub fn stack_of(&self, path: PathId) -> impl Iterator<Item = PathStyle> {
        std::iter::successors(Some(self.style(path)), |style| Some(self.style(style.above)))
            .take_while(|style| style.lanes > 0)
    }

    /// The lane of an open track in which a path is drawn.
    pub fn lane_of(&self, path: PathId) -> u16 {
        self.style(path).lanes.saturating_sub(1)
    }

    /// Whether a path is neither hidden nor the root.
    pub fn draws(&self, path: PathId) -> bool {
        path != PathId::ROOT && self.style(path).drawn == path
    }
}

/// `is_hidden` and `is_lit` have a flag for each procedure.
fn path_styles(trace: &Trace, inks: &Inks, is_hidden: &[bool], is_lit: &[bool]) -> Vec<PathStyle> {
    let root = PathId::ROOT;
    let ink = inks.colours.len() as u16;
    let mut styles = vec![PathStyle { drawn: root, above: root, foremost: root, lanes: 0, ink, is_dimmed: true }];
    for path in trace.paths.ids() {
        let caller = styles[trace.paths.parent(path).index()];
        let procedure = trace.paths.procedure(path).index();
        let is_dimmed = !is_lit[procedure];
        let own = PathStyle {
            drawn: path,
            above: if caller.lanes == MOST_LANES { caller.above } else { caller.drawn },
            foremost: if is_dimmed && !styles[caller.foremost.index()].is_dimmed { caller.foremost } else { path },
            lanes: (caller.lanes + 1).min(MOST_LANES),
            ink: inks.of_procedure[procedure],
            is_dimmed,
        };
        styles.push(if is_hidden[procedure] { caller } else { own });
    }
    styles
}

/// The procedures that are called and do or do not communicate. The costliest comes first.
fn called_by_prominence(trace: &Trace, communicates: bool) -> Vec<ProcedureId> {
    let called: FxHashSet<ProcedureId> = trace.paths.ids().map(|path| trace.paths.procedure(path)).collect();
    let mut family: Vec<ProcedureId> = called.into_iter().collect();
    family.retain(|&id| trace.procedure(id).role.communicates() == communicates);
    family.sort_by_key(|&id| (trace.procedure(id).prominence, id));
    family
}

struct Inks {
    colours: Vec<Rgb>,
    of_procedure: Vec<u16>,
}

impl Inks {
    /// Gives each of some procedures an ink, which none of an earlier family has.
    fn add_family(&mut self, procedures: &[ProcedureId], colour_of: impl Fn(ProcedureId) -> Rgb) {
        let first = self.colours.len();
        let mut ink_of_colour = FxHashMap::default();
        for &procedure in procedures {
            let colour = colour_of(procedure);
            self.of_procedure[procedure.index()] = *ink_of_colour.entry(colour).or_insert_with(|| {
                if self.colours.len() - first < MOST_INKS {
                    self.colours.push(colour);
                }
                let nearest = (first..self.colours.len()).min_by_key(|&ink| distance(self.colours[ink], colour));
                nearest.unwrap_or(first) as u16
            });
        }
    }
}

fn distance(one: Rgb, other: Rgb) -> u32 {
    let square = |one: u8, other: u8| u32::from(one.abs_diff(other)).pow(2);
    square(one.0, other.0) + square(one.1, other.1) + square(one.2, other.2)
}
