//! What the page's scripts call: starting the IDE, and handing it files.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use eframe::web_sys::HtmlCanvasElement;
use eframe::{WebOptions, WebRunner};
use egui::Context;
use js_sys::Array;
use trap15_files::SharedFiles;
use trap15_project::{Overlays, Settings};
use trap15_share::{Bundle, Link, LinkContent, MAX_BUNDLE_FILES, MAX_BUNDLE_SIZE};
use wasm_bindgen::prelude::*;

use super::controls::BrowserIde;
use super::files::{Change, Content, TrackedFiles, named_files};
use super::host::BrowserHost;
use super::page::{self, Page, page, to_js_error};
use super::transfer;
use super::window::PageWindow;
use crate::ide::Ide;

/// Lists of files cross as arrays of [`Change`].
#[wasm_bindgen]
pub struct App {
    files: Arc<TrackedFiles>,
    runner: WebRunner,
    context: Rc<OnceCell<Context>>,
}

#[wasm_bindgen]
impl App {
    #[wasm_bindgen(constructor)]
    pub fn new(page: Page) -> Self {
        // First, since its panic hook stops the drawing, and ours decides whether to call that.
        let runner = WebRunner::new();
        page::attach(page);
        let files = Arc::new(TrackedFiles::new(|| page::page().files_changed()));
        Self { files, runner, context: Rc::default() }
    }

    #[wasm_bindgen(js_name = startIde)]
    pub async fn start_ide(
        &self,
        canvas: HtmlCanvasElement,
        is_embedded: bool,
    ) -> Result<(), JsValue> {
        let (files, slot) = (self.files.clone(), self.context.clone());
        let create: eframe::AppCreator = Box::new(move |creation| {
            let context = slot.get_or_init(|| creation.egui_ctx.clone());
            context.add_plugin(PageWindow::default());
            let host = Rc::new(BrowserHost::new(context, files.clone()));
            let ide = Ide::new(context, host, None, Settings::default());
            Ok(Box::new(BrowserIde::new(ide, files, is_embedded)))
        });
        let options = WebOptions { dithering: false, ..WebOptions::default() };
        self.runner.start(canvas, options, create).await
    }

    /// Takes in what is in the storage, or has changed there.
    pub fn receive(&self, changes: &Array) {
        self.files.receive(Change::all_from_js(changes));
        self.repaint();
    }

    #[wasm_bindgen(js_name = takeChanges)]
    pub fn take_changes(&self) -> Array {
        self.files.take_changes().iter().map(Change::to_js).collect()
    }

    /// Has the IDE write what it has put off, since the tab may be about to close.
    #[wasm_bindgen(js_name = storeNow)]
    pub fn store_now(&self) {
        self.with_ide(|open| open.ide.store_now());
    }

    #[wasm_bindgen(js_name = showStartPage)]
    pub fn show_start_page(&self) {
        self.with_ide(|open| open.ide.show_start_page());
    }

    /// Opens the project of a link, given what follows its `#`. It says whether there was one.
    #[wasm_bindgen(js_name = openLink)]
    pub async fn open_link(&self, fragment: String) -> bool {
        let Some(link) = Link::parse(&fragment).transpose() else { return false };
        let opened = async { self.open_parsed_link(link?).await }.await;
        self.with_ide(|open| open.report_failure("Cannot open the link", opened));
        true
    }

    /// Makes a new project of a ZIP, a folder or loose files. If they hold no program, they are
    /// added to the open project.
    #[wasm_bindgen(js_name = importFiles)]
    pub fn import_files(&self, files: &Array) {
        match transfer::bundle_of(named_files(files)) {
            Ok(bundle) if bundle.likely_mains().is_empty() && self.shows_project() => {
                self.add_files(files, None)
            }
            bundle => {
                let opened = bundle.and_then(|it| self.open_bundle(&it, None, Settings::default()));
                self.with_ide(|open| open.report_failure("Cannot import it", opened));
            }
        }
    }

    #[wasm_bindgen(js_name = addFiles)]
    pub fn add_files(&self, files: &Array, folder: Option<String>) {
        self.with_ide(|open| {
            let folder = folder
                .as_deref()
                .map(Path::new)
                .or(open.ide.project_folder())
                .context("no project is open");
            let add =
                |folder| transfer::add_files(&self.shared_files(), folder, named_files(files));
            match folder.and_then(add) {
                Ok(names) => open.tell("Added to the project", names.join(", ")),
                Err(error) => open.report_failure("Cannot add the files", Err(error)),
            }
        });
    }

