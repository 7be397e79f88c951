//! The program's own window, which the main thread opens when the adapter asks.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use trap15_debugger::{Command, Travel, View};

use super::adapter::{Incoming, WindowEvent};
use crate::ide::{RunRemote, ScreenFeed};
use crate::native::desktop;

/// The adapter's end. Dropping it closes the window.
pub struct Window {
    opener: Sender<(String, Arc<ScreenFeed>)>,
    feed: Option<Arc<ScreenFeed>>,
}

/// The main thread's end.
pub struct WindowOpener {
    wanted: Receiver<(String, Arc<ScreenFeed>)>,
    inbox: Sender<Incoming>,
}

pub fn link(inbox: Sender<Incoming>) -> (Window, WindowOpener) {
    let (opener, wanted) = mpsc::channel();
    (Window { opener, feed: None }, WindowOpener { wanted, inbox })
}

impl Window {
    /// A restart keeps the window that is open.
    pub fn open(&mut self, title: String, view: &Arc<View>) {
        if self.feed.is_none() {
            let feed = self.feed.insert(Arc::new(ScreenFeed::new(view.clone())));
            self.opener.send((title, feed.clone())).ok();
        }
    }

    pub fn show(&self, view: &Arc<View>) {
        self.feed.iter().for_each(|feed| feed.show(view.clone()));
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.feed.iter().for_each(|feed| feed.close());
    }
}

impl WindowOpener {
    /// Returns when the window has closed, or the adapter has ended without one.
    pub fn serve(self) {
        if let Ok((title, feed)) = self.wanted.recv() {
            let outcome = desktop::show_screen(&title, feed, Box::new(Remote(self.inbox.clone())));
            Remote(self.inbox).tell(WindowEvent::Closed(outcome));
        }
    }
}

struct Remote(Sender<Incoming>);

impl Remote {
    fn tell(&self, event: WindowEvent) {
        // If the adapter has gone, the window is about to close.
        self.0.send(Incoming::Window(event)).ok();
    }
}

impl RunRemote for Remote {
    fn send(&self, command: Command) {
        self.tell(WindowEvent::Command(command));
    }

    fn travel(&self, travel: Travel) {
        self.tell(WindowEvent::Travel(travel));
    }
}
