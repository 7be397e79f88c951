//! EASy68K programs on the real host: the examples, the sandbox, sockets and serial ports.

mod examples;
mod guest;
mod network;
mod sandbox;
#[cfg(unix)]
mod serial;
