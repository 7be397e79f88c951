//! The options by which the user lets a program reach more than its own folder.

use std::path::PathBuf;

use trap15_host::{Permissions, SerialPortGrant};

#[derive(clap::Args)]
pub struct PermissionOptions {
    /// Let the program use this file, or the files under this folder
    #[arg(long = "allow-files", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Let the program change this source, check, settings file or hidden file
    #[arg(long = "allow-write", value_name = "FILE")]
    protected_files: Vec<PathBuf>,
    /// Let the program talk to other computers
    #[arg(long = "allow-network")]
    network: bool,
    /// Let the program open this serial port, such as COM4 or COM4=/dev/ttyUSB0
    #[arg(long = "allow-serial", value_name = "PORT[=DEVICE]")]
    serial_ports: Vec<SerialPortGrant>,
}

impl PermissionOptions {
    pub fn permissions(&self) -> Permissions {
        Permissions {
            files: self.files.clone(),
            protected_files: self.protected_files.clone(),
            network: self.network,
            serial_ports: self.serial_ports.clone(),
            ..Permissions::default()
        }
    }
}
