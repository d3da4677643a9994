//! Text from a trace or a file's name must never steer the terminal.

use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};

/// Control characters, and those that change the direction of the text around them.
fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces each character that steers by what `escape` makes of it.
fn escaped(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            safe.push_str(&escape(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// On one line, with escapes such as `\u{1b}`.
pub fn printable(text: &str) -> String {
    escaped(text, |character| character.escape_default().to_string())
}

/// One line on standard error, if anyone still listens there.
pub fn report(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// JSON demands escapes only below U+0020; this adds the other characters that steer.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    for line in json.lines() {
        writeln!(out, "{}", escaped(line, |character| format!("\\u{:04x}", u32::from(character))))?;
    }
    Ok(())
}

/// All columns but the last are aligned on the right.
pub fn write_columns(out: &mut impl Write, lines: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|line| printable(&line[column]).chars().count()).max().unwrap_or(0);
    let mut widths: Vec<usize> = (1..lines.first().map_or(0, Vec::len)).map(|next| width(next - 1)).collect();
    widths.push(0);
    for line in lines {
        let pad = |(cell, &width): (&String, &usize)| {
            let text = printable(cell);
            " ".repeat(width.saturating_sub(text.chars().count())) + &text
        };
        writeln!(out, "{}", line.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Figures right-aligned in columns, then a name of any length, which comes last so that it never shifts them.
pub fn write_table<const N: usize>(out: &mut impl Write, titles: [&str; N], rows: &[[String; N]]) -> io::Result<()> {
    let titles = titles.map(String::from);
    let lines: Vec<Vec<String>> = std::iter::once(&titles).chain(rows).map(|line| line.to_vec()).collect();
    write_columns(out, &lines)
}

/// A table after a blank line, or nothing if it has no rows.
pub fn write_section<const N: usize>(
    out: &mut impl Write,
    titles: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    write_table(out, titles, &rows)
}
