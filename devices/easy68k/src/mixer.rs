//! The two sound players. A voice's position follows from the clock, so samples are made only when
//! they are taken, and making them changes no state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trap15_machine::{SAMPLE_RATE, Ticks};

use crate::files::is_same_file;
use crate::time::SECOND;
use crate::wav::Sound;

const TICKS_PER_FRAME: Ticks = SECOND / SAMPLE_RATE as Ticks;
/// Beyond this, the oldest voice that does not loop gives way.
const MOST_VOICES: usize = 32;
pub const MOST_FILES: usize = 1024;
pub const MOST_BYTES: usize = 512 << 20;
/// Sound that nobody takes is dropped beyond ten minutes.
const MOST_UNTAKEN_FRAMES: u64 = 600 * SAMPLE_RATE as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    /// One voice, which refuses a new sound while it is busy.
    Standard,
    /// Any number of voices.
    DirectX,
}

/// An index into [`Mixer::sounds`].
pub type SoundId = usize;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Voice {
    player: Player,
    /// Nothing for the console's bell.
    sound: Option<SoundId>,
    slot: Option<u8>,
    /// In frames of output.
    start: u64,
    loops: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MixerState {
    /// By name in lower case, so that a file is asked for once. Nothing if it cannot be played.
    files: BTreeMap<String, Option<SoundId>>,
    slots: [BTreeMap<u8, SoundId>; 2],
    voices: Vec<Voice>,
    /// The slot that the standard player was last asked to play, even if it was busy.
    current_slot: Option<u8>,
}

#[derive(Default)]
pub struct Mixer {
    pub playing: MixerState,
    pub sounds: Vec<Sound>,
    /// Frames that are mixed and not yet taken. They end at frame `mixed_until` of the run.
    untaken: Vec<[i16; 2]>,
    mixed_until: u64,
}

impl Mixer {
    pub fn resumed(playing: MixerState, sounds: Vec<Sound>, now: Ticks) -> Self {
        Self { playing, sounds, untaken: Vec::new(), mixed_until: now / TICKS_PER_FRAME }
    }

    /// The sound in a file's bytes. One that is loaded already is not parsed again.
    pub fn sound_in(&self, file: &Arc<[u8]>) -> Option<Sound> {
        let loaded = self.sounds.iter().find(|sound| Arc::ptr_eq(&sound.file, file));
        loaded.cloned().or_else(|| Sound::new(file.clone()))
    }

    /// The result of loading this file, if the program has named it before.
    pub fn known_file(&self, name: &str) -> Option<Option<SoundId>> {
        self.playing.files.get(&name.to_lowercase()).copied()
    }

    /// Whether no further file may be added.
    pub fn is_full(&self) -> bool {
        self.playing.files.len().max(self.sounds.len()) >= MOST_FILES
            || self.sounds.iter().map(|sound| sound.file.len()).sum::<usize>() >= MOST_BYTES
    }

    pub fn add_file(&mut self, name: &str, sound: Option<Sound>) -> Option<SoundId> {
        let id = sound.is_some().then_some(self.sounds.len());
        self.sounds.extend(sound);
        self.playing.files.insert(name.to_lowercase(), id);
        id
    }

    /// The program has changed this file, so it must be read again.
    pub fn forget_file(&mut self, name: &str) {
        self.playing.files.retain(|known, _| !is_same_file(known, name));
    }

    pub fn slots(&mut self, player: Player) -> &mut BTreeMap<u8, SoundId> {
        &mut self.playing.slots[player as usize]
    }

    /// Starts a voice, unless the player refuses.
    pub fn play(
        &mut self,
        player: Player,
        sound: SoundId,
        slot: Option<u8>,
        loops: bool,
        now: Ticks,
    ) -> bool {
        if player == Player::Standard && slot.is_some() {
            self.playing.current_slot = slot;
        }
        let start = now / TICKS_PER_FRAME;
        self.start(Voice { player, sound: Some(sound), slot, start, loops }, now)
    }

    pub fn ring_bell(&mut self, now: Ticks) {
        let (player, start) = (Player::DirectX, now / TICKS_PER_FRAME);
        self.start(Voice { player, sound: None, slot: None, start, loops: false }, now);
    }

    fn start(&mut self, voice: Voice, now: Ticks) -> bool {
        self.retain(now, |_| true);
        let voices = &mut self.playing.voices;
        let clashes = |other: &Voice| match voice.player {
            Player::Standard => other.player == Player::Standard,
            Player::DirectX => other.sound.is_none() && voice.sound.is_none(),
        };
        if voices.iter().any(clashes) {
            return false;
        }
        if voices.len() >= MOST_VOICES {
            voices.remove(voices.iter().position(|voice| !voice.loops).unwrap_or(0));
        }
        voices.push(voice);
        true
    }

    pub fn stop_all(&mut self, player: Player, now: Ticks) {
        self.retain(now, |voice| voice.player != player);
    }

    /// Returns whether the player agreed. The standard one stops only for its current slot, and
    /// then stops whatever it is playing.
    pub fn stop_slot(&mut self, player: Player, slot: u8, now: Ticks) -> bool {
        let is_from_slot = |voice: &Voice| voice.player == player && voice.slot == Some(slot);
        if player == Player::DirectX {
            self.retain(now, |voice| !is_from_slot(voice));
            return true;
        }
        let is_current = match self.playing.current_slot {
            Some(current) => current == slot,
            // A state saved by 0.2.0 has voices but no current slot.
            None => self.playing.voices.iter().any(is_from_slot),
        };
        if is_current {
            self.stop_all(player, now);
        }
        is_current
    }

    /// Mixes the sound up to now, then drops the voices that have ended or are not to be kept.
    fn retain(&mut self, now: Ticks, keep: impl Fn(&Voice) -> bool) {
        self.mix_until(now);
        let mut voices = std::mem::take(&mut self.playing.voices);
        voices.retain(|voice| self.end(voice) > now && keep(voice));
        self.playing.voices = voices;
    }

    fn end(&self, voice: &Voice) -> Ticks {
        let duration = match voice.sound {
            _ if voice.loops => u64::MAX,
            Some(sound) => self.sounds.get(sound).map_or(0, Sound::duration),
            None => BELL_FRAMES,
        };
        voice.start.saturating_add(duration).saturating_mul(TICKS_PER_FRAME)
    }

    /// When each voice ends.
    pub fn endings(&self) -> impl Iterator<Item = Ticks> {
        self.playing.voices.iter().map(|voice| self.end(voice))
    }

    pub fn take(&mut self, now: Ticks, sound: &mut Vec<[i16; 2]>) {
        self.mix_until(now);
        sound.append(&mut self.untaken);
    }

    fn mix_until(&mut self, now: Ticks) {
        let last = now / TICKS_PER_FRAME;
        let first = std::mem::replace(&mut self.mixed_until, last);
        let room = MOST_UNTAKEN_FRAMES - self.untaken.len() as u64;
        let count = last.saturating_sub(first).min(room) as usize;
        if self.endings().all(|end| end <= first * TICKS_PER_FRAME) {
            return self.untaken.resize(self.untaken.len() + count, [0, 0]);
        }
        let mut mix = vec![[0; 2]; count];
        for voice in &self.playing.voices {
            voice.add_to(&mut mix, first.saturating_sub(voice.start), &mut self.sounds);
        }
        let clip = |sum: i32| sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.untaken.extend(mix.iter().map(|frame| frame.map(clip)));
    }
}

impl Voice {
    fn add_to(&self, mut mix: &mut [[i32; 2]], elapsed: u64, sounds: &mut [Sound]) {
        let Some(id) = self.sound else { return add_bell(mix, elapsed) };
        let Some(sound) = sounds.get_mut(id).filter(|sound| sound.duration() > 0) else { return };
        if !self.loops {
            return sound.add_to(mix, elapsed);
        }
        let mut offset = elapsed % sound.duration();
        while !mix.is_empty() {
            let length = (sound.duration() - offset).min(mix.len() as u64);
            let (lap, rest) = mix.split_at_mut(length as usize);
            sound.add_to(lap, offset);
            (mix, offset) = (rest, 0);
        }
    }
}

const BELL_FRAMES: u64 = SAMPLE_RATE as u64 / 8;

/// A fading triangle wave of 800 Hz.
fn add_bell(mix: &mut [[i32; 2]], elapsed: u64) {
    const PERIOD: i32 = SAMPLE_RATE as i32 / 800;
    for (offset, sum) in (elapsed..BELL_FRAMES).zip(mix) {
        let wave = ((offset as i32 + PERIOD / 4) % PERIOD - PERIOD / 2).abs() - PERIOD / 4;
        *sum = sum.map(|side| side + wave * (BELL_FRAMES - offset) as i32 / 12);
    }
}
