//! The system's file dialog.

use std::time::{Duration, Instant};

use rfd::AsyncFileDialog;

use crate::ide::host::{FileChoice, FileRequest};

/// A system without a file dialog answers as if the user had cancelled, but sooner than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub(super) async fn choose_file(request: FileRequest) -> FileChoice {
    let mut dialog = AsyncFileDialog::new().set_title(request.title).set_directory(request.folder);
    // macOS merges the filters into one, so no file of another kind could be picked.
    if !request.extensions.is_empty() && !cfg!(target_os = "macos") {
        // Filters go by letter case on Linux.
        let cases = |extension: &String| [extension.to_lowercase(), extension.to_uppercase()];
        let extensions: Vec<_> = request.extensions.iter().flat_map(cases).collect();
        dialog =
            dialog.add_filter(request.extensions.join(", "), &extensions).add_filter("All", &["*"]);
    }
    let opened = Instant::now();
    let file = match request.save_as {
        Some(name) => dialog.set_file_name(name).save_file().await,
        None => dialog.pick_file().await,
    };
    match file {
        Some(file) => FileChoice::Chosen(file.path().to_owned()),
        None if opened.elapsed() < QUICKEST_CANCEL => FileChoice::NoDialog,
        None => FileChoice::Cancelled,
    }
}
