use std::fs;
use std::path::PathBuf;
use std::task::Poll;

use tempfile::TempDir;
use trap15_host::{Permission, Permissions, Reply, Sandbox};
use trap15_machine::{DialogPurpose, FileDialog, HostError, HostReply, HostRequest};

use crate::guest::Guest;
use trap15::native::disk;

const REFUSED: HostReply = HostReply::Failed(HostError::Refused);

/// A project in `.hidden/project`, beside `.hidden/secret.txt`.
struct Place {
    _root: TempDir,
    project: PathBuf,
    secret: PathBuf,
}

impl Place {
    fn host_allowed(&self, permission: Permission) -> Sandbox {
        let mut permissions = Permissions::default();
        permissions.grant(permission);
        Sandbox::new(disk(), &self.project, permissions)
    }
}

fn place(permissions: Permissions) -> (Place, Sandbox) {
    let root = tempfile::tempdir().unwrap();
    let project = disk().real_path(root.path()).join(".hidden/project");
    let secret = project.with_file_name("secret.txt");
    fs::create_dir_all(project.join("Data")).unwrap();
    fs::create_dir_all(project.join(".git")).unwrap();
    fs::write(&secret, "secret").unwrap();
    let host = Sandbox::new(disk(), &project, permissions);
    (Place { _root: root, project, secret }, host)
}

fn serve(sandbox: &mut Sandbox, request: &HostRequest) -> HostReply {
    let Poll::Ready(reply) = sandbox.serve(request) else { panic!("{request:?} had to wait") };
    reply
}

fn write(name: &str, text: &str) -> HostRequest {
    HostRequest::WriteFile { name: name.into(), bytes: text.into() }
}

fn changes(name: &str) -> [HostRequest; 3] {
    let write_at = HostRequest::WriteAt { name: name.into(), position: 0, bytes: vec![0] };
    [write(name, ""), write_at, HostRequest::DeleteFile { name: name.into() }]
}

fn read(name: &str) -> HostRequest {
    HostRequest::ReadAt { name: name.into(), position: 1, length: 3 }
}

fn bytes(text: &str) -> HostReply {
    HostReply::Bytes(text.as_bytes().into())
}

#[test]
fn files_are_named_as_on_windows() {
    let (place, mut host) = place(Permissions::default());
    assert_eq!(serve(&mut host, &write(r"data\Scores.dat", "abcde")), HostReply::Done);
    assert_eq!(serve(&mut host, &read("./DATA/scores.DAT")), bytes("bcd"));
    assert!(place.project.join("Data/Scores.dat").exists());
    assert_eq!(serve(&mut host, &read("absent")), HostReply::Failed(HostError::NotFound));
    assert_eq!(serve(&mut host, &read("Data")), HostReply::Failed(HostError::Other));
    assert_eq!(host.take_messages(), []);
}

#[test]
fn nothing_leads_out_of_the_project() {
    let (place, mut host) = place(Permissions::default());
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut names = vec![r"..\secret.txt", "Data/../../new.txt", place.secret.to_str().unwrap()];
    #[cfg(unix)]
    for (link, target, name) in
        [("up", "..", "up/secret.txt"), ("l", "../secret.txt", "l"), ("d", "../new.txt", "d")]
    {
        std::os::unix::fs::symlink(target, place.project.join(link)).unwrap();
        names.push(name);
    }
    for name in names {
        let looks = [
            read(name),
            HostRequest::ReadFile { name: name.into() },
            HostRequest::FindFile { name: name.into() },
        ];
        for request in looks.iter().chain(&changes(name)) {
            assert_eq!(serve(&mut host, request), REFUSED, "{request:?}");
        }
    }
    assert_eq!(fs::read_to_string(&place.secret).unwrap(), "secret");
    assert!(!place.secret.with_file_name("new.txt").exists());
}

#[test]
fn a_refusal_says_once_how_to_allow_it() {
    let (place, mut host) = place(Permissions::default());
    serve(&mut host, &read("../secret.txt"));
    serve(&mut host, &read("../secret.txt"));
    let [message] = &host.take_messages()[..] else { panic!("not one message") };
    assert!(message.text.contains("--allow-files"));
    assert_eq!(message.needs, Some(Permission::Files(place.secret.clone())));
    let mut host = place.host_allowed(message.needs.clone().unwrap());
    assert_eq!(serve(&mut host, &read("../secret.txt")), bytes("ecr"));
    assert_eq!(serve(&mut host, &write("../other.txt", "")), REFUSED);
}

