//! The guest's one socket.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{
    Ipv4Addr, SocketAddr, SocketAddrV4, TcpListener, TcpStream, ToSocketAddrs, UdpSocket,
};
use std::time::Duration;

use trap15_machine::{HostError, HostReply, NetworkRequest, Protocol};

use super::failure::{Failure, Served};
use super::permissions::{Permission, Permissions};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) enum Network {
    #[default]
    Closed,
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

impl Network {
    pub fn serve(&mut self, request: &NetworkRequest, permissions: &Permissions) -> Served {
        match request {
            NetworkRequest::Connect { protocol, server, port } => {
                self.connect(*protocol, server, *port, permissions)
            }
            NetworkRequest::Listen { protocol, port } => self.listen(*protocol, *port, permissions),
            NetworkRequest::Send { bytes, peer, port } => {
                self.send(bytes, *peer, *port, permissions)
            }
            NetworkRequest::Receive { length } => self.receive(*length),
            NetworkRequest::Close => {
                *self = Self::Closed;
                Ok(HostReply::Done)
            }
            NetworkRequest::LocalAddress => Ok(HostReply::Address(match self {
                Self::Connected(stream) => *version_4(stream.local_addr()?)?.ip(),
                _ => Ipv4Addr::LOCALHOST,
            })),
        }
    }

    fn connect(
        &mut self,
        protocol: Protocol,
        server: &str,
        port: u16,
        permissions: &Permissions,
    ) -> Served {
        *self = Self::Closed;
        let peer = SocketAddrV4::new(look_up(server.trim(), permissions)?, port);
        *self = match protocol {
            Protocol::Udp => {
                let socket = UdpSocket::bind((interface(permissions), 0))?;
                socket.set_nonblocking(true)?;
                Self::Udp { socket, peer, is_server: false }
            }
            Protocol::Tcp => {
                let stream = TcpStream::connect_timeout(&peer.into(), CONNECT_TIMEOUT);
                Self::connected(stream.map_err(|error| {
                    let text = format!("The program could not connect to {peer}: {error}.");
                    Failure::explained(HostError::Disconnected, text)
                })?)?
            }
        };
        Ok(HostReply::Address(*peer.ip()))
    }

    fn connected(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self::Connected(stream))
    }

    fn listen(&mut self, protocol: Protocol, port: u16, permissions: &Permissions) -> Served {
        *self = Self::Closed;
        let address = (interface(permissions), port);
        *self = match protocol {
            Protocol::Udp => {
                let socket = UdpSocket::bind(address)?;
                socket.set_nonblocking(true)?;
                let peer = SocketAddrV4::new(Ipv4Addr::LOCALHOST, port);
                Self::Udp { socket, peer, is_server: true }
            }
            Protocol::Tcp => {
                let listener = TcpListener::bind(address)?;
                listener.set_nonblocking(true)?;
                Self::Listening(listener)
            }
        };
        Ok(HostReply::Done)
    }

    fn accept_client(&mut self) -> io::Result<()> {
        if let Self::Listening(listener) = self
            && let Some((stream, _)) = unless_waiting(listener.accept())?
        {
            *self = Self::connected(stream)?;
        }
        Ok(())
    }

    fn send(
        &mut self,
        bytes: &[u8],
        address: Option<Ipv4Addr>,
        port: Option<u16>,
        permissions: &Permissions,
    ) -> Served {
        self.accept_client()?;
        let sent = match self {
            Self::Closed => return Err(HostError::NotOpen.into()),
            Self::Listening(_) => None,
            Self::Connected(stream) => unless_waiting(stream.write(bytes))?,
            Self::Udp { socket, peer, is_server: false } => {
                unless_waiting(socket.send_to(bytes, *peer))?
            }
            Self::Udp { socket, peer, is_server: true } => {
                let address = permitted(address.unwrap_or(*peer.ip()), permissions)?;
                unless_waiting(socket.send_to(bytes, (address, port.unwrap_or(peer.port()))))?
            }
        };
        Ok(HostReply::Sent { length: sent.unwrap_or(0) as u32 })
    }

    fn receive(&mut self, length: u16) -> Served {
        self.accept_client()?;
        let mut bytes = vec![0; length.into()];
        let received = match self {
            Self::Closed => return Err(HostError::NotOpen.into()),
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

/// Windows fails where other systems cut a long datagram short, and where they keep quiet about an
/// earlier one that found nobody listening.
fn receive_datagram(
    socket: &UdpSocket,
    bytes: &mut [u8],
) -> Result<Option<(usize, SocketAddrV4)>, Failure> {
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

fn interface(permissions: &Permissions) -> Ipv4Addr {
    if permissions.network { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }
}

fn permitted(address: Ipv4Addr, permissions: &Permissions) -> Result<Ipv4Addr, Failure> {
    if address.is_loopback() || permissions.network {
        return Ok(address);
    }
    Err(Failure::refused(format!("talk to {address}, another computer"), Permission::Network))
}

fn look_up(server: &str, permissions: &Permissions) -> Result<Ipv4Addr, Failure> {
    if server.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST);
    }
    if let Ok(address) = server.parse() {
        return permitted(address, permissions);
    }
    // Even asking for a name would carry the guest's text out of this computer.
    if !permissions.network {
        let deed = format!("talk to `{server}`, another computer");
        return Err(Failure::refused(deed, Permission::Network));
    }
    let mut found = (server, 0).to_socket_addrs().into_iter().flatten();
    let address = found.find_map(|address| version_4(address).ok());
    Ok(*address.ok_or(HostError::NotFound)?.ip())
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

    /// Only the decision is tested: no socket is opened.
    #[test]
    fn only_loopback_is_permitted_by_default() {
        let permissions = Permissions::default();
        assert_eq!(interface(&permissions), Ipv4Addr::LOCALHOST);
        assert!(permitted(Ipv4Addr::LOCALHOST, &permissions).is_ok());
        let refusal = permitted(Ipv4Addr::UNSPECIFIED, &permissions).unwrap_err();
        assert_eq!(refusal.message.unwrap().needs, Some(Permission::Network));
    }
}
