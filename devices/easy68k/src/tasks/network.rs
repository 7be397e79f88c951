//! The network.

use std::net::Ipv4Addr;

use trap15_machine::{HostError, HostReply, HostRequest, NetworkRequest, Protocol};

use super::arguments::TaskResult;
use crate::state::Easy68k;
use crate::time::POLL_INTERVAL;

/// Results of the network tasks, in D0.L: Winsock's error number, then EASy68K's own.
mod status {
    pub const SUCCESS: u32 = 0;
    pub const ERROR: u32 = 1;
    pub const BAD_PROTOCOL: u32 = 2;
    pub const ADDRESS_IN_USE: u32 = 10048 << 16 | 5;
    pub const NAME_NOT_FOUND: u32 = 11001 << 16 | 8;
    pub const NO_SOCKET: u32 = 10038 << 16 | ERROR;
    pub const REFUSED: u32 = 10013 << 16 | ERROR;
    pub const DISCONNECTED: u32 = 10101 << 16 | ERROR;
}

impl Easy68k {
    /// Asks about the socket, and reports the result.
    fn ask_socket(&mut self, request: NetworkRequest) -> TaskResult<HostReply> {
        let is_receiving = matches!(request, NetworkRequest::Receive { .. });
        let reply = match self.ask_host(HostRequest::Network(request))? {
            // With no socket, it is simply that nothing has arrived.
            HostReply::Failed(HostError::NotOpen) if is_receiving => HostReply::Done,
            reply => reply,
        };
        let status = match reply {
            HostReply::Failed(HostError::NotOpen) => status::NO_SOCKET,
            HostReply::Failed(HostError::AddressInUse) => status::ADDRESS_IN_USE,
            HostReply::Failed(HostError::NotFound) => status::NAME_NOT_FOUND,
            HostReply::Failed(HostError::Refused) => status::REFUSED,
            HostReply::Failed(HostError::Disconnected) => status::DISCONNECTED,
            HostReply::Failed(HostError::Other) => status::ERROR,
            _ => status::SUCCESS,
        };
        self.state.next_network_poll = 0;
        self.set_long(0, status);
        Ok(reply)
    }

    /// The port and protocol in D1, or nothing once a bad protocol is reported.
    fn endpoint(&mut self) -> Option<(u16, Protocol)> {
        let protocol = [Protocol::Udp, Protocol::Tcp].get(usize::from(self.d(1) as u8));
        if protocol.is_none() {
            self.set_long(0, status::BAD_PROTOCOL);
        }
        Some((self.halves(1).0, *protocol?))
    }

    fn store_address(&mut self, address: Ipv4Addr) -> TaskResult {
        self.write_text(self.a(2), address.to_string().as_bytes())
    }

    pub(super) fn connect(&mut self) -> TaskResult {
        let Some((port, protocol)) = self.endpoint() else { return Ok(()) };
        let server = self.read_name(self.a(2))?;
        let is_name = server.parse::<Ipv4Addr>().is_err();
        match self.ask_socket(NetworkRequest::Connect { protocol, server, port })? {
            HostReply::Address(address) if is_name => self.store_address(address),
            _ => Ok(()),
        }
    }

    pub(super) fn listen(&mut self) -> TaskResult {
        let Some((port, protocol)) = self.endpoint() else { return Ok(()) };
        self.ask_socket(NetworkRequest::Listen { protocol, port }).map(drop)
    }

    pub(super) fn send(&mut self, port: Option<u16>) -> TaskResult {
        let bytes = self.read_bytes(self.a(1), self.halves(1).1.into())?;
        // Only a server sets A2, so it may point anywhere, and must not fault.
        let peer = self.read_name(self.a(2)).ok().and_then(|name| name.parse().ok());
        let request = NetworkRequest::Send { bytes, peer, port };
        if let HostReply::Sent { length } = self.ask_socket(request)? {
            self.set_long(1, length);
        }
        Ok(())
    }

    /// EASy68K leaves the port in the network's byte order here and in task 107.
    pub(super) fn send_with_port(&mut self) -> TaskResult {
        self.send(Some(self.halves(1).0.swap_bytes()).filter(|port| *port != 0))
    }

    /// Returns the sender's port, if anything came.
    pub(super) fn receive(&mut self) -> TaskResult<Option<u16>> {
        let reply = if self.state.clock < self.state.next_network_poll {
            self.set_long(0, status::SUCCESS);
            HostReply::Done
        } else {
            let reply = self.ask_socket(NetworkRequest::Receive { length: self.halves(1).1 })?;
            if reply == HostReply::Done {
                self.state.next_network_poll = self.state.clock + POLL_INTERVAL;
            }
            reply
        };
        self.count_poll();
        match reply {
            HostReply::Received { bytes, from } => {
                self.write_bytes(self.a(1), &bytes)?;
                self.store_address(*from.ip())?;
                self.set_long(1, bytes.len() as u32);
                return Ok(Some(from.port()));
            }
            HostReply::Done => self.set_long(1, 0),
            _ => {}
        }
        Ok(None)
    }

    pub(super) fn receive_with_port(&mut self) -> TaskResult {
        if let Some(port) = self.receive()? {
            self.set_halves(1, port.swap_bytes(), self.halves(1).1);
        }
        Ok(())
    }

    pub(super) fn close_socket(&mut self) -> TaskResult {
        self.ask_socket(NetworkRequest::Close).map(drop)
    }

    pub(super) fn read_local_address(&mut self) -> TaskResult {
        match self.ask_socket(NetworkRequest::LocalAddress)? {
            HostReply::Address(address) => self.store_address(address),
            _ => Ok(()),
        }
    }
}
