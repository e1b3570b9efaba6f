//! Syntax of MyST, LaTeX, Quarto or Tera that chapters lack, and that would otherwise pass unnoticed as prose.

use super::log::Log;
use super::{Text, leaks};
use crate::source::Span;

/// Our spelling of what LaTeX's commands and MyST's roles and directives do, by their names.
const SPELLINGS: [(&str, &str); 21] = [
    ("chapter", "`# Title`"),
    ("section", "`## Title`"),
    ("subsection subsubsection paragraph", "`### Title`"),
    ("textbf", "`**words**`"),
    ("emph textit", "`*words*`"),
    ("texttt verb verbatim lstlisting code code-block sourcecode", "the code between backticks"),
    ("cite citep citet cite:p cite:t", "`[@key]` or `@key`"),
    ("ref numref eq cref Cref autoref prf:ref doc", "`@id` or `[words](#id)`"),
    ("label", "`{#id}` after the heading, figure or formula"),
    ("footnote margin sidebar", "`^[words]` or `::: {.column-margin}`"),
    ("href url", "`[words](address)`"),
    ("includegraphics figure image", "`![Caption](file){#fig-id}`"),
    ("item itemize enumerate", "a list with `-` or `1.`"),
    ("tabular table list-table csv-table", "a table with `|`"),
    ("math", "`$…$` or `$$…$$`"),
    ("note tip hint warning important caution attention admonition seealso dropdown", "`::: {.callout-note}`"),
    ("exercise exercise-start", "`::: {#exr-id}`"),
    (
        "theorem lemma definition example prf:theorem prf:lemma prf:definition prf:example",
        "`::: {#thm-id}` or the like",
    ),
    ("proof prf:proof", "`::: {.proof}`"),
    ("algorithm prf:algorithm", "`::: {#alg-id}`"),
    ("bibliography", "`::: {#refs}`"),
];

const SOLUTIONS: [&str; 4] = ["solution", "solution-start", "answer", "sol"];

fn spelling(name: &str) -> Option<String> {
    let (_, ours) = SPELLINGS.iter().find(|(names, _)| names.split(' ').any(|known| known == name))?;
    Some(format!("write {ours}"))
}

/// The name in the `{name}` with which `text` starts.
fn braced_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let length = inside.bytes().take(40).take_while(|byte| byte.is_ascii_alphabetic() || b":-*".contains(byte)).count();
    (length > 0 && inside[length..].starts_with('}')).then(|| &inside[..length])
}

/// `what` is not understood. Where it would have hidden a solution, that is an error.
fn report(span: &Span, what: &str, name: &str, log: &mut Log) {
    if SOLUTIONS.contains(&name) {
        let error = leaks::shown_to_everyone(span, &format!("chapters do not have {what}"));
        return log.error(error.hint("write `::: {.solution}`"));
    }
    log.warn(span.error(format!("chapters do not have {what}")).maybe_hint(spelling(name.trim_end_matches('*'))));
}

pub fn is_directive(name: &str) -> bool {
    spelling(name).is_some() || SOLUTIONS.contains(&name)
}

/// Whether what follows a fence is one of MyST's directives, such as `{note}`.
pub fn check_directive(info: &Text, log: &mut Log) -> bool {
    braced_name(info).map(|name| report(&info.whole_span(), &format!("MyST's directive `{name}`"), name, log)).is_some()
}

/// What follows a code fence, when it is more than a language and attributes.
pub fn check_code_info(info: &Text, log: &mut Log) {
    let span = info.whole_span();
    if leaks::hides(info) {
        let error = leaks::shown_to_everyone(&span, "these attributes cannot be read");
        log.error(error.hint("write `{.python .solution}`, or put the code inside `::: {.solution}`"));
    } else if braced_name(info).is_some_and(is_directive) {
        check_directive(info, log);
    } else if info.starts_with("{=") {
        log.warn(span.error("raw output is printed as code").hint("write it as Markdown"));
    } else if info.starts_with('{') && !info.starts_with("{.") {
        let warning = span.error("this cell is printed as code, and not run");
        log.warn(warning.hint("cells run if companion.toml has execute = true"));
    } else {
        log.warn(span.error("all but the language is ignored here").hint("attributes look like `{.python #lst-id}`"));
    }
}

