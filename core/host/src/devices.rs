//! A guest's socket and serial ports, and the permissions that they need.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use trap15_machine::{
    DialogPurpose, HostError, HostReply, NetworkRequest, Protocol, SerialRequest,
};

use crate::{
    Connection, Host, HostFailure, Permission, Permissions, Reach, Reply, SerialPort,
    SerialPortGrant, Socket,
};

/// A request that has been accepted.
pub(super) enum Response {
    Now(HostReply),
    Transfer(Reply<crate::Served>),
    Connection(Reply<Result<Connection, HostFailure>>),
    Dialog(Reply<Option<PathBuf>>, DialogPurpose),
}

#[derive(Default)]
pub(super) struct Devices {
    pub socket: Option<Box<dyn Socket>>,
    /// Only such a socket sends to an address that the guest names with each datagram.
    is_udp_server: bool,
    serial_ports: HashMap<u8, Box<dyn SerialPort>>,
}

impl Devices {
    pub fn serve_network(
        &mut self,
        request: &NetworkRequest,
        host: &dyn Host,
        permissions: &Permissions,
    ) -> Result<Response, HostFailure> {
        if permissions.offline {
            return Err(HostFailure::refused("use the network", Permission::Network));
        }
        let reach = if permissions.network { Reach::Anywhere } else { Reach::Loopback };
        Ok(match request {
            NetworkRequest::Connect { protocol, server, port } => {
                self.close_socket();
                let server = permitted_server(server.trim(), reach)?;
                Response::Connection(host.connect(*protocol, server, *port, reach))
            }
            NetworkRequest::Listen { protocol, port } => {
                self.close_socket();
                self.socket = Some(host.listen(*protocol, *port, reach)?);
                self.is_udp_server = *protocol == Protocol::Udp;
                Response::Now(HostReply::Done)
            }
            NetworkRequest::Send { bytes, peer, port } => {
                let peer = peer.filter(|_| self.is_udp_server);
                peer.map_or(Ok(()), |address| check_address(address, reach))?;
                Response::Now(self.open_socket()?.send(bytes, peer, *port)?)
            }
            NetworkRequest::Receive { length } => {
                Response::Transfer(self.open_socket()?.receive(*length))
            }
            NetworkRequest::Close => {
                self.close_socket();
                Response::Now(HostReply::Done)
            }
            NetworkRequest::LocalAddress => {
                let address = self.socket.as_ref().map(|socket| socket.local_address());
                Response::Now(HostReply::Address(address.unwrap_or(Ok(Ipv4Addr::LOCALHOST))?))
            }
        })
    }

    fn open_socket(&mut self) -> Result<&mut Box<dyn Socket>, HostError> {
        self.socket.as_mut().ok_or(HostError::NotOpen)
    }

    fn close_socket(&mut self) {
        (self.socket, self.is_udp_server) = (None, false);
    }

    pub fn serve_serial(
        &mut self,
        id: u8,
        request: &SerialRequest,
        host: &dyn Host,
        permissions: &Permissions,
    ) -> Result<Response, HostFailure> {
        let port = self.serial_ports.get_mut(&id).ok_or(HostError::NotOpen);
        Ok(match request {
            SerialRequest::Open { name } => {
                self.serial_ports.remove(&id);
                let grant = granted_port(name.trim(), permissions)?;
                self.serial_ports.insert(id, host.open_serial_port(&grant.device)?);
                Response::Now(HostReply::Done)
            }
            SerialRequest::Configure(settings) => Response::Now(port?.configure(settings)?),
            SerialRequest::Receive { length } => Response::Transfer(port?.receive(*length)),
            SerialRequest::Send { bytes } => Response::Transfer(port?.send(bytes)),
        })
    }
}

fn check_address(address: Ipv4Addr, reach: Reach) -> Result<(), HostFailure> {
    if address.is_loopback() || reach == Reach::Anywhere {
        return Ok(());
    }
    Err(HostFailure::refused(format!("talk to {address}, another computer"), Permission::Network))
}

fn permitted_server(server: &str, reach: Reach) -> Result<&str, HostFailure> {
    if server.eq_ignore_ascii_case("localhost") {
        return Ok("127.0.0.1");
    }
    match server.parse() {
        Ok(address) => check_address(address, reach)?,
        // Even looking a name up would carry the guest's text out of this computer.
        Err(_) if reach == Reach::Loopback => {
            let action = format!("talk to `{server}`, another computer");
            return Err(HostFailure::refused(action, Permission::Network));
        }
        Err(_) => {}
    }
    Ok(server)
}

fn granted_port<'a>(
    name: &str,
    permissions: &'a Permissions,
) -> Result<&'a SerialPortGrant, HostFailure> {
    let grant = permissions.serial_ports.iter().find(|port| port.name.eq_ignore_ascii_case(name));
    grant.ok_or_else(|| {
        let needs = Permission::Serial(SerialPortGrant::named(name));
        HostFailure::refused(format!("open the serial port `{name}`"), needs)
    })
}
