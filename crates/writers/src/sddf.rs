//! Pablo's SDDF, binary or ASCII. A script becomes one file of `Entry` and `Exit` records, sends and receives.

use crate::Create;
use crate::script::{Kind, PROCEDURES, Script};
use std::io::{self, Write};

// The kinds of packet.
const DESCRIPTOR: i32 = 2;
const DATA: i32 = 3;
/// A packet starts with its length, its kind and its tag.
const PACKET_HEAD_BYTES: usize = 12;

// The codes of the types that are known.
const CHAR: i32 = 0;
const INT: i32 = 1;
const DOUBLE: i32 = 3;

#[derive(Clone, Copy)]
pub enum Form {
    Ascii,
    Binary(Machine),
}

/// What differs between binary files.
#[derive(Clone, Copy)]
pub struct Machine {
    pub big_endian: bool,
    /// 19 or 20, or 0 for Pablo 1, which has no header.
    pub header_bytes: u8,
    pub long_bytes: u8,
    pub long_code: i32,
    /// Strings count their NUL.
    pub with_nul: bool,
}

impl Form {
    pub const BINARY: Self =
        Self::Binary(Machine { big_endian: false, header_bytes: 20, long_bytes: 8, long_code: 4, with_nul: false });
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Int(i32),
    Long(i64),
    /// It always has 8 bytes, and a type code of its own.
    LongLong(i64),
    Double(f64),
    Text(&'a str),
    Ints(&'a [i32]),
}

/// A field's name and its value.
pub type Field<'a> = (&'a str, Value<'a>);

/// Writes records, and declares each type of record before its first use.
pub struct Records<W> {
    pub out: W,
    form: Form,
    /// The names of the types. A type's tag is its place here, counted from 1.
    declared: Vec<String>,
}

impl<W: Write> Records<W> {
    pub fn new(mut out: W, form: Form) -> io::Result<Self> {
        match form {
            Form::Ascii => out.write_all(b"SDDFA\n")?,
            Form::Binary(machine) => out.write_all(&machine.header())?,
        }
        Ok(Self { out, form, declared: Vec::new() })
    }

    pub fn record(&mut self, name: &str, fields: &[Field<'_>]) -> io::Result<()> {
        let tag = self.tag(name, fields)?;
        match self.form {
            Form::Ascii => {
                let values: Vec<String> = fields.iter().map(|&(_, value)| value.spelled()).collect();
                writeln!(self.out, "\"{name}\" {{ {} }};;", values.join(", "))
            }
            Form::Binary(machine) => {
                let mut packet = Packet::new(machine);
                for &(_, value) in fields {
                    packet.value(value);
                }
                self.out.write_all(&packet.finish(DATA, tag))
            }
        }
    }

    /// Declares the type first, if it is new.
    fn tag(&mut self, name: &str, fields: &[Field<'_>]) -> io::Result<i32> {
        if let Some(place) = self.declared.iter().position(|declared| declared == name) {
            return Ok(place as i32 + 1);
        }
        self.declared.push(name.into());
        let tag = self.declared.len() as i32;
        match self.form {
            Form::Ascii => self.ascii_descriptor(tag, name, fields)?,
            Form::Binary(machine) => self.out.write_all(&Packet::descriptor(machine, tag, name, fields))?,
        }
        Ok(tag)
    }

    fn ascii_descriptor(&mut self, tag: i32, name: &str, fields: &[Field<'_>]) -> io::Result<()> {
        writeln!(self.out, "#{tag}:\n\"{name}\" {{")?;
        for &(name, value) in fields {
            let brackets = if value.is_array() { "[]" } else { "" };
            writeln!(self.out, "\t{} \"{name}\"{brackets};", value.type_name())?;
        }
        writeln!(self.out, "}};;")
    }
}

impl Machine {
    fn header(self) -> Vec<u8> {
        if self.header_bytes == 0 {
            return Vec::new();
        }
        let byte_order = u8::from(!self.big_endian);
        let usual_representations = [0; 5];
        let char_short_int_and_long = [1, 2, 4, self.long_bytes];
        let long_long: &[u8] = if self.header_bytes == 20 { &[8] } else { &[] };
        let float_double_and_long_double = [4, 8, 16];
        [
            &b"SDDFB"[..],
            &[self.header_bytes, byte_order],
            &usual_representations,
            &char_short_int_and_long,
            long_long,
            &float_double_and_long_double,
        ]
        .concat()
    }
}

impl Value<'_> {
    fn is_array(self) -> bool {
        matches!(self, Self::Text(_) | Self::Ints(_))
    }

    fn type_name(self) -> &'static str {
        match self {
            Self::Int(_) | Self::Ints(_) => "int",
            Self::Long(_) => "long",
            Self::LongLong(_) => "long long",
            Self::Double(_) => "double",
            Self::Text(_) => "char",
        }
    }

    fn type_code(self, machine: Machine) -> i32 {
        match self {
            Self::Int(_) | Self::Ints(_) => INT,
            Self::Long(_) => machine.long_code,
            Self::LongLong(_) => machine.long_code + 1,
            Self::Double(_) => DOUBLE,
            Self::Text(_) => CHAR,
        }
    }

    fn spelled(self) -> String {
        match self {
            Self::Int(value) => value.to_string(),
            Self::Long(value) | Self::LongLong(value) => value.to_string(),
            Self::Double(value) => format!("{value:?}"),
            Self::Text(text) => format!("[{}] {{ \"{text}\" }}", text.len()),
            Self::Ints(cells) => {
                let spelled: Vec<String> = cells.iter().map(i32::to_string).collect();
                format!("[{}] {{ {} }}", cells.len(), spelled.join(", "))
            }
        }
    }
}

struct Packet {
    machine: Machine,
    bytes: Vec<u8>,
}

impl Packet {
    fn new(machine: Machine) -> Self {
        Self { machine, bytes: Vec::new() }
    }

    fn descriptor(machine: Machine, tag: i32, name: &str, fields: &[Field<'_>]) -> Vec<u8> {
        let mut packet = Self::new(machine);
        packet.name_without_attributes(name);
        packet.int(fields.len() as i32);
        for &(name, value) in fields {
            packet.name_without_attributes(name);
            packet.int(value.type_code(machine));
            packet.int(value.is_array().into());
        }
        packet.finish(DESCRIPTOR, tag)
    }

    /// Puts the head before what has been added.
    fn finish(self, kind: i32, tag: i32) -> Vec<u8> {
        let mut whole = Self::new(self.machine);
        whole.int((PACKET_HEAD_BYTES + self.bytes.len()) as i32);
        whole.int(kind);
        whole.int(tag);
        whole.bytes.extend(self.bytes);
        whole.bytes
    }

    fn value(&mut self, value: Value<'_>) {
        match value {
            Value::Int(value) => self.int(value),
            Value::Long(value) => self.number(&value.to_le_bytes()[..self.machine.long_bytes.into()]),
            Value::LongLong(value) => self.number(&value.to_le_bytes()),
            Value::Double(value) => self.number(&value.to_le_bytes()),
            Value::Text(text) => self.counted(text),
            Value::Ints(cells) => {
                self.int(cells.len() as i32);
                for &cell in cells {
                    self.int(cell);
                }
            }
        }
    }

    fn name_without_attributes(&mut self, name: &str) {
        self.counted(&[name, if self.machine.with_nul { "\0" } else { "" }].concat());
        self.int(0);
    }

    fn counted(&mut self, text: &str) {
        self.int(text.len() as i32);
        self.bytes.extend(text.as_bytes());
    }

    fn int(&mut self, value: i32) {
        self.number(&value.to_le_bytes());
    }

    fn number(&mut self, little_endian: &[u8]) {
        if self.machine.big_endian {
            self.bytes.extend(little_endian.iter().rev());
        } else {
            self.bytes.extend(little_endian);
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
    let entries = PROCEDURES.map(|name| format!("{name} Entry"));
    let exits = PROCEDURES.map(|name| format!("{name} Exit"));
    for event in script.events() {
        let time = ("Seconds", Value::Double(event.microseconds as f64 / 1e6));
        let rank = ("Processor Number", Value::Int(event.rank as i32));
        let message = |peer_field, peer: u32, bytes: u16| {
            [time, rank, (peer_field, Value::Int(peer as i32)), ("Message Length", Value::Long(bytes.into()))]
        };
        match event.kind {
            Kind::Enter(procedure) => records.record(&entries[procedure], &[time, rank])?,
            Kind::Leave { procedure, .. } => records.record(&exits[procedure], &[time, rank])?,
            Kind::Send { to, bytes, .. } => records.record("Send", &message("Destination Node", to, bytes))?,
            Kind::Receive { from, bytes, .. } => records.record("Receive", &message("Source Node", from, bytes))?,
        }
    }
    records.out.flush()
}
