//! The colour registers, and the last step from samples to pixels.

use trap15_machine::rgb;

use super::screen::PixelPair;

/// Added to the number of a colour register, makes a sample that shows it in every mode. The
/// border and the sprites are such samples.
pub const PLAIN: u8 = 64;

/// The pixel for the value of a colour register.
pub const fn pixel_of(colour: u16) -> u32 {
    let [red, green_and_blue] = colour.to_be_bytes();
    rgb((red & 15) * 17, (green_and_blue >> 4) * 17, (green_and_blue & 15) * 17)
}

/// The pixels for every sample: 32 colours, the same at half brightness, and the same as [`PLAIN`].
pub struct Palette([PixelPair; 256]);

impl Palette {
    pub fn new(colours: &[u16; 32]) -> Self {
        let mut palette = Self([[0; 2]; 256]);
        colours.iter().enumerate().for_each(|(number, &colour)| palette.set(number, colour));
        palette
    }

    #[inline]
    pub fn set(&mut self, number: usize, colour: u16) {
        self.0[number] = [pixel_of(colour); 2];
        self.0[number + 32] = [pixel_of(colour >> 1 & 0x777); 2];
        self.0[number + usize::from(PLAIN)] = self.0[number];
    }

    #[inline]
    pub fn pair(&self, sample: u8) -> PixelPair {
        self.0[usize::from(sample)]
    }

    /// The colour that hold-and-modify mode makes of the one before and a sample.
    #[inline]
    pub fn modify(&self, held: u32, sample: u8) -> u32 {
        const COMPONENTS: [u32; 4] = [u32::MAX, 0xFF_0000, 0x00_00FF, 0x00_FF00];
        let replaced = COMPONENTS[usize::from(sample >> 4 & 3)];
        let level = u32::from(sample & 15) * 0x11_1111;
        held & !replaced | replaced & if sample < 16 { self.pair(sample)[0] } else { level }
    }

    #[inline]
    pub fn paint(&self, pixels: &mut [PixelPair], samples: &[u8], hires: bool) {
        if hires {
            for (pixel, &sample) in pixels.as_flattened_mut().iter_mut().zip(samples) {
                *pixel = self.pair(sample)[0];
            }
        } else {
            for (pair, &sample) in pixels.iter_mut().zip(samples) {
                *pair = self.pair(sample);
            }
        }
    }
}
