//! The machines' options, which every face takes from their descriptions.

use serde_json::json;
use trap15_machine::{MachineOption, OptionKind, OptionValue};
use trap15_project::{Settings, Target, all_machine_options};

use crate::{Folder, HELLO};

/// Keeps the address of the LEDs in `leds`.
const LEDS: &str = " org $1000
start moveq #2,d1
 moveq #32,d0
 trap #15
 move.l d1,leds
 simhalt
leds dc.l 0
 end start
";

const SPIN: &str = " section main,code\nspin bra spin\n";

#[test]
fn machines_that_share_an_option_agree_on_it() {
    let all = all_machine_options();
    for option in Target::ALL.into_iter().flat_map(|target| target.description().options) {
        let namesakes = all.iter().filter(|it| it.key == option.key || it.flag == option.flag);
        assert_eq!(namesakes.count(), 1, "{option:?}");
        assert!(
            all.iter().any(|it| (it.flag, it.kind) == (option.flag, option.kind)),
            "{option:?}"
        );
    }
}

#[test]
fn every_choice_is_taken_by_the_command_line_the_project_file_and_scripts() {
    let sources = [("p.X68", HELLO), ("p.s", SPIN), ("p.a", "* = $c000\n jmp *\n")];
    let folder = Folder::with(&sources);
    for description in Target::ALL.map(Target::description) {
        let main = format!("p.{}", description.source_extension);
        for MachineOption { key, flag, kind, .. } in description.options {
            let values: Vec<_> = match kind {
                OptionKind::Flag { .. } => vec![json!(true)],
                OptionKind::Choice(choices) => choices.iter().map(|it| json!(it.0)).collect(),
                OptionKind::Kilobytes { sizes, .. } => sizes.iter().map(|it| json!(it)).collect(),
                OptionKind::Number => vec![json!(7)],
                OptionKind::Addresses(_) | OptionKind::File(_) => continue,
            };
            for value in values {
                let recorded = |arguments: &str, choices: &str| {
                    let load = format!("load({main:?}, #{{ {choices} }});");
                    folder.write("c.rhai", load + r#"check("runs", || step(1));"#);
                    let target = description.name;
                    folder.ok(&format!("test c.rhai --target {target} --record r.json{arguments}"));
                    folder.json("r.json")["runs"][0]["programs"][0]["machine"][key].clone()
                };
                let text = format!(" {value}").replace('"', "").replace(" true", "");
                folder.write("trap15.toml", "");
                assert_eq!(recorded(&format!(" --{flag}{text}"), ""), value, "--{flag}");
                assert_eq!(recorded("", &format!("{key}: {value}")), value, "{key} in a script");
                folder.write("trap15.toml", format!("{flag} = {value}"));
                assert_eq!(recorded("", ""), value, "{flag} in the project file");
            }
        }
    }
}

#[test]
fn the_command_line_wins_over_the_project_file_and_may_name_other_machines_options() {
    let project = "chip-ram = 1024\n[hardware]\nleds = 0x8000\n";
    let folder = Folder::with(&[("p.X68", LEDS), ("trap15.toml", project)]);
    for (arguments, address) in [
        ("run p.X68", 0x8000),
        ("run p.X68 --ntsc --hardware LEDS=$9000", 0x9000),
        ("--hardware leds=$9000 run p.X68 --hardware digits=$A000", 0xE0_0010),
    ] {
        folder.ok(&format!("{arguments} --peek leds.l --report r.json"));
        assert_eq!(folder.json("r.json")["peek"]["leds.l"], address, "{arguments}");
    }
}

#[test]
fn a_wrong_option_is_named() {
    let folder = Folder::with(&[("p.X68", HELLO)]);
    for (project, words) in [
        ("chip_ram = 512", &["chip_ram", "chip-ram"][..]),
        ("chip-ram = 'lots'", &["chip-ram", "lots"]),
        ("pace = 'slow'", &["slow", "auto, original, fast"]),
        ("rom = ['kick.rom']", &["unknown field `rom`"]),
        ("df1 = '../other.adf'", &["other.adf"]),
        ("[hardware]\nlamps = 4", &["lamps", "leds"]),
    ] {
        folder.write("trap15.toml", project);
        folder.fails("run p.X68", 1, words);
    }
    folder.fails("run p.X68 --pace slow", 2, &["slow", "original"]);
    folder.fails("run p.X68 --hardware lamps=4", 2, &["lamps", "leds"]);
}

#[test]
fn a_script_gives_the_second_drive_only_a_disk_of_its_own() {
    let script = |disk| format!(r#"load("p.s", #{{ df1: "{disk}" }}); check("runs", || step(1));"#);
    let folder = Folder::with(&[("own/p.s", SPIN), ("own/c.rhai", &script("two.adf"))]);
    for disk in ["own/two.adf", "other.adf"] {
        folder.write(disk, vec![0; 901_120]);
    }
    folder.ok("test own/c.rhai --target amiga --record r.json");
    assert_eq!(folder.json("r.json")["runs"][0]["programs"][0]["machine"]["df1"], "two.adf");
    folder.write("own/c.rhai", script("../other.adf"));
    let outcome = folder.typing("", "test own/c.rhai --target amiga");
    assert!(outcome.status != 0 && outcome.out.contains("other.adf"), "{outcome:?}");
}

#[test]
fn settings_stored_by_0_2_0_keep_their_options() {
    let stored = json!({
        "target": "amiga", "dialect": null, "ntsc": true, "include_folders": [], "defines": [],
        "overrides": [], "modules": [], "data": [], "start": null, "origin": null,
        "roms": ["/kick.rom"], "extended_rom": "/ext.rom", "chip_ram": 1024, "slow_ram": 0,
        "fast_ram": null, "df1": "/two.adf", "wrap": false,
        "hardware": { "digits": 1, "leds": 2, "switches": 3, "buttons": 4 },
    });
    let settings: Settings = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(settings.machine.get(&MachineOption::NTSC), Some(&OptionValue::Flag(true)));
    let again = serde_json::to_value(&settings).unwrap();
    for (key, value) in stored.as_object().unwrap() {
        assert_eq!(again[key], *value, "{key}");
    }
    let untouched = json!({ "ntsc": null, "roms": [], "of_a_later_release": 3 });
    assert_eq!(serde_json::from_value::<Settings>(untouched).unwrap(), Settings::default());
}
