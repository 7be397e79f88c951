//! What the web pages of results have in common.

use super::plain;

const STYLE: &str = "
:root { color-scheme: light dark; }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .4rem .6rem; border-bottom: 1px solid #8884; }
pre { font: 13px/1.35 ui-monospace, monospace; margin: .3rem 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; }
.total { font-size: 1.5rem; font-weight: 600; }
.good { color: light-dark(#17692f, #6fd58a); }
.part { color: light-dark(#8a5a00, #f0c05a); }
.bad { color: light-dark(#b3261e, #ff8a80); }
.quiet { opacity: .7; }
.pair { table-layout: fixed; }
@media print { body { max-width: none; margin: 0; } pre { font-size: 8pt; } }
";

pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(plain(text)).into_owned()
}

/// Escaped, and joined by line ends.
pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| escape(line.as_ref())).collect::<Vec<_>>().join("\n")
}

/// A line of a source with its tabs as spaces, since [`escape`] spells out control characters.
pub fn without_tabs(line: &str) -> String {
    let (mut spaced, mut column) = (String::new(), 0);
    for character in line.chars() {
        let (shown, count) = if character == '\t' { (' ', 8 - column % 8) } else { (character, 1) };
        spaced.extend(std::iter::repeat_n(shown, count));
        column += count;
    }
    spaced
}

/// `body` is HTML. The page's policy lets it run and fetch nothing.
pub fn page(title: &str, body: &str) -> String {
    let title = escape(title);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{body}\n</body>\n</html>\n"
    )
}
