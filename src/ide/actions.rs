//! Everything the user can ask for, in one table that gives the menus, the keys, the toolbar's
//! buttons and the command palette.

use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::keymap::KeyMap;
use super::theme::icon;
use super::widgets;

/// The user's own keys are stored under the names of the variants, so keep those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    App(AppAction),
    File(FileAction),
    Edit(EditAction),
    Go(GoAction),
    Run(RunAction),
}

/// What needs no project, or concerns the window as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppAction {
    Gallery,
    Open,
    OpenPath,
    Settings,
    Quit,
    /// Opens the command palette.
    Palette(Scope),
    SwitchTheme,
    ZoomIn,
    ZoomOut,
    ZoomReset,
    LargerText,
    SmallerText,
    ToggleListing,
    ToggleSound,
    ToggleManual,
    Tutorial,
    ScriptFunctions,
    Shortcuts,
    About,
}

/// What the command palette looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Files,
    Commands,
    Symbols,
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileAction {
    New,
    NewPicture,
    NewFolder,
    AddFile,
    OpenData,
    Save,
    SaveAs,
    SaveAll,
    Close,
    MakeMain,
    Export,
    HandIn,
    SaveScreenshot,
    RecordGif,
    SaveState,
    LoadState,
    ChangeDisk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditAction {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Find,
    FindNext,
    FindPrevious,
    Replace,
    ToggleComment,
    Comment,
    Uncomment,
    Indent,
    Outdent,
    NudgeRight,
    NudgeLeft,
    Duplicate,
    MoveUp,
    MoveDown,
    Format,
    Fold,
    Unfold,
    FoldAll,
    UnfoldAll,
    Complete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoAction {
    Definition,
    Uses,
    Rename,
    Repair,
    Search,
    Back,
    NextProblem,
    NextInstruction,
    NextTab,
    PreviousTab,
    Help,
    FullScreen,
    Maximise,
    ResetLayout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunAction {
    Run,
    Pause,
    Restart,
    Rewind,
    Stop,
    StepInto,
    StepOver,
    StepOut,
    StepFrame,
    StepRasterLine,
    StepInstruction,
    ToCursor,
    AutoTrace,
    JumpToCursor,
    BackInto,
    BackOver,
    BackFrame,
    BackInstruction,
    Backwards,
    WorstFrame,
    ToggleBreakpoint,
    EditBreakpoint,
    Watch,
    ShowInstructions,
    Slower,
    Faster,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub action: Action,
    pub title: &'static str,
    pub icon: &'static str,
    desktop_keys: &'static [KeyboardShortcut],
}

pub struct Menu {
    pub title: &'static str,
    pub groups: &'static [&'static [Entry]],
}

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
const ALT_SHIFT: Modifiers = ALT.plus(SHIFT);
const CTRL_ALT: Modifiers = CTRL.plus(ALT);
/// The Control key itself, where macOS keeps the same keys with Command for its own use.
const CONTROL: Modifiers = Modifiers::CTRL;
const CONTROL_SHIFT: Modifiers = CONTROL.plus(SHIFT);

/// Each entry is `Kind(Action) "Title" [ICON] MODIFIERS+Key ...;`, and a menu is a list of groups.
macro_rules! menus {
    ($($menu:literal { $({
        $($kind:ident($action:expr) $title:literal $([$icon:ident])? $($held:ident + $key:ident)*;)*
    })* })*) => {
        &[$(Menu { title: $menu, groups: &[$(&[$(Entry {
            action: Action::$kind($action),
            title: $title,
            icon: [$(icon::$icon,)? ""][0],
            desktop_keys: &[$(KeyboardShortcut::new($held, Key::$key)),*],
        }),*]),*] }),*]
    };
}

pub const MENUS: &[Menu] = menus! {
    "File" {
        {
            App(AppAction::Gallery) "New project or example…" [HOME] CTRL_SHIFT+N;
            File(FileAction::New) "New file…" [NEW_FILE] CTRL+N;
            File(FileAction::NewPicture) "New picture…" [IMAGE];
            File(FileAction::NewFolder) "New folder…" [FOLDER];
            File(FileAction::AddFile) "Add a file…" [ADD];
        } {
            App(AppAction::Open) "Open…" [FOLDER_OPEN] CTRL+O;
            App(AppAction::OpenPath) "Open a typed path…" CTRL_ALT+O;
            File(FileAction::OpenData) "Open data…" [MEMORY];
        } {
            File(FileAction::Save) "Save" [SAVE] CTRL+S;
            File(FileAction::SaveAs) "Save as…" CTRL_SHIFT+S;
            File(FileAction::SaveAll) "Save all" CTRL_ALT+S;
            File(FileAction::Close) "Close file" CTRL+W;
            File(FileAction::MakeMain) "Make this the main file" [MAIN_FILE];
        } {
            File(FileAction::Export) "Export the program…" [EXPORT] CTRL+E;
            File(FileAction::HandIn) "Hand in…";
            File(FileAction::SaveScreenshot) "Save a picture of the screen…" [IMAGE];
            File(FileAction::RecordGif) "Record a GIF, or end the recording" [RECORD];
            File(FileAction::SaveState) "Save the machine's state…";
            File(FileAction::LoadState) "Load a saved state…";
            File(FileAction::ChangeDisk) "Change a disk…";
        } {
            App(AppAction::Settings) "Settings…" [SETTINGS] CTRL+Comma;
            App(AppAction::Quit) "Quit" CTRL+Q;
        }
    }
    "Edit" {
        {
            Edit(EditAction::Undo) "Undo" CTRL+Z;
            Edit(EditAction::Redo) "Redo" CTRL+Y CTRL_SHIFT+Z CTRL_ALT+Z;
        } {
            Edit(EditAction::Cut) "Cut" CTRL+X;
            Edit(EditAction::Copy) "Copy" [COPY] CTRL+C;
            Edit(EditAction::Paste) "Paste" CTRL+V;
            Edit(EditAction::SelectAll) "Select all" CTRL+A;
        } {
            Edit(EditAction::Find) "Find" [SEARCH] CTRL+F;
            Edit(EditAction::FindNext) "Find next" NONE+F3;
            Edit(EditAction::FindPrevious) "Find previous" SHIFT+F3;
            Edit(EditAction::Replace) "Replace" CTRL+R CONTROL+H;
            Go(GoAction::Search) "Find and replace in the project" CTRL_SHIFT+F;
        } {
            Edit(EditAction::ToggleComment) "Toggle comment" CTRL+Slash CTRL_SHIFT+Slash;
            Edit(EditAction::Comment) "Comment" CTRL_ALT+C;
            Edit(EditAction::Uncomment) "Uncomment" CTRL_ALT+U;
            Edit(EditAction::Indent) "Indent" CTRL+CloseBracket;
            Edit(EditAction::Outdent) "Outdent" CTRL+OpenBracket;
            Edit(EditAction::NudgeRight) "Indent by one space" CTRL_SHIFT+Period;
            Edit(EditAction::NudgeLeft) "Outdent by one space" CTRL_SHIFT+Comma;
            Edit(EditAction::Duplicate) "Duplicate lines" CTRL+D;
            Edit(EditAction::MoveUp) "Move lines up" [UP] ALT+ArrowUp;
            Edit(EditAction::MoveDown) "Move lines down" [DOWN] ALT+ArrowDown;
            Edit(EditAction::Format) "Format the file or selection" CTRL_ALT+F ALT_SHIFT+F;
        } {
            Edit(EditAction::Complete) "Complete the word" CONTROL+Space;
            Go(GoAction::Rename) "Rename symbol…" [EDIT] NONE+F2;
            Go(GoAction::Repair) "Fix this line" CTRL+Period;
        }
    }
    "Go" {
        {
            App(AppAction::Palette(Scope::Files)) "Go to file…" [FILE] CTRL+P;
            App(AppAction::Palette(Scope::Symbols)) "Go to symbol…" [SYMBOL] CTRL+T;
            App(AppAction::Palette(Scope::Line)) "Go to line…" CTRL+G;
        } {
            Go(GoAction::Definition) "Go to definition" NONE+F12;
            Go(GoAction::Uses) "Find uses" SHIFT+F12;
            Go(GoAction::Back) "Go back" CTRL+B;
        } {
            Go(GoAction::NextProblem) "Go to the next problem" [ERROR] NONE+F4;
            Go(GoAction::NextInstruction) "Go to the next instruction" [GO] CTRL_SHIFT+G;
        } {
            Go(GoAction::NextTab) "Next file" CONTROL+Tab CTRL+PageDown;
            Go(GoAction::PreviousTab) "Previous file" CONTROL_SHIFT+Tab CTRL+PageUp;
        }
    }
    "Run" {
        {
            Run(RunAction::Run) "Run" [RUN] NONE+F9;
            Run(RunAction::Pause) "Pause" [PAUSE] NONE+F6;
            Run(RunAction::Restart) "Restart" [RELOAD] CTRL+F3;
            Run(RunAction::Rewind) "Rewind to the start" [RESTART] CTRL+F2;
            Run(RunAction::Stop) "Stop" [STOP] SHIFT+F6;
        } {
            Run(RunAction::StepInto) "Step into" [STEP_INTO] NONE+F7;
            Run(RunAction::StepOver) "Step over" [STEP_OVER] NONE+F8;
            Run(RunAction::StepOut) "Step out" [STEP_OUT] CTRL+F8;
            Run(RunAction::StepFrame) "Step one frame" [FRAME_FORWARD] NONE+F11;
            Run(RunAction::StepRasterLine) "Step one raster line" [NEXT_LINE] CTRL+F11;
            Run(RunAction::StepInstruction) "Step one instruction" CTRL+F7;
            Run(RunAction::ToCursor) "Run to the cursor" [RUN_TO_CURSOR] CTRL+F9;
            Run(RunAction::AutoTrace) "Auto trace" [AUTO_TRACE] NONE+F10;
            Run(RunAction::JumpToCursor) "Make this the next instruction";
        } {
            Run(RunAction::BackInto) "Step back" [STEP_BACK] SHIFT+F7;
            Run(RunAction::BackOver) "Step back over" [BACK_OVER] SHIFT+F8;
            Run(RunAction::BackFrame) "Step back one frame" [FRAME_BACK] SHIFT+F11;
            Run(RunAction::BackInstruction) "Step back one instruction" CTRL_SHIFT+F7;
            Run(RunAction::Backwards) "Run backwards" [RUN_BACK] SHIFT+F9;
            Run(RunAction::WorstFrame) "Find the worst frame" [PROFILER];
        } {
            Run(RunAction::ToggleBreakpoint) "Toggle breakpoint" [BREAKPOINT] NONE+F5;
            Run(RunAction::EditBreakpoint) "Edit breakpoint…" SHIFT+F5;
            Run(RunAction::Watch) "Watch the name at the cursor" [WATCH];
            Run(RunAction::ShowInstructions) "Show this line's instructions" [CODE];
        } {
            Run(RunAction::Slower) "Slower" [SPEED] CTRL_ALT+ArrowDown;
            Run(RunAction::Faster) "Faster" CTRL_ALT+ArrowUp;
            App(AppAction::ToggleSound) "Sound on or off" [SOUND] CTRL+M;
        }
    }
    "View" {
        {
            App(AppAction::Palette(Scope::Commands)) "Command palette…" [COMMAND] CTRL_SHIFT+P;
            Go(GoAction::FullScreen) "Full screen" [FULL_SCREEN] ALT+Enter;
            Go(GoAction::Maximise) "Maximise or restore the pane" [MAXIMISE] CTRL_ALT+M;
        } {
            App(AppAction::SwitchTheme) "Switch between light and dark";
            App(AppAction::ToggleListing) "Show or hide cycles and bytes";
            App(AppAction::ZoomIn) "Zoom in" CTRL+Plus CTRL+Equals CTRL_SHIFT+Plus;
            App(AppAction::ZoomOut) "Zoom out" CTRL+Minus;
            App(AppAction::ZoomReset) "Actual size" CTRL+Num0;
            App(AppAction::LargerText) "Larger source text";
            App(AppAction::SmallerText) "Smaller source text";
        } {
            Edit(EditAction::Fold) "Fold" CTRL_SHIFT+OpenBracket CTRL_SHIFT+OpenCurlyBracket;
            Edit(EditAction::Unfold) "Unfold" CTRL_SHIFT+CloseBracket CTRL_SHIFT+CloseCurlyBracket;
            Edit(EditAction::FoldAll) "Fold all";
            Edit(EditAction::UnfoldAll) "Unfold all";
        } {
            Go(GoAction::ResetLayout) "Reset the layout";
        }
    }
    "Help" {
        {
            Go(GoAction::Help) "Help on this word" [SEARCH] NONE+F1;
            App(AppAction::ToggleManual) "Show or hide the manual" [REFERENCE] SHIFT+F1;
            App(AppAction::Tutorial) "Tutorial";
            App(AppAction::ScriptFunctions) "Script functions" [CHECKS];
        } {
            App(AppAction::Shortcuts) "Keys" [KEYBOARD];
            App(AppAction::About) "About Trap15" [INFO];
        }
    }
};

/// In a browser, these take the place of keys that it, or a Chromebook, keeps for itself.
const BROWSER_KEYS: &[(Action, &[KeyboardShortcut])] = &[
    (Action::App(AppAction::Gallery), &[KeyboardShortcut::new(CTRL_ALT, Key::G)]),
    (Action::File(FileAction::New), &[KeyboardShortcut::new(CTRL_ALT, Key::N)]),
    (Action::File(FileAction::Close), &[KeyboardShortcut::new(CTRL_ALT, Key::E)]),
    (Action::App(AppAction::Quit), &[]),
    (Action::App(AppAction::Palette(Scope::Symbols)), &[KeyboardShortcut::new(CTRL, Key::J)]),
    (Action::App(AppAction::Palette(Scope::Commands)), &[KeyboardShortcut::new(CTRL, Key::K)]),
    (Action::Go(GoAction::NextTab), &[KeyboardShortcut::new(CTRL_ALT, Key::PageDown)]),
    (Action::Go(GoAction::PreviousTab), &[KeyboardShortcut::new(CTRL_ALT, Key::PageUp)]),
    (Action::Edit(EditAction::Complete), &[KeyboardShortcut::new(CTRL, Key::I)]),
    (Action::Run(RunAction::Slower), &[KeyboardShortcut::new(CTRL_ALT, Key::J)]),
    (Action::Run(RunAction::Faster), &[KeyboardShortcut::new(CTRL_ALT, Key::K)]),
];

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|menu| menu.groups).copied().flatten()
}