    /// Copies the one file of `files` into `folder`, and gives the copy's path.
    #[wasm_bindgen(js_name = storeUpload)]
    pub fn store_upload(&self, files: &Array, folder: &str) -> Option<String> {
        match transfer::add_files(&self.shared_files(), Path::new(folder), named_files(files)) {
            Ok(names) => Some(Path::new(folder).join(names.first()?).display().to_string()),
            Err(error) => {
                self.with_ide(|open| open.report_failure("Cannot add the file", Err(error)));
                None
            }
        }
    }

    /// Opens the program in a folder whose files have been received.
    #[wasm_bindgen(js_name = openFolder)]
    pub fn open_folder(&self, folder: &str) {
        let (files, folder) = (self.shared_files(), Path::new(folder));
        let main = Bundle::of_folder(&*files, folder, &Overlays::new())
            .and_then(|bundle| transfer::main_file(&files, &bundle, folder, None));
        self.with_ide(|open| {
            let opened = main.map(|main| open.ide.open_file(main, Settings::default()));
            open.report_failure("Cannot open the folder", opened);
        });
    }

    /// The open project's main file and then its files, or nothing if none is open.
    pub fn project(&self) -> Result<Option<Array>, JsError> {
        let Some(open) = self.with_ide(|open| open.ide.project()).flatten() else {
            return Ok(None);
        };
        let bundle = transfer::whole_project(&open).map_err(to_js_error)?;
        let main = open.project.main.strip_prefix(transfer::whole_folder(&open.project))?;
        let files = bundle.files().iter().map(|(name, bytes)| {
            Change { path: name.into(), content: Content::File(bytes.clone()) }.to_js()
        });
        let main = JsValue::from_str(&main.to_string_lossy());
        Ok(Some(Array::of2(&main, &files.collect::<Array>())))
    }

    pub fn tell(&self, title: &str, text: String) {
        self.with_ide(|open| open.tell(title, text));
    }

    pub fn paste(&self, text: &str) {
        if let Some(context) = self.context.get() {
            context.plugin::<PageWindow>().lock().pasted = Some(text.replace("\r\n", "\n"));
        }
        self.repaint();
    }

    pub fn repaint(&self) {
        if let Some(context) = self.context.get() {
            context.request_repaint();
        }
    }

    /// Whether a project is about to open.
    #[wasm_bindgen(js_name = isOpening)]
    pub fn is_opening(&self) -> bool {
        self.with_ide(|open| open.ide.is_opening()) == Some(true)
    }
}

/// The most files and the most bytes that an import may have.
#[wasm_bindgen(js_name = importLimits)]
pub fn import_limits() -> Vec<f64> {
    vec![MAX_BUNDLE_FILES as f64, MAX_BUNDLE_SIZE as f64]
}

impl App {
    fn shared_files(&self) -> SharedFiles {
        self.files.clone()
    }

    /// `None` before the start and after a panic.
    fn with_ide<T>(&self, work: impl FnOnce(&mut BrowserIde) -> T) -> Option<T> {
        let result = work(&mut *self.runner.app_mut::<BrowserIde>()?);
        self.repaint();
        Some(result)
    }

    fn shows_project(&self) -> bool {
        self.with_ide(|open| open.ide.shows_project()) == Some(true)
    }

    async fn open_parsed_link(&self, Link { content, main, settings }: Link) -> Result<()> {
        let bundle = match content {
            LinkContent::Project(bundle) => bundle,
            LinkContent::Zip(address) => {
                let zip = page().fetch_from_site(&address);
                let name = Path::new(&address).file_stem().unwrap_or_default().to_string_lossy();
                Bundle::from_zip(&name, &page::bytes_of(zip).await?)?
            }
        };
        self.open_bundle(&bundle, main.as_deref(), settings)
    }

    fn open_bundle(&self, bundle: &Bundle, main: Option<&str>, settings: Settings) -> Result<()> {
        let main = transfer::install(&self.shared_files(), bundle, main)?;
        self.with_ide(|open| open.ide.open_file(main, settings));
        Ok(())
    }
}
