//! The statistics that the writer adds when it closes the file, and the free text that it calls the preview.

use super::header::Header;
use super::profile::Profile;
use crate::fields::Fields;
use crate::mpe::x11_colour;
use crate::{File, Result};
use rankline_trace::{Builder, PreviewSet, StoredPreview};

/// Real files have a set for each interval type, and 512 bins.
const MOST_SETS: u32 = 2000;
const MOST_VALUES: u64 = 4_000_000;

pub(super) async fn read(
    file: &File,
    header: &Header,
    profile: &Profile,
    builder: &mut Builder,
) -> Result<Option<StoredPreview>> {
    let bytes = header.section(file, header.statistics).await?;
    let trouble = match parse(&bytes, profile) {
        Some(preview) if !preview.sets.is_empty() => return Ok((preview.start_s < preview.end_s).then_some(preview)),
        _ if header.directory == 0 => return Ok(None),
        _ if header.statistics == 0 => "its writer did not close it, so the end of the run may be missing",
        Some(_) => "its writer failed to add the preview statistics",
        None => "its preview statistics are damaged, cut off or too large",
    };
    builder.warn(format!("{}: {trouble}; the preview is computed from the records", file.path()));
    Ok(None)
}

pub(super) async fn read_text(file: &File, header: &Header, builder: &mut Builder) -> Result<()> {
    let bytes = header.section(file, header.text).await?;
    let mut fields = Fields::big_endian(&bytes);
    let text = fields.u32().and_then(|length| fields.text(length as usize)).unwrap_or_default();
    if !text.trim().is_empty() {
        builder.property(None, "Description", text.trim());
    }
    Ok(())
}

fn parse(bytes: &[u8], profile: &Profile) -> Option<StoredPreview> {
    let mut fields = Fields::big_endian(bytes);
    let (sets, bins) = (fields.u32()?, fields.u32()?);
    if sets == 0 || bins == 0 {
        return Some(StoredPreview { start_s: 0.0, end_s: 0.0, sets: Vec::new() });
    }
    if sets > MOST_SETS || u64::from(sets) * u64::from(bins) > MOST_VALUES {
        return None;
    }
    let (start_s, end_s) = (finite(&mut fields)?, finite(&mut fields)?);
    let sets = (0..sets).map(|_| {
        let (_, interval_type, width) = (fields.u16()?, fields.u16()?, fields.u16()?);
        let label = fields.text(width.into())?;
        fields.u32().filter(|&count| count == bins)?;
        let colour = profile.looks.get(&interval_type).and_then(|look| x11_colour(&look.colour));
        Some(PreviewSet { label, colour, bins: (0..bins).map(|_| finite(&mut fields)).collect::<Option<_>>()? })
    });
    Some(StoredPreview { start_s, end_s, sets: sets.collect::<Option<_>>()? })
}

/// Also leaves room for sums and differences.
fn finite(fields: &mut Fields<'_>) -> Option<f64> {
    fields.f64().filter(|value| value.abs() < 1e100)
}
