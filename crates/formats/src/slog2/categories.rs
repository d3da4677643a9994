//! The category table: the name, shape and colour of each kind of drawable, and how many the file holds.

use super::header::{Header, counted, string};
use crate::fields::Fields;
use crate::mpe::{Template, calls};
use crate::{File, Result};
use rankline_trace::{Builder, ProcedureId, Rgb, Role};
use std::collections::BTreeMap;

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
}

pub(super) struct Categories {
    /// Those of shadows are negative.
    pub by_index: BTreeMap<i32, Category>,
    pub is_whole: bool,
}

impl Categories {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let (categories, is_whole) = header.categories.table(file, Category::parse).await?;
        if !is_whole {
            builder.warn(format!(
                "{}: cut short or not fully converted; its table of names is lost or damaged",
                file.path()
            ));
        }
        Ok(Self { by_index: categories.into_iter().collect(), is_whole })
    }
}

impl Category {
    fn parse(fields: &mut Fields<'_>) -> Option<(i32, Self)> {
        let (index, name) = (fields.i32()?, string(fields)?.trim().to_owned());
        let shape = *[Shape::Instant, Shape::State, Shape::Arrow].get(fields.u32()? as usize)?;
        let (colour, _changeable_and_width) = (Rgb::hex(fields.u32()?), fields.u16()?);
        let pieces = (0..fields.u16()?).map(|_| string(fields)).collect::<Option<_>>()?;
        let template = Template::new(pieces, counted(fields, 1)?.to_vec());
        let (_methods, _ratios) = (counted(fields, 4)?, fields.bytes(8)?);
        Some((index, Self { name, shape, colour, template, stored_count: fields.i64()? }))
    }

    pub fn procedure(&self, builder: &mut Builder) -> (ProcedureId, Role) {
        let call = self.undefined_call().filter(|call| call.starts_with("MP"));
        let (procedure, role) = calls::procedure(builder, &self.name, if call.is_some() { "MPI" } else { "" });
        let role = call.map_or(role, |call| Role::of(&call, "MPI"));
        builder.role(procedure, role);
        builder.colour(procedure, Some(self.colour));
        (procedure, role)
    }

    /// The true name of one of MPE's own states that the log did not define, and the converter so numbered.
    pub fn undefined_call(&self) -> Option<String> {
        calls::state_name(self.name.strip_prefix("UnknownType-")?.parse::<usize>().ok()?.checked_sub(1)?)
    }
}
