//! Text that was meant for a terminal, as it would be left on the screen, without what differs from run to run.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

/// Each pattern, and what takes its place.
static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rules = [
        // Colours and other escapes, and the titles and links that end in a bell.
        (r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)", ""),
        (r" at 0x[0-9a-fA-F]{6,}([>;,)])", " at 0x…$1"),
        // IPython names a cell's file by a hash.
        (r"\(\d+\.py, line ", "(line "),
        // The times and the rate of a progress bar.
        (r" \[[\d:]+:\d\d(?:<[\d:?]+)?, +[\d.?]+ ?(?:\w*/s|s/\w+)(, [^\]\n]*)?\]", "$1"),
        (r"(?m)^Matplotlib is building the font cache.*\n?", ""),
    ];
    rules.map(|(pattern, replacement)| (Regex::new(pattern).expect("the pattern is valid"), replacement)).into()
});

pub fn tidy(text: &str) -> String {
    let plain = RULES.iter().fold(text.to_owned(), |text, (rule, new)| rule.replace_all(&text, *new).into_owned());
    plain.split('\n').map(overwritten).join("\n").trim_end().trim_start_matches('\n').to_owned()
}

/// One line after its carriage returns and backspaces.
fn overwritten(line: &str) -> String {
    let mut shown = String::new();
    for c in line.rsplit('\r').find(|part| !part.is_empty()).unwrap_or_default().chars() {
        match c {
            '\u{8}' => drop(shown.pop()),
            '\u{fffe}' | '\u{ffff}' => {}
            _ if c.is_control() && c != '\t' => {}
            _ => shown.push(c),
        }
    }
    shown.truncate(shown.trim_end().len());
    shown
}

/// Forgets what later text on its line has overwritten, so that a progress bar of any length takes no room.
pub fn append(text: &mut String, more: &str) {
    let from = text.rfind('\n').map_or(0, |end| end + 1);
    let tail = text.split_off(from) + more;
    for line in tail.split_inclusive('\n') {
        *text += &line[line.trim_end_matches(['\r', '\n']).rfind('\r').map_or(0, |at| at + 1)..];
    }
}

#[test]
fn text_is_what_a_terminal_would_leave() {
    let mut bar = String::new();
    for piece in ["start\r\n\r 0%| | 0/2 [00:00<?, ?it/s]", "\r100%|█| 2/2 [00:01<00:00, 93.10it/s]", "\r", "\nend\n"]
    {
        append(&mut bar, piece);
    }
    assert_eq!(tidy(&bar), "start\n100%|█| 2/2\nend");
    assert_eq!(tidy("\x1b[1;31mred\x1b[0m\tab\u{8}c\0 <f at 0x7f00ab12cd>  \n"), "red\tac <f at 0x…>");
    assert_eq!(tidy("found at 0xdeadbeef [1, 2/3]"), "found at 0xdeadbeef [1, 2/3]");
    assert_eq!(tidy("3it [00:09,  3.01s/it, loss=0.5]"), "3it, loss=0.5");
}