impl Action {
    pub fn entry(self) -> &'static Entry {
        entries().find(|entry| entry.action == self).expect("every action is in a menu")
    }

    /// Its key, or its title if it has none, for a sentence that tells the user what to press.
    pub fn key_name(self, context: &Context) -> String {
        let entry = self.entry();
        Some(entry.shortcut(context))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| entry.title.into())
    }
}

impl Entry {
    pub fn stored_name(&self) -> String {
        format!("{:?}", self.action)
    }

    /// Whether the system, and not this table, decides which keys it has.
    pub fn has_fixed_keys(&self) -> bool {
        matches!(self.action, Action::Edit(EditAction::Cut | EditAction::Copy | EditAction::Paste))
    }

    /// The keys that work on this host, unless the user has chosen others.
    pub fn usual_keys(&self) -> &'static [KeyboardShortcut] {
        if cfg!(target_family = "wasm") { self.browser_keys() } else { self.desktop_keys }
    }

    fn browser_keys(&self) -> &'static [KeyboardShortcut] {
        let replaced = BROWSER_KEYS.iter().find(|(action, _)| *action == self.action);
        replaced.map_or(self.desktop_keys, |(_, keys)| keys)
    }

    /// The first of its keys as the user would write it, or nothing.
    pub fn shortcut(&self, context: &Context) -> String {
        let map = KeyMap::of(context);
        let Some(keys) = map.keys(self).first() else { return String::new() };
        let (text, key) = (context.format_shortcut(keys), keys.logical_key);
        // Punctuation reads better as itself than by its name.
        if key.symbol_or_name().is_ascii() {
            text.replace(key.name(), key.symbol_or_name())
        } else {
            text
        }
    }
}

