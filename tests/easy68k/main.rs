//! EASy68K programs on the real host: the sandbox, sockets and serial ports.

mod guest;
mod network;
mod sandbox;
#[cfg(unix)]
mod serial;
mod stopping;
