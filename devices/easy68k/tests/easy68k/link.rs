use std::net::{Ipv4Addr, SocketAddrV4};

use trap15_machine::{
    HostError, HostReply, HostRequest, NetworkRequest, Parity, Protocol, SerialRequest,
    SerialSettings,
};

use crate::rig::Rig;

fn exchange(statements: &str, reply: HostReply) -> Rig {
    let data = "buffer: DC.B 'COM4',0 | peer: DC.B 'localhost',0 | DS.B 16";
    let source = format!("LEA buffer,A1 | LEA peer,A2 | {statements} | SIMHALT | {data}");
    Rig::new(&source).replying([reply]).finish()
}

#[test]
fn serial_tasks_make_their_requests() {
    let settings =
        SerialSettings { baud: 115_200, data_bits: 7, parity: Parity::Even, stop_bits: 2 };
    let two_bytes = HostReply::Bytes([1, 2].into());
    for (statements, request, reply, result, count) in [
        ("TASK 40", SerialRequest::Open { name: "COM4".into() }, HostReply::Done, 0, 0),
        (
            "MOVE.W #$160C,D1 | TASK 41",
            SerialRequest::Configure(settings),
            HostReply::Failed(HostError::NotOpen),
            3,
            12,
        ),
        ("MOVEQ #3,D1 | TASK 42", SerialRequest::Receive { length: 3 }, two_bytes.clone(), 4, 2),
        (
            "MOVEQ #2,D1 | TASK 43",
            SerialRequest::Send { bytes: b"CO".into() },
            HostReply::Sent { length: 2 },
            0,
            2,
        ),
    ] {
        let rig = exchange(&format!("MOVE.L #5<<16,D0 | {statements}"), reply);
        assert_eq!(rig.requests, [HostRequest::Serial { port: 5, request }]);
        assert_eq!((rig.d(0), rig.d(1) & 0xFF), (5 << 16 | result, count), "{statements}");
    }
    assert_eq!(exchange("MOVEQ #2,D1 | TASK 42", two_bytes).bytes("buffer", 3), [1, 2, 0]);
    assert_eq!(exchange("MOVE.L #16<<16,D0 | TASK 40", HostReply::Done).d(0) as u16, 1);
}

#[test]
fn network_tasks_make_their_requests() {
    use NetworkRequest::*;
    let (protocol, address) = (Protocol::Tcp, HostReply::Address(Ipv4Addr::LOCALHOST));
    let from = SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0x1234);
    let received = HostReply::Received { bytes: [7].into(), from };
    let send = |port| Send { bytes: b"CO".into(), peer: None, port };
    let sent = HostReply::Sent { length: 2 };
    for (task, input, request, reply, d1, peer) in [
        (
            100,
            0x50_0001,
            Connect { protocol, server: "localhost".into(), port: 80 },
            &address,
            0x50_0001,
            "127.0.0.1",
        ),
        (101, 0x50_0001, Listen { protocol, port: 80 }, &HostReply::Done, 0x50_0001, "localhost"),
        (102, 0x3412_0002, send(None), &sent, 2, "localhost"),
        (103, 9, Receive { length: 9 }, &received, 1, "127.0.0.1"),
        (103, 9, Receive { length: 9 }, &HostReply::Done, 0, "localhost"),
        (104, 0, Close, &HostReply::Done, 0, "localhost"),
        (105, 0, LocalAddress, &address, 0, "127.0.0.1"),
        (106, 0x3412_0002, send(Some(0x1234)), &sent, 2, "localhost"),
        (107, 9, Receive { length: 9 }, &received, 0x3412_0001, "127.0.0.1"),
    ] {
        let mut rig = exchange(&format!("MOVE.L #{input},D1 | TASK {task}"), reply.clone());
        assert_eq!(rig.requests, [HostRequest::Network(request)]);
        assert_eq!((rig.d(0), rig.d(1), rig.bytes("peer", 9)), (0, d1, peer.into()), "task {task}");
    }
}

#[test]
fn a_network_error_leaves_d1_alone() {
    let rig = exchange("MOVEQ #9,D1 | TASK 103", HostReply::Failed(HostError::Disconnected));
    assert_eq!((rig.d(0), rig.d(1)), (0x2775_0001, 9));
    assert_eq!(exchange("MOVEQ #2,D1 | TASK 101", HostReply::Done).d(0), 2);
}

#[test]
fn polling_asks_the_host_fifty_times_a_second() {
    for (task, nothing) in [(103, HostReply::Done), (42, HostReply::Bytes([].into()))] {
        let source = format!("LEA $8000,A1 | again: MOVEQ #9,D1 | TASK {task} | BRA again");
        let mut rig = Rig::new(&source).replying(vec![nothing; 100]);
        rig.frames(60);
        assert_eq!(rig.requests.len(), 50);
    }
}

#[test]
fn with_no_socket_nothing_arrives_and_nothing_can_be_sent() {
    for (task, result, count) in [(103, 0, 0), (107, 0, 0), (102, 0x2736_0001, 9)] {
        let rig =
            exchange(&format!("MOVEQ #9,D1 | TASK {task}"), HostReply::Failed(HostError::NotOpen));
        assert_eq!((rig.d(0), rig.d(1)), (result, count), "task {task}");
    }
}
