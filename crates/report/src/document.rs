//! The parts of which a report is built. All text is cut to a length here, and cleaned of private names.

use crate::markup::Markup;
use crate::privacy::Privacy;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use rankline_compare::FigureRow;
use rankline_protocol::table::{Column, Row, Table, Unit};
use rankline_protocol::units;

const STYLE: &str = include_str!("report.css");
/// Even if some text were taken for markup, it could neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// The most letters in a cell, and in a paragraph.
const LONGEST_NAME: usize = 160;
const LONGEST_PARAGRAPH: usize = 600;
const DEEPEST_INDENT: usize = 16;

pub struct Document<'a> {
    markup: Markup,
    privacy: Option<&'a Privacy>,
    /// The rows of a table, and the items of a list, that are shown.
    pub most_rows: usize,
}

impl<'a> Document<'a> {
    pub fn new(title: &str, privacy: Option<&'a Privacy>, most_rows: usize) -> Self {
        let mut document = Self { markup: Markup::new(), privacy, most_rows };
        let title = document.fitted(title, LONGEST_NAME);
        let markup = &mut document.markup;
        markup.own("<!DOCTYPE html>\n");
        markup.open("html", &[("lang", &"en")]);
        markup.open("head", &[]);
        markup.empty("meta", &[("charset", &"utf-8")]);
        markup.empty("meta", &[("http-equiv", &"Content-Security-Policy"), ("content", &POLICY)]);
        markup.empty("meta", &[("name", &"viewport"), ("content", &"width=device-width, initial-scale=1")]);
        markup.element("title", &[], &format!("{title} · Rankline report"));
        markup.own(&format!("<style>\n{STYLE}</style>"));
        markup.close("head");
        markup.open("body", &[]);
        markup.element("h1", &[], &title);
        document
    }

    pub fn finish(mut self) -> String {
        self.markup.close("body");
        self.markup.close("html");
        self.markup.finish() + "\n"
    }

    pub fn is_private(&self, text: &str) -> bool {
        self.privacy.is_some_and(|privacy| privacy.names_a_secret(text))
    }

    pub fn shows_identities(&self) -> bool {
        self.privacy.is_none()
    }

    fn fitted(&self, text: &str, most_letters: usize) -> String {
        let cut = units::cut_off(text, most_letters);
        self.privacy.map(|privacy| privacy.cleaned(&cut)).unwrap_or(cut)
    }

    /// `level` is `h2` or `h3`.
    pub fn heading(&mut self, level: &str, text: &str) {
        self.markup.own("\n");
        self.markup.element(level, &[], &self.fitted(text, LONGEST_NAME));
    }

    pub fn paragraph(&mut self, class: &str, text: &str) {
        self.markup.own("\n");
        self.markup.element("p", &[("class", &class)], &self.fitted(text, LONGEST_PARAGRAPH));
    }

    /// A paragraph for each text.
    pub fn paragraphs(&mut self, class: &str, texts: &[String]) {
        for text in texts.iter().take(self.most_rows) {
            self.paragraph(class, text);
        }
        self.note_unlisted(texts.len().min(self.most_rows), texts.len());
    }

    pub fn list(&mut self, items: &[String]) {
        self.list_up_to(self.most_rows, items);
    }

    pub fn list_up_to(&mut self, most: usize, items: &[String]) {
        self.markup.open("ul", &[]);
        for item in items.iter().take(most) {
            self.markup.element("li", &[], &self.fitted(item, LONGEST_PARAGRAPH));
        }
        self.markup.close("ul");
        self.note_unlisted(items.len().min(most), items.len());
    }

    fn note_unlisted(&mut self, listed: usize, count: usize) {
        if listed < count {
            self.paragraph("faint", &format!("The first {listed} of {} are listed.", units::count(count as u64)));
        }
    }

    /// Charts that this crate has drawn, side by side.
    pub fn charts(&mut self, charts: &[String]) {
        self.markup.open("div", &[("class", &"charts")]);
        for chart in charts {
            self.markup.own(chart);
        }
        self.markup.close("div");
    }

