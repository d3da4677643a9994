//! The colours that are not a procedure's.

use rankline_trace::Rgb;

#[derive(Debug)]
pub struct Theme {
    pub background: Rgb,
    /// A track that exists and is in no call.
    pub idle: Rgb,
    pub rule: Rgb,
    pub faint_text: Rgb,
    pub text: Rgb,
    /// What makes the others wait. The page has this colour as `--danger`.
    pub cause: Rgb,
    pub selection: Rgb,
    pub backward: Rgb,
    pub waiting: Rgb,
    pub counter: Rgb,
}

const LIGHT: Theme = Theme {
    background: Rgb::hex(0xffffff),
    idle: Rgb::hex(0xeff2f5),
    rule: Rgb::hex(0xd0d6dd),
    faint_text: Rgb::hex(0x59636e),
    text: Rgb::hex(0x14191f),
    cause: Rgb::hex(0xa3261b),
    selection: Rgb::hex(0x1f62c4),
    backward: Rgb::hex(0x8a1fd1),
    waiting: Rgb::hex(0xd6409f),
    counter: Rgb::hex(0x3f7f9e),
};

const DARK: Theme = Theme {
    background: Rgb::hex(0x16191e),
    idle: Rgb::hex(0x232830),
    rule: Rgb::hex(0x39424d),
    faint_text: Rgb::hex(0x9ba6b2),
    text: Rgb::hex(0xf2f5f8),
    cause: Rgb::hex(0xff9d94),
    selection: Rgb::hex(0x7db1ff),
    backward: Rgb::hex(0xdca8ff),
    waiting: Rgb::hex(0xd6409f),
    counter: Rgb::hex(0x6fb7cf),
};

impl Theme {
    pub fn of(is_dark: bool) -> &'static Self {
        if is_dark { &DARK } else { &LIGHT }
    }

    /// `strength` of a colour, and the rest background.
    pub fn faded(&self, colour: Rgb, strength: f32) -> Rgb {
        let mix = |own: u8, back: u8| (f32::from(own) * strength + f32::from(back) * (1.0 - strength)).round() as u8;
        Rgb(mix(colour.0, self.background.0), mix(colour.1, self.background.1), mix(colour.2, self.background.2))
    }
}

/// Black or white, whichever reads better.
pub fn text_on(Rgb(red, green, blue): Rgb) -> Rgb {
    let light = |part: u8| (f32::from(part) / 255.0).powi(2);
    let luminance = 0.2126 * light(red) + 0.7152 * light(green) + 0.0722 * light(blue);
    if luminance > 0.24 { LIGHT.text } else { LIGHT.background }
}
