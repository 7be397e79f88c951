//! The manual's set-ups, in the editors that they are for.

use std::env::{join_paths, split_paths};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Folder;

const MANUAL: &str = include_str!("../../docs/editors.md");
const PROGRAM: &str =
    " ORG $1000\nSTART MOVEQ #1,D1\n MOVEQ #2,D1\n MOVEQ #3,D1\n SIMHALT\n END START\n";

/// The first block of code in this language.
fn set_up(language: &str) -> &'static str {
    MANUAL.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

/// A command that finds the program under test as `trap15`, and has no display or settings of the
/// user's. The folder `TRAP15_EDITORS` may hold newer editors than those on the `PATH`.
fn in_folder(folder: &Folder, program: &str) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_trap15")).parent().unwrap();
    let mut command = Command::new(program);
    let usual = std::env::var_os("PATH").unwrap();
    let editors = std::env::var_os("TRAP15_EDITORS").map(Into::into);
    let folders = [programs.to_owned()].into_iter().chain(editors).chain(split_paths(&usual));
    command.env("PATH", join_paths(folders).unwrap());
    command.env("HOME", folder.path("")).env("XDG_CONFIG_HOME", folder.path("config"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.current_dir(folder.path("")).stdin(Stdio::null());
    command
}

/// What a script writes, in a Neovim that has this `init.lua` and has opened [`PROGRAM`].
fn neovim_says(init: &str, script: &str) -> String {
    let wait = r#"local function wait(is_done) assert(vim.wait(60000, is_done), "no answer") end"#;
    let script = format!("{wait}\n{script}");
    let folder = Folder::with(&[("main.X68", PROGRAM), ("init.lua", init), ("use.lua", &script)]);
    let mut neovim = in_folder(&folder, "nvim");
    neovim.args(["--headless", "-n", "-u", "init.lua", "main.X68"]);
    let output = neovim.args(["-c", "luafile use.lua", "-c", "qall!"]).output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_checks_a_source_as_it_is_typed() {
    let (without_plugin, _) = set_up("lua").split_once("-- The rest needs").unwrap();
    let script = r#"
        vim.api.nvim_buf_set_lines(0, 3, 4, true, { " BRA nowhere" })
        wait(function() return #vim.diagnostic.get(0) > 0 end)
        local problem = vim.diagnostic.get(0)[1]
        io.write(problem.lnum, " ", problem.message)
    "#;
    let said = neovim_says(without_plugin, script);
    assert!(said.starts_with("3 ") && said.contains("nowhere"), "{said}");
}

#[test]
#[ignore = "needs Neovim 0.11 or later, and nvim-dap in the folder TRAP15_NVIM_DAP"]
fn given_peer_nvim_dap_stops_steps_and_goes_back() {
    let script = r#"
        local function press(key) vim.api.nvim_feedkeys(vim.keycode(key), "x", false) end
        local function move(key)
          local before = vim.fn.line(".")
          press(key)
          wait(function() return vim.fn.line(".") ~= before end)
          local answer
          require("dap").session():evaluate("d1.b", function(_, body) answer = body.result end)
          wait(function() return answer ~= nil end)
          io.write(vim.fn.line("."), "=", answer, " ")
        end
        vim.cmd("3")
        press("<F9>")
        vim.cmd("1")
        for _, key in ipairs({ "<F5>", "<F10>", "<F11>", "<F7>", "<F8>" }) do move(key) end
    "#;
    let plugin = "vim.opt.runtimepath:append(assert(vim.env.TRAP15_NVIM_DAP))";
    let said = neovim_says(&format!("{plugin}\n{}", set_up("lua")), script);
    assert!(said.starts_with("3=$01 (1) 4=$02 (2) 5=$03 (3) 4=$02 (2) 3=$01 (1) "), "{said}");
}

/// A terminal that a test types into and reads.
struct Terminal(Folder);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> String {
        let output = in_folder(&self.0, "tmux").args(["-S", "socket"]).args(arguments).output();
        String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
    }

    fn type_until(&self, keys: &[&str], expected: &str) {
        self.tmux(&[&["send-keys"], keys].concat());
        let screen = || self.tmux(&["capture-pane", "-p"]);
        let appears = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            screen().contains(expected)
        });
        assert!(appears, "no `{expected}` in\n{}", screen());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs Helix and tmux"]
fn helix_checks_stops_and_steps() {
    let files = [("main.X68", PROGRAM), ("config/helix/languages.toml", set_up("toml"))];
    let terminal = Terminal(Folder::with(&files));
    terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "40", "hx main.X68"]);
    terminal.type_until(&[], "SIMHALT");
    terminal.type_until(&["3gg", "Space", "G", "b", "Escape"], "sel  3:");
    terminal.type_until(&[":debug-start program main.X68", "Enter"], "▶");
    terminal.type_until(&["Space", "G", "n"], "sel  4:");
    terminal.type_until(&["v"], "d1 = $00000002 (2)");
    terminal.type_until(&["Escape"], "SIMHALT");
    terminal.type_until(&["Escape"], "SIMHALT");
    terminal.type_until(&["O BRA nowhere"], "BRA nowhere");
    terminal.type_until(&["Escape"], "`nowhere`");
}

#[test]
fn the_extension_for_vs_code_knows_every_machine_dialect_and_option() {
    use trap15_asm::Dialect;
    use trap15_project::{Target, all_machine_options};

    let manifest: serde_json::Value =
        serde_json::from_str(include_str!("../../editors/vscode/package.json")).unwrap();
    let contributes = &manifest["contributes"];
    let keys = &contributes["debuggers"][0]["configurationAttributes"]["launch"]["properties"];
    assert_eq!(keys["target"]["enum"], serde_json::json!(Target::ALL.map(Target::name)));
    assert_eq!(keys["dialect"]["enum"], serde_json::json!(Dialect::ALL.map(Dialect::name)));
    for option in all_machine_options() {
        assert_eq!(keys[option.flag].is_object(), !option.is_rom(), "{}", option.flag);
    }
    for dialect in Dialect::ALL {
        let id = format!("trap15-{}", dialect.name());
        assert!(
            contributes["languages"].as_array().unwrap().iter().any(|it| it["id"] == id),
            "{id}"
        );
    }
}
