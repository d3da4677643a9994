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

enum Statistics {
    Stored(StoredPreview),
    /// The section holds no sets or no bins.
    Empty,
}

/// `None` if the file has no usable statistics. The preview is then computed from the records.
pub(super) async fn read(
    file: &File,
    header: &Header,
    profile: &Profile,
    builder: &mut Builder,
) -> Result<Option<StoredPreview>> {
    let bytes = header.section(file, header.statistics).await?;
    let tell = |trouble: &str| format!("{}: {trouble}; the preview is computed from the records", file.path());
    match parse(&bytes, profile) {
        // A file in order of start time has statistics of no length.
        Some(Statistics::Stored(preview)) => return Ok((preview.start_s < preview.end_s).then_some(preview)),
        _ if header.directory == 0 => {}
        _ if header.statistics == 0 => {
            builder.warn(tell("its writer did not close it, so the end of the run may be missing"))
        }
        Some(Statistics::Empty) => builder.remark(tell("its writer failed to add the preview statistics")),
        None => builder.remark(tell("its preview statistics are damaged, cut off or too large")),
    }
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

fn parse(bytes: &[u8], profile: &Profile) -> Option<Statistics> {
    let mut fields = Fields::big_endian(bytes);
    let set_count = fields.u32()?;
    let bin_count = fields.u32()?;
    if set_count == 0 || bin_count == 0 {
        return Some(Statistics::Empty);
    }
    if set_count > MOST_SETS || u64::from(set_count) * u64::from(bin_count) > MOST_VALUES {
        return None;
    }
    let start_s = moderate_number(&mut fields)?;
    let end_s = moderate_number(&mut fields)?;
    let sets = (0..set_count).map(|_| parse_set(&mut fields, bin_count, profile)).collect::<Option<_>>()?;
    Some(Statistics::Stored(StoredPreview { start_s, end_s, sets }))
}

fn parse_set(fields: &mut Fields<'_>, bin_count: u32, profile: &Profile) -> Option<PreviewSet> {
    let _unused = fields.u16()?;
    let interval_type = fields.u16()?;
    let label_bytes = fields.u16()?;
    let label = fields.text(label_bytes.into())?;
    if fields.u32()? != bin_count {
        return None;
    }
    let bins = (0..bin_count).map(|_| moderate_number(fields)).collect::<Option<_>>()?;
    let colour = profile.looks.get(&interval_type).and_then(|look| x11_colour(&look.colour));
    Some(PreviewSet { label, colour, bins })
}

/// A number that is small enough for its sums and differences to be finite.
fn moderate_number(fields: &mut Fields<'_>) -> Option<f64> {
    fields.f64().filter(|value| value.abs() < 1e100)
}
