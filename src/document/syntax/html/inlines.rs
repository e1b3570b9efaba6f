//! Pairs the tags within one paragraph, heading or cell.

use super::super::Text;
use super::super::log::{Log, MAX_DEPTH, too_deep};
use super::super::tree::{AttributeList, Image, Inline, Tag};
use super::CONTENT;
use crate::document::tree::Style;
use crate::source::Located;

/// An element that is left open ends with the content. The ids of any anchors are added to `anchors`.
pub fn pair(content: Vec<Inline>, anchors: &mut Vec<Text>, log: &mut Log) -> Vec<Inline> {
    let (mut open, mut done): (Vec<(Tag, Vec<Inline>)>, _) = (Vec::new(), Vec::with_capacity(content.len()));
    let close = |(tag, before): (Tag, Vec<Inline>), done: &mut Vec<Inline>| {
        let inside = std::mem::replace(done, before);
        done.extend(element(&tag, inside));
    };
    for mut inline in content {
        let Inline::Tag(tag) = inline else {
            for inner in inner_content(&mut inline) {
                *inner = pair(std::mem::take(inner), anchors, log);
            }
            done.push(inline);
            continue;
        };
        if tag.is_closing {
            let Some(at) = open.iter().rposition(|(opener, _)| opener.name == tag.name) else { continue };
            open[at + 1..].iter().for_each(|(inner, _)| inner.check_unclosed(log));
            open.drain(at..).rev().for_each(|element| close(element, &mut done));
            continue;
        }
        anchors
            .extend(tag.get("id").or(tag.get("name").filter(|_| tag.name == "a")).filter(|id| !id.is_empty()).cloned());
        match whole_element(&tag, log) {
            Some(inside) => done.extend(hidden(&tag, inside)),
            None if open.len() == MAX_DEPTH => log.error(too_deep(&tag.typed.whole_span())),
            None => {
                // Where a list or a paragraph cannot be, each of its parts still starts a line.
                if matches!(tag.name.as_str(), "li" | "p" | "tr") && done.iter().any(|inline| !is_blank(inline)) {
                    done.push(Inline::LineBreak);
                }
                done.extend((tag.name == "li").then(|| words("• ", &tag)));
                open.push((*tag, std::mem::take(&mut done)));
            }
        }
    }
    open.iter().for_each(|(tag, _)| tag.check_unclosed(log));
    open.into_iter().rev().for_each(|element| close(element, &mut done));
    done
}

fn inner_content(inline: &mut Inline) -> Vec<&mut Vec<Inline>> {
    match inline {
        Inline::Styled(_, content) | Inline::Link { content, .. } => vec![content],
        Inline::Span { content, .. } | Inline::Note { content, .. } => vec![content],
        Inline::Image(image) => vec![&mut image.caption],
        Inline::Mention(mention) => {
            mention.items.iter_mut().flat_map(|item| [&mut item.prefix, &mut item.suffix]).collect()
        }
        _ => Vec::new(),
    }
}

pub fn is_blank(inline: &Inline) -> bool {
    matches!(inline, Inline::Text(text) if text.value.trim_ascii().is_empty())
}

fn words(words: &str, tag: &Tag) -> Inline {
    Inline::Text(Located { value: words.to_owned(), span: tag.typed.whole_span() })
}

/// The text of some content, as the HTML of a cell's output has it.
pub fn text_of(content: &[Inline]) -> String {
    let text = |inline: &Inline| match inline {
        Inline::Text(text) => text.value.clone(),
        Inline::Code(code) => code.to_string(),
        Inline::Styled(_, content) | Inline::Link { content, .. } => text_of(content),
        Inline::Quote { .. } => "\"".into(),
        Inline::LineBreak => "\n".into(),
        _ => String::new(),
    };
    content.iter().map(text).collect()
}

