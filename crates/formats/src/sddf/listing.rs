//! A file's descriptors and records as they are, for people to read.

use super::container::{Container, Descriptor, Field, Item, Type};
use crate::{File, Records, Result};
use async_trait::async_trait;
use rankline_trace::{RawRecord, RecordField, RecordPage, RecordType};
use std::ops::ControlFlow;

/// A page ends early once its text is this long.
const PAGE_BYTES: usize = 1 << 20;
const MOST_SHOWN_DIMENSIONS: usize = 16;

pub(super) struct Listing {
    file: File,
    /// Made when the first question is asked.
    survey: Option<Survey>,
}

/// What a walk through the whole file has learnt.
struct Survey {
    container: Container,
    /// The number of records of each descriptor.
    counts: Vec<u64>,
}

impl Listing {
    pub fn new(file: &File) -> Self {
        Self { file: file.clone(), survey: None }
    }

    async fn survey(&mut self) -> Result<&mut Survey> {
        let survey = match self.survey.take() {
            Some(survey) => survey,
            None => Survey::read(&self.file).await?,
        };
        Ok(self.survey.insert(survey))
    }
}

impl Survey {
    async fn read(file: &File) -> Result<Self> {
        let mut container = Container::open(file).await?;
        let mut counts = Vec::new();
        let count = |item: Item<'_>| {
            if let Item::Record(record) = item {
                counts.resize(counts.len().max(record.kind + 1), 0);
                counts[record.kind] += 1;
            }
            ControlFlow::Continue(())
        };
        container.read(file, 0, count).await?;
        counts.resize(container.descriptors.all.len(), 0);
        Ok(Self { container, counts })
    }
}

#[async_trait(?Send)]
impl Records for Listing {
    async fn types(&mut self) -> Result<Vec<RecordType>> {
        let Survey { container, counts } = self.survey().await?;
        let counted = container.descriptors.all.iter().zip(counts);
        Ok(counted.map(|(descriptor, count)| record_type(descriptor, *count)).collect())
    }

    async fn page(&mut self, from: u64, only: Option<u32>, most: usize) -> Result<RecordPage> {
        let mut page = RecordPage::default();
        let mut page_bytes = 0;
        let add = |item: Item<'_>| {
            let Item::Record(record) = item else { return ControlFlow::Continue(()) };
            let kind = record.kind as u32;
            if only.is_some_and(|only| only != kind) {
                return ControlFlow::Continue(());
            }
            if page.records.len() == most || page_bytes > PAGE_BYTES {
                page.next = Some(record.offset);
                return ControlFlow::Break(());
            }
            let values: Vec<String> = record.values.fields.iter().map(|datum| record.values.spell(datum)).collect();
            page_bytes += values.iter().map(|value| value.len() + 1).sum::<usize>();
            page.records.push(RawRecord { offset: record.offset, kind, values });
            ControlFlow::Continue(())
        };
        let file = self.file.clone();
        self.survey().await?.container.read(&file, from, add).await?;
        Ok(page)
    }
}

fn record_type(descriptor: &Descriptor, count: u64) -> RecordType {
    RecordType {
        name: descriptor.name.clone(),
        description: descriptor.description.clone(),
        fields: descriptor.fields.iter().map(record_field).collect(),
        count,
    }
}

fn record_field(field: &Field) -> RecordField {
    let word = match field.kind {
        Type::Char => "char",
        Type::Int => "int",
        Type::Float => "float",
        Type::Double => "double",
        Type::Wide => "long",
    };
    let brackets = "[]".repeat(field.dimensions.min(MOST_SHOWN_DIMENSIONS));
    RecordField { name: field.name.clone(), kind: format!("{word}{brackets}"), description: field.description.clone() }
}
