//! The TRAP #15 tasks. D0.B selects one; flags and all registers but its results are preserved.
//!
//! A task that needs a key or the host returns a [`Pause`], and is tried again from its start when
//! that has come. It must therefore change nothing before it asks the host.

mod arguments;
mod completion;
mod console;
mod files;
mod graphics;
mod input;
mod network;
mod serial;
mod sound;
mod system;

use trap15_machine::Ticks;

use arguments::{Pause, TaskResult};
use graphics::Figure;

use crate::mixer::Player;
use crate::screen;
use crate::state::Easy68k;
use crate::time::MICROSECOND;

/// Drawing takes some virtual time even at the fast pace, so that a program cannot draw more in a
/// frame than a real computer can keep up with.
const PIXELS_PER_TICK: u64 = 16;

impl Easy68k {
    /// Serves one of the tasks that programs call for every pixel, and returns whether it was one.
    #[inline]
    pub(crate) fn serve_pixel_task(&mut self) -> bool {
        match self.d(0) as u8 {
            80 => self.screen.settings.pen_colour = screen::colour(self.d(1)),
            81 => self.screen.settings.fill_colour = screen::colour(self.d(1)),
            82 => self.plot(),
            83 => self.read_pixel(),
            _ => return false,
        }
        true
    }

    /// Whether the task is one that draws a line or a figure. None of them waits, fails, or changes
    /// when something else is due.
    #[inline]
    pub(crate) fn asks_for_shape(&self) -> bool {
        matches!(self.d(0) as u8, 84..=88 | 90 | 91)
    }

    /// Tries the task in D0.B. Nothing if there is no such task.
    pub(crate) fn serve_task(&mut self) -> Option<TaskResult> {
        self.screen.canvas.take_painted();
        let number = self.d(0) as u8;
        let outcome = self.dispatch(number)?;
        self.state.has_run_task = true;
        self.charge_for_painting();
        self.reply = None;
        if !matches!(number, 7 | 8 | 19 | 42 | 61 | 103 | 107) {
            self.state.pacing.on_work();
        }
        Some(outcome)
    }

    fn dispatch(&mut self, number: u8) -> Option<TaskResult> {
        match number {
            3 => self.print(&(self.d(1) as i32).to_string().into_bytes()),
            6 => self.print(&[self.d(1) as u8]),
            12 => self.state.input.echo_off = self.d(1) as u8 == 0,
            15 => self.print_in_base(),
            16 => self.set_input_options(),
            19 => self.read_keys(),
            20 => self.print_in_field(),
            21 => self.set_font(),
            22 => self.read_cell(),
            // The screen always gives the program every key.
            24 => {}
            25 => self.scroll_block(),
            30 => self.state.cycles_at_clear = self.state.cpu.cycles,
            31 => self.read_cycles(),
            32 => self.use_hardware(),
            33 => self.size_window(),
            50 => self.close_all_files(),
            55 => self.seek(),
            56 => self.close_file(),
            60 => self.assign_mouse_interrupt(),
            61 => self.read_mouse(),
            62 => self.assign_key_interrupt(),
            72 => self.play_slot(Player::Standard),
            75 => self.play_slot(Player::DirectX),
            76 => self.control_slot(Player::Standard),
            77 => self.control_slot(Player::DirectX),
            84 => self.draw_line(self.point(1), self.point(3)),
            85 => self.draw_line(self.pen_position(), self.point(1)),
            86 => self.screen.move_pen(self.point(1)),
            87 => self.draw_figure(Figure::Rectangle, Some(self.screen.fill_ink())),
            88 => self.draw_figure(Figure::Ellipse, Some(self.screen.fill_ink())),
            89 => self.flood(),
            90 => self.draw_figure(Figure::Rectangle, None),
            91 => self.draw_figure(Figure::Ellipse, None),
            92 => self.set_drawing_mode(),
            93 => self.screen.settings.pen_width = self.d(1) as u8,
            96 => self.read_pen_position(),
            _ => return self.dispatch_fallible(number),
        }
        Some(Ok(()))
    }

    /// The tasks that can wait or fail.
    fn dispatch_fallible(&mut self, number: u8) -> Option<TaskResult> {
        Some(match number {
            0 => self.print_counted().map(|()| self.new_line()),
            1 => self.print_counted(),
            2 => self.read_string(),
            4 => self.read_number(),
            5 => self.read_character(),
            7 => self.check_for_character(),
            8 => self.read_clock(),
            9 => Err(Pause::Halt),
            10 => self.print_on_paper(),
            11 => self.use_cursor(),
            13 => self.print_string().map(|()| self.new_line()),
            14 => self.print_string(),
            17 => {
                self.print_string().map(|()| self.print((self.d(1) as i32).to_string().as_bytes()))
            }
            18 => self.prompt_for_number(),
            23 => self.delay(),
            40 => self.open_port(),
            41 => self.configure_port(),
            42 => self.receive_from_port(),
            43 => self.send_to_port(),
            51 => self.open_file(),
            52 => self.create_file(),
            53 => self.read_file(),
            54 => self.write_file(),
            57 => self.delete_file(),
            58 => self.choose_file(),
            59 => self.find_file(),
            70 => self.play_file(Player::Standard),
            71 => self.load_slot(Player::Standard),
            73 => self.play_file(Player::DirectX),
            74 => self.load_slot(Player::DirectX),
            94 => self.flip(),
            95 => self.draw_text(),
            100 => self.connect(),
            101 => self.listen(),
            102 => self.send(None),
            103 => self.receive().map(drop),
            104 => self.close_socket(),
            105 => self.read_local_address(),
            106 => self.send_with_port(),
            107 => self.receive_with_port(),
            _ => return None,
        })
    }

    fn charge_for_painting(&mut self) {
        self.state.clock += self.screen.canvas.take_painted() / PIXELS_PER_TICK;
    }

    /// Tells the pacing what a piece of work takes in EASy68K.
    #[inline]
    fn charge_microseconds(&mut self, microseconds: Ticks) {
        self.state.clock += self.state.pacing.charge_task(microseconds * MICROSECOND);
    }
}