/// What a tag stands for, if it needs no partner.
fn whole_element(tag: &Tag, log: &mut Log) -> Option<Vec<Inline>> {
    let span = tag.typed.whole_span();
    Some(match (tag.name.as_str(), tag.get("src")) {
        _ if let Some(code) = tag.get(CONTENT) => vec![Inline::Code(code.clone())],
        ("br" | "hr", _) => vec![Inline::LineBreak],
        ("img", address) => {
            let width = tag.style("width").map(|width| tag.typed.standing_for(width)).or(tag.get("width").cloned());
            // A browser reads the digits of `400vw` in an attribute as pixels.
            let width = width.filter(|width| width.starts_with(|c: char| c.is_ascii_digit())).map(|width| {
                let is_plain = ["%", "in", "cm", "mm"].iter().any(|unit| width.ends_with(unit));
                width.slice(
                    0..if is_plain { width.len() } else { width.trim_end_matches(|c: char| !c.is_ascii_digit()).len() },
                )
            });
            let pairs = [("fig-alt", tag.get("alt").cloned()), ("width", width)];
            let pairs =
                pairs.into_iter().filter_map(|(key, value)| Some((tag.typed.standing_for(key), value?))).collect();
            let attributes = Some(AttributeList { pairs, ..AttributeList::empty(span.clone()) });
            let [address, title] =
                [address, tag.get("title")].map(|text| text.cloned().unwrap_or_else(|| tag.typed.fresh()));
            vec![Inline::Image(Box::new(Image { address, title, caption: Vec::new(), attributes, span }))]
        }
        ("iframe" | "embed" | "video" | "audio" | "source", Some(address)) => {
            let is_embedded = address.trim_start().starts_with("data:");
            let fate = if is_embedded { "left out" } else { "shown as a link" };
            log.warn(span.error(format!("this cannot be played in the notes, so it is {fate}")));
            let content = vec![words(tag.get("title").filter(|title| !title.is_empty()).unwrap_or(address), tag)];
            Vec::from_iter((!is_embedded).then(|| Inline::Link { address: address.clone(), content, span }))
        }
        ("iframe", None) => {
            log.warn(span.error("this `iframe` has no address, so it is left out"));
            Vec::new()
        }
        ("wbr" | "col" | "source", _) => Vec::new(),
        _ if tag.typed.ends_with("/>") && tag.get("href").is_none() => Vec::new(),
        _ => return None,
    })
}

fn hidden(tag: &Tag, content: Vec<Inline>) -> Vec<Inline> {
    match tag.hiding_class() {
        Some(class) => vec![Inline::Span { attributes: tag.with_class(class), content }],
        None => content,
    }
}

fn element(tag: &Tag, content: Vec<Inline>) -> Vec<Inline> {
    let styled = |style, content| vec![Inline::Styled(style, content)];
    let content = match (tag.name.as_str(), tag.get("href")) {
        _ if content.iter().all(is_blank) => content,
        ("a", Some(address)) => vec![Inline::Link { address: address.clone(), content, span: tag.typed.whole_span() }],
        ("b" | "strong" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => styled(Style::Strong, content),
        ("i" | "em" | "cite" | "var" | "dfn", _) => styled(Style::Emphasis, content),
        ("u" | "ins" | "mark", _) => styled(Style::Underlined, content),
        ("s" | "del" | "strike", _) => styled(Style::Struck, content),
        // The rest is for browsers that cannot play it.
        ("audio" | "video", _) => content.into_iter().filter(|inline| matches!(inline, Inline::Link { .. })).collect(),
        ("sub", _) => styled(Style::Subscript, content),
        ("sup", _) => styled(Style::Superscript, content),
        ("q", _) => {
            [Inline::Quote { opens: true }].into_iter().chain(content).chain([Inline::Quote { opens: false }]).collect()
        }
        ("code" | "tt" | "kbd" | "samp", _) if content.iter().all(|inline| matches!(inline, Inline::Text(_))) => {
            vec![Inline::Code(tag.typed.standing_for(&text_of(&content)))]
        }
        _ => content,
    };
    hidden(tag, content)
}
