//! Mends the joints between the parts of an entry, where hayagriva leaves "Why?.", "n.d.." and "(2015,)".

use super::{Content, Run};

/// Mends the joints inside one piece of hayagriva's text.
pub fn mend(text: &str) -> String {
    const JOINTS: [(&str, &str); 6] =
        [("?.”", "?”"), ("!.”", "!”"), ("?,”", "?”"), ("!,”", "!”"), (":. ", ": "), (",)", ")")];
    let mut text = JOINTS.iter().fold(text.to_owned(), |text, (joint, mended)| text.replace(joint, mended));
    if !text.contains("...") {
        text = text.replace(".. ", ". ").replace("..)", ".)");
        text.truncate(text.len() - usize::from(text.ends_with("..")));
    }
    text
}

/// Mends the joints between runs.
pub fn tidy(mut runs: Vec<Run>, stops_inside_quotes: bool) -> Vec<Run> {
    for position in 0..runs.len() {
        let (done, rest) = runs.split_at_mut(position);
        let Some(next) = words(&mut rest[0]) else { continue };
        let is_blank = |run: &Run| matches!(&run.content, Content::Text(text) if text.is_empty());
        // What the style writes after a variable starts a run.
        match done.iter_mut().rfind(|run| !is_blank(run)).and_then(words) {
            Some(last) => join(last, next, stops_inside_quotes),
            None => join(&mut String::new(), next, false),
        }
    }
    trimmed(runs, &[' '])
}

/// The text of a run that is neither a formula nor an address.
fn words(run: &mut Run) -> Option<&mut String> {
    match &mut run.content {
        Content::Text(text) if run.link.is_none() => Some(text),
        _ => None,
    }
}

/// Settles the marks with which `next` starts against the end of `last`.
fn join(last: &mut String, next: &mut String, stops_inside_quotes: bool) {
    let length = next.find(|c| !" .,;:)".contains(c)).unwrap_or(next.len());
    // The stop of ".NET" is part of the word.
    let starts_word = next[..length].ends_with('.') && next[length..].starts_with(char::is_alphanumeric);
    let rest = next.split_off(length - usize::from(starts_word));
    let marks = std::mem::take(next);
    if marks.contains("...") {
        *next = marks + &rest;
        return;
    }
    for c in marks.chars() {
        let quote =
            (stops_inside_quotes && next.is_empty() && ".,".contains(c)).then(|| last.strip_suffix('”')).flatten();
        if let Some(quoted) = quote {
            if !(quoted.ends_with(['?', '!']) || quoted.ends_with(c)) {
                last.insert(quoted.len(), c);
            }
            continue;
        }
        // A space is left after a last initial, and before a day that a date lacks.
        if ",;".contains(c) && next.is_empty() {
            last.truncate(last.trim_end_matches(' ').len());
        }
        let end = if next.is_empty() { &mut *last } else { &mut *next };
        match (end.trim_end().chars().next_back(), c) {
            (_, ' ') if end.ends_with(' ') => continue,
            (Some('.' | '?' | '!' | ':'), '.') | (Some(','), ',') => continue,
            (Some(',' | ';'), '.' | ')') => end.truncate(end.trim_end().len() - 1),
            _ => {}
        }
        next.push(c);
    }
    next.push_str(&rest);
}

/// Removes `marks` from the start, and spaces from the end.
pub fn trimmed(mut runs: Vec<Run>, marks: &[char]) -> Vec<Run> {
    fn trim<'a>(runs: impl Iterator<Item = &'a mut Run>, trim: impl Fn(&str) -> &str) {
        for run in runs {
            let Content::Text(text) = &mut run.content else { break };
            *text = trim(text).to_owned();
            if !text.is_empty() {
                break;
            }
        }
    }
    trim(runs.iter_mut(), |text| text.trim_start_matches(marks));
    trim(runs.iter_mut().rev(), str::trim_end);
    runs.retain(|run| !matches!(&run.content, Content::Text(text) if text.is_empty()));
    runs
}
