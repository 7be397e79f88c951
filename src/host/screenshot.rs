//! Pictures as PNG files.

use std::path::Path;

use trap15_machine::Picture;

/// Saves the picture pixel for pixel, whatever the shape of the machine's pixels.
pub fn save_png(path: &Path, picture: Picture<'_>) -> image::ImageResult<()> {
    let bytes: Vec<u8> = picture.pixels.iter().flat_map(|pixel| pixel.to_le_bytes()).collect();
    let (colour, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::save_buffer_with_format(path, &bytes, picture.width, picture.height, colour, format)
}
