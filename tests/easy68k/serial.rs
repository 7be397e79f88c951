//! The guest's serial port is a pseudo-terminal, whose other end the test holds.

use std::os::fd::AsRawFd;

use serial2::SerialPort;
use trap15_host::{Permission, Permissions, SerialPortGrant};

use crate::guest::Guest;

const PROGRAM: &str = "LEA name,A1 | TASK 40 | TST.W D0 | BNE done | MOVEQ #12,D1 | TASK 41
    MOVEQ #4,D1 | TASK 43 |wait MOVEQ #2,D1 | TASK 42 | TST.B D1 | BEQ wait | TASK 14
    |done SIMHALT |name DC.B 'com4',0";

#[test]
fn a_port_needs_permission() {
    let mut guest = Guest::program(PROGRAM, Permissions::default());
    guest.finish();
    assert_eq!(guest.value("d0"), 2);
    let messages = guest.session.recording.sandbox().take_messages();
    assert!(matches!(&messages[0].needs, Some(Permission::Serial(port)) if port.name == "com4"));
}

#[test]
fn a_permitted_port_sends_and_receives() {
    let (terminal, guest_end) = SerialPort::pair().unwrap();
    let port: SerialPortGrant = format!("COM4=/dev/fd/{}", guest_end.as_raw_fd()).parse().unwrap();
    let mut guest =
        Guest::program(PROGRAM, Permissions { serial_ports: vec![port], ..Permissions::default() });
    assert!(!guest.frames(2), "the port did not open");
    let mut heard = [0; 4];
    terminal.read_exact(&mut heard).unwrap();
    assert_eq!(&heard, b"com4");
    terminal.write_all(b"ok").unwrap();
    assert_eq!(guest.finish(), "ok");
}
