//! Serial ports.

use trap15_machine::{HostError, HostReply, HostRequest, Parity, SerialRequest, SerialSettings};

use super::arguments::TaskResult;
use crate::state::Easy68k;
use crate::time::POLL_INTERVAL;

const BAUD_RATES: [u32; 15] = [
    9600, 110, 300, 600, 1200, 2400, 4800, 9600, 19200, 38400, 56000, 57600, 115200, 128000, 256000,
];

/// Results of the serial tasks, in D0.W.
mod status {
    pub const SUCCESS: u16 = 0;
    pub const BAD_ID: u16 = 1;
    pub const ERROR: u16 = 2;
    pub const NOT_OPEN: u16 = 3;
    pub const TIMEOUT: u16 = 4;
}

impl Easy68k {
    fn port_id(&self) -> usize {
        self.halves(0).0.into()
    }

    /// Asks about the port in the high word of D0, and reports any failure.
    fn ask_port(&mut self, request: SerialRequest) -> TaskResult<Option<HostReply>> {
        if self.port_id() >= self.state.next_serial_polls.len() {
            self.set_word(0, status::BAD_ID);
            return Ok(None);
        }
        let reply = self.ask_host(HostRequest::Serial { port: self.port_id() as u8, request })?;
        let status = match reply {
            HostReply::Failed(HostError::NotOpen) => status::NOT_OPEN,
            HostReply::Failed(_) => status::ERROR,
            _ => status::SUCCESS,
        };
        self.state.next_serial_polls[self.port_id()] = 0;
        self.set_word(0, status);
        Ok(Some(reply))
    }

    pub(super) fn open_port(&mut self) -> TaskResult {
        let name = self.read_name(self.a(1))?;
        self.ask_port(SerialRequest::Open { name }).map(drop)
    }

    pub(super) fn configure_port(&mut self) -> TaskResult {
        let bits = self.d(1) as usize;
        let settings = SerialSettings {
            baud: BAUD_RATES.get(bits & 0xFF).copied().unwrap_or(BAUD_RATES[0]),
            parity: [Parity::None, Parity::Odd, Parity::Even, Parity::Mark][bits >> 8 & 3],
            data_bits: [8, 7, 6, 8][bits >> 10 & 3],
            stop_bits: [1, 2][bits >> 12 & 1],
        };
        self.ask_port(SerialRequest::Configure(settings)).map(drop)
    }

    pub(super) fn receive_from_port(&mut self) -> TaskResult {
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

    pub(super) fn send_to_port(&mut self) -> TaskResult {
        let wanted = self.d(1) as u8;
        let bytes = self.read_bytes(self.a(1), wanted.into())?;
        if let Some(HostReply::Sent { length }) = self.ask_port(SerialRequest::Send { bytes })? {
            self.report_transfer(length as usize, wanted);
        }
        Ok(())
    }

    fn report_transfer(&mut self, count: usize, wanted: u8) {
        self.set_byte(1, count as u8);
        self.set_word(0, if count < wanted.into() { status::TIMEOUT } else { status::SUCCESS });
    }
}
