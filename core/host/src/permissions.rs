//! What the user has allowed a guest beyond its own folder and loopback.

use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// These come from the command line or the user's own settings, never from a project's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Permissions {
    /// Files and folders outside the program's own folder that it may use.
    pub files: Vec<PathBuf>,
    /// Sources, checks, settings files and hidden files that it may change.
    pub protected_files: Vec<PathBuf>,
    /// Whether it may talk to other computers.
    pub network: bool,
    pub serial_ports: Vec<SerialPortGrant>,
    /// The most bytes by which its files may grow in one run, in place of the usual limit.
    pub write_limit: Option<u64>,
    /// Denies even loopback, over which programs that run side by side could reach one another.
    pub offline: bool,
}

impl Permissions {
    pub fn grant(&mut self, permission: Permission) {
        match permission {
            Permission::Files(path) => self.files.push(path),
            Permission::WriteProtected(path) => self.protected_files.push(path),
            Permission::Network => self.network = true,
            Permission::Serial(port) => self.serial_ports.push(port),
        }
    }
}

/// One thing that the user can say yes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Permission {
    Files(PathBuf),
    WriteProtected(PathBuf),
    Network,
    Serial(SerialPortGrant),
}

impl Permission {
    /// The command-line option that gives it.
    pub fn flag(&self) -> String {
        match self {
            Self::Files(path) => format!("--allow-files {path:?}"),
            Self::WriteProtected(path) => format!("--allow-write {path:?}"),
            Self::Network => "--allow-network".to_owned(),
            Self::Serial(port) => format!("--allow-serial {:?}", port.name),
        }
    }

    /// What to ask the user.
    pub fn question(&self) -> String {
        match self {
            Self::Files(path) => format!("Let this project read and write {}?", path.display()),
            Self::WriteProtected(path) => format!("Let this project change {}?", path.display()),
            Self::Network => "Let this project talk to other computers?".to_owned(),
            Self::Serial(port) => {
                format!("Let this project use the serial port {}?", port.device.display())
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SerialPortGrant {
    /// As the program names it.
    pub name: String,
    pub device: PathBuf,
}

impl SerialPortGrant {
    /// The port with its usual device: away from Windows, `COM1` is `/dev/ttyS0`.
    pub fn named(name: &str) -> Self {
        // Windows programs put this before the name, as they must for the ports above COM9.
        let port = name.trim_start_matches(r"\\.\");
        let number = port.to_ascii_uppercase().strip_prefix("COM").map(str::parse::<u8>);
        let device = match number {
            Some(Ok(number @ 1..)) if cfg!(unix) => format!("/dev/ttyS{}", number - 1),
            _ => port.to_owned(),
        };
        Self { name: name.to_owned(), device: device.into() }
    }
}

impl FromStr for SerialPortGrant {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.split_once('=') {
            Some((name, device)) => Self { name: name.to_owned(), device: device.into() },
            None => Self::named(text),
        })
    }
}
