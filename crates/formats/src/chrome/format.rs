use super::assembly::Assembly;
use super::collection::{Collection, Events};
use super::header::{Header, values_of};
use super::{container, grouping};
use crate::format::{Claim, Claimed, Format, Group};
use crate::{File, HEAD_BYTES, Listener, Result, parts};
use async_trait::async_trait;
use rankline_trace::Builder;

pub(crate) struct Chrome;

#[async_trait(?Send)]
impl Format for Chrome {
    fn id(&self) -> &'static str {
        "chrome"
    }

    fn name(&self) -> &'static str {
        "Chrome JSON"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        if let [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] = head {
            let ascii: Vec<u8> = rest.iter().copied().filter(|&byte| byte != 0).collect();
            return is_trace(&ascii).then(|| Claim::Refuse("is Chrome JSON in UTF-16; save it as UTF-8".into()));
        }
        is_trace(head).then_some(Claim::Read)
    }

    async fn group_by_reading(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(files).await.into_iter().map(Ok).collect()
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let mut assembly = Assembly::default();
        let read_part = async |file: &File, builder: &mut Builder| {
            let (header, events) = collect(file, files, builder).await?;
            Ok((file.clone(), header, events))
        };
        parts::read_each(files, builder, read_part, |whole, part, (file, header, mut events)| {
            let ids = whole.absorb(part, &[]);
            events.renumber(&ids);
            assembly.add(&file, &header, events, whole);
            whole.check().map_err(|limit| file.error(limit))
        })
        .await?;
        assembly.finish(&files[0], builder);
        Ok(())
    }

    #[cfg(not(target_family = "wasm"))]
    async fn stream(&self, files: &[File], stream: &mut crate::Stream) -> Result<(), crate::Halt> {
        super::ranks::stream(files, stream).await
    }
}

/// Reads one of a run's files.
pub(super) async fn collect(file: &File, files: &[File], builder: &mut Builder) -> Result<(Header, Events)> {
    let mut collection = Collection::new(file, builder);
    let contents = container::read(file, |event, offset| collection.add(event, offset)).await?;
    let events = collection.finish();
    contents.warn(file, builder);
    let mut header = contents.header;
    if contents.cut.is_some() && header.base_time.is_none() {
        borrow_base_time(&mut header, file, files, builder).await?;
    }
    Ok((header, events))
}

fn is_trace(head: &[u8]) -> bool {
    let has = |key| values_of(head, key).next().is_some();
    match container::first_byte(head) {
        Some(b'[') => has("ph"),
        // The process groups of a large PyTorch run may fill the whole head.
        Some(b'{') => {
            has("traceEvents") || (head.len() == HEAD_BYTES && has("schemaVersion") && has("distributedInfo"))
        }
        _ => false,
    }
}

/// A cut file may have lost the base of its times, which the ranks of a run nearly always share.
async fn borrow_base_time(header: &mut Header, cut: &File, files: &[File], builder: &mut Builder) -> Result<()> {
    const FILES_TRIED: usize = 8;
    for other in files.iter().filter(|other| other.path() != cut.path()).take(FILES_TRIED) {
        header.base_time = Header::of_ends(&container::ends(other).await?).base_time;
        if header.base_time.is_some() {
            builder.warn(format!("{}: the base of its times is lost, and was taken from {}", cut.path(), other.path()));
            break;
        }
    }
    Ok(())
}
