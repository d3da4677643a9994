//! Reads a run in parts, on all cores where there are several.
//!
//! Each part is read into a builder of its own, and the parts are joined in their order. How a run is divided depends
//! on its files alone, so the trace is the same with any number of threads, and in a browser.

use crate::Result;
use crate::source::Shareable;
use rankline_trace::Builder;

/// A part defines anew each procedure that it meets, which costs little beside reading so many bytes.
const PART_BYTES: u64 = 8 << 20;
const FEWEST_PARTS: u64 = 8;
const MOST_PARTS: u64 = 512;

/// Cuts a list into stretches of about the same number of bytes.
pub(crate) fn divide<Item>(items: &[Item], bytes: impl Fn(&Item) -> u64) -> Vec<&[Item]> {
    let total = items.iter().map(&bytes).fold(0, u64::saturating_add);
    let share = total.div_ceil((total / PART_BYTES).clamp(FEWEST_PARTS, MOST_PARTS)).max(1);
    let mut parts = Vec::new();
    let (mut start, mut passed) = (0, 0_u64);
    for (index, item) in items.iter().enumerate() {
        let earlier_shares = passed / share;
        passed = passed.saturating_add(bytes(item));
        if passed / share > earlier_shares || index + 1 == items.len() {
            parts.push(&items[start..=index]);
            start = index + 1;
        }
    }
    parts
}

/// `read` fills a new builder for each part. `join` is given the whole, that builder and what `read` has returned, and
/// must [absorb](Builder::absorb) the part. If several parts fail, the error is that of the first.
pub(crate) async fn read_each<Part: Shareable, Found: Shareable>(
    parts: &[Part],
    whole: &mut Builder,
    read: impl AsyncFn(&Part, &mut Builder) -> Result<Found> + Shareable,
    mut join: impl FnMut(&mut Builder, Builder, Found) -> Result<()> + Shareable,
) -> Result<()> {
    #[cfg(not(target_family = "wasm"))]
    if parts.len() > 1 && rankline_trace::cores::count() > 1 {
        return on_all_cores(parts, whole, read, join);
    }
    for part in parts {
        let mut builder = Builder::new();
        let found = read(part, &mut builder).await?;
        join(whole, builder, found)?;
    }
    Ok(())
}

/// Threads take the parts in order. Whichever ends the part that is next joins it, and all that wait behind it.
#[cfg(not(target_family = "wasm"))]
fn on_all_cores<Part: Sync, Found: Send>(
    parts: &[Part],
    whole: &mut Builder,
    read: impl AsyncFn(&Part, &mut Builder) -> Result<Found> + Sync,
    mut join: impl FnMut(&mut Builder, Builder, Found) -> Result<()> + Send,
) -> Result<()> {
    use rayon::prelude::*;
    use std::collections::BTreeMap;
    use std::sync::Mutex;

    let mut waiting = BTreeMap::<usize, (Builder, Result<Found>)>::new();
    let mut next = 0;
    let hand_in = Mutex::new(|index, builder, found| {
        waiting.insert(index, (builder, found));
        while let Some((builder, found)) = waiting.remove(&next) {
            join(whole, builder, found?)?;
            next += 1;
        }
        Ok(())
    });
    parts.iter().enumerate().par_bridge().try_for_each(|(index, part)| {
        let mut builder = Builder::new();
        let found = pollster::block_on(read(part, &mut builder));
        hand_in.lock().expect("no other part has panicked")(index, builder, found)
    })
}
