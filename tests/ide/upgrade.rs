//! What release 0.2.0 kept in its data folder still opens.
//!
//! That release wrote `stored-by-0.2.0/data`, and was killed with unsaved text. Users have such
//! folders too: when this fails, add a migration and leave the files as they are.

use std::fs;
use std::path::Path;

use egui::{Key, Theme};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::window::{CTRL, Computer};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ide/stored-by-0.2.0");

/// Copies the data folder, with the project's folder changed to the computer's. Gives the name of
/// the project's files, which is a hash of the main file's path.
fn install(computer: &Computer) -> String {
    let main = computer.path("game.s");
    let hash = Sha256::digest(main.as_os_str().as_encoded_bytes());
    let name = hash[..12].iter().map(|byte| format!("{byte:02x}")).collect::<String>() + ".json";
    let old_name = "2ef966726fe87135ed78c201.json";
    for file in
        ["preferences.json", &format!("projects/{old_name}"), &format!("unsaved/{old_name}")]
    {
        let mut text = fs::read_to_string(Path::new(STORED).join("data").join(file)).unwrap();
        for known in ["game.s", "data.adf"] {
            let old_path = json!(format!("/tmp/course/game/{known}")).to_string();
            text = text.replace(&old_path, &json!(computer.path(known)).to_string());
        }
        let copy = computer.home().join("data").join(file.replace(old_name, &name));
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, text).unwrap();
    }
    name
}

#[test]
fn the_data_folder_of_0_2_0_opens_whole() {
    let source = fs::read_to_string(Path::new(STORED).join("game.s")).unwrap();
    let computer = Computer::with(&[("game.s", &source)]);
    computer.write("data.adf", vec![0; 901_120]);
    let memory = computer.home().join("data/projects").join(install(&computer));
    let remembered = || serde_json::from_slice::<Value>(&fs::read(&memory).unwrap()).unwrap();
    let before = remembered();

    // Naming no file opens the latest project.
    let mut window = computer.start();
    window.wait_for("Target Amiga 500 NTSC");
    window.wait_for("Brought back the unsaved text of game.s");
    assert!(window.has("Copper list tab"));
    assert_eq!((window.0.ctx.theme(), window.0.ctx.zoom_factor()), (Theme::Light, 1.1));
    window.press_with(CTRL, Key::S);
    assert_eq!(computer.read("game.s"), source + "; not saved yet");

    // A change makes this release write the project's memory in its own way.
    window.go_to_line(9);
    window.press(Key::F5);
    drop(window);
    let after = remembered();
    assert_eq!(after["breakpoints"].as_array().unwrap().len(), 2);
    assert_eq!(after["breakpoints"][0]["place"], before["breakpoints"][0]["place"]);
    assert_eq!(after["debug"]["watches"], before["debug"]["watches"]);
    for (key, value) in before["choices"]["settings"].as_object().unwrap() {
        if *value != json!([]) {
            assert_eq!(after["choices"]["settings"][key], *value, "{key}");
        }
    }
}
