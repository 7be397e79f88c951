//! Sound. Here a result of 1 in D0.W is success.

use trap15_machine::{HostError, HostReply, HostRequest, NoteKind};

use super::arguments::TaskResult;
use crate::mixer::{MOST_BYTES, MOST_FILES, Player, SoundId};
use crate::state::Easy68k;
use crate::wav::Sound;

impl Easy68k {
    /// The sound in the file named at A1. The user is told once if there is none.
    fn named_sound(&mut self) -> TaskResult<Option<SoundId>> {
        let name = self.read_name(self.a(1))?;
        if let Some(known) = self.mixer.known_file(&name) {
            return Ok(known);
        }
        if self.mixer.is_full() {
            let text = format!(
                "The sound `{name}` is over the limit of {MOST_FILES} files or {} MB of sound in a \
                 run. The program goes on without it.",
                MOST_BYTES >> 20
            );
            self.note(NoteKind::Warning, text);
            return Ok(None);
        }
        let sound = match self.ask_host(HostRequest::ReadFile { name: name.clone() })? {
            HostReply::Bytes(file) => Sound::new(file)
                .ok_or("is not a WAV file of PCM, A-law, mu-law, ADPCM or MP3 sound"),
            HostReply::Failed(HostError::NotFound) => Err("was not found"),
            _ => Err("could not be read"),
        };
        if let Err(reason) = &sound {
            let text = format!("The sound `{name}` {reason}. The program goes on without it.");
            self.note(NoteKind::Warning, text);
        }
        Ok(self.mixer.add_file(&name, sound.ok()))
    }

    pub(super) fn play_file(&mut self, player: Player) -> TaskResult {
        self.named_sound().map(|sound| self.play(player, sound, None))
    }

    pub(super) fn load_slot(&mut self, player: Player) -> TaskResult {
        let (sound, slot) = (self.named_sound()?, self.d(1) as u8);
        if let Some(sound) = sound {
            self.mixer.slots(player).insert(slot, sound);
        }
        if player == Player::DirectX {
            self.set_word(0, sound.is_some().into());
        }
        Ok(())
    }

    pub(super) fn play_slot(&mut self, player: Player) {
        let slot = self.d(1) as u8;
        let sound = self.mixer.slots(player).get(&slot).copied();
        self.play(player, sound, Some(slot));
    }

    fn play(&mut self, player: Player, sound: Option<SoundId>, slot: Option<u8>) {
        match sound {
            Some(sound) => {
                let started = self.mixer.play(player, sound, slot, false, self.state.clock);
                self.set_word(0, started.into());
            }
            None if player == Player::DirectX => self.set_word(0, 0),
            None => {}
        }
    }

    pub(super) fn control_slot(&mut self, player: Player) {
        let (slot, now) = (self.d(1) as u8, self.state.clock);
        let sound = self.mixer.slots(player).get(&slot).copied();
        let succeeded = match (self.d(2), sound) {
            (action @ (0 | 1), Some(sound)) => {
                self.mixer.play(player, sound, Some(slot), action == 1, now)
            }
            (2, Some(_)) => self.mixer.stop_slot(player, slot, now),
            (3, _) => {
                self.mixer.stop_all(player, now);
                true
            }
            _ => false,
        };
        self.set_word(0, succeeded.into());
    }
}
