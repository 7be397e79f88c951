//! The frame graph and the Frame pane.

use egui::{Key, PointerButton};

use crate::spike;
use crate::window::Computer;

#[test]
fn the_status_bar_leads_to_the_routine_that_overran() {
    for (name, source) in spike::games(15) {
        let computer = Computer::with(&[(name, &source)]);
        let mut window = computer.open(name);
        window.press(Key::F9);
        window.wait_for("Dropping frames");
        window.click("Dropping frames");
        window.wait_for("Overran: 1.");
        let line = source.lines().position(|line| line.starts_with("spike")).unwrap() + 1;
        let is_in_spike = |window: &mut crate::window::Window| {
            (line..line + 5).any(|line| window.has(&format!("In the past, at {name}:{line}")))
        };
        window.wait_until("a line of the spike", is_in_spike);

        let middle = window.find("Flame chart").rect().center_top() + egui::vec2(30.0, 5.0);
        window.click("Previous frame");
        window.click("Previous frame");
        window.wait_until("another frame", |window| !is_in_spike(window));
        window.click_at(middle, PointerButton::Primary);
        window.command("Find the worst frame");
        window.wait_until("the spike again", is_in_spike);
    }
}
