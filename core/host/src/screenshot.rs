//! Pictures as PNG files.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageResult};
use trap15_machine::Picture;

/// The picture pixel for pixel, whatever the shape of the machine's pixels.
pub fn encode_png(Picture { width, height, pixels, .. }: Picture<'_>) -> ImageResult<Vec<u8>> {
    const { assert!(cfg!(target_endian = "little"), "a pixel's first byte must be its red") };
    let bytes = bytemuck::cast_slice(pixels);
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(bytes, width, height, ExtendedColorType::Rgba8)?;
    Ok(file)
}
