//! What a host provides besides files. The sandbox has checked each request before it gets here.

use std::fmt;
use std::io;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use trap15_machine::{FileDialog, Protocol, SerialSettings};

use crate::{HostFailure, Reply, Served};

/// No method may block. Each default stands for a host that lacks the facility.
pub trait Host: Send + Sync {
    /// Shows a file dialog that starts in `folder`, and answers with `None` on Cancel. It returns
    /// `None` if there is no window.
    fn choose_file(&self, _dialog: &FileDialog, _folder: &Path) -> Option<Reply<Option<PathBuf>>> {
        None
    }

    /// Opens a client's socket. `server` is an address or a name.
    fn connect(
        &self,
        _protocol: Protocol,
        _server: &str,
        _port: u16,
        _reach: Reach,
    ) -> Reply<Result<Connection, HostFailure>> {
        Reply::ready(Err(HostFailure::unavailable("the network")))
    }

    /// Opens a server's socket.
    fn listen(
        &self,
        _protocol: Protocol,
        _port: u16,
        _reach: Reach,
    ) -> Result<Box<dyn Socket>, HostFailure> {
        Err(HostFailure::unavailable("the network"))
    }

    /// Opens a port at 9600 baud, 8N1.
    fn open_serial_port(&self, _device: &Path) -> Result<Box<dyn SerialPort>, HostFailure> {
        Err(HostFailure::unavailable("a serial port"))
    }

    /// Called after a machine or its history has been dropped.
    fn release_memory(&self) {}
}

impl fmt::Debug for dyn Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Host")
    }
}

/// Which computers a socket can be reached from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Loopback,
    Anywhere,
}

pub struct Connection {
    pub socket: Box<dyn Socket>,
    pub server: Ipv4Addr,
}

/// The fields and answers are those of [`trap15_machine::NetworkRequest`]. Dropping it closes it.
pub trait Socket: Send {
    fn send(&mut self, bytes: &[u8], peer: Option<Ipv4Addr>, port: Option<u16>) -> Served;
    fn receive(&mut self, length: u16) -> Reply<Served>;
    fn local_address(&self) -> io::Result<Ipv4Addr>;
}

/// The answers are those of [`trap15_machine::SerialRequest`]. Dropping it closes it.
pub trait SerialPort: Send {
    fn configure(&mut self, settings: &SerialSettings) -> Served;
    fn send(&mut self, bytes: &[u8]) -> Reply<Served>;
    fn receive(&mut self, length: u8) -> Reply<Served>;
}
