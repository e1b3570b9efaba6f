//! What every experiment returns: values, tables, plots and images, as plain data.

mod column;
mod experiment;
mod layer;
mod look_up;
mod path;
mod plot;
mod value;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use column::{Bins, Column, Paint, Series};
pub use experiment::{Experiment, Parameter, Refusal};
pub use layer::{Color, Dash, Layer, MarkKind, Marker};
pub use path::{Step, ValuePath};
pub use plot::{Axis, Legend, Plot, Scale, Viewpoint};
pub use value::{Value, Values};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Findings {
    pub values: Values,
    pub tables: IndexMap<String, Table>,
    pub plots: IndexMap<String, Plot>,
    /// Pictures that a command drew itself. The runner fills these from the files the command names.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub images: IndexMap<String, Image>,
}

impl Findings {
    pub fn value(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.values.insert(name.into(), value.into());
        self
    }

    pub fn table(mut self, name: impl Into<String>, table: Table) -> Self {
        self.tables.insert(name.into(), table);
        self
    }

    pub fn plot(mut self, name: impl Into<String>, plot: Plot) -> Self {
        self.plots.insert(name.into(), plot);
        self
    }
}

/// Column heads may hold `$math$`; cells are numbers, plain text or null.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new<S: Into<String>>(
        columns: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }
}

/// The column that `name` means: the one so spelt or else, if there is only one, the one that differs just in case.
pub fn column_named(heads: &[String], name: &str) -> Option<usize> {
    let in_any_case = || heads.iter().positions(|head| head.to_lowercase() == name.to_lowercase()).exactly_one().ok();
    heads.iter().position(|head| head == name).or_else(in_any_case)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub format: ImageFormat,
    pub bytes: Vec<u8>,
}

impl Image {
    /// Its own width and height, in px.
    pub fn size(&self) -> Option<(f64, f64)> {
        let (width, height) = match parse_svg(&self.bytes) {
            Some(svg) => {
                let root = svg.root_element();
                let length = |name| root.attribute(name)?.trim_end_matches(char::is_alphabetic).parse::<f64>().ok();
                let corners =
                    root.attribute("viewBox").unwrap_or_default().split([' ', ',']).flat_map(str::parse::<f64>);
                length("width").zip(length("height")).or(corners.skip(2).collect_tuple())?
            }
            None => imagesize::blob_size(&self.bytes).map(|size| (size.width as f64, size.height as f64)).ok()?,
        };
        (width.is_normal() && height.is_normal()).then_some((width.abs(), height.abs()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageFormat {
    Svg,
    Png,
    Jpeg,
    Gif,
    Webp,
}

pub fn parse_svg(bytes: &[u8]) -> Option<roxmltree::Document<'_>> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(std::str::from_utf8(bytes).ok()?, options).ok()?;
    xml.root_element().has_tag_name("svg").then_some(xml)
}

impl ImageFormat {
    /// The format of a file, judged by its content.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match imagesize::image_type(bytes) {
            Ok(imagesize::ImageType::Png) => Some(Self::Png),
            Ok(imagesize::ImageType::Jpeg) => Some(Self::Jpeg),
            Ok(imagesize::ImageType::Gif) => Some(Self::Gif),
            Ok(imagesize::ImageType::Webp) => Some(Self::Webp),
            _ => parse_svg(bytes).map(|_| Self::Svg),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Gif => "gif",
            Self::Webp => "webp",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Svg => "image/svg+xml",
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::Webp => "image/webp",
        }
    }
}
