//! What the page does for this module. `web/src/page.js`, `ide-page.js` and
//! `game-page.js` are the other side.

use std::cell::OnceCell;
use std::time::Duration;

use anyhow::{Result, anyhow};
use js_sys::{Date, Float32Array, Promise, Uint8Array};
use trap15_host::Clock;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::turns;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Page;

    #[wasm_bindgen(method, js_name = setTitle)]
    pub fn set_title(this: &Page, title: &str);

    #[wasm_bindgen(method, js_name = setFullScreen)]
    pub fn set_full_screen(this: &Page, is_full: bool);

    #[wasm_bindgen(method, js_name = isFullScreen)]
    pub fn is_full_screen(this: &Page) -> bool;

    /// Has the clipboard's text arrive as a paste, if the user allows that.
    #[wasm_bindgen(method)]
    pub fn paste(this: &Page);

    /// Left and right samples in turn.
    #[wasm_bindgen(method, js_name = playSound)]
    pub fn play_sound(this: &Page, samples: &[i16], rate: u32);

    #[wasm_bindgen(method, js_name = stopSound)]
    pub fn stop_sound(this: &Page);

    /// `report` takes a pad's number, and its reading or nothing if it has gone. It takes the place
    /// of any earlier one.
    #[wasm_bindgen(method, js_name = watchGamepads)]
    fn watch_gamepads_js(this: &Page, report: JsValue);

    #[wasm_bindgen(method, js_name = tabName)]
    pub fn tab_name(this: &Page) -> String;

    #[wasm_bindgen(method, js_name = isTabOpen)]
    pub fn is_tab_open(this: &Page, name: &str) -> bool;

    /// There are changes to take and store.
    #[wasm_bindgen(method, js_name = filesChanged)]
    pub fn files_changed(this: &Page);

    /// Why changes have not been stored, for as long as that is so.
    #[wasm_bindgen(method, js_name = storageProblem)]
    pub fn storage_problem(this: &Page) -> Option<String>;

    /// Whether the browser has promised not to clear the storage by itself.
    #[wasm_bindgen(method, js_name = isStoragePersistent)]
    pub fn is_storage_persistent(this: &Page) -> bool;

    #[wasm_bindgen(method)]
    pub fn download(this: &Page, name: &str, bytes: &[u8]);

    /// These four ask the user, and hand what is chosen to [`super::app::App`].
    #[wasm_bindgen(method, js_name = importFiles)]
    pub fn import_files(this: &Page);

    /// To a folder of the open project, or else beside its main file.
    #[wasm_bindgen(method, js_name = addFiles)]
    pub fn add_files(this: &Page, folder: Option<&str>);

    #[wasm_bindgen(method, js_name = importFolder)]
    pub fn import_folder(this: &Page);

    #[wasm_bindgen(method, js_name = openFolder)]
    pub fn open_folder(this: &Page);

    /// Asks the user for one file, and resolves to the path of its copy in `folder` or to nothing.
    #[wasm_bindgen(method, js_name = uploadFile)]
    pub fn upload_file(this: &Page, folder: &str) -> Promise;

    #[wasm_bindgen(method, js_name = canOpenFolders)]
    pub fn can_open_folders(this: &Page) -> bool;

    #[wasm_bindgen(method, js_name = siteAddress)]
    pub fn site_address(this: &Page) -> String;

    /// Resolves to the bytes of a file, and refuses one that is too large or on any other site.
    #[wasm_bindgen(method, js_name = fetchFromSite)]
    pub fn fetch_from_site(this: &Page, address: &str) -> Promise;

    /// Resolves to what [`super::worker::run_script`] returns, unless `is_cancelled` says yes first.
    #[wasm_bindgen(method, js_name = runScript)]
    pub fn run_script(this: &Page, request: &[u8], is_cancelled: JsValue) -> Promise;

    /// These three are for a packed game. This one has `Game::draw` called before the next frame.
    #[wasm_bindgen(method, js_name = requestFrame)]
    pub fn request_frame(this: &Page);

    #[wasm_bindgen(method, js_name = showPicture)]
    pub fn show_picture(this: &Page, rgba: &[u8], width: u32, pixel_aspect: f32);

    #[wasm_bindgen(method, js_name = showEnding)]
    pub fn show_ending(this: &Page, text: Option<String>);

    #[wasm_bindgen(method, js_name = reportFailedTurn)]
    fn report_failed_turn(this: &Page, message: &str);

    /// The message of the first turn that ended in a panic or a trap.
    #[wasm_bindgen(method, js_name = failedTurn)]
    pub fn failed_turn(this: &Page) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn reload(this: &Page);

    #[wasm_bindgen(method, js_name = showCrash)]
    fn show_crash(this: &Page, message: &str);

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds_now() -> f64;
}

impl Page {
    pub fn watch_gamepads(&self, report: impl FnMut(usize, Option<Float32Array>) + 'static) {
        let report = Closure::<dyn FnMut(usize, Option<Float32Array>)>::new(report);
        self.watch_gamepads_js(report.into_js_value());
    }
}

thread_local! {
    /// Kept here since the traits of `core/` want `Send`, which no JavaScript value is.
    static PAGE: OnceCell<Page> = const { OnceCell::new() };
}

/// A panic cannot be caught here. One in a turn ends only that work, so that text which makes the
/// assembler panic can still be mended. Any other ends the page.
pub fn attach(own: Page) {
    PAGE.with(|slot| _ = slot.set(own));
    let earlier_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if turns::is_running() {
            page().report_failed_turn(&panic.to_string());
        } else {
            page().show_crash(&panic.to_string());
            earlier_hook(panic);
        }
    }));
}

pub fn page() -> Page {
    PAGE.with(|slot| slot.get().cloned()).expect("the page is attached first")
}

pub async fn bytes_of(promise: Promise) -> Result<Vec<u8>> {
    let bytes = JsFuture::from(promise).await.map(|bytes| Uint8Array::new(&bytes).to_vec());
    bytes.map_err(|error| anyhow!("{}", error.unchecked_ref::<js_sys::Error>().message()))
}

pub fn to_js_error(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds_now() / 1000.0)
    }

    fn time_of_day(&self) -> Duration {
        let now = Date::new_0();
        let seconds = (now.get_hours() * 60 + now.get_minutes()) * 60 + now.get_seconds();
        Duration::from_millis(u64::from(seconds * 1000 + now.get_milliseconds()))
    }
}

pub fn timestamp() -> String {
    let now = Date::new_0();
    let (year, month, day) = (now.get_full_year(), now.get_month() + 1, now.get_date());
    let (hour, minute, second) = (now.get_hours(), now.get_minutes(), now.get_seconds());
    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
}
