//! Fewer colours: choosing them, and mixing them.

use crate::Rgba;
use crate::colour::{self, brightness, distance, is_clear, nearest};
use crate::options::Dither;

const BAYER: [[i32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// How far each of the pattern's 16 steps moves a channel.
const PATTERN_STEP: i32 = 3;
/// A palette that lacks a hue would otherwise let the error grow and bleed far.
const LARGEST_ERROR: i32 = 64;
const REFINEMENTS: usize = 6;

/// Maps each pixel of one frame, in order. `choose` is given its place and the colour that is wanted
/// there, and answers with its code and the colour that this shows. Clear pixels take no part.
pub fn map(
    pixels: &[Rgba],
    width: usize,
    dither: Option<Dither>,
    mut choose: impl FnMut(usize, Rgba) -> (u8, Rgba),
) -> Vec<u8> {
    // In sixteenths, with a margin on each side.
    let mut errors = [vec![[0; 3]; width + 2], vec![[0; 3]; width + 2]];
    let mut codes = Vec::with_capacity(pixels.len());
    for (y, row) in pixels.chunks(width).enumerate() {
        for (x, &pixel) in row.iter().enumerate() {
            let mut wanted = pixel;
            if let Some(dither) = dither.filter(|_| !is_clear(pixel)) {
                for channel in 0..3 {
                    let offset = match dither {
                        Dither::Ordered => (2 * BAYER[y % 4][x % 4] - 15) * PATTERN_STEP / 2,
                        Dither::Diffusion => errors[0][x + 1][channel] / 16,
                    };
                    wanted[channel] = (i32::from(pixel[channel]) + offset).clamp(0, 255) as u8;
                }
            }
            let (code, shown) = choose(y * width + x, wanted);
            codes.push(code);
            if dither == Some(Dither::Diffusion) && !is_clear(pixel) {
                for channel in 0..3 {
                    let error = i32::from(wanted[channel]) - i32::from(shown[channel]);
                    let error = error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
                    for (below, across, share) in [(0, 2, 7), (1, 0, 3), (1, 1, 5), (1, 2, 1)] {
                        errors[below][x + across][channel] += error * share;
                    }
                }
            }
        }
        errors.swap(0, 1);
        errors[1].fill([0; 3]);
    }
    codes
}

/// Pixels of nearly one colour: how many, and the sums of their channels.
#[derive(Clone, Copy, Default)]
struct Cluster {
    count: u64,
    sums: [u64; 3],
}

impl Cluster {
    fn add(&mut self, colour: Rgba, count: u64) {
        self.count += count;
        (0..3).for_each(|channel| self.sums[channel] += count * u64::from(colour[channel]));
    }

    fn mean(&self) -> Option<Rgba> {
        let [red, green, blue] = self.sums.map(|sum| (sum / self.count.max(1)) as u8);
        (self.count > 0).then_some([red, green, blue, 255])
    }
}

/// At most `count` colours that stand for the opaque pixels, the darkest first. With `has_halves`,
/// each can also be shown at half its brightness.
pub fn choose_palette(pixels: &[Rgba], count: usize, has_halves: bool) -> Vec<Rgba> {
    let mut bins = vec![Cluster::default(); 1 << 12];
    for &pixel in pixels.iter().filter(|&&pixel| !is_clear(pixel)) {
        bins[usize::from(colour::to_amiga(pixel))].add(pixel, 1);
    }
    let points: Vec<_> = bins.iter().filter_map(|bin| Some((bin.mean()?, bin.count))).collect();
    let error = |palette: &Vec<Rgba>| -> u64 {
        let shown = with_halves(palette, has_halves);
        let gap = |point| shown.iter().map(|&it| distance(it, point)).min().unwrap_or(0);
        points.iter().map(|&(point, count)| count * u64::from(gap(point))).sum()
    };
    // Counting on the halves from the start misleads where few pixels are near any.
    let starts = [has_halves].into_iter().chain(has_halves.then_some(false));
    let palettes = starts
        .map(|counts_halves| settle(spread(&points, count, counts_halves), &points, has_halves));
    let mut palette = palettes.min_by_key(error).unwrap_or_default();
    palette.sort_by_key(|&colour| (brightness(colour), colour));
    palette
}

fn halved(colour: Rgba) -> Rgba {
    colour.map(|level| level / 2)
}

fn with_halves(palette: &[Rgba], has_halves: bool) -> Vec<Rgba> {
    let halves = palette.iter().filter(|_| has_halves).map(|&colour| halved(colour));
    palette.iter().copied().chain(halves).collect()
}

/// Each new colour goes where it mends the most. A point is a colour and its number of pixels.
fn spread(points: &[(Rgba, u64)], count: usize, has_halves: bool) -> Vec<Rgba> {
    let (mut palette, mut gaps) = (Vec::new(), vec![1 << 20; points.len()]);
    while palette.len() < count {
        let need = |&(&(_, count), &gap): &(&(Rgba, u64), &u32)| count.isqrt() * u64::from(gap);
        let neediest = points.iter().zip(&gaps).max_by_key(need).filter(|point| need(point) > 0);
        let Some((&(new, _), _)) = neediest else { break };
        for (gap, &(point, _)) in gaps.iter_mut().zip(points) {
            let half = if has_halves { distance(halved(new), point) } else { u32::MAX };
            *gap = distance(new, point).min(half).min(*gap);
        }
        palette.push(new);
    }
    palette
}

/// Moves each colour to the middle of the points that are nearest to it.
fn settle(mut palette: Vec<Rgba>, points: &[(Rgba, u64)], has_halves: bool) -> Vec<Rgba> {
    for _ in 0..REFINEMENTS {
        let shown = with_halves(&palette, has_halves);
        let mut clusters = vec![Cluster::default(); palette.len()];
        for &(point, count) in points.iter().filter(|_| !palette.is_empty()) {
            let index = nearest(&shown, point);
            let is_half = index >= palette.len();
            let full = if is_half { point.map(|level| level.saturating_mul(2)) } else { point };
            // A half moves half as far, so its squared error counts a quarter.
            clusters[index % palette.len()].add(full, if is_half { count } else { 4 * count });
        }
        for (colour, cluster) in palette.iter_mut().zip(clusters) {
            *colour = cluster.mean().unwrap_or(*colour);
        }
    }
    palette
}
