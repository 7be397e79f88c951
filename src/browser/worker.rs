//! Work that cannot be cut into slices: a script, or a run that is flat out. The page starts a Web
//! Worker for each, which gets a copy of the files, and ends it to cancel.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use js_sys::Array;
use trap15_checks::{Environment, Options, Script, output};
use trap15_debugger::{Keep, LoadedProgram, Polled, Session};
use trap15_files::{MemoryFileSystem, SharedFiles};
use trap15_host::{Clock, FilesOnly, Permissions, Sandbox};
use trap15_machine::{Fault, Until};
use trap15_project::{BuildOptions, Project, Settings};
use trap15_share::Bundle;
use wasm_bindgen::prelude::*;

use super::files::{TrackedFiles, named_files};
use super::host::PROJECTS;
use super::page::{BrowserClock, to_js_error};
use super::scripts::{ScriptRequest, ScriptResponse};
use super::transfer::{main_file, top_folder};
use crate::headless::{Driver, Terminal, report};

/// Of a run's console text, in bytes.
const MAX_CONSOLE_SIZE: usize = 16 << 20;

#[wasm_bindgen(js_name = runScript)]
pub fn run_script(request: &[u8]) -> Result<Vec<u8>, JsError> {
    let request: ScriptRequest = rmp_serde::from_slice(request)?;
    let files = Arc::new(TrackedFiles::new(|| ()));
    files.receive(request.files);
    let report = request.script.run(&request.options, &environment(files.clone()));
    Ok(rmp_serde::to_vec_named(&ScriptResponse { report, changes: files.take_changes() })?)
}

fn environment(files: SharedFiles) -> Environment {
    Environment {
        files,
        host: Arc::new(FilesOnly),
        processor_time: || BrowserClock.now(),
        idle: || (),
        cancel: Arc::default(),
    }
}

/// `trap15.test` of a course page. It returns JSON.
#[wasm_bindgen(js_name = runChecks)]
pub fn run_checks(files: &Array, script: &str) -> Result<String, JsError> {
    let run = || {
        let (bundle, files) =
            (Bundle::new("test", named_files(files))?, MemoryFileSystem::shared());
        let folder = bundle.install(&*files, Path::new(PROJECTS))?;
        let name = bundle.find(script).with_context(|| format!("there is no file `{script}`"))?;
        let script = Script::read(&files, &folder.join(name))?;
        let options = Options { root: Some(folder), record: true, ..Options::default() };
        let report = script.run(&options, &environment(files));
        let mut record: serde_json::Value = output::record(&[(name, &report)]).parse()?;
        let mut run = record["runs"][0].take();
        run["log"] = report.log.into();
        Ok(run.to_string())
    };
    run().map_err(to_js_error)
}

/// `trap15.run` of a course page. It returns JSON.
#[wasm_bindgen(js_name = runProgram)]
pub fn run_program(
    files: &Array,
    main: Option<String>,
    input: String,
    frames: Option<f64>,
) -> Result<String, JsError> {
    let run = || {
        let (bundle, files) = (Bundle::new("run", named_files(files))?, MemoryFileSystem::shared());
        let folder = bundle.install(&*files, Path::new(PROJECTS))?;
        let main = main_file(&files, &bundle, &folder, main.as_deref())?;
        run_to_end(&files, &main, input, frames.map_or(u64::MAX, |frames| frames as u64))
    };
    run().map_err(to_js_error)
}

fn run_to_end(files: &SharedFiles, main: &Path, input: String, frames: u64) -> Result<String> {
    let build = Project::open(files, main, &Settings::default())?.build(&BuildOptions::default())?;
    let folder = format!("{}/", top_folder(main).display());
    ensure!(!build.has_errors(), build.report().replace(&folder, ""));
    let sandbox = Sandbox::new(files.clone(), build.project.folder(), Permissions::default());
    let mut session = Session::new(Arc::new(build), sandbox, Keep::Nothing)?;
    let mut terminal = TextTerminal { input: Some(input), ..TextTerminal::default() };
    let limit = Until { frames, ..Until::NEVER };
    let end = Driver::new(&mut session, Vec::new(), &mut terminal).run_to_end(limit)?;
    let mut report = report(&mut session, end, Default::default());
    report["console"] = terminal.console.into();
    if let Some(error) = terminal.error {
        report["error"] = error.into();
    }
    serde_json::to_string(&report).context("cannot write the report")
}

#[derive(Default)]
struct TextTerminal {
    /// Until it has been read.
    input: Option<String>,
    input_has_ended: bool,
    input_is_in_a_line: bool,
    console: String,
    error: Option<String>,
}

impl Terminal for TextTerminal {
    fn is_interactive(&self) -> bool {
        false
    }

    fn read(&mut self) -> Result<String> {
        let text = self.input.take().unwrap_or_default();
        self.input_has_ended = text.is_empty();
        self.input_is_in_a_line |= text.ends_with(|last| !matches!(last, '\r' | '\n'));
        Ok(text)
    }

    fn input_has_ended(&self) -> bool {
        self.input_has_ended
    }

    fn input_is_in_a_line(&self) -> bool {
        self.input_is_in_a_line
    }

    fn show_output(&mut self, _program: &LoadedProgram, polled: &Polled) -> Result<()> {
        self.console += &polled.output.console;
        ensure!(
            self.console.len() <= MAX_CONSOLE_SIZE,
            "the program's output is over the limit of {} MB",
            MAX_CONSOLE_SIZE >> 20
        );
        Ok(())
    }

    fn show_fault(&mut self, _program: &LoadedProgram, fault: &Fault) {
        self.error = Some(fault.title.to_string());
    }

    fn show_error(&mut self, text: &str) {
        self.error = Some(text.to_owned());
    }

    /// Files answer at once, and there is nothing else to wait for.
    fn wait_for_host(&mut self) {}
}
