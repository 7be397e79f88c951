//! A project after the `#` of a link, which a browser does not send to the server.
//!
//! That part is a query string. `project` holds a ZIP in URL-safe Base64, or `zip` gives the address
//! of one. `main` names the file to open, and `settings` holds a [`Settings`] as JSON. Links outlive
//! releases, so keys may be added but not changed.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use trap15_project::Settings;

use crate::Bundle;

/// In characters. Firefox takes no address of over a million.
const MAX_LENGTH: usize = 500_000;

#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    pub content: LinkContent,
    pub main: Option<String>,
    /// What was chosen outside `trap15.toml`. It names no file, and so grants nothing.
    pub settings: Settings,
}

#[derive(Debug, PartialEq, Eq)]
pub enum LinkContent {
    Project(Bundle),
    /// The address of a ZIP, from the site's own.
    Zip(String),
}

#[derive(Debug, thiserror::Error)]
#[error("the project needs a link of {0} characters, and the limit is {MAX_LENGTH}")]
pub struct LinkTooLong(usize);

impl Link {
    /// The whole link, to the site at the address `site`. It may fail with [`LinkTooLong`].
    pub fn to_url(&self, site: &str) -> Result<String> {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.main.iter().map(|main| ("main", main)));
        if self.settings != Settings::default() {
            query.append_pair("settings", &serde_json::to_string(&self.settings)?);
        }
        match &self.content {
            LinkContent::Project(bundle) => {
                query.append_pair("project", &BASE64_URL_SAFE_NO_PAD.encode(bundle.to_zip()?))
            }
            LinkContent::Zip(address) => query.append_pair("zip", address),
        };
        let site = site.split_once('#').map_or(site, |(site, _)| site);
        let url = format!("{site}#{}", query.finish());
        ensure!(url.len() <= MAX_LENGTH, LinkTooLong(url.len()));
        Ok(url)
    }

    /// Reads what follows the `#`. That is `None` if it is not about a project.
    pub fn parse(fragment: &str) -> Result<Option<Self>> {
        const DAMAGED: &str = "it is damaged, or was cut short on its way";
        let value = |key: &str| {
            let mut pairs = form_urlencoded::parse(fragment.as_bytes());
            pairs.find(|(own, _)| own == key).map(|(_, value)| value.into_owned())
        };
        let content = match (value("project"), value("zip")) {
            (Some(text), _) => {
                let zip = BASE64_URL_SAFE_NO_PAD.decode(text).ok().context(DAMAGED)?;
                LinkContent::Project(Bundle::from_zip("shared", &zip)?)
            }
            (None, Some(address)) => LinkContent::Zip(address),
            (None, None) => return Ok(None),
        };
        let settings = value("settings").map(|json| serde_json::from_str::<Settings>(&json));
        let settings = settings.transpose().context("its settings cannot be read")?;
        let settings = settings.unwrap_or_default();
        ensure!(settings.named_paths().is_empty(), "its settings may not name files");
        Ok(Some(Self { content, main: value("main"), settings }))
    }
}
