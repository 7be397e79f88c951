//! Work that cannot be cut into slices: a script, or a run that is flat out. The page starts a Web
//! Worker for each, which gets a copy of the files, and ends it to cancel.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use trap15_checks::{Environment, Options, Report, Script};
use trap15_debugger::{Keep, LoadedProgram, Polled, Session};
use trap15_files::{MemoryFileSystem, SharedFiles};
use trap15_host::{Clock, Host, Permissions, Sandbox};
use trap15_machine::{Fault, Until};
use trap15_project::{BuildOptions, Project, Settings};
use trap15_share::Bundle;
use wasm_bindgen::prelude::*;

use super::files::{Change, TrackedFiles, named_files};
use super::host::PROJECTS;
use super::page::{self, BrowserClock, page, to_js_error};
use super::transfer::{main_file, top_folder};
use crate::headless::{Driver, Terminal, report};

/// Of a run's console text, in bytes.
const MAX_CONSOLE_SIZE: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct ScriptRequest {
    files: Vec<Change>,
    script: Script,
    options: Options,
}

#[derive(Serialize, Deserialize)]
struct ScriptResponse {
    report: Report,
    /// What the script and its programs wrote.
    changes: Vec<Change>,
}

/// The page's side of [`run_script`].
pub async fn send_script(
    files: Arc<TrackedFiles>,
    script: Script,
    options: Options,
    cancel: Arc<AtomicBool>,
) -> Report {
    let request =
        ScriptRequest { files: files.snapshot(top_folder(&script.path)), script, options };
    let run = async {
        let is_cancelled = Closure::<dyn Fn() -> bool>::new(move || cancel.load(Ordering::Relaxed));
        let bytes = rmp_serde::to_vec_named(&request)?;
        let response = page().run_script(&bytes, is_cancelled.into_js_value());
        let response: ScriptResponse = rmp_serde::from_slice(&page::bytes_of(response).await?)?;
        for change in response.changes {
            // A file that was made and removed again has never been here.
            let _ = change.apply_to(&*files);
        }
        anyhow::Ok(response.report)
    };
    run.await.unwrap_or_else(|error| Report::of_error(&request.script, format!("{error:#}")))
}

#[wasm_bindgen(js_name = runScript)]
pub fn run_script(request: &[u8]) -> Result<Vec<u8>, JsError> {
    struct NoDevices;
    impl Host for NoDevices {}

    let request: ScriptRequest = rmp_serde::from_slice(request)?;
    let files = Arc::new(TrackedFiles::new(|| ()));
    files.receive(request.files);
    let environment = Environment {
        files: files.clone(),
        host: Arc::new(NoDevices),
        processor_time: || BrowserClock.now(),
        idle: || (),
        cancel: Arc::default(),
    };
    let report = request.script.run(&request.options, &environment);
    Ok(rmp_serde::to_vec_named(&ScriptResponse { report, changes: files.take_changes() })?)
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
