//! The encodings that a project can choose for its text files that are not Unicode.

use encoding_rs::{Encoding, WINDOWS_1252};
use serde::{Deserialize, Serialize};

/// Those offered in a list. A project file may name any other that browsers know.
const USUAL_LABELS: [&str; 20] = [
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1256",
    "windows-1257",
    "windows-1258",
    "windows-874",
    "iso-8859-2",
    "iso-8859-15",
    "koi8-r",
    "ibm866",
    "macintosh",
    "shift_jis",
    "euc-jp",
    "euc-kr",
    "gbk",
    "big5",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct LegacyEncoding(&'static Encoding);

impl Default for LegacyEncoding {
    fn default() -> Self {
        Self(WINDOWS_1252)
    }
}

impl LegacyEncoding {
    pub fn all() -> impl Iterator<Item = Self> {
        USUAL_LABELS.into_iter().filter_map(Self::for_label)
    }

    /// From a name such as `windows-1250`, `latin2` or `Shift_JIS`. With `utf-8`, a file that is not
    /// Unicode is an error.
    pub fn for_label(label: &str) -> Option<Self> {
        Encoding::for_label(label.as_bytes()).filter(|it| it.is_ascii_compatible()).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0.name()
    }

    pub fn encoding(self) -> &'static Encoding {
        self.0
    }
}

impl TryFrom<String> for LegacyEncoding {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        Self::for_label(&label).ok_or_else(|| {
            format!("`{label}` is not an encoding such as windows-1250 or shift_jis")
        })
    }
}

impl From<LegacyEncoding> for String {
    fn from(encoding: LegacyEncoding) -> Self {
        encoding.name().to_owned()
    }
}
