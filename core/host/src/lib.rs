//! Serves what a guest asks of this computer: files, printing, dialogs, sockets and serial ports.
//!
//! A guest is other people's code, so all its requests go through a [`Sandbox`]. That lets it reach
//! the files of its own folder and loopback; anything more takes a [`Permission`], which only the
//! user can give. What is allowed is passed on to a [`Host`], which may answer later.
//!
//! The clock that hosts lend, and the encoders for screenshots and GIFs, are here too.

mod animation;
mod clock;
mod devices;
mod failure;
mod files;
mod host;
mod permissions;
mod printer;
mod quota;
mod reply;
mod sandbox;
mod screenshot;

pub use animation::{GifError, GifRecorder};
pub use clock::{Clock, SharedClock};
pub use failure::{HostFailure, HostMessage, Served};
pub use host::{Connection, Host, Reach, SerialPort, Socket};
pub use permissions::{Permission, Permissions, SerialPortGrant};
pub use reply::Reply;
pub use sandbox::{FilesOnly, Sandbox};
pub use screenshot::encode_png;
