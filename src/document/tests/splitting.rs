//! A slide that is too tall is split, and loses nothing.

use itertools::Itertools;
use proptest::prelude::*;

use super::properties::config;
use super::{outline, read_for};
use crate::document::{Block, Medium};

/// A block of each kind that can be cut, with `count` parts. Each holds a word of its own.
fn block(kind: usize, count: usize, words: &mut impl Iterator<Item = String>) -> String {
    let mut parts = |pattern: &str| words.take(count).map(|word| pattern.replace("{}", &word)).join("");
    match kind {
        0 => parts("Here is a sentence that has {} in it, and that takes most of a line. "),
        1 => parts("1. {}\n"),
        2 => format!("```\n{}```", parts("{}\n")),
        3 => format!("| h |\n|---|\n{}", parts("| {} |\n")),
        4 => format!("::: {{.remark}}\n{}:::", parts("{}\n\n")),
        5 => parts("> {}\n>\n"),
        6 => parts("term\n:   {}\n\n"),
        _ => parts("$$\\text{{}}$$\n\n"),
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_word_is_kept_in_order_and_every_slide_fits(kinds in prop::collection::vec((0..8_usize, 1..40_usize), 1..5)) {
        let mut words = (0..).map(|index| format!("w{index}w"));
        let text = kinds.iter().map(|&(kind, count)| block(kind, count, &mut words)).join("\n\nand\n\n");
        let outcome = read_for(Some(Medium::PdfSlides), &[("one.md", &format!("::: {{.slide}}\n{text}\n:::"))]);
        prop_assert!(!outcome.has_errors());
        let deck = outline::of(&outcome.full);
        let shown = deck.split('w').filter_map(|part| part.parse::<usize>().ok()).collect_vec();
        prop_assert_eq!(shown, (0..kinds.iter().map(|(_, count)| count).sum()).collect_vec());
        for block in &outcome.full[0].blocks {
            let Block::Slide(slide) = block else { panic!("a deck holds only slides") };
            prop_assert!(slide.scale > 0.9, "{deck}");
        }
    }
}