/// Lines of a paragraph that were meant as something else.
pub fn check_lines(text: &Text, log: &mut Log) {
    let mut start = 0;
    for line in text.split('\n') {
        let (span, line) = (text.span(start..start + line.len()), line.trim_end());
        start += text[start..].find('\n').map_or(0, |length| length + 1);
        let is_drawn = |signs: &str| line.contains("--") && line.chars().all(|c| signs.contains(c));
        let (what, hint) = match line {
            _ if line.starts_with('(') && line.ends_with(")=") && !line.contains(' ') => {
                ("MyST's label", "write `{#sec-id}` at the end of the heading")
            }
            _ if line.starts_with('+') && is_drawn("+-=:") => {
                ("part of a grid table", "every row needs the same cells; none can span several")
            }
            _ if line.contains('|') && is_drawn("|+-: ") => {
                ("part of a table", "the line of dashes needs as many cells as the header, parted by `|`")
            }
            _ if line.starts_with(": ") => ("a definition", "its term takes one line, with a blank line before it"),
            _ => continue,
        };
        return log.warn(span.error(format!("this seems to be {what}; it is printed as it is")).hint(hint));
    }
}

/// The backslash at `at` escapes nothing. Says whether it begins a formula's command, which has no place outside math.
pub fn check_command(text: &Text, at: usize, is_told: bool, log: &mut Log) -> bool {
    let name = text[at + 1..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let (span, after) = (text.span(at..at + 1 + name.len()), &text[at + 1 + name.len()..]);
    if let Some(environment) = braced_name(after).filter(|_| name == "begin") {
        report(&span, &format!("LaTeX's `{environment}` outside math"), environment, log);
    } else if spelling(name).is_some() && after.starts_with(['{', '[', '*', ' ']) || name == "solution" {
        report(&span, &format!(r"LaTeX's `\{name}`"), name, log);
    } else if !(name.is_empty() || name == "end" || text[..at].ends_with(|c: char| c.is_alphanumeric() || c == ':')) {
        if !is_told {
            let warning = span.error(format!(r"`\{name}` stands outside math, and is printed as it is"));
            log.warn(warning.hint("a formula has no space just inside its dollars"));
        }
        return true;
    }
    false
}

/// The brace at `at` opens no attribute list.
pub fn check_brace(text: &Text, at: usize, log: &mut Log) {
    let (rest, braced) = (&text[at..], leaks::braced(text, at));
    let span = text.span(at..at + braced.len());
    let is_meant = text[..at].ends_with(')') && ["{#", "{.", "{fig-"].iter().any(|start| rest.starts_with(start));
    if is_meant || leaks::hides(braced) {
        let example =
            if is_meant { r#"{#fig-name fig-alt="Some text"}"# } else { r#"{.content-hidden when-profile="student"}"# };
        let hint = format!("they look like `{example}`; is a quote or the brace left open?");
        let error = span.error("cannot read these attributes").hint(hint);
        if leaks::may_hide(braced) { log.error(error) } else { log.fault(error) }
    } else if let Some(name) = braced_name(rest).filter(|name| rest[name.len() + 2..].starts_with('`')) {
        report(&span, &format!("MyST's role `{name}`"), name, log);
    } else if rest.starts_with("{{< ") {
        log.warn(
            span.error("this Quarto shortcode is printed as it is")
                .hint("chapters have only `include`, `pagebreak` and `video`"),
        );
    } else if rest.starts_with("{# ") {
        log.warn(
            span.error("this Tera comment is printed as it is").hint("write `<!-- … -->` to keep it out of the notes"),
        );
    } else if rest.starts_with("{{ ") || rest.starts_with("{% ") {
        log.unread_tags.push(span);
    }
}
