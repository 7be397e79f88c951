//! Flood fill, a run of pixels at a time.

use std::collections::VecDeque;
use std::ops::Range;

use super::canvas::{Area, Canvas};

/// Columns of a row in which to look for more to fill.
struct Front {
    y: i32,
    columns: Range<usize>,
    /// Up or down: the way from the filled pixels that lie beside all of these columns.
    step: i32,
}

/// Gives `colour` to the 4-connected area that has the colour of the pixel at `x`, `y`.
pub fn flood(canvas: &mut Canvas, x: i32, y: i32, colour: u32) {
    let Some(old) = canvas.get(x, y).filter(|old| *old != colour) else { return };
    let seed = x as usize..x as usize + 1;
    // Taken in turn, the fronts of narrow passages move down side by side, in memory that is cached.
    let mut fronts = VecDeque::from([
        Front { y, columns: seed.clone(), step: 1 },
        Front { y: y - 1, columns: seed, step: -1 },
    ]);
    while let Some(Front { y, columns, step }) = fronts.pop_front() {
        if !(0..canvas.height()).contains(&y) {
            continue;
        }
        let mut next = columns.start;
        while next < columns.end {
            let row = canvas.row(y);
            let Some(gap) = row[next..columns.end].iter().position(|pixel| *pixel == old) else {
                break;
            };
            let found = next + gap;
            let left = row[..found].iter().rposition(|pixel| *pixel != old).map_or(0, |at| at + 1);
            row[left..found].fill(colour);
            let right = found + recolour_run(&mut row[found..], old, colour);
            canvas.record(Area { left: left as i32, top: y, right: right as i32, bottom: y + 1 });
            fronts.push_back(Front { y: y + step, columns: left..right, step });
            // Where the run overhangs the one that it came from, the area may turn back.
            for overhang in [left..columns.start, columns.end..right] {
                if !overhang.is_empty() {
                    fronts.push_back(Front { y: y - step, columns: overhang, step: -step });
                }
            }
            next = right + 1;
        }
    }
}

/// Changes the first pixels for as long as they are `old`, and gives their number.
#[inline]
fn recolour_run(pixels: &mut [u32], old: u32, colour: u32) -> usize {
    let is_old =
        |chunk: &&mut [u32; 8]| chunk.iter().fold(0, |bits, pixel| bits | pixel ^ old) == 0;
    let mut length = 0;
    for chunk in pixels.as_chunks_mut().0.iter_mut().take_while(is_old) {
        *chunk = [colour; 8];
        length += 8;
    }
    for pixel in pixels[length..].iter_mut().take_while(|pixel| **pixel == old) {
        *pixel = colour;
        length += 1;
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::canvas::Ink;

    #[test]
    fn runs_fill_what_single_pixels_do() {
        let mut random = fastrand::Rng::with_seed(89);
        for round in 0..600 {
            let (mut by_runs, mut by_pixels) = (Canvas::new(43, 17), Canvas::new(43, 17));
            let mut point = || (random.i32(0..43), random.i32(0..17));
            for (x, y) in (0..round).map(|_| point()) {
                by_runs.plot(x, y, Ink::plain(1));
                by_pixels.plot(x, y, Ink::plain(1));
            }
            let mut waiting = vec![point()];
            let old = by_runs.get(waiting[0].0, waiting[0].1);
            flood(&mut by_runs, waiting[0].0, waiting[0].1, 2);
            while let Some((x, y)) = waiting.pop() {
                if by_pixels.get(x, y) == old {
                    by_pixels.plot(x, y, Ink::plain(2));
                    waiting.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
                }
            }
            assert_eq!(by_runs.pixels(), by_pixels.pixels(), "round {round}");
            assert_eq!(by_runs.take_painted(), by_pixels.take_painted());
        }
    }
}
