//! What a guest may do, with a host that touches nothing real.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::task::Poll;

use trap15_host::{Connection, Host, HostFailure, Permissions, Reach, Reply, Sandbox};
use trap15_machine::{
    DialogPurpose, FileDialog, HostError, HostReply, HostRequest, NetworkRequest, Protocol,
};

use crate::tree;

const DONE: Poll<HostReply> = Poll::Ready(HostReply::Done);
const REFUSED: Poll<HostReply> = Poll::Ready(HostReply::Failed(HostError::Refused));

/// Keeps what it is asked, and opens nothing.
#[derive(Default)]
struct Notebook {
    dialogs: Mutex<Vec<Sender<Option<PathBuf>>>>,
    servers: Mutex<Vec<(String, Reach)>>,
}

impl Host for Notebook {
    fn choose_file(&self, _: &FileDialog, _: &Path) -> Option<Reply<Option<PathBuf>>> {
        let (sender, reply) = Reply::later();
        self.dialogs.lock().unwrap().push(sender);
        Some(reply)
    }

    fn connect(
        &self,
        _: Protocol,
        server: &str,
        _: u16,
        reach: Reach,
    ) -> Reply<Result<Connection, HostFailure>> {
        self.servers.lock().unwrap().push((server.to_owned(), reach));
        Reply::ready(Err(HostError::Disconnected.into()))
    }
}

fn write(name: &str, length: usize) -> HostRequest {
    HostRequest::WriteFile { name: name.into(), bytes: vec![0; length] }
}

#[test]
fn a_dialog_is_asked_once_and_answered_later() {
    let (files, host) =
        (tree(&[("/g/main.s", b""), ("/x.txt", b"")]), Arc::new(Notebook::default()));
    let mut sandbox = Sandbox::new(files, "/g", Permissions::default()).with_host(host.clone());
    let (purpose, title, initial_name) = (DialogPurpose::Save, String::new(), String::new());
    let choose =
        HostRequest::ChooseFile(FileDialog { purpose, title, extensions: vec![], initial_name });
    let answer = || host.dialogs.lock().unwrap().remove(0).send(Some("/x.txt".into()));

    // Another request abandons the dialog, whose answer then grants nothing.
    assert_eq!(sandbox.serve(&choose), Poll::Pending);
    assert_eq!(sandbox.serve(&write("/x.txt", 1)), REFUSED);
    assert!(answer().is_err());

    assert_eq!([sandbox.serve(&choose), sandbox.serve(&choose)], [Poll::Pending, Poll::Pending]);
    answer().unwrap();
    assert!(host.dialogs.lock().unwrap().is_empty());
    assert_eq!(sandbox.serve(&choose), Poll::Ready(HostReply::Chosen(Some("/x.txt".into()))));
    assert_eq!(sandbox.serve(&write("/x.txt", 1)), DONE);
}

#[test]
fn the_host_hears_only_of_loopback_without_permission() {
    let host = Arc::new(Notebook::default());
    let mut sandbox = Sandbox::new(tree(&[]), "/", Permissions::default()).with_host(host.clone());
    for (server, is_refused) in [("LocalHost", false), ("192.0.2.1", true), ("a.invalid", true)] {
        let connect =
            NetworkRequest::Connect { protocol: Protocol::Tcp, server: server.into(), port: 1 };
        assert_eq!(
            sandbox.serve(&HostRequest::Network(connect)) == REFUSED,
            is_refused,
            "{server}"
        );
    }
    assert_eq!(*host.servers.lock().unwrap(), [("127.0.0.1".to_owned(), Reach::Loopback)]);
}

#[test]
fn every_kind_of_source_is_protected() {
    let mut sandbox = Sandbox::new(tree(&[("/g/main.s", b"")]), "/g", Permissions::default());
    for name in ["a.68K", "a.h", "a.src", "a.inc", "a.rhai", "Trap15.toml", "Makefile", ".git/x"] {
        assert_eq!(sandbox.serve(&write(name, 1)), REFUSED, "{name}");
    }
    assert_eq!(sandbox.serve(&write("a.dat", 1)), DONE);
}

#[test]
fn files_may_be_rewritten_for_ever_but_not_grow_for_ever() {
    let mut sandbox = Sandbox::new(tree(&[("/g/main.s", b"")]), "/g", Permissions::default());
    for _ in 0..300 {
        assert_eq!(sandbox.serve(&write("state", 1 << 20)), DONE);
    }
    let far = HostRequest::WriteAt { name: "state".into(), position: 256 << 20, bytes: vec![0] };
    assert_eq!(sandbox.serve(&far), REFUSED);
    assert!(sandbox.take_messages()[0].text.contains("limit of 256 MB"));
}
