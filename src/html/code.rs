//! Code, coloured when the notes are built, and the text that cells print.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::{Writer, attribute, text};
use crate::cache::Key;
use crate::cells::Channel;
use crate::document::Code;

/// A grammar's patterns may take very long over more than this.
const MOST_COLOURED_BYTES: usize = 200_000;
const LONGEST_COLOURED_LINE: usize = 2000;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// How the grammars' scopes start, and the class of each. The first that fits the innermost scope counts.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "code-comment"),
        ("string", "code-string"),
        ("constant.numeric", "code-number"),
        ("constant.language", "code-number"),
        ("meta.interpolation", ""),
        ("keyword.operator.logical", "code-keyword"),
        ("keyword.operator", ""),
        ("keyword", "code-keyword"),
        ("storage", "code-keyword"),
        ("entity.name", "code-name"),
        ("support.function", "code-name"),
        ("variable.function", "code-name"),
    ];
    classes.map(|(scope, class)| (Scope::new(scope).expect("the scope is valid"), class)).into()
});

fn class_of(scopes: &ScopeStack) -> &'static str {
    let class = |scope: &Scope| CLASSES.iter().find(|(start, _)| start.is_prefix_of(*scope)).map(|(_, class)| *class);
    scopes.as_slice().iter().rev().find_map(class).unwrap_or_default()
}

/// The markup of each line, if there is a grammar for the language.
fn coloured(language: &str, code: &str) -> Option<Vec<String>> {
    let token = if language.starts_with("ipython") || language == "python3" { "python" } else { language };
    let (mut parser, mut scopes) = (ParseState::new(GRAMMARS.find_syntax_by_token(token)?), ScopeStack::new());
    let colour_line = |line: &str| {
        let (mut stretches, mut from) = (Vec::<(&str, std::ops::Range<usize>)>::new(), 0);
        let changes = parser.parse_line(&format!("{line}\n"), &GRAMMARS).ok()?;
        for (at, change) in changes.iter().map(|(at, change)| (*at, Some(change))).chain([(line.len(), None)]) {
            let (class, to) = (class_of(&scopes), at.clamp(from, line.len()));
            match stretches.last_mut() {
                _ if to == from => {}
                Some((last, range)) if *last == class => range.end = to,
                _ => stretches.push((class, from..to)),
            }
            from = to;
            change.map_or(Ok(()), |change| scopes.apply(change)).ok()?;
        }
        let markup = |(class, range): (&str, std::ops::Range<usize>)| match class {
            "" => text(&line[range]).into_owned(),
            _ => format!("<span class=\"{class}\">{}</span>", text(&line[range])),
        };
        Some(stretches.into_iter().map(markup).collect())
    };
    code.split('\n').map(colour_line).collect()
}

impl Writer<'_> {
    pub(super) fn code(&mut self, Code { language, text: code, has_line_numbers, fold }: &Code) {
        let is_modest =
            code.len() <= MOST_COLOURED_BYTES && code.lines().all(|line| line.len() <= LONGEST_COLOURED_LINE);
        let colour = || Ok(coloured(language, code));
        let key = || Key::of("coloured code", &(env!("COMPANION_PROGRAM"), language, code));
        let lines = (is_modest && !language.is_empty())
            .then(|| self.cache.map_or_else(colour, |cache| cache.get_or_compute(key(), colour)));
        let mut lines = lines
            .and_then(Result::ok)
            .flatten()
            .unwrap_or_else(|| code.split('\n').map(|line| text(line).into()).collect());
        if *has_line_numbers {
            lines.iter_mut().for_each(|line| line.insert_str(0, "<span class=\"line-number\"></span>"));
        }
        let listing = format!(
            "<div class=\"listing\"><pre class=\"scrolls\"><code data-language=\"{}\">{}</code></pre></div>",
            attribute(language),
            lines.join("\n")
        );
        self.push(match fold {
            Some((summary, is_folded)) => {
                let open = if *is_folded { "" } else { " open" };
                format!("<details class=\"folded-code\"{open}><summary>{}</summary>{listing}</details>", text(summary))
            }
            None => listing,
        });
    }

    pub(super) fn output(&mut self, channel: Channel, printed: &str) {
        let class = match channel {
            Channel::Warnings => " from-warning",
            Channel::Exception => " from-exception",
            Channel::Printed | Channel::Value => "",
        };
        self.push(format!("<pre class=\"cell-output scrolls{class}\"><samp>{}</samp></pre>", text(printed)));
    }
}

#[test]
fn colouring_marks_words_and_changes_no_text() {
    let code = "def f(x):  # <b>\n    return \"é & \" + 1\n\n\"\"\"open\nstill";
    let lines = coloured("python", code).unwrap();
    assert_eq!(
        lines[1],
        r#"    <span class="code-keyword">return</span> <span class="code-string">"é &amp; "</span> + <span class="code-number">1</span>"#
    );
    let plain = regex::Regex::new("<[^>]*>").unwrap().replace_all(&lines.join("\n"), "").into_owned();
    assert_eq!(html_escape::decode_html_entities(&plain), code);
    assert!(
        coloured("r", "x <- 1 # a").unwrap()[0].contains("code-comment") && coloured("no such language", "x").is_none()
    );
}
