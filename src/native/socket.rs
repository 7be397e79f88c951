//! A guest's socket on this computer.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{
    Ipv4Addr, SocketAddr, SocketAddrV4, TcpListener, TcpStream, ToSocketAddrs, UdpSocket,
};
use std::time::Duration;

use trap15_host::{Connection, HostFailure, Reach, Reply, Served, Socket};
use trap15_machine::{HostError, HostReply, Protocol};

use super::host::PollPacer;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

struct NativeSocket {
    state: SocketState,
    pacer: PollPacer,
}

enum SocketState {
    Udp {
        socket: UdpSocket,
        /// A client's server, or where a server last heard from.
        peer: SocketAddrV4,
        is_server: bool,
    },
    /// A TCP server that has no client yet.
    Listening(TcpListener),
    Connected(TcpStream),
}

/// Blocks while a name is looked up and a TCP server answers.
pub(super) fn connect(
    protocol: Protocol,
    server: &str,
    port: u16,
    reach: Reach,
) -> Result<Connection, HostFailure> {
    let mut found = (server, port).to_socket_addrs().into_iter().flatten();
    let peer = found.find_map(|address| version_4(address).ok()).ok_or(HostError::NotFound)?;
    let state = match protocol {
        Protocol::Udp => SocketState::udp(UdpSocket::bind((interface(reach), 0))?, peer, false)?,
        Protocol::Tcp => {
            let stream = TcpStream::connect_timeout(&peer.into(), CONNECT_TIMEOUT);
            SocketState::connected(stream.map_err(|error| {
                let text = format!("The program could not connect to {peer}: {error}.");
                HostFailure::explained(HostError::Disconnected, text)
            })?)?
        }
    };
    Ok(Connection { socket: state.into_socket(), server: *peer.ip() })
}

pub(super) fn listen(protocol: Protocol, port: u16, reach: Reach) -> io::Result<Box<dyn Socket>> {
    let address = (interface(reach), port);
    let state = match protocol {
        Protocol::Udp => {
            let peer = SocketAddrV4::new(Ipv4Addr::LOCALHOST, port);
            SocketState::udp(UdpSocket::bind(address)?, peer, true)?
        }
        Protocol::Tcp => {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            SocketState::Listening(listener)
        }
    };
    Ok(state.into_socket())
}

fn interface(reach: Reach) -> Ipv4Addr {
    match reach {
        Reach::Loopback => Ipv4Addr::LOCALHOST,
        Reach::Anywhere => Ipv4Addr::UNSPECIFIED,
    }
}

impl SocketState {
    fn udp(socket: UdpSocket, peer: SocketAddrV4, is_server: bool) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self::Udp { socket, peer, is_server })
    }

    fn connected(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self::Connected(stream))
    }

    fn into_socket(self) -> Box<dyn Socket> {
        Box::new(NativeSocket { state: self, pacer: PollPacer::default() })
    }

    fn accept_client(&mut self) -> io::Result<()> {
        if let Self::Listening(listener) = self
            && let Some((stream, _)) = unless_waiting(listener.accept())?
        {
            *self = Self::connected(stream)?;
        }
        Ok(())
    }

    fn receive(&mut self, length: u16) -> Served {
        self.accept_client()?;
        let mut bytes = vec![0; length.into()];
        let received = match self {
            Self::Listening(_) => None,
            _ if length == 0 => None,
            Self::Connected(stream) => match unless_waiting(stream.read(&mut bytes))? {
                Some(0) => return Err(HostError::Disconnected.into()),
                Some(count) => Some((count, version_4(stream.peer_addr()?)?)),
                None => None,
            },
            Self::Udp { socket, peer, is_server } => {
                let received = receive_datagram(socket, &mut bytes)?;
                if let Some((_, from)) = received.filter(|_| *is_server) {
                    *peer = from;
                }
                received
            }
        };
        Ok(received.map_or(HostReply::Done, |(count, from)| HostReply::Received {
            bytes: bytes[..count].into(),
            from,
        }))
    }
}

impl Socket for NativeSocket {
    fn send(&mut self, bytes: &[u8], address: Option<Ipv4Addr>, port: Option<u16>) -> Served {
        self.state.accept_client()?;
        let sent = match &mut self.state {
            SocketState::Listening(_) => return Err(HostError::Other.into()),
            SocketState::Connected(stream) => stream.write(bytes),
            SocketState::Udp { socket, peer, is_server: false } => socket.send_to(bytes, *peer),
            SocketState::Udp { socket, peer, is_server: true } => {
                socket.send_to(bytes, (address.unwrap_or(*peer.ip()), port.unwrap_or(peer.port())))
            }
        };
        Ok(HostReply::Sent { length: unless_waiting(sent)?.unwrap_or(0) as u32 })
    }

    fn receive(&mut self, length: u16) -> Reply<Served> {
        match self.state.receive(length) {
            Ok(HostReply::Done) => self.pacer.hold_back(HostReply::Done),
            served => Reply::ready(served),
        }
    }

    fn local_address(&self) -> io::Result<Ipv4Addr> {
        let own = match &self.state {
            SocketState::Connected(stream) => version_4(stream.local_addr()?).ok(),
            _ => None,
        };
        Ok(own.map_or(Ipv4Addr::LOCALHOST, |address| *address.ip()))
    }
}

/// Windows fails where other systems cut a long datagram short, and where they keep quiet about an
/// earlier one that found nobody listening.
fn receive_datagram(
    socket: &UdpSocket,
    bytes: &mut [u8],
) -> Result<Option<(usize, SocketAddrV4)>, HostFailure> {
    let mut whole = vec![0; u16::MAX.into()];
    let received = match socket.recv_from(&mut whole) {
        Err(error) if error.kind() == ErrorKind::ConnectionReset => None,
        other => unless_waiting(other)?,
    };
    let Some((length, from)) = received else { return Ok(None) };
    let count = length.min(bytes.len());
    bytes[..count].copy_from_slice(&whole[..count]);
    Ok(Some((count, version_4(from)?)))
}

fn version_4(address: SocketAddr) -> Result<SocketAddrV4, HostError> {
    match address {
        SocketAddr::V4(address) => Ok(address),
        SocketAddr::V6(_) => Err(HostError::Other),
    }
}

/// Nothing, if the operation would have had to wait.
fn unless_waiting<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_datagram_longer_than_the_buffer_is_cut_short() {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        socket.send_to(b"hello", socket.local_addr().unwrap()).unwrap();
        let mut bytes = [0; 2];
        let (count, _) = receive_datagram(&socket, &mut bytes).unwrap().unwrap();
        assert_eq!((count, &bytes), (2, b"he"));
    }
}
