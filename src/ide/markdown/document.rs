//! Markdown as a flat list of blocks, so that they can be searched, scrolled to and skipped.

use std::collections::HashMap;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::ide::theme::icon;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_struck: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

pub type Text = Vec<Span>;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Heading {
        level: u8,
        text: Text,
        anchor: String,
    },
    Paragraph(Text),
    Picture {
        name: String,
        caption: String,
    },
    /// `language` and `file_name` are the words after the opening fence, and may be empty.
    Code {
        language: String,
        file_name: String,
        text: String,
    },
    /// The first row holds the headings.
    Table {
        alignments: Vec<Alignment>,
        rows: Vec<Vec<Text>>,
    },
    Rule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub content: Content,
    /// How many lists it is in.
    pub depth: usize,
    pub is_quoted: bool,
    /// The bullet or number of the item that it begins.
    pub marker: Option<String>,
}

pub fn plain(text: &[Span]) -> String {
    text.iter().map(|span| &*span.text).collect()
}

impl Block {
    /// What follows the `#` of a link to it, if it is a heading.
    pub fn anchor(&self) -> Option<&str> {
        if let Content::Heading { anchor, .. } = &self.content { Some(anchor) } else { None }
    }

    pub fn spans_mut(&mut self) -> Vec<&mut Span> {
        match &mut self.content {
            Content::Heading { text, .. } | Content::Paragraph(text) => text.iter_mut().collect(),
            Content::Table { rows, .. } => rows.iter_mut().flatten().flatten().collect(),
            Content::Picture { .. } | Content::Code { .. } | Content::Rule => Vec::new(),
        }
    }

    /// Its words, a paragraph or a table's row at a time.
    pub fn passages(&self) -> Vec<String> {
        match &self.content {
            Content::Heading { text, .. } | Content::Paragraph(text) => vec![plain(text)],
            Content::Code { text, .. } => vec![text.clone()],
            Content::Table { rows, .. } => {
                let cells = |row: &Vec<Text>| row.iter().map(|it| plain(it)).collect::<Vec<_>>();
                rows.iter().map(|row| cells(row).join(": ")).collect()
            }
            Content::Picture { .. } | Content::Rule => Vec::new(),
        }
    }
}

pub fn parse(markdown: &str) -> Vec<Block> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut reader = Reader::default();
    for event in Parser::new_ext(markdown.trim_start_matches('\u{FEFF}'), options) {
        reader.read(event);
    }
    reader.blocks
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    /// The text of the block being read.
    text: Text,
    /// The looks that open tags give to text, the innermost last.
    looks: Vec<Span>,
    /// For each open list, the number of its next item if it has numbers.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    quotes: usize,
    /// A block whose parts are being read.
    open: Option<Content>,
    in_html_comment: bool,
    /// How often each anchor has been given.
    anchors: HashMap<String, usize>,
}

