//! Pixels as an image inside an SVG document. Its size goes by the picture's, however many calls there are.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use png::{ColorType, Encoder, EncodingError};
use rankline_protocol::questions::picture::Screen;

/// A `data:` URL of a PNG file.
pub fn png_url(pixels: &[u32], screen: Screen) -> Result<String, EncodingError> {
    let mut bytes = Vec::with_capacity(3 * pixels.len());
    for pixel in pixels {
        let [red, green, blue, _] = pixel.to_ne_bytes();
        bytes.extend([red, green, blue]);
    }
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, screen.width, screen.height);
    encoder.set_color(ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()?;
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(file)))
}
