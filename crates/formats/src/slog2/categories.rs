//! The category table: the name, shape and colour of each kind of drawable, and how many of it the file holds.

use super::header::{Header, counted, skip_methods, string};
use crate::fields::Fields;
use crate::mpe::{Evidence, State, Template, states};
use crate::{File, Result};
use rankline_trace::{Builder, Rgb};
use std::collections::BTreeMap;

/// MPE's converter gives this name to its arrows.
const MPE_MESSAGE: &str = "message";
/// It names a state that the log did not define with this, and the state's number plus one.
const MPE_UNDEFINED: &str = "UnknownType-";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Instant,
    State,
    Arrow,
}

pub(super) struct Category {
    pub name: String,
    pub shape: Shape,
    colour: Rgb,
    pub template: Template,
    pub stored_count: i64,
    pub is_from_mpes_converter: bool,
}

pub(super) struct Categories {
    /// The indices of shadows are negative.
    pub by_index: BTreeMap<i32, Category>,
    pub is_whole: bool,
    /// What the names of all the states say of each of them.
    evidence: Evidence,
}

impl Categories {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let table = header.categories.table(file, Category::parse).await?;
        if !table.is_whole {
            let path = file.path();
            builder.warn(format!("{path}: cut short or not fully converted; its table of names is lost or damaged"));
        }
        let evidence = Evidence::of_all_names(table.entries.iter().map(|(_, category)| category.name.as_str()));
        Ok(Self { by_index: table.entries.into_iter().collect(), is_whole: table.is_whole, evidence })
    }

    /// Adds the procedure for a category of states.
    pub fn state(&self, category: &Category, builder: &mut Builder) -> State {
        let state = match category.undefined_call() {
            Some(call) => State::with_role(&category.name, "", states::role_of(&call), builder),
            None => State::new(&category.name, "", self.evidence, builder),
        };
        builder.colour(state.procedure, Some(category.colour));
        state
    }
}

impl Category {
    /// Returns the category with its index.
    fn parse(fields: &mut Fields<'_>) -> Option<(i32, Self)> {
        let index = fields.i32()?;
        let name = string(fields)?.trim().to_owned();
        let shape = match fields.u32()? {
            0 => Shape::Instant,
            1 => Shape::State,
            2 => Shape::Arrow,
            _ => return None,
        };
        let colour = Rgb::hex(fields.u32()?);
        let _is_changeable = fields.u8()?;
        let _line_width = fields.u8()?;
        let pieces = (0..fields.u16()?).map(|_| string(fields)).collect::<Option<_>>()?;
        let types = counted(fields, 1)?.to_vec();
        skip_methods(fields)?;
        let _inclusive_share = fields.f32()?;
        let _exclusive_share = fields.f32()?;
        let stored_count = fields.i64()?;
        let template = Template::new(pieces, types);
        Some((index, Self { is_from_mpes_converter: name == MPE_MESSAGE, name, shape, colour, template, stored_count }))
    }

    /// The true name of one of MPE's own states that the log did not define.
    pub fn undefined_call(&self) -> Option<String> {
        let number: usize = self.name.strip_prefix(MPE_UNDEFINED)?.parse().ok()?;
        states::state_name(number.checked_sub(1)?)
    }
}
