//! Every socket here is on loopback, and its other end is the test's own.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::time::Duration;

use trap15_host::Permissions;

use crate::guest::Guest;

const ANY_PORT: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 0);
const PATIENCE: Option<Duration> = Some(Duration::from_secs(20));

const DATA: &str = "SIMHALT |peer DC.B 'localhost',0 | DS.B 16 |buffer DC.B 'ping' | DCB.B 64,0";
const RECEIVE: &str = "|wait MOVEQ #60,D1 | TASK 107 | TST.L D0 | BNE done | TST.W D1 | BEQ wait";

fn guest(port: u16, protocol: u8, statements: &str) -> Guest {
    let start = format!("LEA buffer,A1 | LEA peer,A2 | MOVE.L #{port}<<16+{protocol},D1");
    Guest::program(&format!("{start} | {statements} |done {DATA}"), Permissions::default())
}

#[test]
fn a_tcp_client_talks_to_a_server() {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let port = listener.local_addr().unwrap().port();
    let mut guest = guest(
        port,
        1,
        &format!("TASK 100 | MOVEQ #4,D1 | TASK 102 {RECEIVE} | TASK 14 | BRA wait"),
    );
    guest.frames(1);
    let (mut stream, mut heard) = (listener.accept().unwrap().0, [0; 4]);
    stream.set_read_timeout(PATIENCE).unwrap();
    stream.read_exact(&mut heard).unwrap();
    assert_eq!(&heard, b"ping");
    stream.write_all(b"pong").unwrap();
    drop(stream);
    assert_eq!(guest.finish(), "pong");
    assert_eq!(guest.value("d0"), 0x2775_0001);
}

#[test]
fn a_tcp_server_takes_a_client_once_its_port_is_free() {
    let holder = TcpListener::bind(ANY_PORT).unwrap();
    let address = holder.local_addr().unwrap();
    let statements = format!("TASK 101 | TST.L D0 | BNE done {RECEIVE} | TASK 102");
    let mut refused = guest(address.port(), 1, &statements);
    refused.finish();
    assert_eq!(refused.value("d0") & 0xFFFF, 5);

    let mut guest = guest(address.port(), 1, &statements);
    drop(holder);
    assert!(!guest.frames(1), "the guest is not listening");
    let (mut stream, mut echo) = (TcpStream::connect(address).unwrap(), [0; 5]);
    stream.set_read_timeout(PATIENCE).unwrap();
    stream.write_all(b"hello").unwrap();
    guest.finish();
    stream.read_exact(&mut echo).unwrap();
    assert_eq!(&echo, b"hello");
}

#[test]
fn a_udp_client_hears_its_answer() {
    let server = UdpSocket::bind(ANY_PORT).unwrap();
    server.set_read_timeout(PATIENCE).unwrap();
    let port = server.local_addr().unwrap().port();
    let mut guest =
        guest(port, 0, &format!("TASK 100 | MOVEQ #4,D1 | TASK 102 {RECEIVE} | TASK 14"));
    guest.frames(1);
    let (length, client) = server.recv_from(&mut [0; 16]).unwrap();
    assert_eq!(length, 4);
    server.send_to(b"pong", client).unwrap();
    assert_eq!(guest.finish(), "pong");
}

#[test]
fn a_udp_server_answers_the_port_it_heard_from() {
    let client = UdpSocket::bind(ANY_PORT).unwrap();
    client.set_read_timeout(PATIENCE).unwrap();
    let address = UdpSocket::bind(ANY_PORT).unwrap().local_addr().unwrap();
    let statements = format!("TASK 101 | TST.L D0 | BNE done {RECEIVE} | TASK 106 | TASK 104");
    let mut guest = guest(address.port(), 0, &statements);
    assert!(!guest.frames(1), "the guest is not listening");
    client.send_to(b"hello", address).unwrap();
    guest.finish();
    assert_eq!(client.recv_from(&mut [0; 16]).unwrap(), (5, address));
}