/// Shows groups of actions as the items of a menu, and returns the one chosen.
pub fn menu_items(
    ui: &mut Ui,
    groups: &[impl AsRef<[Action]>],
    enabled: impl Fn(Action) -> bool,
) -> Option<Action> {
    let mut chosen = None;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in group.as_ref().iter().map(|action| action.entry()) {
            let item =
                widgets::menu_item(entry.icon, entry.title).shortcut_text(entry.shortcut(ui.ctx()));
            if ui.add_enabled(enabled(entry.action), item).accessible_name(entry.title).clicked() {
                chosen = Some(entry.action);
            }
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_keys_and_no_title_are_used_twice() {
        let in_browsers = BROWSER_KEYS.iter().flat_map(|(_, keys)| *keys);
        let keys: Vec<_> = entries().flat_map(Entry::usual_keys).chain(in_browsers).collect();
        for entry in entries() {
            assert_eq!(entries().filter(|other| other.title == entry.title).count(), 1);
            for own in entry.usual_keys() {
                assert_eq!(keys.iter().filter(|keys| **keys == own).count(), 1, "{}", entry.title);
            }
        }
    }

    #[test]
    fn no_command_needs_a_key_that_browsers_or_chromebooks_keep() {
        use Key::*;
        let kept: [(Modifiers, &[Key]); 5] = [
            (CTRL, &[N, T, W, Q, L, F4, PageUp, PageDown, Num1, Num2, Num3, Num4, Num9]),
            (CTRL_SHIFT, &[N, T, W, Q, P, I, J, R]),
            (CTRL_ALT, &[T, Z, ArrowUp, ArrowDown, Comma, Period]),
            (CONTROL, &[Tab, Space]),
            (CONTROL_SHIFT, &[Tab, Space]),
        ];
        let is_kept = |own: &KeyboardShortcut| {
            kept.iter()
                .any(|(held, keys)| *held == own.modifiers && keys.contains(&own.logical_key))
        };
        for entry in entries() {
            assert!(!entry.browser_keys().first().is_some_and(is_kept), "{}", entry.title);
        }
    }
}