    /// A picture of the timeline, which an engine has drawn. There is none if it did not fit.
    pub fn figure(&mut self, svg: Option<&str>, caption: &str) {
        self.markup.open("figure", &[]);
        self.markup.element("figcaption", &[], &self.fitted(caption, LONGEST_PARAGRAPH));
        match svg {
            Some(svg) => self.copy_svg(svg),
            None => self.paragraph("faint", "The picture is left out, to keep the report small."),
        }
        self.markup.close("figure");
    }

    fn copy_svg(&mut self, svg: &str) {
        const WELL_FORMED: &str = "an engine writes well-formed SVG";
        let mut reader = Reader::from_str(svg);
        loop {
            match reader.read_event().expect(WELL_FORMED) {
                Event::Eof => return,
                Event::Start(start) if start.name().as_ref() == "text" => {
                    let content = reader.read_to_end(start.name()).expect(WELL_FORMED);
                    let text = unescape(&svg[content.start as usize..content.end as usize]).expect(WELL_FORMED);
                    self.markup.event(Event::Start(start));
                    self.markup.text(&self.fitted(&text, LONGEST_NAME));
                    self.markup.close("text");
                }
                other => self.markup.event(other),
            }
        }
    }

    /// A table under a heading, or nothing if it has no rows. `count` is the number of rows that there are in all.
    pub fn table(&mut self, title: &str, table: &Table, count: usize) {
        if count == 0 {
            return;
        }
        self.heading("h3", title);
        self.markup.open("table", &[]);
        self.markup.open("thead", &[]);
        self.markup.open("tr", &[]);
        for column in table.columns.iter().filter(|column| !column.only_in_csv) {
            self.markup.element("th", &[("class", &class_of(column))], &column.title);
        }
        self.markup.close("tr");
        self.markup.close("thead");
        for row in table.rows.iter().take(self.most_rows) {
            self.row(&table.columns, row);
        }
        self.markup.close("table");
        self.note_unlisted(table.rows.len().min(self.most_rows), count);
    }

    fn row(&mut self, columns: &[Column], row: &Row) {
        self.markup.own("\n");
        self.markup.open("tr", &[]);
        let shown = columns.iter().zip(&row.cells).filter(|(column, _)| !column.only_in_csv);
        for (place, (column, cell)) in shown.enumerate() {
            let text = self.fitted(&column.show(cell), LONGEST_NAME);
            if place > 0 {
                self.markup.element("td", &[("class", &class_of(column))], &text);
                continue;
            }
            let indent = indent(row.branch.map_or(0, |branch| branch.depth as usize));
            self.markup.open("td", &[("class", &class_of(column)), ("style", &indent)]);
            if let Some(colour) = row.colour {
                self.markup.element("i", &[("style", &format_args!("background:{colour}"))], "");
            }
            self.markup.text(&text);
            if let Some(remark) = &row.remark {
                self.markup.element("mark", &[], &self.fitted(remark, LONGEST_NAME));
            }
            self.markup.close("td");
        }
        self.markup.close("tr");
    }

    /// Figures with a column for each run.
    pub fn figure_rows(&mut self, titles: &[String], rows: &[FigureRow]) {
        self.markup.open("table", &[("class", &"figures")]);
        if titles.len() > 1 {
            self.markup.open("tr", &[]);
            self.markup.element("td", &[], "");
            for title in titles {
                self.markup.element("th", &[], &self.fitted(title, LONGEST_NAME));
            }
            self.markup.close("tr");
        }
        for row in rows {
            self.markup.open("tr", &[]);
            self.markup.element("td", &[("class", &"text"), ("style", &indent(row.depth))], row.title);
            for value in &row.values {
                self.markup.element("td", &[], value);
            }
            self.markup.close("tr");
        }
        self.markup.close("table");
    }
}

fn class_of(column: &Column) -> &'static str {
    if column.unit == Unit::Text { "text" } else { "figure" }
}

fn indent(depth: usize) -> String {
    format!("padding-left:{}em", depth.min(DEEPEST_INDENT))
}
