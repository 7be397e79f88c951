//! The page's side of a script that runs in a Web Worker.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use trap15_checks::{Options, Report, Script};
use wasm_bindgen::prelude::*;

use super::files::{Change, TrackedFiles};
use super::page::{self, page};
use super::transfer::top_folder;

#[derive(Serialize, Deserialize)]
pub struct ScriptRequest {
    pub files: Vec<Change>,
    pub script: Script,
    pub options: Options,
}

#[derive(Serialize, Deserialize)]
pub struct ScriptResponse {
    pub report: Report,
    /// What the script and its programs wrote.
    pub changes: Vec<Change>,
}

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
