//! Hands the records of a run's files to their families.

use super::container::{Container, Item};
use super::family::Families;
use super::leftovers::{Apart, TimedFile};
use crate::{File, Result};
use rankline_trace::Builder;
use std::ops::ControlFlow;

/// Only the times in the files show that some are left from an earlier run. The others are then read again.
pub(super) async fn read_run(files: &[File], builder: &mut Builder) -> Result<()> {
    let timed_files = read_files(files.iter(), builder).await?;
    let Some(apart) = Apart::among(&timed_files, builder.about.origin.since_1970).await? else { return Ok(()) };
    if apart.are_leftovers {
        *builder = Builder::new();
        read_files(files.iter().filter(|file| !apart.holds(file)), builder).await?;
    }
    builder.warn(apart.warning());
    Ok(())
}

/// Returns the files that hold any times.
async fn read_files<'a>(files: impl Iterator<Item = &'a File>, builder: &mut Builder) -> Result<Vec<TimedFile<'a>>> {
    let mut families = Families::default();
    let mut forms = Vec::new();
    let mut timed_files = Vec::new();
    for file in files {
        let mut container = Container::open(file).await?;
        let take = |item: Item<'_>| {
            families.take(item, builder);
            if builder.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        container.read(file, 0, take).await?;
        builder.check().map_err(|limit| file.error(limit))?;
        container.warn(file, builder);
        if let Some(extent) = families.finish_file(file, builder) {
            timed_files.push(TimedFile { file, extent });
        }
        let form = container.form.to_string();
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    let family_names = families.finish(builder);
    builder.about.variant = forms.iter().map(String::as_str).chain(family_names).collect::<Vec<_>>().join("; ");
    Ok(timed_files)
}
