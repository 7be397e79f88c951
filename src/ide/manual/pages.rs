//! The pages of `docs/`, which are built into the program, and the search through them.

use std::sync::LazyLock;

use crate::ide::markdown::Passage;
use crate::ide::markdown::document::{self, Block, Content, plain};

/// The name and content of each page and small picture. `build.rs` makes the list.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/manual.rs"));

/// Its tables say which pages there are for users, and in what order.
const README: &str = include_str!("../../../README.md");
const USERS_TABLE: &str = "For users";

pub const TUTORIAL: &str = "tutorial.md";
pub const SCRIPT_FUNCTIONS: &str = "checks.md";

/// How many characters of a passage a search shows before the word that it found.
const EXCERPT_LEAD: usize = 24;

pub struct Page {
    pub name: &'static str,
    pub title: String,
    pub blocks: Vec<Block>,
}

/// Pages that belong together.
pub struct Chapter {
    pub title: String,
    pub pages: Vec<&'static Page>,
}

/// A passage that has every word of a query.
pub struct Hit {
    pub page: &'static Page,
    /// The heading above it.
    pub section: String,
    pub passage: Passage,
    pub excerpt: String,
}

pub fn file(name: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(own, _)| *own == name).map(|(_, content)| *content)
}

fn pages() -> &'static [Page] {
    static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let texts = FILES.iter().filter(|(name, _)| name.ends_with(".md"));
        texts.map(|(name, text)| Page::read(name, &String::from_utf8_lossy(text))).collect()
    });
    &PAGES
}

/// The name among [`FILES`] that a link would lead to, and its anchor.
fn split_link(link: &str) -> (&str, &str) {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    (path.trim_start_matches("../").trim_start_matches("docs/"), anchor)
}

/// The page that a link leads to, and the anchor within it, which may be empty.
pub fn resolve(link: &str) -> Option<(&'static Page, &str)> {
    let (name, anchor) = split_link(link);
    Some((pages().iter().find(|page| page.name == name)?, anchor))
}

impl Page {
    /// Leaves out the pictures, and the links to files, that are not built in.
    fn read(name: &'static str, markdown: &str) -> Self {
        let mut blocks = document::parse(markdown);
        blocks.retain(
            |it| !matches!(&it.content, Content::Picture { name, .. } if file(name).is_none()),
        );
        for span in blocks.iter_mut().flat_map(Block::spans_mut) {
            span.link.take_if(|link| {
                let (path, _) = split_link(link);
                !path.is_empty() && !path.contains("://") && file(path).is_none()
            });
        }
        let title = blocks.first().and_then(|first| first.passages().pop()).unwrap_or(name.into());
        Self { name, title, blocks }
    }
}

/// The users' pages as the README lists them, and then those that it does not list at all.
pub fn contents() -> &'static [Chapter] {
    static CONTENTS: LazyLock<Vec<Chapter>> = LazyLock::new(|| {
        let (mut chapters, mut unlisted) = (Vec::new(), Vec::from_iter(pages()));
        for block in document::parse(README) {
            let Content::Table { rows, .. } = block.content else { continue };
            let heading = rows.first().and_then(|row| row.first());
            let is_for_users = heading.is_some_and(|cell| plain(cell) == USERS_TABLE);
            for row in rows.iter().skip(1) {
                let [links, about] = &row[..] else { continue };
                let linked = links.iter().filter_map(|span| resolve(span.link.as_ref()?));
                let mut pages: Vec<_> = linked.map(|(page, _)| page).collect();
                pages.dedup_by_key(|page| page.name);
                unlisted.retain(|page| pages.iter().all(|listed| listed.name != page.name));
                chapters.extend(is_for_users.then(|| Chapter { title: plain(about), pages }));
            }
        }
        chapters.push(Chapter { title: "More".into(), pages: unlisted });
        chapters.retain(|chapter| !chapter.pages.is_empty());
        chapters
    });
    &CONTENTS
}

/// The best passage of each section that has every word of `query`: headings first, then passages
/// that begin with the query, as the row that defines a function does.
pub fn search(query: &str) -> Vec<Hit> {
    let query = query.trim().to_lowercase();
    let mut hits: Vec<(u8, Hit)> = Vec::new();
    for page in contents().iter().flat_map(|chapter| &chapter.pages) {
        let (mut section, mut section_start) = (String::new(), hits.len());
        for (index, block) in page.blocks.iter().enumerate() {
            let is_heading = matches!(block.content, Content::Heading { .. });
            for (row, text) in block.passages().into_iter().enumerate() {
                if is_heading {
                    (section, section_start) = (text.clone(), hits.len());
                }
                let lower = text.to_lowercase();
                let Some(first) = first_match(&lower, &query) else { continue };
                let rank = match () {
                    () if lower.starts_with(&format!("{query}(")) => 0,
                    () if is_heading => 1,
                    () if lower.starts_with(&query) => 2,
                    () if lower.contains(&query) => 3,
                    () => 4,
                };
                if hits.get(section_start).is_none_or(|(best, _)| rank < *best) {
                    hits.truncate(section_start);
                    let passage = Passage { block: index, row };
                    let excerpt = excerpt(&text, lower[..first].chars().count());
                    hits.push((rank, Hit { page, section: section.clone(), passage, excerpt }));
                }
            }
        }
    }
    hits.sort_by_key(|(rank, _)| *rank);
    hits.into_iter().map(|(_, hit)| hit).collect()
}

/// Where the first word of `query` is, if `text` has them all.
fn first_match(text: &str, query: &str) -> Option<usize> {
    let places: Option<Vec<_>> = query.split_whitespace().map(|word| text.find(word)).collect();
    places?.first().copied()
}

/// `text` on one line, from a little before its character `at`.
fn excerpt(text: &str, at: usize) -> String {
    let skipped = at.saturating_sub(EXCERPT_LEAD);
    let rest: String = text.chars().skip(skipped).take(200).collect();
    let words: Vec<_> = rest.split_whitespace().collect();
    format!("{}{}", if skipped > 0 { "…" } else { "" }, words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_to_a_page_or_a_heading_leads_somewhere() {
        for (name, text) in FILES.iter().filter(|(name, _)| name.ends_with(".md")) {
            let mut blocks = document::parse(&String::from_utf8_lossy(text));
            let links =
                blocks.iter_mut().flat_map(Block::spans_mut).filter_map(|it| it.link.take());
            for link in links {
                let link = if link.starts_with('#') { format!("{name}{link}") } else { link };
                let is_outside = link.contains("://") || link.starts_with("../");
                if is_outside || !link.contains(".md") {
                    continue;
                }
                let (page, anchor) = resolve(&link).unwrap_or_else(|| panic!("{name}: {link}"));
                let has_anchor = page.blocks.iter().any(|block| block.anchor() == Some(anchor));
                assert!(anchor.is_empty() || has_anchor, "{name}: {link}");
            }
        }
    }

    #[test]
    fn the_contents_have_the_users_pages_and_not_the_developers() {
        let listed = |name| contents().iter().flat_map(|it| &it.pages).any(|it| it.name == name);
        assert!(listed(TUTORIAL) && listed(SCRIPT_FUNCTIONS) && !listed("architecture.md"));
    }

    #[test]
    fn a_script_function_is_found_at_its_definition() {
        let hits = search("expect_picture");
        assert_eq!(hits[0].page.name, SCRIPT_FUNCTIONS);
        assert!(hits[0].excerpt.starts_with("expect_picture("), "{}", hits[0].excerpt);
    }
}
