use crate::{PathId, ProcedureId};
use rustc_hash::FxHashMap;

/// The calling contexts of a trace, as a tree shared by all tracks. A parent's id is less than its children's.
///
/// An interval stores only its path, which gives its procedure, its depth and its caller's procedure.
#[derive(Clone, Debug)]
pub struct CallPaths {
    steps: Vec<Step>,
    children: FxHashMap<(PathId, ProcedureId), PathId>,
    /// Where each procedure was called last. Most procedures have one caller, so this spares the hash.
    latest: Vec<Option<LatestCall>>,
}

#[derive(Clone, Copy, Debug)]
struct LatestCall {
    parent: PathId,
    path: PathId,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    parent: PathId,
    procedure: ProcedureId,
    depth: u32,
}

impl PathId {
    /// The path outside any call. It has no procedure.
    pub const ROOT: Self = Self(0);
}

impl Default for CallPaths {
    fn default() -> Self {
        let root = Step { parent: PathId::ROOT, procedure: ProcedureId(u32::MAX), depth: 0 };
        Self { steps: vec![root], children: FxHashMap::default(), latest: Vec::new() }
    }
}

impl CallPaths {
    /// How many paths there are, the root included.
    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// Every path but the root, parents first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = PathId> + use<> {
        (1..self.steps.len() as u32).map(PathId)
    }

    pub fn parent(&self, path: PathId) -> PathId {
        self.steps[path.index()].parent
    }

    /// The innermost procedure of a path other than the root.
    pub fn procedure(&self, path: PathId) -> ProcedureId {
        debug_assert_ne!(path, PathId::ROOT);
        self.steps[path.index()].procedure
    }

    /// The number of open calls: 0 for the root, 1 for an outermost call.
    pub fn depth(&self, path: PathId) -> u32 {
        self.steps[path.index()].depth
    }

    /// The path and its callers, innermost first, without the root.
    pub fn ancestry(&self, path: PathId) -> impl Iterator<Item = PathId> {
        std::iter::successors(Some(path), |&path| Some(self.parent(path))).take_while(|&path| path != PathId::ROOT)
    }

    /// A flag for each path, set where its procedure is wanted; see [`Intervals::of_paths`](crate::Intervals::of_paths).
    pub fn select(&self, wanted: impl Fn(ProcedureId) -> bool) -> Vec<bool> {
        std::iter::once(false).chain(self.ids().map(|path| wanted(self.procedure(path)))).collect()
    }

    /// Adds the paths of another tree, whose procedures have the given ids here. Returns the id here of each of its
    /// paths, unless all keep theirs.
    pub(crate) fn absorb(&mut self, other: &Self, procedures: &[ProcedureId]) -> Option<Vec<PathId>> {
        let mut ids = vec![PathId::ROOT];
        for step in &other.steps[1..] {
            ids.push(self.child(ids[step.parent.index()], procedures[step.procedure.index()]));
        }
        ids.iter().enumerate().any(|(old, new)| old != new.index()).then_some(ids)
    }

    #[inline]
    pub(crate) fn child(&mut self, parent: PathId, procedure: ProcedureId) -> PathId {
        match self.latest.get(procedure.index()) {
            Some(Some(latest)) if latest.parent == parent => latest.path,
            _ => self.look_up(parent, procedure),
        }
    }

    fn look_up(&mut self, parent: PathId, procedure: ProcedureId) -> PathId {
        let path = *self.children.entry((parent, procedure)).or_insert_with(|| {
            self.steps.push(Step { parent, procedure, depth: self.steps[parent.index()].depth + 1 });
            PathId(self.steps.len() as u32 - 1)
        });
        if self.latest.len() <= procedure.index() {
            self.latest.resize(procedure.index() + 1, None);
        }
        self.latest[procedure.index()] = Some(LatestCall { parent, path });
        path
    }
}
