//! What a cell shows, and which of the forms that a kernel offers is taken.

use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::cache::Key;
use crate::findings::{ImageFormat, Value, Values, parse_svg};
use crate::project::ControlKind;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Output {
    Text(Channel, String),
    Markdown(String),
    /// It is read into our own nodes, and never passed on.
    Html(String),
    /// `data` is an SVG's text, and base64 for any other format. `width` is in CSS pixels.
    Picture {
        format: ImageFormat,
        data: String,
        width: Option<f64>,
    },
    /// Something that cannot be shown without JavaScript.
    Unshown,
    /// A script or a style sheet, which has no place of its own on the page.
    Script,
    /// Stands for a widget, by its id, until its frames have been computed.
    Widget(String),
    Moving(Arc<Movement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Printed,
    Warnings,
    /// The value of the last expression, or something displayed.
    Value,
    Exception,
}

/// Outputs at every setting of some controls, of which the last moves fastest.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Movement {
    /// A hash of the frames.
    pub key: Key,
    pub dials: Vec<Dial>,
    pub frames: Vec<Frame>,
}

/// A control, as the cache holds it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dial {
    pub name: String,
    pub label: String,
    pub kind: ControlKind,
    /// Each value, and what to show in its place.
    pub stops: Vec<(Value, Option<String>)>,
    pub printed: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Frame {
    pub outputs: Vec<Output>,
    pub values: Values,
    /// The exception that the code raised at this setting.
    pub refusal: Option<String>,
}

/// By their bytes, so that NaN equals itself.
impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        Key::of("frame", self) == Key::of("frame", other)
    }
}

impl Movement {
    pub(super) fn new(dials: Vec<Dial>, frames: Vec<Frame>) -> Self {
        let keys: Vec<Key> = frames.iter().map(|frame| Key::of("frame", frame)).collect();
        Self { key: Key::of("movement", &(&dials, keys)), dials, frames }
    }

    pub fn printed(&self) -> &Frame {
        &self.frames[self.dials.iter().fold(0, |index, dial| index * dial.stops.len() + dial.printed)]
    }

    /// The stop of each of `dials` in one frame.
    pub fn stops(dials: &[Dial], mut frame: usize) -> Vec<usize> {
        let mut stops = vec![0; dials.len()];
        for (stop, dial) in stops.iter_mut().zip(dials).rev() {
            (*stop, frame) = (frame % dial.stops.len(), frame / dial.stops.len());
        }
        stops
    }
}

/// A notebook stores text as one string, or as a list of lines.
pub fn joined(text: &Json) -> String {
    match text {
        Json::Array(lines) => lines.iter().filter_map(Json::as_str).collect(),
        _ => text.as_str().unwrap_or_default().to_owned(),
    }
}

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("the pattern is valid")
}

/// What matplotlib's calls return, which nobody means to show.
static PLOT_HANDLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)^(?:array)?[\[(\s]*(?:<(?:matplotlib|mpl_toolkits|seaborn)\.|<Axes|<\w+ object of \d+ artists>|Text\([-\d.e]+, [-\d.e]+, '|<Figure size)",
        r"|<BarContainer object of \d+ artists>\)$|<a list of \d+ \w+ objects>\)$",
    ))
});

/// Python's description of an object that has none.
static BARE_OBJECT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^<[\w.]+ (?:object|at 0x\w+|object at 0x\w+)>$"));

/// HTML that starts with a table, after its wrappers.
static TABLE_FIRST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^(?:\s|<div[^>]*>|<style.*?</style>|<small>[^<]*</small>)*<table"));

const PICTURES: [ImageFormat; 5] =
    [ImageFormat::Svg, ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Webp];

pub fn has_kind(bundle: &Json, part: &str) -> bool {
    bundle.as_object().is_some_and(|forms| forms.keys().any(|kind| kind.contains(part)))
}

/// The best form in a bundle of them, if there is anything to show.
pub fn choose(bundle: &Json, metadata: &Json) -> Option<Output> {
    if let Some(id) = bundle["application/vnd.jupyter.widget-view+json"]["model_id"].as_str() {
        return Some(Output::Widget(id.to_owned()));
    }
    let form = |kind: &str| bundle.get(kind).map(joined);
    let [html, markdown, latex] = ["text/html", "text/markdown", "text/latex"].map(form);
    let plain = form("text/plain").filter(|text| !text.trim().is_empty());
    let is_described = plain.as_ref().is_some_and(|text| !BARE_OBJECT.is_match(text));
    let has_script = html.as_ref().is_some_and(|html| html.contains("<script"));
    // R offers every vector in all these forms, and its users know the plain one.
    let is_r_value = html.is_some() && markdown.is_some() && latex.is_some() && is_described;
    let picture = || PICTURES.into_iter().find_map(|format| picture(format, bundle, metadata));
    Some(match (html, markdown, latex) {
        (Some(html), ..) if TABLE_FIRST.is_match(&html) && !has_script => Output::Html(html),
        _ if is_r_value => Output::Text(Channel::Value, plain?),
        (_, Some(markdown), _) => Output::Markdown(markdown),
        (_, _, Some(latex)) => Output::Markdown(displayed(&latex)),
        _ if let Some(picture) = picture() => picture,
        (Some(html), ..) if !is_described && !has_script => Output::Html(html),
        _ if plain.as_ref().is_some_and(|text| PLOT_HANDLE.is_match(text)) && !has_script => return None,
        (Some(html), ..) if !is_described && ["<div", "<canvas"].iter().any(|tag| html.contains(tag)) => {
            Output::Unshown
        }
        _ if !is_described && has_kind(bundle, "application/vnd.") => Output::Unshown,
        _ if !is_described && (has_script || has_kind(bundle, "javascript")) => Output::Script,
        _ => Output::Text(Channel::Value, plain?),
    })
}

/// A formula that is an output by itself stands on its own line.
fn displayed(latex: &str) -> String {
    let inside = latex.trim().trim_matches('$');
    match latex.trim().starts_with('$') && !inside.replace(r"\$", "").contains('$') {
        true => format!("$${}$$", inside.trim_start_matches(r"\displaystyle").replace('\n', " ")),
        false => latex.to_owned(),
    }
}

fn picture(format: ImageFormat, bundle: &Json, metadata: &Json) -> Option<Output> {
    let mut data = joined(bundle.get(format.media_type())?);
    let format = if format == ImageFormat::Svg {
        data = without_cairo_count(&data);
        parse_svg(data.as_bytes()).map(|_| format)?
    } else {
        data.retain(|c| !c.is_ascii_whitespace());
        ImageFormat::of(&BASE64_STANDARD.decode(&data).ok()?).filter(|found| *found != ImageFormat::Svg)?
    };
    Some(Output::Picture { format, data, width: metadata[format.media_type()]["width"].as_f64() })
}

/// Cairo, which draws for R, names its surfaces and images by how many it has made before.
fn without_cairo_count(svg: &str) -> String {
    static COUNTED: LazyLock<Regex> = LazyLock::new(|| pattern(r##"(id="|href="#)((?:surface|image|source-)\d+)""##));
    let mut seen = indexmap::IndexSet::new();
    let renamed = |found: &regex::Captures| format!("{}drawn{}\"", &found[1], seen.insert_full(found[2].to_owned()).0);
    COUNTED.replace_all(svg, renamed).into_owned()
}
