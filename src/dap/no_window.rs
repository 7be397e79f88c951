//! What stands for `window.rs` in a build without the IDE.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use trap15_debugger::View;

use super::adapter::{Incoming, WindowEvent};

pub struct Window(Sender<Incoming>);

pub struct WindowOpener;

pub fn link(inbox: Sender<Incoming>) -> (Window, WindowOpener) {
    (Window(inbox), WindowOpener)
}

impl Window {
    pub fn open(&mut self, _title: String, _view: &Arc<View>) {
        let refusal = anyhow::anyhow!("this build of Trap15 has no window");
        self.0.send(Incoming::Window(WindowEvent::Closed(Err(refusal)))).ok();
    }

    pub fn show(&self, _view: &Arc<View>) {}
}

impl WindowOpener {
    pub fn serve(self) {}
}
