use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    #[default]
    Procedures,
    CallTree,
    Ranks,
    Messages,
    Waits,
    Cursor,
    Records,
    About,
}

/// What is chosen within the panels and the preview.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelSettings {}
