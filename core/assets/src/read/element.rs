//! One tree for Tiled's XML and JSON files, which hold the same things.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use serde_json::Value;

const DEEPEST: usize = 64;
const LARGEST_FILE: usize = 24 << 20;

/// With the names that the XML has.
#[derive(Clone, Debug, Default)]
pub struct Element {
    pub name: String,
    attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn read(file: &[u8]) -> Result<Self> {
        ensure!(file.len() <= LARGEST_FILE, "it is over the limit of {} MB", LARGEST_FILE >> 20);
        let text = String::from_utf8_lossy(file);
        match text.trim_start_matches('\u{FEFF}').trim_start() {
            json if json.starts_with('{') => {
                Ok(Self::from_json("map", &serde_json::from_str(json)?))
            }
            xml => Self::from_xml(xml),
        }
    }

    fn from_xml(text: &str) -> Result<Self> {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(text), Vec::<Self>::new());
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event()? {
                Event::Start(_) if open.len() == DEEPEST => bail!("it is nested too deeply"),
                Event::Start(tag) => open.push(Self::from_tag(&tag)?),
                Event::Text(text) => {
                    if let Some(element) = open.last_mut() {
                        element.text += &String::from_utf8_lossy(&text);
                    }
                }
                Event::End(_) => {
                    let closed = open.pop().context("it closes a tag that is not open")?;
                    let Some(parent) = open.last_mut() else { return Ok(closed) };
                    parent.children.push(closed);
                }
                Event::Eof => bail!("it is not a whole Tiled file"),
                _ => {}
            }
        }
    }

    fn from_tag(tag: &BytesStart) -> Result<Self> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut element = Self { name: text(tag.name().as_ref()), ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned();
            element.attributes.insert(text(attribute.key.as_ref()), value);
        }
        Ok(element)
    }

    fn from_json(name: &str, value: &Value) -> Self {
        let mut element = Self { name: name.into(), ..Self::default() };
        for (key, value) in value.as_object().into_iter().flatten() {
            match (key.as_str(), value) {
                ("data", Value::String(text)) => element.text = text.clone(),
                ("data", Value::Array(_)) => {
                    element.text = value.to_string().replace(['[', ']'], "")
                }
                (_, Value::Array(items)) => element.children.extend(items.iter().map(|item| {
                    let name = match item["type"].as_str().filter(|_| key == "layers") {
                        Some("tilelayer") => "layer",
                        Some(kind) => kind,
                        None => key.trim_end_matches('s'),
                    };
                    Self::from_json(name, item)
                })),
                (_, Value::String(text)) => {
                    _ = element.attributes.insert(key.clone(), text.clone())
                }
                (_, Value::Bool(is_on)) => {
                    element.attributes.insert(key.clone(), u8::from(*is_on).to_string());
                }
                _ => _ = element.attributes.insert(key.clone(), value.to_string()),
            }
        }
        element
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.get(key).map(String::as_str)
    }

    /// 0 if it is left out.
    pub fn number<T: FromStr + Default>(&self, key: &str) -> Result<T> {
        let Some(text) = self.get(key) else { return Ok(T::default()) };
        text.parse().ok().with_context(|| format!("its `{key}` is not a number that it can be"))
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }
}
