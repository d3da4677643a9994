//! A file's descriptors and records as they are, for people to read.

use super::container::{Container, Descriptor, Item, Record, Type};
use crate::{File, Records, Result};
use async_trait::async_trait;
use rankline_trace::{RawRecord, RecordField, RecordPage, RecordType};
use std::ops::ControlFlow;

/// A page ends early once its text is this long.
const PAGE_BYTES: usize = 1 << 20;

pub(super) struct Listing {
    file: File,
    /// Once it has been through the whole file, with the number of records of each descriptor.
    surveyed: Option<(Container, Vec<u64>)>,
}

impl Listing {
    pub fn new(file: &File) -> Self {
        Self { file: file.clone(), surveyed: None }
    }

    async fn surveyed(&mut self) -> Result<&mut (Container, Vec<u64>)> {
        if let Some(surveyed) = self.surveyed.take() {
            return Ok(self.surveyed.insert(surveyed));
        }
        let (mut container, mut counts) = (Container::open(&self.file).await?, Vec::new());
        let count = |item: Item<'_>| {
            if let Item::Record(Record { kind, .. }) = item {
                counts.resize(counts.len().max(kind + 1), 0);
                counts[kind] += 1;
            }
            ControlFlow::Continue(())
        };
        container.read(&self.file, 0, count).await?;
        counts.resize(container.descriptors.all.len(), 0);
        Ok(self.surveyed.insert((container, counts)))
    }
}

#[async_trait(?Send)]
impl Records for Listing {
    async fn types(&mut self) -> Result<Vec<RecordType>> {
        let (container, counts) = self.surveyed().await?;
        Ok(container
            .descriptors
            .all
            .iter()
            .zip(counts)
            .map(|(descriptor, count)| record_type(descriptor, *count))
            .collect())
    }

    async fn page(&mut self, from: u64, only: Option<u32>, most: usize) -> Result<RecordPage> {
        let (file, mut page, mut bytes) = (self.file.clone(), RecordPage::default(), 0);
        let add = |item: Item<'_>| match item {
            Item::Record(Record { offset, kind, values, .. }) if only.is_none_or(|only| only as usize == kind) => {
                if page.records.len() == most || bytes > PAGE_BYTES {
                    page.next = Some(offset);
                    return ControlFlow::Break(());
                }
                let values: Vec<String> = values.fields.iter().map(|datum| values.spell(datum)).collect();
                bytes += values.iter().map(|value| value.len() + 1).sum::<usize>();
                page.records.push(RawRecord { offset, kind: kind as u32, values });
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Continue(()),
        };
        self.surveyed().await?.0.read(&file, from, add).await?;
        Ok(page)
    }
}

fn record_type(descriptor: &Descriptor, count: u64) -> RecordType {
    let fields = descriptor.fields.iter().map(|field| {
        let word = match field.kind {
            Type::Char => "char",
            Type::Int => "int",
            Type::Float => "float",
            Type::Double => "double",
            Type::Wide => "long",
        };
        let kind = format!("{word}{}", "[]".repeat(field.dimensions.min(16)));
        RecordField { name: field.name.clone(), kind, description: field.description.clone() }
    });
    RecordType {
        name: descriptor.name.clone(),
        description: descriptor.description.clone(),
        fields: fields.collect(),
        count,
    }
}
