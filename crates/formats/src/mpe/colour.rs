//! X11's names of colours, which differ from those of CSS.

use rankline_trace::Rgb;

/// Each entry is `name=rrggbb`. The names are in lower case, without blanks, and have `gray` for `grey`.
const COLOURS: &str = include_str!("colours.txt");

/// Reads `SkyBlue`, `light sea green` or `#87ceeb`. A colon and a stipple for monochrome screens may follow.
pub(crate) fn x11_colour(text: &str) -> Option<Rgb> {
    let name = text.split(':').next()?.to_ascii_lowercase().replace([' ', '_'], "").replace("grey", "gray");
    let listed = || COLOURS.split_ascii_whitespace().find_map(|entry| entry.strip_prefix(&name)?.strip_prefix('='));
    let digits = name.strip_prefix('#').filter(|digits| digits.len() == 6).or_else(listed)?;
    u32::from_str_radix(digits, 16).ok().map(Rgb::hex)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_those_of_x11_and_not_of_css() {
        assert_eq!(x11_colour("green:light_gray"), Some(Rgb(0, 255, 0)));
        assert_eq!(x11_colour("purple"), Some(Rgb(160, 32, 240)));
        assert_eq!(x11_colour("maroon:"), Some(Rgb(176, 48, 96)));
        assert_eq!(x11_colour("PaleTurquoise3"), Some(Rgb(150, 205, 205)));
        assert_eq!(x11_colour("#87CEEB"), x11_colour("SkyBlue"));
    }

    #[test]
    fn case_blanks_and_spelling_do_not_matter() {
        assert_eq!(x11_colour("light sea green"), Some(Rgb(32, 178, 170)));
        assert_eq!(x11_colour("DIM_GREY"), Some(Rgb(105, 105, 105)));
        assert_eq!([x11_colour(""), x11_colour(":boxes"), x11_colour("MPE_CHOOSE_COLOR")], [None; 3]);
    }
}