#[test]
fn sources_checks_settings_and_hidden_files_can_only_be_read() {
    let (place, mut host) = place(Permissions::default());
    let names = ["Main.x68", "check.rhai", "trap15.toml", ".git/config", ".env", "included.txt"];
    names.iter().for_each(|name| fs::write(place.project.join(name), "text").unwrap());
    host.set_sources([place.project.join("included.txt")]);
    for name in names {
        for spelling in [name.to_owned(), name.to_uppercase(), format!("{name}. ")] {
            changes(&spelling)
                .iter()
                .for_each(|it| assert_eq!(serve(&mut host, it), REFUSED, "{it:?}"));
        }
        assert_eq!(serve(&mut host, &read(name)), bytes("ext"));
    }
    assert_eq!(serve(&mut host, &write("new.RHAI", "")), REFUSED);
    let mut host = place.host_allowed(Permission::WriteProtected(place.project.join("Main.x68")));
    assert_eq!(serve(&mut host, &write("main.X68", "")), HostReply::Done);
}

#[test]
fn a_read_only_file_is_kept() {
    let (place, mut host) = place(Permissions::default());
    let path = place.project.join("kept");
    fs::write(&path, "text").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let found = serve(&mut host, &HostRequest::FindFile { name: "kept".into() });
    assert_eq!(found, HostReply::Found { read_only: true });
    changes("kept")
        .iter()
        .for_each(|it| assert_eq!(serve(&mut host, it), HostReply::Failed(HostError::Other)));
    assert_eq!(fs::read_to_string(path).unwrap(), "text");
}

#[test]
fn a_chosen_file_is_within_reach_until_a_restart() {
    let (place, mut host) = place(Permissions::default());
    let (purpose, title, initial_name) = (DialogPurpose::Open, String::new(), String::new());
    let choose =
        HostRequest::ChooseFile(FileDialog { purpose, title, extensions: vec![], initial_name });
    assert_eq!(serve(&mut host, &choose), HostReply::Chosen(None));
    let chosen = place.secret.with_file_name("данные.txt");
    fs::write(&chosen, "text").unwrap();
    host = host.with_host(trap15::native::host_with_dialogs(move |_, _| {
        Reply::ready(Some(chosen.clone()))
    }));
    let HostReply::Chosen(Some(name)) = serve(&mut host, &choose) else { panic!("cancelled") };
    assert_eq!((name.is_ascii(), serve(&mut host, &read(&name))), (true, bytes("ext")));
    host.reset();
    assert_eq!(serve(&mut host, &read(&name)), REFUSED);
}

#[test]
fn the_write_limit_counts_gaps_and_printing() {
    let (place, mut host) = place(Permissions { write_limit: Some(10), ..Permissions::default() });
    assert_eq!(serve(&mut host, &write("a", "12345678")), HostReply::Done);
    let far = HostRequest::WriteAt { name: "a".into(), position: 1 << 30, bytes: vec![0] };
    for request in [far, write("b", "123"), HostRequest::Print { text: "123".into() }] {
        assert_eq!(serve(&mut host, &request), REFUSED);
    }
    assert!(host.take_messages()[0].text.contains("limit of 10 bytes"));
    assert_eq!(fs::metadata(place.project.join("a")).unwrap().len(), 8);
}

#[test]
fn each_print_job_is_a_new_file() {
    let (place, mut host) = place(Permissions::default());
    fs::write(place.project.join("printout-1.txt"), "old").unwrap();
    for text in ["a", "b\x0Cc", "\x0C"] {
        serve(&mut host, &HostRequest::Print { text: text.into() });
    }
    let files = host.take_messages().into_iter().map(|message| message.file.unwrap());
    assert_eq!(
        files.map(|file| fs::read_to_string(file).unwrap()).collect::<Vec<_>>(),
        ["ab", "c"]
    );
    assert_eq!(fs::read_to_string(place.project.join("printout-1.txt")).unwrap(), "old");
}

#[test]
fn a_guest_gets_an_error_code_for_its_own_source() {
    let source = "LEA name,A1 | TASK 52 | SIMHALT |name DC.B 'MAIN.x68',0";
    let mut guest = Guest::program(source, Permissions::default());
    guest.finish();
    assert_eq!(guest.value("d0"), 2);
    assert!(fs::read_to_string(guest.folder.path().join("main.X68")).unwrap().contains("TASK 52"));
}
