//! A guest's serial port on this computer.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use trap15_host::{HostFailure, Reply, SerialPort, Served};
use trap15_machine::{HostError, HostReply, Parity, SerialSettings};

use super::host::{EMPTY_POLL_GAP, on_thread};

const WAIT_FOR_BYTE: Duration = Duration::from_millis(2);
const WAIT_TO_SEND: Duration = Duration::from_millis(100);

/// Each transfer waits for the line, so it has a thread of its own.
struct NativePort(Arc<serial2::SerialPort>);

pub(super) fn open(device: &Path) -> Result<Box<dyn SerialPort>, HostFailure> {
    let mut port = serial2::SerialPort::open(device, 9600).map_err(|error| {
        let text = format!("The serial port {} did not open: {error}.", device.display());
        HostFailure::explained(HostError::Other, text)
    })?;
    port.set_read_timeout(WAIT_FOR_BYTE)?;
    port.set_write_timeout(WAIT_TO_SEND)?;
    Ok(Box::new(NativePort(Arc::new(port))))
}

impl SerialPort for NativePort {
    fn configure(&mut self, wanted: &SerialSettings) -> Served {
        let port = &self.0;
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

    fn send(&mut self, bytes: &[u8]) -> Reply<Served> {
        let (port, bytes) = (self.0.clone(), bytes.to_vec());
        on_thread(move || {
            let count = transfer(bytes.len(), |done| port.write(&bytes[done..]))?;
            Ok(HostReply::Sent { length: count as u32 })
        })
    }

    fn receive(&mut self, length: u8) -> Reply<Served> {
        let (port, mut bytes) = (self.0.clone(), vec![0; length.into()]);
        on_thread(move || {
            let count = transfer(bytes.len(), |done| port.read(&mut bytes[done..]))?;
            if count == 0 {
                std::thread::sleep(EMPTY_POLL_GAP.saturating_sub(WAIT_FOR_BYTE));
            }
            Ok(HostReply::Bytes(bytes[..count].into()))
        })
    }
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
