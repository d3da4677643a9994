//! The ASCII form. PVM and TAU escape nothing, so a text ends not at the next quote but at one that is followed by
//! what must follow, and `;;` ends an item only where the grammar expects it.

use super::descriptor::{Attributes, Descriptor, Descriptors, Field, Type, text};
use super::{Datum, Form, Parsed, Values};

const MAGIC: &[u8] = b"SDDFA";

pub(super) fn recognise(head: &[u8]) -> Option<Form> {
    const MOST_TRIES: usize = 64;
    let body = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let start = head.len() - body.len();
    if body.starts_with(MAGIC) {
        return Some(Form::Ascii { has_magic: true, start: start + MAGIC.len() });
    }
    let tags = (0..body.len()).filter(|&at| body[at] == b'#' && body.get(at + 1).is_some_and(u8::is_ascii_digit));
    let opens_descriptor = |at: usize| Cursor { rest: &body[at..] }.descriptor_head().is_some();
    let is_sddf = opens_descriptor(0) || (body.starts_with(b"/*") && tags.take(MOST_TRIES).any(opens_descriptor));
    is_sddf.then_some(Form::Ascii { has_magic: false, start })
}

/// The item at the start of `bytes`, and its length. `left` is what remains of the file.
pub(super) fn parse(
    bytes: &[u8],
    left: u64,
    descriptors: &Descriptors,
    values: &mut Values,
    searched_in_vain: &mut u64,
) -> (Parsed, u64) {
    let mut cursor = Cursor { rest: bytes };
    let (parsed, problem) = match bytes {
        [b';' | b' ' | b'\t' | b'\r' | b'\n', ..] => (Some(Parsed::Nothing), ""),
        [b'/', b'/', ..] => (cursor.note().map(|_| Parsed::Nothing), ""),
        [b'/', b'*', ..] => (cursor.attributes().map(Parsed::Attributes), "a damaged comment"),
        [b'#', ..] => (cursor.descriptor().map(Parsed::Descriptor), "a damaged descriptor"),
        [b'"', ..] => match cursor.name().map(|name| descriptors.spelled(name)) {
            Some(Some(kind)) => {
                (cursor.record(&descriptors.all[kind], values).map(|()| Parsed::Record(kind)), "a damaged record")
            }
            Some(None) => (None, "a record with no descriptor"),
            None => (None, "a damaged record"),
        },
        _ => (None, "a command or damage"),
    };
    if let Some(parsed) = parsed {
        cursor.take_while(|byte| byte == b';' || byte.is_ascii_whitespace());
        return (parsed, (bytes.len() - cursor.rest.len()) as u64);
    }
    *searched_in_vain += (bytes.len() - cursor.rest.len()) as u64;
    let ends = bytes.split_inclusive(ends_line).scan(0, |end, line| {
        *end += line.len();
        Some((*end, line.trim_ascii_end().ends_with(b";;")))
    });
    match { ends }.find(|&(_, ends_item)| ends_item) {
        None if bytes.len() as u64 == left => (Parsed::Fatal("cut short"), 0),
        end => (Parsed::Skipped(problem), end.map_or(bytes.len(), |(end, _)| end) as u64),
    }
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.iter().position(|&byte| !wanted(byte)).unwrap_or(self.rest.len()));
        taken
    }

    /// Skips blanks.
    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.first().copied()
    }

    fn eat(&mut self, byte: u8) -> Option<()> {
        (self.peek() == Some(byte)).then(|| self.rest = &self.rest[1..])
    }

    /// From a quote to the first later one that `closes` accepts, given what lies before and after it.
    fn quoted(&mut self, closes: impl Fn(&[u8], &[u8]) -> bool) -> Option<&'a [u8]> {
        self.eat(b'"')?;
        let inside = std::mem::take(&mut self.rest);
        let end = (0..inside.len())
            .find(|&at| inside[at] == b'"' && closes(&inside[..at], inside[at + 1..].trim_ascii_start()))?;
        self.rest = &inside[end + 1..];
        Some(&inside[..end])
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        self.quoted(|before, after| !before.ends_with(b"\\") || after.starts_with(b"}"))
    }

    /// A record's name and the brace after it.
    fn name(&mut self) -> Option<&'a [u8]> {
        let name = self.quoted(|_, after| after.starts_with(b"{"))?;
        self.eat(b'{').map(|()| name)
    }

    fn word(&mut self) -> &'a [u8] {
        self.peek();
        self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-' | b'_'))
    }

    fn number(&mut self) -> Option<Datum> {
        let word = std::str::from_utf8(self.word()).ok()?;
        word.parse()
            .map(Datum::Integer)
            .or_else(|_| word.parse().map(Datum::Unsigned))
            .or_else(|_| word.parse().map(Datum::Real))
            .ok()
    }

    fn attributes(&mut self) -> Option<Attributes> {
        let all = std::mem::take(&mut self.rest);
        let end = 2 + all[2..].windows(2).position(|pair| pair == b"*/")?;
        self.rest = &all[end + 2..];
        let lines = all[2..end].split(ends_line).map(|line| Cursor { rest: line });
        let pairs = lines.flat_map(|mut line| {
            std::iter::from_fn(move || {
                line.eat(b'*')?;
                Some((text(line.string()?), text(line.string()?)))
            })
        });
        Some(pairs.collect())
    }

    /// The value of a `// "key" "value"` line, or all of any other.
    fn note(&mut self) -> Option<String> {
        self.peek();
        self.rest = self.rest.strip_prefix(b"//")?;
        let line = self.take_while(|byte| !ends_line(&byte));
        let mut strings = Cursor { rest: line };
        let key = strings.string();
        Some(text(strings.string().or(key).unwrap_or(line)))
    }

    /// The first of any notes.
    fn description(&mut self) -> String {
        std::iter::from_fn(|| self.note()).reduce(|first, _| first).unwrap_or_default()
    }

    fn descriptor_head(&mut self) -> Option<(i64, String, &'a [u8])> {
        self.eat(b'#')?;
        let tag = self.number()?.integer()?;
        self.eat(b':')?;
        Some((tag, self.description(), self.name().filter(|name| !name.iter().any(ends_line))?))
    }

    fn descriptor(&mut self) -> Option<Descriptor> {
        let ((tag, description, name), mut fields) = (self.descriptor_head()?, Vec::new());
        loop {
            let about_field = self.description();
            if self.eat(b'}').is_some() {
                return Some(Descriptor::new(tag, name, description, fields));
            }
            fields.push(self.field(about_field)?);
        }
    }

    fn field(&mut self, description: String) -> Option<Field> {
        let words = std::iter::from_fn(|| Some(self.word()).filter(|word| !word.is_empty()));
        let kind = match words.last()? {
            b"char" => Type::Char,
            b"int" => Type::Int,
            b"float" => Type::Float,
            b"double" => Type::Double,
            _ => Type::Wide,
        };
        let is_brackets = |byte: u8| matches!(byte, b'[' | b']') || byte.is_ascii_whitespace();
        let name = text(self.quoted(|_, after| after.iter().find(|&&byte| !is_brackets(byte)) == Some(&b';'))?);
        let dimensions = self.take_while(is_brackets).iter().filter(|&&byte| byte == b'[').count();
        self.eat(b';').map(|()| Field { name, description, kind, dimensions })
    }

    fn record(&mut self, descriptor: &Descriptor, values: &mut Values) -> Option<()> {
        values.clear();
        while self.eat(b'}').is_none() {
            if !values.fields.is_empty() {
                self.eat(b',')?;
            }
            let is_char = descriptor.fields.get(values.fields.len()).is_some_and(|field| field.kind == Type::Char);
            let datum = if self.peek()? == b'[' { self.array(values) } else { self.scalar(is_char, values) }?;
            values.fields.push(datum);
        }
        (values.fields.len() >= descriptor.fields.len()).then_some(())
    }

    fn scalar(&mut self, is_char: bool, values: &mut Values) -> Option<Datum> {
        self.peek();
        let (letter, rest) = match self.rest {
            [b'"', ..] => return Some(values.add_text(self.string()?)),
            [b'\'', b'\\', letter, b'\'', rest @ ..] | [b'\'', letter, b'\'', rest @ ..] => (*letter, rest),
            [letter, rest @ ..] if is_char && matches!(rest.trim_ascii_start().first(), Some(b',' | b'}')) => {
                (*letter, rest)
            }
            _ => return self.number(),
        };
        self.rest = rest;
        Some(values.add_text(&[letter]))
    }

    fn array(&mut self, values: &mut Values) -> Option<Datum> {
        let (mut dimensions, mut extent) = (0, 0);
        while self.eat(b'[').is_some() {
            (dimensions, extent) = (dimensions + 1, usize::try_from(self.number()?.integer()?).ok()?);
            self.eat(b']')?;
        }
        self.eat(b'{')?;
        if dimensions == 1 && self.peek() == Some(b'"') {
            let text = self.counted_text(extent).or_else(|| self.quoted(|_, after| after.starts_with(b"}")))?;
            return self.eat(b'}').map(|()| values.add_text(text));
        }
        let first = values.cells.len();
        while self.eat(b'}').is_none() {
            if values.cells.len() > first {
                self.eat(b',')?;
            }
            let cell = self.scalar(false, values)?;
            values.cells.push(cell);
        }
        Some(Datum::Array(first..values.cells.len()))
    }

    /// PVM's extent counts a NUL, and Pablo's does not.
    fn counted_text(&mut self, extent: usize) -> Option<&'a [u8]> {
        /// What lies at a wrong extent is not consumed, so it must not be searched without bound.
        const MOST_BLANKS: usize = 256;
        let closes = |rest: &&[u8]| rest[..rest.len().min(MOST_BLANKS)].trim_ascii_start().starts_with(b"}");
        let (text, rest) = [extent.saturating_sub(1), extent].into_iter().find_map(|length| {
            let (text, after) = self.rest[1..].split_at_checked(length)?;
            after.strip_prefix(b"\"").filter(closes).map(|rest| (text, rest))
        })?;
        self.rest = rest;
        Some(text)
    }
}
