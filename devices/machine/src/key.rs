//! The keys of a PC keyboard. Each machine maps them to its own.

macro_rules! keys {
    ($($key:ident $name:literal $($character:literal)?,)*) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize,
        )]
        pub enum Key {
            $($key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            /// The key's name on the command line and in scripts.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $name,)*
                }
            }

            /// What the key types, unshifted, on a US keyboard.
            pub fn character(self) -> Option<char> {
                match self {
                    $($(Self::$key => Some($character),)?)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    A "a" 'a',
    B "b" 'b',
    C "c" 'c',
    D "d" 'd',
    E "e" 'e',
    F "f" 'f',
    G "g" 'g',
    H "h" 'h',
    I "i" 'i',
    J "j" 'j',
    K "k" 'k',
    L "l" 'l',
    M "m" 'm',
    N "n" 'n',
    O "o" 'o',
    P "p" 'p',
    Q "q" 'q',
    R "r" 'r',
    S "s" 's',
    T "t" 't',
    U "u" 'u',
    V "v" 'v',
    W "w" 'w',
    X "x" 'x',
    Y "y" 'y',
    Z "z" 'z',
    Digit0 "0" '0',
    Digit1 "1" '1',
    Digit2 "2" '2',
    Digit3 "3" '3',
    Digit4 "4" '4',
    Digit5 "5" '5',
    Digit6 "6" '6',
    Digit7 "7" '7',
    Digit8 "8" '8',
    Digit9 "9" '9',
    F1 "f1",
    F2 "f2",
    F3 "f3",
    F4 "f4",
    F5 "f5",
    F6 "f6",
    F7 "f7",
    F8 "f8",
    F9 "f9",
    F10 "f10",
    F11 "f11",
    F12 "f12",
    Left "left",
    Right "right",
    Up "up",
    Down "down",
    Home "home",
    End "end",
    Insert "insert",
    Delete "delete",
    Pause "pause",
    PageUp "page-up",
    PageDown "page-down",
    Space "space" ' ',
    Enter "enter" '\r',
    Tab "tab" '\t',
    Backspace "backspace" '\x08',
    Escape "escape" '\x1B',
    CapsLock "caps-lock",
    NumLock "num-lock",
    ScrollLock "scroll-lock",
    LeftShift "shift",
    RightShift "right-shift",
    LeftControl "control",
    RightControl "right-control",
    LeftAlt "alt",
    RightAlt "right-alt",
    LeftSuper "super",
    RightSuper "right-super",
    Minus "minus" '-',
    Equals "equals" '=',
    Comma "comma" ',',
    Period "period" '.',
    Slash "slash" '/',
    Backslash "backslash" '\\',
    Semicolon "semicolon" ';',
    Quote "quote" '\'',
    Backtick "backtick" '`',
    OpenBracket "open-bracket" '[',
    CloseBracket "close-bracket" ']',
    Keypad0 "keypad-0" '0',
    Keypad1 "keypad-1" '1',
    Keypad2 "keypad-2" '2',
    Keypad3 "keypad-3" '3',
    Keypad4 "keypad-4" '4',
    Keypad5 "keypad-5" '5',
    Keypad6 "keypad-6" '6',
    Keypad7 "keypad-7" '7',
    Keypad8 "keypad-8" '8',
    Keypad9 "keypad-9" '9',
    KeypadAdd "keypad-add" '+',
    KeypadSubtract "keypad-subtract" '-',
    KeypadMultiply "keypad-multiply" '*',
    KeypadDivide "keypad-divide" '/',
    KeypadPoint "keypad-point" '.',
    KeypadEnter "keypad-enter" '\r',
}

impl Key {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name))
    }
}
