//! The guest's serial ports.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::time::Duration;

use serial2::SerialPort;
use trap15_machine::{HostError, HostReply, Parity, SerialRequest, SerialSettings};

use super::failure::{Failure, Served};
use super::permissions::{Permission, Permissions, SerialPortGrant};

const WAIT_FOR_BYTE: Duration = Duration::from_millis(2);
const WAIT_TO_SEND: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct SerialPorts(HashMap<u8, SerialPort>);

impl SerialPorts {
    pub fn serve(&mut self, id: u8, request: &SerialRequest, permissions: &Permissions) -> Served {
        let port = self.0.get_mut(&id).ok_or(HostError::NotOpen);
        match request {
            SerialRequest::Open { name } => {
                self.0.remove(&id);
                self.0.insert(id, open(name.trim(), permissions)?);
                Ok(HostReply::Done)
            }
            SerialRequest::Configure(settings) => configure(port?, settings),
            SerialRequest::Receive { length } => {
                let (port, mut bytes) = (port?, vec![0; usize::from(*length)]);
                let count = transfer(bytes.len(), |done| port.read(&mut bytes[done..]))?;
                Ok(HostReply::Bytes(bytes[..count].into()))
            }
            SerialRequest::Send { bytes } => {
                let port = port?;
                let count = transfer(bytes.len(), |done| port.write(&bytes[done..]))?;
                Ok(HostReply::Sent { length: count as u32 })
            }
        }
    }
}

fn open(name: &str, permissions: &Permissions) -> Result<SerialPort, Failure> {
    let granted = permissions.serial_ports.iter().find(|port| port.name.eq_ignore_ascii_case(name));
    let Some(SerialPortGrant { device, .. }) = granted else {
        let needs = Permission::Serial(SerialPortGrant::named(name));
        return Err(Failure::refused(format!("open the serial port `{name}`"), needs));
    };
    let mut port = SerialPort::open(device, 9600).map_err(|error| {
        let text = format!("The serial port {} did not open: {error}.", device.display());
        Failure::explained(HostError::Other, text)
    })?;
    port.set_read_timeout(WAIT_FOR_BYTE)?;
    port.set_write_timeout(WAIT_TO_SEND)?;
    Ok(port)
}

fn configure(port: &SerialPort, wanted: &SerialSettings) -> Served {
    let mut settings = port.get_configuration()?;
    settings.set_baud_rate(wanted.baud)?;
    settings.set_char_size(wanted.data_bits.try_into().map_err(|_| HostError::Other)?);
    // A parity bit that is always 1 looks on the wire like one more stop bit.
    let stop_bits = if wanted.parity == Parity::Mark { 2 } else { wanted.stop_bits };
    settings.set_stop_bits(stop_bits.try_into().map_err(|_| HostError::Other)?);
    settings.set_parity(match wanted.parity {
        Parity::None | Parity::Mark => serial2::Parity::None,
        Parity::Odd => serial2::Parity::Odd,
        Parity::Even => serial2::Parity::Even,
    });
    port.set_configuration(&settings)?;
    Ok(HostReply::Done)
}

/// Repeats `step`, given the count so far, until `length` bytes have passed or it times out.
fn transfer(length: usize, mut step: impl FnMut(usize) -> io::Result<usize>) -> io::Result<usize> {
    let mut done = 0;
    while done < length {
        match step(done) {
            Ok(0) => break,
            Ok(count) => done += count,
            Err(error) if error.kind() == ErrorKind::TimedOut => break,
            Err(error) => return Err(error),
        }
    }
    Ok(done)
}
