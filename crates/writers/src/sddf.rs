//! Pablo's SDDF, binary or ASCII. A script becomes one file of `Entry` and `Exit` records, sends and receives.

use crate::{Create, Kind, PROCEDURES, Script};
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub enum Form {
    Ascii,
    /// `header` is its length: 0 for Pablo 1, which has none. `with_nul` says whether strings count one.
    Binary {
        big_endian: bool,
        header: u8,
        long_bytes: u8,
        long_code: i32,
        with_nul: bool,
    },
}

impl Form {
    pub const BINARY: Self =
        Self::Binary { big_endian: false, header: 20, long_bytes: 8, long_code: 4, with_nul: false };
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Int(i32),
    Long(i64),
    /// Always 8 bytes, with a type code of its own.
    LongLong(i64),
    Double(f64),
    Text(&'a str),
    Ints(&'a [i32]),
}

/// Declares each type of record before its first use.
pub struct Records<W> {
    pub out: W,
    form: Form,
    declared: Vec<String>,
    packet: Vec<u8>,
}

impl<W: Write> Records<W> {
    pub fn new(mut out: W, form: Form) -> io::Result<Self> {
        match form {
            Form::Ascii => out.write_all(b"SDDFA\n")?,
            Form::Binary { header: 0, .. } => {}
            Form::Binary { big_endian, header, long_bytes, .. } => {
                let start = [header, u8::from(!big_endian), 0, 0, 0, 0, 0, 1, 2, 4, long_bytes];
                out.write_all(&[b"SDDFB", &start[..], &vec![8; usize::from(header) - 19], &[4, 8, 16]].concat())?;
            }
        }
        Ok(Self { out, form, declared: Vec::new(), packet: Vec::new() })
    }

    pub fn record(&mut self, name: &str, fields: &[(&str, Value<'_>)]) -> io::Result<()> {
        let known = self.declared.iter().position(|declared| declared == name);
        let tag = known.unwrap_or(self.declared.len()) as i32 + 1;
        if known.is_none() {
            self.declared.push(name.into());
            self.descriptor(tag, name, fields)?;
        }
        let Form::Binary { long_bytes, .. } = self.form else {
            let values: Vec<String> = fields.iter().map(|&(_, value)| spell(value)).collect();
            return writeln!(self.out, "\"{name}\" {{ {} }};;", values.join(", "));
        };
        for &(_, value) in fields {
            match value {
                Value::Int(value) => self.int(value),
                Value::Long(value) => self.number(&value.to_le_bytes()[..long_bytes.into()]),
                Value::LongLong(value) => self.number(&value.to_le_bytes()),
                Value::Double(value) => self.number(&value.to_le_bytes()),
                Value::Text(text) => self.counted(text.as_bytes()),
                Value::Ints(cells) => [cells.len() as i32].iter().chain(cells).for_each(|&cell| self.int(cell)),
            }
        }
        self.end_packet(3, tag)
    }

    fn descriptor(&mut self, tag: i32, name: &str, fields: &[(&str, Value<'_>)]) -> io::Result<()> {
        let long_code = if let Form::Binary { long_code, .. } = self.form { long_code } else { 0 };
        let types = fields.iter().map(|&(name, value)| match value {
            Value::Int(_) => (name, "int", 1, 0),
            Value::Long(_) => (name, "long", long_code, 0),
            Value::LongLong(_) => (name, "long long", long_code + 1, 0),
            Value::Double(_) => (name, "double", 3, 0),
            Value::Text(_) => (name, "char", 0, 1),
            Value::Ints(_) => (name, "int", 1, 1),
        });
        if let Form::Ascii = self.form {
            let lines =
                types.map(|(name, word, _, dimensions)| format!("\t{word} \"{name}\"{};\n", "[]".repeat(dimensions)));
            return writeln!(self.out, "#{tag}:\n\"{name}\" {{\n{}}};;", lines.collect::<String>());
        }
        self.name(name);
        self.int(fields.len() as i32);
        for (name, _, code, dimensions) in types {
            self.name(name);
            self.int(code);
            self.int(dimensions as i32);
        }
        self.end_packet(2, tag)
    }

    /// With no attributes.
    fn name(&mut self, name: &str) {
        let nul = if matches!(self.form, Form::Binary { with_nul: true, .. }) { "\0" } else { "" };
        self.counted([name, nul].concat().as_bytes());
        self.int(0);
    }

    fn counted(&mut self, bytes: &[u8]) {
        self.int(bytes.len() as i32);
        self.packet.extend(bytes);
    }

    fn int(&mut self, value: i32) {
        self.number(&value.to_le_bytes());
    }

    fn number(&mut self, little_endian: &[u8]) {
        match self.form {
            Form::Binary { big_endian: true, .. } => self.packet.extend(little_endian.iter().rev()),
            _ => self.packet.extend(little_endian),
        }
    }

    fn end_packet(&mut self, kind: i32, tag: i32) -> io::Result<()> {
        [self.packet.len() as i32 + 12, kind, tag].into_iter().for_each(|value| self.int(value));
        self.packet.rotate_right(12);
        self.out.write_all(&self.packet)?;
        self.packet.clear();
        Ok(())
    }
}

fn spell(value: Value<'_>) -> String {
    match value {
        Value::Int(value) => value.to_string(),
        Value::Long(value) | Value::LongLong(value) => value.to_string(),
        Value::Double(value) => format!("{value:?}"),
        Value::Text(text) => format!("[{}] {{ \"{text}\" }}", text.len()),
        Value::Ints(cells) => {
            format!("[{}] {{ {} }}", cells.len(), cells.iter().map(i32::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

pub fn write_ascii(script: &Script, create: Create<'_>) -> io::Result<()> {
    write(script, Form::Ascii, create)
}

pub fn write_binary(script: &Script, create: Create<'_>) -> io::Result<()> {
    write(script, Form::BINARY, create)
}

pub fn write(script: &Script, form: Form, create: Create<'_>) -> io::Result<()> {
    let mut records = Records::new(create("run.sddf")?, form)?;
    let names = PROCEDURES.map(|name| [format!("{name} Entry"), format!("{name} Exit")]);
    for event in script.events() {
        let time = ("Seconds", Value::Double(event.microseconds as f64 / 1e6));
        let rank = ("Processor Number", Value::Int(event.rank as i32));
        let message = |peer, other: u32, bytes: u16| {
            [time, rank, (peer, Value::Int(other as i32)), ("Message Length", Value::Long(bytes.into()))]
        };
        match event.kind {
            Kind::Enter(procedure) => records.record(&names[procedure][0], &[time, rank]),
            Kind::Leave { procedure, .. } => records.record(&names[procedure][1], &[time, rank]),
            Kind::Send { to, bytes, .. } => records.record("Send", &message("Destination Node", to, bytes)),
            Kind::Receive { from, bytes, .. } => records.record("Receive", &message("Source Node", from, bytes)),
        }?;
    }
    records.out.flush()
}
