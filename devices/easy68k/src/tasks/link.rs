//! Serial ports and the network.

use std::net::Ipv4Addr;

use trap15_machine::{
    HostError, HostReply, HostRequest, NetworkRequest, POLL_INTERVAL_MILLISECONDS, Parity,
    Protocol, SerialRequest, SerialSettings, Ticks,
};

use super::arguments::Outcome;
use crate::state::Easy68k;
use crate::time::MILLISECOND;

const POLL_INTERVAL: Ticks = POLL_INTERVAL_MILLISECONDS * MILLISECOND;

const BAUD_RATES: [u32; 15] = [
    9600, 110, 300, 600, 1200, 2400, 4800, 9600, 19200, 38400, 56000, 57600, 115200, 128000, 256000,
];

/// Results of the serial tasks, in D0.W.
mod serial {
    pub const SUCCESS: u16 = 0;
    pub const BAD_ID: u16 = 1;
    pub const ERROR: u16 = 2;
    pub const NOT_OPEN: u16 = 3;
    pub const TIMEOUT: u16 = 4;
}

/// Results of the network tasks, in D0.L: Winsock's error number, then EASy68K's own.
mod network {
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
    fn port_id(&self) -> usize {
        self.halves(0).0.into()
    }

    /// Asks about the port in the high word of D0, and reports any failure.
    fn ask_port(&mut self, request: SerialRequest) -> Outcome<Option<HostReply>> {
        if self.port_id() >= self.state.next_serial_polls.len() {
            self.set_word(0, serial::BAD_ID);
            return Ok(None);
        }
        let reply = self.ask(HostRequest::Serial { port: self.port_id() as u8, request })?;
        let status = match reply {
            HostReply::Failed(HostError::NotOpen) => serial::NOT_OPEN,
            HostReply::Failed(_) => serial::ERROR,
            _ => serial::SUCCESS,
        };
        self.state.next_serial_polls[self.port_id()] = 0;
        self.set_word(0, status);
        Ok(Some(reply))
    }

    pub(super) fn open_port(&mut self) -> Outcome {
        let name = self.read_name(self.a(1))?;
        self.ask_port(SerialRequest::Open { name }).map(drop)
    }

    pub(super) fn configure_port(&mut self) -> Outcome {
        let bits = self.d(1) as usize;
        let settings = SerialSettings {
            baud: BAUD_RATES.get(bits & 0xFF).copied().unwrap_or(BAUD_RATES[0]),
            parity: [Parity::None, Parity::Odd, Parity::Even, Parity::Mark][bits >> 8 & 3],
            data_bits: [8, 7, 6, 8][bits >> 10 & 3],
            stop_bits: [1, 2][bits >> 12 & 1],
        };
        self.ask_port(SerialRequest::Configure(settings)).map(drop)
    }

    pub(super) fn receive_from_port(&mut self) -> Outcome {
        let (id, length) = (self.port_id(), self.d(1) as u8);
        let next_poll = self.state.next_serial_polls.get(id);
        let bytes = if next_poll.is_some_and(|next| self.state.clock < *next) {
            Default::default()
        } else if let Some(HostReply::Bytes(bytes)) =
            self.ask_port(SerialRequest::Receive { length })?
        {
            if bytes.is_empty() {
                self.state.next_serial_polls[id] = self.state.clock + POLL_INTERVAL;
            }
            bytes
        } else {
            return Ok(());
        };
        self.write_text(self.a(1), &bytes)?;
        self.report_transfer(bytes.len(), length);
        self.count_poll();
        Ok(())
    }

    pub(super) fn send_to_port(&mut self) -> Outcome {
        let wanted = self.d(1) as u8;
        let bytes = self.read_bytes(self.a(1), wanted.into())?;
        if let Some(HostReply::Sent { length }) = self.ask_port(SerialRequest::Send { bytes })? {
            self.report_transfer(length as usize, wanted);
        }
        Ok(())
    }

    fn report_transfer(&mut self, count: usize, wanted: u8) {
        self.set_byte(1, count as u8);
        self.set_word(0, if count < wanted.into() { serial::TIMEOUT } else { serial::SUCCESS });
    }

    /// Asks about the socket, and reports the result.
    fn ask_socket(&mut self, request: NetworkRequest) -> Outcome<HostReply> {
        let is_receiving = matches!(request, NetworkRequest::Receive { .. });
        let reply = match self.ask(HostRequest::Network(request))? {
            // With no socket, it is simply that nothing has arrived.
            HostReply::Failed(HostError::NotOpen) if is_receiving => HostReply::Done,
            reply => reply,
        };
        let status = match reply {
            HostReply::Failed(HostError::NotOpen) => network::NO_SOCKET,
            HostReply::Failed(HostError::AddressInUse) => network::ADDRESS_IN_USE,
            HostReply::Failed(HostError::NotFound) => network::NAME_NOT_FOUND,
            HostReply::Failed(HostError::Refused) => network::REFUSED,
            HostReply::Failed(HostError::Disconnected) => network::DISCONNECTED,
            HostReply::Failed(HostError::Other) => network::ERROR,
            _ => network::SUCCESS,
        };
        self.state.next_network_poll = 0;
        self.set_long(0, status);
        Ok(reply)
    }

    /// The port and protocol in D1, or nothing once a bad protocol is reported.
    fn endpoint(&mut self) -> Option<(u16, Protocol)> {
        let protocol = [Protocol::Udp, Protocol::Tcp].get(usize::from(self.d(1) as u8));
        if protocol.is_none() {
            self.set_long(0, network::BAD_PROTOCOL);
        }
        Some((self.halves(1).0, *protocol?))
    }

    fn store_address(&mut self, address: Ipv4Addr) -> Outcome {
        self.write_text(self.a(2), address.to_string().as_bytes())
    }

    pub(super) fn connect(&mut self) -> Outcome {
        let Some((port, protocol)) = self.endpoint() else { return Ok(()) };
        let server = self.read_name(self.a(2))?;
        let is_name = server.parse::<Ipv4Addr>().is_err();
        match self.ask_socket(NetworkRequest::Connect { protocol, server, port })? {
            HostReply::Address(address) if is_name => self.store_address(address),
            _ => Ok(()),
        }
    }

    pub(super) fn listen(&mut self) -> Outcome {
        let Some((port, protocol)) = self.endpoint() else { return Ok(()) };
        self.ask_socket(NetworkRequest::Listen { protocol, port }).map(drop)
    }

    pub(super) fn send(&mut self, port: Option<u16>) -> Outcome {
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
    pub(super) fn send_with_port(&mut self) -> Outcome {
        self.send(Some(self.halves(1).0.swap_bytes()).filter(|port| *port != 0))
    }

    /// Returns the sender's port, if anything came.
    pub(super) fn receive(&mut self) -> Outcome<Option<u16>> {
        let reply = if self.state.clock < self.state.next_network_poll {
            self.set_long(0, network::SUCCESS);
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

    pub(super) fn receive_with_port(&mut self) -> Outcome {
        if let Some(port) = self.receive()? {
            self.set_halves(1, port.swap_bytes(), self.halves(1).1);
        }
        Ok(())
    }

    pub(super) fn close_socket(&mut self) -> Outcome {
        self.ask_socket(NetworkRequest::Close).map(drop)
    }

    pub(super) fn read_local_address(&mut self) -> Outcome {
        match self.ask_socket(NetworkRequest::LocalAddress)? {
            HostReply::Address(address) => self.store_address(address),
            _ => Ok(()),
        }
    }
}