impl Reader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) => self.write(&text),
            Event::Code(text) => {
                self.text.push(Span { text: text.into_string(), is_code: true, ..self.look() });
            }
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak => self.write(" "),
            Event::HardBreak => self.write("\n"),
            Event::Rule => {
                self.end_paragraph();
                self.add(Content::Rule);
            }
            Event::TaskListMarker(is_done) => {
                self.marker = Some(if is_done { icon::TICK } else { "□" }.into());
            }
            _ => {}
        }
    }

    fn look(&self) -> Span {
        self.looks.last().cloned().unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        self.text.push(Span { text: text.into(), ..self.look() });
    }

    /// HTML is not drawn. It is shown as it was written, since `<ea>` is more likely to be meant
    /// than a tag.
    fn html(&mut self, html: &str) {
        if self.in_html_comment || html.trim_start().starts_with("<!--") {
            self.in_html_comment = !html.contains("-->");
        } else if matches!(html, "<br>" | "<br/>" | "<br />") {
            self.write("\n");
        } else {
            self.write(html);
        }
    }

    fn add(&mut self, content: Content) {
        let (depth, is_quoted) = (self.lists.len(), self.quotes > 0);
        self.blocks.push(Block { content, depth, is_quoted, marker: self.marker.take() });
    }

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.text);
        if text.iter().any(|span| !span.text.trim().is_empty()) {
            self.add(Content::Paragraph(text));
        }
    }

    fn start(&mut self, tag: Tag) {
        let look = self.look();
        match tag {
            Tag::Emphasis => self.looks.push(Span { is_italic: true, ..look }),
            Tag::Strong => self.looks.push(Span { is_bold: true, ..look }),
            Tag::Strikethrough => self.looks.push(Span { is_struck: true, ..look }),
            Tag::Link { dest_url, .. } => {
                self.looks.push(Span { link: Some(dest_url.into_string()), ..look });
            }
            Tag::TableHead | Tag::TableRow => {
                if let Some(Content::Table { rows, .. }) = &mut self.open {
                    rows.push(Vec::new());
                }
            }
            // In a table or a heading, a picture is only its caption.
            Tag::TableCell | Tag::Image { .. } if self.open.is_some() => {}
            _ => {
                self.end_paragraph();
                self.start_block(tag);
            }
        }
    }

    fn start_block(&mut self, tag: Tag) {
        self.open = match tag {
            Tag::Heading { level, .. } => Some(Content::Heading {
                level: level as u8,
                text: Text::new(),
                anchor: String::new(),
            }),
            Tag::Image { dest_url, .. } => {
                Some(Content::Picture { name: dest_url.into_string(), caption: String::new() })
            }
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                let mut words = info.split_whitespace().map(String::from);
                let [language, file_name] = [(); 2].map(|()| words.next().unwrap_or_default());
                Some(Content::Code { language, file_name, text: String::new() })
            }
            Tag::Table(alignments) => Some(Content::Table { alignments, rows: Vec::new() }),
            Tag::BlockQuote(_) => return self.quotes += 1,
            Tag::List(first) => return self.lists.push(first),
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, next.saturating_add(1)));
                return self.marker = Some(number.map_or("•".into(), |it| format!("{it}.")));
            }
            _ => None,
        };
    }

    fn end(&mut self, tag: TagEnd) {
        match (tag, &mut self.open) {
            (TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link, _) => {
                self.looks.pop();
            }
            (TagEnd::TableCell, Some(Content::Table { rows, .. })) => {
                let cell = std::mem::take(&mut self.text);
                if let Some(row) = rows.last_mut() {
                    row.push(cell);
                }
            }
            (TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table, _)
            | (TagEnd::Image, Some(Content::Picture { .. })) => self.end_block(),
            (_, Some(_)) => {}
            (_, None) => {
                self.end_paragraph();
                match tag {
                    TagEnd::BlockQuote(_) => self.quotes -= 1,
                    TagEnd::List(_) => drop(self.lists.pop()),
                    _ => {}
                }
            }
        }
    }

    fn end_block(&mut self) {
        let Some(mut content) = self.open.take() else { return };
        let read = std::mem::take(&mut self.text);
        match &mut content {
            Content::Heading { text, anchor, .. } => (*anchor, *text) = (self.anchor(&read), read),
            Content::Picture { caption: text, .. } | Content::Code { text, .. } => {
                *text = plain(&read);
            }
            _ => {}
        }
        self.add(content);
    }

    /// As GitHub makes them, so that a page's links work in both places.
    fn anchor(&mut self, heading: &[Span]) -> String {
        let is_kept = |it: char| it.is_alphanumeric() || matches!(it, ' ' | '-' | '_');
        let anchor = plain(heading).to_lowercase().replace(|it| !is_kept(it), "").replace(' ', "-");
        let uses = self.anchors.entry(anchor.clone()).or_default();
        *uses += 1;
        if *uses == 1 { anchor } else { format!("{anchor}-{}", *uses - 1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(markdown: &str) -> Vec<String> {
        let describe = |block: &Block| {
            let marker = block.marker.as_deref().unwrap_or("");
            format!("{}{marker}{}", "  ".repeat(block.depth), block.passages().join("/"))
        };
        parse(markdown).iter().map(describe).collect()
    }

    #[test]
    fn lists_keep_their_numbers_depth_and_code() {
        let markdown = "3. one\n   - inner\n4. two\n\n   ```asm\n   rts\n   ```\n\nafter";
        assert_eq!(outline(markdown), ["  3.one", "    •inner", "  4.two", "  rts\n", "after"]);
    }

    #[test]
    fn a_table_has_a_passage_for_each_row() {
        assert_eq!(outline("| a | b |\n|-|-|\n| `1` | ![two](x.png) |"), ["a: b/1: two"]);
    }

    #[test]
    fn html_is_text_but_its_comments_are_hidden() {
        assert_eq!(outline("MOVE <ea>,Dn\n\n<!-- the\nanswer -->\n\nend"), ["MOVE <ea>,Dn", "end"]);
    }

    #[test]
    fn headings_get_githubs_anchors() {
        let blocks = parse("# `TRAP #15` tasks\n# Files\n# Files");
        let anchors = blocks.iter().filter_map(Block::anchor);
        assert_eq!(anchors.collect::<Vec<_>>(), ["trap-15-tasks", "files", "files-1"]);
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        assert_eq!(outline(&(">".repeat(50_000) + " deep")), ["deep"]);
    }
}
