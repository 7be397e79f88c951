use std::path::Path;

use trap15::native::disk;
use trap15_files::MemoryFileSystem;
use trap15_project::{BuildOptions, Pack, Project, Settings, Target};
use trap15_share::{
    Bundle, Link, LinkContent, MAX_BUNDLE_SIZE, game_page, is_game_page, read_payload,
};

use crate::{Folder, HELLO};

const SITE: &str = "https://example.org/trap15/";

const GAME: &str = " org $1000
 include '../lib/tasks.X68'
start lea name,a1
 simhalt
name dc.b 'level.dat',0
 end start
";

fn shared(folder: &Folder, arguments: &str) -> (Link, Bundle) {
    let url = folder.ok(&format!("share {arguments} --site {SITE}"));
    let fragment = url.strip_prefix(&format!("{SITE}#")).unwrap().strip_suffix('\n').unwrap();
    let link = Link::parse(fragment).unwrap().unwrap();
    let LinkContent::Project(bundle) = &link.content else { panic!("{url}") };
    let bundle = bundle.clone();
    (link, bundle)
}

fn bundle(files: &[(&str, &str)]) -> anyhow::Result<Bundle> {
    Bundle::new("game", files.iter().map(|&(name, text)| (name.to_owned(), text.into())))
}

#[test]
fn a_link_holds_the_sources_assets_and_checks_and_nothing_else() {
    let folder = Folder::with(&[
        ("game/g.X68", GAME),
        ("game/level.dat", "1"),
        ("game/g.rhai", r#"load("answer.X68"); expect_picture("shots/title.png");"#),
        ("game/shots/title.png", "picture"),
        ("game/answer.X68", HELLO),
        ("game/answer.rhai", ""),
        ("game/hidden/more.rhai", ""),
        ("game/marks.csv", ""),
        ("lib/tasks.X68", "* nothing\n"),
        ("lib/other.X68", ""),
    ]);
    let (link, bundle) = shared(&folder, "game/g.X68 --target easy68k");
    let names =
        ["game/g.X68", "game/g.rhai", "game/level.dat", "game/shots/title.png", "lib/tasks.X68"];
    assert_eq!(Vec::from_iter(bundle.files().keys()), names);
    assert_eq!(link.main.as_deref(), Some("game/g.X68"));
    assert_eq!(link.settings.target.map(Target::name), Some("easy68k"));

    let (_, bundle) = shared(&folder, "game/g.X68 --with game/hidden");
    assert!(bundle.files().contains_key("game/hidden/more.rhai"));
}

#[test]
fn a_project_that_is_too_large_for_a_link_is_told_of_zips() {
    let folder = Folder::with(&[("a.X68", HELLO)]);
    let mut random = fastrand::Rng::with_seed(1);
    folder.write("noise.raw", Vec::from_iter((0..400_000).map(|_| random.u8(..))));
    let outcome =
        folder.fails(&format!("share a.X68 --with noise.raw --site {SITE}"), 1, &["limit", "ZIP"]);
    assert_eq!(outcome.out, "");
}

#[test]
fn unpacking_never_changes_a_file_that_is_there() {
    let (files, parent) = (MemoryFileSystem::shared(), Path::new("/projects"));
    let game = bundle(&[("a.X68", "theirs"), ("art\\b.bmp", "")]).unwrap();
    let first = game.install(&*files, parent).unwrap();
    assert!(files.is_file(&first.join("art/b.bmp")));
    assert_eq!(game.install(&*files, parent).unwrap(), first);

    files.write(&first.join("a.X68"), b"mine").unwrap();
    let second = game.install(&*files, parent).unwrap();
    assert_eq!(files.read(&first.join("a.X68")).unwrap(), b"mine");
    assert_eq!(files.read(&second.join("a.X68")).unwrap(), b"theirs");
}

#[test]
fn names_that_lead_out_of_the_project_are_refused() {
    for name in ["../a.X68", "b\\..\\..\\a.X68", "C:\\a.X68", "/"] {
        assert!(bundle(&[(name, "")]).is_err(), "{name}");
    }
    assert!(bundle(&[("/a.X68", "")]).unwrap().files().contains_key("a.X68"));
}

#[test]
fn a_zip_that_claims_too_much_or_too_little_is_refused() {
    let zip = bundle(&[("a.X68", &" nop\n".repeat(1000))]).unwrap().to_zip().unwrap();
    let directory = zip.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    for (length, words) in [(MAX_BUNDLE_SIZE as u32 + 1, "over the limit"), (10, "damaged")] {
        let mut zip = zip.clone();
        zip[directory + 24..][..4].copy_from_slice(&length.to_le_bytes());
        let error = Bundle::from_zip("game", &zip).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_link_that_is_cut_short_or_names_files_is_refused() {
    let content = LinkContent::Project(bundle(&[("a.X68", HELLO)]).unwrap());
    let mut link = Link { content, main: None, settings: Settings::default() };
    let url = link.to_url("").unwrap();
    assert_eq!(Link::parse(&url[1..]).unwrap().as_ref(), Some(&link));
    assert!(Link::parse(&url[1..url.len() - 40]).is_err());
    assert!(Link::parse("chapter-2").unwrap().is_none());

    link.settings.include_folders.push("/projects".into());
    assert!(Link::parse(&link.to_url("").unwrap()[1..]).is_err());
}

#[test]
fn a_game_is_written_only_into_the_player_of_this_release() {
    let folder = Folder::with(&[("a.X68", HELLO)]);
    let project = Project::open(&disk(), &folder.path("a.X68"), &Settings::default()).unwrap();
    let (pack, _) = Pack::of(&project.build(&BuildOptions::default()).unwrap(), &[]).unwrap();
    let player = |version| include_str!("../../web/player.html").replace("@VERSION@", version);
    assert!(game_page(player("0.0.1").as_bytes(), &pack).is_err());

    let player = player(env!("CARGO_PKG_VERSION"));
    let page = game_page(player.as_bytes(), &pack).unwrap();
    assert!(is_game_page(&page) && !is_game_page(player.as_bytes()));
    let (before, after) = player.split_once("@GAME@").unwrap();
    let payload = str::from_utf8(&page[before.len()..page.len() - after.len()]).unwrap();
    assert!(read_payload(payload).unwrap().names().eq(pack.names()));
}
