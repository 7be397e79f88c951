//! What a user can start from: the examples, and the templates for new projects.

use std::io;
use std::path::{Path, PathBuf};

use trap15_files::FileSystem;
use trap15_project::{Example, Target};

#[derive(Clone, Copy, Debug)]
pub struct Template {
    target: Target,
    /// The main source, which takes the project's name.
    text: &'static str,
    /// The other files, with their names.
    files: &'static [(&'static str, &'static [u8])],
}

macro_rules! template {
    ($target:ident, $folder:literal, $main:literal $(, $name:literal)*) => {
        Template {
            target: Target::$target,
            text: include_str!(concat!("templates/", $folder, $main)),
            files: &[$(($name, include_bytes!(concat!("templates/", $folder, $name)))),*],
        }
    };
}

const TEMPLATES: [Template; 5] = [
    template!(Easy68k, "", "program.X68"),
    template!(Easy68k, "", "exercise.X68"),
    template!(Easy68k, "", "game.X68"),
    template!(
        Amiga,
        "amiga/",
        "main.s",
        "system.s",
        "screen.s",
        "replay.s",
        "trap15.toml",
        "music.mod",
        "art/hills.png",
        "art/bird.png",
        "art/star.png",
        "sounds/chirp.wav"
    ),
    template!(
        C64,
        "c64/",
        "main.a",
        "music.a",
        "trap15.toml",
        "art/hills.png",
        "art/bird.png",
        "art/star.png"
    ),
];

impl Template {
    /// Makes the project `name` in a folder of its own under `parent`, and returns its main file.
    pub fn create(&self, files: &dyn FileSystem, parent: &Path, name: &str) -> io::Result<PathBuf> {
        if name.is_empty() || name.contains(['/', '\\']) {
            return Err(io::Error::other("it needs a name, without slashes"));
        }
        let main_name = format!("{name}.{}", self.target.description().source_extension);
        let main = parent.join(name).join(&main_name);
        let path_of = |file: &str| parent.join(name).join(file);
        if self.files.iter().any(|(file, _)| file.eq_ignore_ascii_case(&main_name)) {
            return Err(io::Error::other("one of its other files has that name"));
        }
        if files.exists(&main) || self.files.iter().any(|(file, _)| files.exists(&path_of(file))) {
            return Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                "that project already exists",
            ));
        }
        files.create_folder(&parent.join(name))?;
        for (file, bytes) in self.files {
            files.write_if_missing(&path_of(file), bytes)?;
        }
        let (heading, body) = self.text.split_once('\n').unwrap_or_default();
        files.save(&main, format!("{} {name}\n{body}", &heading[..1]).as_bytes())?;
        Ok(main)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Starter {
    Example(Example),
    Template(Template),
}

impl Starter {
    /// The first example, the templates, and then the other examples.
    pub fn all() -> Vec<Self> {
        let mut examples = Example::all().into_iter().map(Self::Example);
        examples.next().into_iter().chain(TEMPLATES.map(Self::Template)).chain(examples).collect()
    }

    pub fn target(&self) -> Target {
        match self {
            Self::Example(example) => example.target,
            Self::Template(template) => template.target,
        }
    }

    /// Its title and what it is, from a first line such as `* Title: what it is.`
    pub fn caption(&self) -> (String, String) {
        let (text, name) = match self {
            Self::Example(example) => (example.main_text(), example.name()),
            Self::Template(template) => (template.text, ""),
        };
        let mut lines = text.lines().map(|line| line.trim_matches(['*', ';', '-', '=', ' ', '\t']));
        let first = lines.find(|line| !line.is_empty()).unwrap_or_default();
        let (title, description) = first.split_once(": ").unwrap_or((name, first));
        (capitalised(title), capitalised(description))
    }

    /// Writes its files under `parent`, and returns the main one.
    pub(super) fn write_to(&self, files: &dyn FileSystem, parent: &Path) -> io::Result<PathBuf> {
        match self {
            Self::Example(example) => example.install(files, parent),
            Self::Template(template) => template.create(files, parent, "template"),
        }
    }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.trim().chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
