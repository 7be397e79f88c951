//! A running game, seen and steered as a player would.

use image::RgbImage;
use trap15_debugger::{Reason, Session};
use trap15_machine::{Button, Until};
use trap15_project::{Settings, Target};

use crate::picture;

/// The value of `state`.
pub const TITLE: i64 = 0;
pub const PLAYING: i64 = 1;
pub const WON: i64 = 2;
pub const LOST: i64 = 3;

/// From the shooting line to the target's row.
const FLIGHT_TICKS: i64 = 58;

pub struct Game {
    pub session: Session,
    pub target: Target,
    held: Vec<&'static str>,
    /// The loudest sample of the last frame.
    pub loudness: u16,
}

impl Game {
    /// Runs up to the first frame that the game draws.
    pub fn new(target: Target, settings: Settings) -> Self {
        let settings = Settings { target: Some(target), ..settings };
        let session = crate::start(&crate::folder().join("bullseye.X68"), &settings);
        let mut game = Self { session, target, held: Vec::new(), loudness: 0 };
        while game.value("[frames_drawn].l") < 3 {
            assert!(game.session.progress().frames < 200, "the game takes too long to begin");
            game.frame(&[]);
        }
        game
    }

    pub fn value(&mut self, expression: &str) -> i64 {
        self.session.evaluate(expression).unwrap().unwrap()
    }

    pub fn word(&mut self, name: &str) -> i64 {
        (self.value(&format!("[{name}].w")) as i16).into()
    }

    /// Runs one frame with exactly these inputs held.
    pub fn frame(&mut self, inputs: &[&'static str]) {
        let released =
            self.held.iter().filter(|name| !inputs.contains(name)).map(|name| (name, false));
        let pressed =
            inputs.iter().filter(|name| !self.held.contains(name)).map(|name| (name, true));
        for (name, down) in released.chain(pressed) {
            name.parse::<Button>()
                .unwrap()
                .events(down)
                .for_each(|event| self.session.apply(event));
        }
        self.held = inputs.to_vec();
        let until = Until::frames(self.session.progress().frames + 1);
        assert_eq!(self.session.run(until), Reason::Reached);
        let output = self.session.take_output();
        assert_eq!(output.notes, []);
        self.loudness = output.sound.iter().map(|[left, _]| left.unsigned_abs()).max().unwrap_or(0);
    }

    pub fn frames(&mut self, count: u32, inputs: &[&'static str]) {
        (0..count).for_each(|_| self.frame(inputs));
    }

    /// What a good player would hold now: up to the line, under where the target is going, and fire.
    pub fn best_inputs(&mut self) -> Vec<&'static str> {
        let step = i64::from(self.value("[target_step].l") as i32);
        let gap = self.word("target_x") + step * FLIGHT_TICKS / 0x1_0000 - self.word("archer_x");
        let is_there = self.word("hit_age") > self.value("RESPAWN_TICKS");
        let names = match self.target {
            Target::Amiga => ["joy-up", "joy-left", "joy-right", "joy-fire"],
            _ => ["up", "left", "right", "space"],
        };
        let wanted = [true, gap < -3, gap > 3, is_there && gap.abs() < 6];
        names.into_iter().zip(wanted).filter_map(|(name, wanted)| wanted.then_some(name)).collect()
    }

    /// The room, which both machines show at twice its size.
    pub fn screen(&mut self) -> RgbImage {
        let whole = picture::of(self.session.machine().picture());
        let (left, top) =
            if self.target == Target::Amiga { picture::border(&whole) } else { (0, 0) };
        RgbImage::from_fn(320, 240, |x, y| whole[(left + 2 * x, top + 2 * y)])
    }
}
