//! Parts, appendices, subfigures, algorithms, listings, boxes, numbered lines and links, as a reader meets them.

use crate::notes::{book, built, refused};
use crate::support::{Scratch, assert_contains};

/// A book of several chapters. `settings` takes the place of its list of them.
fn course(settings: &str, chapters: &[(&str, &str)]) -> Scratch {
    let notes = book("");
    notes.edit("companion.toml", "chapters = [\"one.md\"]", settings);
    chapters.iter().for_each(|(name, text)| notes.write(name, text));
    notes
}

fn pdf(notes: &Scratch, stem: &str) -> lopdf::Document {
    lopdf::Document::load(notes.path(&format!("report/{stem}.pdf"))).unwrap()
}

fn bookmarks(notes: &Scratch, stem: &str) -> Vec<String> {
    let document = pdf(notes, stem);
    let titles = document.objects.values().filter_map(|object| {
        let bookmark = object.as_dict().ok().filter(|entries| entries.has(b"Parent") && entries.has(b"Dest"))?;
        lopdf::decode_text_string(bookmark.get(b"Title").ok()?).ok()
    });
    titles.map(|title| title.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn parts_are_counted_in_roman_and_appendices_in_letters() {
    let notes = course(
        r#"chapters = [{ part = "Basics", chapters = ["one.md"] }, { part = 'On $x$', chapters = ["two.md"] }]
           appendices = ["proofs.md", "tables.md"]"#,
        &[
            ("one.md", "# One\n\nSee @sec-proofs, @sec-long, @eq-a and @sec-two."),
            ("two.md", "# Two {#sec-two}"),
            ("proofs.md", "# Proofs {#sec-proofs}\n\n## Long ones {#sec-long}\n\n$$a$$ {#eq-a}"),
            ("tables.md", "# Tables"),
        ],
    );
    notes.run(&["build", "--strict"]).succeeds();
    notes.both_show("one", &["See Appendix A, Section A.1, Equation A.1 and Chapter 2."]);
    notes.both_show("tables", &["Appendix B Tables"]);
    let mut found = bookmarks(&notes, "notes");
    found.sort();
    let expected = ["1 One", "2 Two", "A.1 Long ones", "Appendices", "Appendix A Proofs", "Appendix B Tables"];
    assert_eq!(found[..6], expected);
    assert!(found[6] == "Part I Basics" && found[7].starts_with("Part II On"), "{found:?}");
    assert_contains(&notes.markup("index"), &["Part\u{a0}I</span> Basics</h1>"]);
    assert_contains(
        &notes.read("report/two.html"),
        &["<li class=\"part\">Appendices</li>", "Appendix\u{a0}A: Proofs</a>"],
    );
}

#[test]
fn figures_inside_a_figure_share_its_number_and_stand_side_by_side() {
    let notes = built(
        "::: {#fig-s layout-ncol=2}\n![Left.](plot:lab.fit){#fig-s-a}\n\n![Right.](plot:lab.fit)\n\nBoth.\n:::\n\n\
         ::: {#tbl-t layout-nrow=1}\n![One.](table:lab.errors){#tbl-t-a}\n\n![Two.](table:lab.errors){#tbl-t-b}\n\nPair.\n:::\n\n\
         ![Next.](plot:lab.fit){#fig-next}\n\nSee @fig-s, @fig-s-a, @tbl-t-b and @fig-next.",
    );
    notes.both_show(
        "one",
        &["(a) Left.", "(b) Right.", "Figure 1.1. Both.", "Table 1.1. Pair. (a) One.", "Figure 1.2. Next."],
    );
    notes.both_show("one", &["See Figure 1.1, Figure 1.1 (a), Table 1.1 (b) and Figure 1.2."]);
    let page = notes.markup("one");
    assert_eq!([page.matches("class=\"row\"").count(), page.matches("--share: 0.5000").count()], [2, 4]);
    // The plot is drawn anew for its half of the column, and its file keeps the full width.
    assert_eq!([page.matches("--width: 330\"").count(), page.matches("--width: 464\"").count()], [2, 1]);
    assert_contains(&notes.read("figures/lab-fit.svg"), &["width=\"464\""]);
}

#[test]
fn a_layout_needs_no_figure_and_an_inner_block_is_one_cell() {
    let notes = book("::: {layout=\"[[3, -1, 1], [1]]\"}\n::: {}\na\n\nb\n:::\n\n### Head\nc\n\nd\n:::");
    notes.run(&["build", "--strict"]).succeeds();
    let page = notes.markup("one");
    let cells: Vec<_> = page.split("--share: ").skip(1).map(|cell| (&cell[..3], cell.matches("<p").count())).collect();
    assert_eq!(cells, [("0.6", 2), ("0.2", 0), ("0.2", 2), ("1.0", 1)]);
}

#[test]
fn algorithms_listings_and_the_authors_own_theorems_each_count_alone() {
    let notes = course(
        "chapters = [\"one.md\"]\ntheorems = { clm = \"Claim\" }",
        &[(
            "one.md",
            "::: {#alg-a}\n## Descent\n1. Step.\n:::\n\n::: {#lst-a}\n```\nx = 1\n```\n\nThe code.\n:::\n\n\
             ::: {#clm-a}\nFirst.\n:::\n\n::: {.claim}\nLoose.\n:::\n\n::: {#clm-b .callout-note}\nSecond.\n:::\n\n\
             See @alg-a, @lst-a and @clm-b.",
        )],
    );
    notes.run(&["build", "--strict"]).succeeds();
    notes.both_show(
        "one",
        &[
            "Algorithm 1.1 Descent",
            "Listing 1.1. The code. x = 1",
            "Claim 1.1 First. Claim Loose. Claim 1.2 Second.",
            "See Algorithm 1.1, Listing 1.1 and Claim 1.2.",
        ],
    );
    notes.edit("companion.toml", "clm =", "thm = \"Law\", solution = \"Way\", clm =");
    notes.run(&["build"]).exits(2, &["companion.toml:3:", "`thm` is built in", "`solution` is built in"]);
}

#[test]
fn ids_and_attributes_of_doubtful_meaning_build_with_a_warning() {
    for (text, phrase) in [
        ("## Descent {#alg-a}\n\n@alg-a", "but this is a heading"),
        ("## Answer {#sol-a}", "that students see"),
        ("$$a$$ {#lst-a}", "it gets no number"),
        ("::: {#alg-a colour=red}\na\n:::", "unknown attribute `colour`"),
        ("::: {layout-ncol=two}\na\n:::", "the blocks are stacked"),
        ("::: {layout=\"[[0]]\"}\na\n:::", "the blocks are stacked"),
        ("::: {.callout-tip collapse=perhaps}\na\n:::", "`true` or `false`"),
    ] {
        book(text).run(&["build", "--format", "html"]).exits(0, &["warning", "one.md:1:", phrase]);
    }
    refused("$$a$$ {#sol-a}\n\n@sol-a", &["one.md:1:9", "to hide it from students"]);
}

#[test]
fn a_box_folds_in_html_and_is_open_in_the_pdf() {
    let notes = built(
        "::: {.callout-tip collapse=\"true\"}\nShut.\n:::\n\n::: {.callout-tip collapse=\"false\"}\nOpen.\n:::\n\n\
         ::: {.callout-tip}\nFixed.\n:::",
    );
    assert_contains(
        &notes.markup("one"),
        &["<details class=\"box tip\">", "<details class=\"box tip\" open>", "<div class=\"box tip\">"],
    );
    notes.both_show("one", &["Tip Shut. Tip Open. Tip Fixed."]);
}

#[test]
fn the_lines_of_a_derivation_count_with_the_other_equations() {
    let notes = built(
        r"$$x$$ {#eq-first}

$$\begin{align} a &= b \label{eq-a} \\ &= c \notag \\ &= d \\ &= e \label{eq-star} \tag{S} \end{align}$$

$$y \quad \text{by \eqref{eq-a} and \eqref{last}}$$ {#eq-y}

$$z \label{last}$$ {#eq-all}

See @eq-a, [-@eq-star], @eq-all, @eq-y and [-@last].",
    );
    notes.both_show(
        "one",
        &["(1.3)", "by (1.2) and (1.5)", "See Equation 1.2, (S), Equation 1.5, Equation 1.4 and (1.5)."],
    );
    notes.neither_shows("one", &["(1.6)", "??"]);
    assert_contains(&notes.markup("one"), &["id=\"eq-a\"", "href=\"#eq-a\"", "id=\"last\""]);
}

#[test]
fn every_repeated_id_and_dangling_reference_is_told_in_one_build() {
    let chapter =
        "$$a$$ {#eq-a}\n\n$$b$$ {#eq-a}\n\n$$c \\label{eq-a}$$\n\n[x](#gone) [y](#lost) $\\eqref{none}$ @eq-a";
    let outcome = refused(chapter, &["one.md:3:9", "one.md:5:12", "`gone`", "`lost`", "`none`"]);
    assert_eq!(outcome.stderr.matches("error: ").count(), 5, "{}", outcome.stderr);
}

#[test]
fn a_reference_to_a_figure_that_has_an_error_is_no_second_error() {
    let outcome =
        refused("![a](plot:lab.fti){#fig-a}\n\n@fig-a [b](#fig-a) $\\ref{fig-a}$ @fig-b", &["`fti`", "`fig-b`"]);
    assert_eq!(outcome.stderr.matches("error: ").count(), 2, "{}", outcome.stderr);
}

#[test]
fn a_link_to_a_heading_means_this_chapters_and_may_use_pandocs_id() {
    let two = "# Two\n\n## Summary\n\n## Summary\n\n## 3. Newton's step\n\n\
               [a](#summary) [b](#summary-1) [c](#newtons-step) [d](#only-here)";
    let notes = course(
        "chapters = [\"one.md\", \"two.md\"]",
        &[("one.md", "# One\n\n## Summary\n\n## Only here"), ("two.md", two)],
    );
    notes.run(&["build", "--strict"]).succeeds();
    assert_contains(
        &notes.markup("two"),
        &["\"#summary-2\">a<", "\"#summary-3\">b<", "\"#3-newton-s-step\">c<", "\"one.html#only-here\">d<"],
    );
}

#[test]
fn notes_are_numbered_in_reading_order() {
    let notes = built("| Head^[Second.] |\n|---|\n| a^[Third.] |\n\n: Caption^[First.]");
    notes.both_show("one", &["Caption1", "Head2"]);
    let notes = built("::: {.content-visible when-format=\"pdf\"}\nPaper^[a]\n:::\n\nBoth^[b]");
    let [page, paper] = notes.texts("one");
    assert!(page.contains("Both1") && paper.contains("Paper1") && paper.contains("Both2"), "{page} {paper}");
}

#[test]
fn what_is_hidden_reaches_no_title_id_alt_text_address_or_bookmark() {
    let hidden = |words: &str| format!("[{words}]{{.content-hidden when-profile=\"student\"}}");
    let notes = book(&format!(
        "# One {0}\n\n## Part {0}\n\n## {0}\n\n[{0}](https://example.org/zebra)\n\n![Plot {0}](plot:lab.fit)\n\n| a {0} |\n|---|\n\n: Caption {0} {{#fig-a}}\n\n\
         ::: {{.content-hidden when-profile=\"student\"}}\n## Zebra section\n\n![Zebra.](table:lab.words){{#fig-zebra}}\n:::\n\n\
         ::: {{.content-visible when-profile=\"student\"}}\n![Yours.](plot:lab.fit){{#fig-yours}}\n:::\n\n\
         ![Last.](plot:lab.fit){{#fig-last}}",
        hidden("zebra {{ bowl.steps }}")
    ));
    notes.run(&["build", "--edition", "student"]).succeeds();
    notes.both_show("one", &["Part zebra 688", "Zebra section", "Figure 1.2. Last."]);
    notes.both_show("student/one", &["Figure 1.2. Last.", "Figure 1.3. Yours."]);
    for page in ["one", "index"] {
        let page = notes.read(&format!("report/student/{page}.html")).to_lowercase();
        assert!(!page.contains("zebra") && !page.contains("bowl.steps"));
    }
    for stem in ["student/one", "student/notes"] {
        assert!(!format!("{:?}", pdf(&notes, stem).objects).to_lowercase().contains("zebra"));
        assert_eq!(bookmarks(&notes, stem).len(), 2);
    }
}

#[test]
fn a_link_to_another_chapters_file_leads_to_its_page() {
    let one = "# One\n\n## Details\n\n[a](two.md#details) [b](two.md) [c](two.md#gone) [d](two.md#eq-zebra)";
    let two = "# Two {.appendix}\n\n## Details\n\n::: {.solution}\n$$a$$ {#eq-zebra}\n:::";
    let notes = course("chapters = [\"one.md\", \"two.md\"]", &[("one.md", one), ("two.md", two)]);
    let outcome = notes.run(&["build", "--edition", "student"]).exits(0, &["has no `gone`", "has no `eq-zebra`"]);
    assert_eq!(outcome.stderr.matches("warning: ").count(), 2, "{}", outcome.stderr);
    let links = ["\"two.html#details-2\">a<", "\"two.html#two\">b<", "\"two.html#two\">c<", "\"two.html#eq-zebra\">d<"];
    assert_contains(&notes.markup("one"), &links);
    assert!(!notes.markup("student/one").contains("zebra"));
    notes.both_show("two", &["Appendix A Two", "A.1 Details"]);
}

#[test]
fn a_page_breaks_between_blocks_and_not_inside_one() {
    let notes = book("a\n\n{{< pagebreak >}}\n\nb\n\n::: {.content-visible when-format=\"pdf\"}\n\\newpage\n:::\n\nc");
    notes.run(&["build", "--strict"]).succeeds();
    assert_eq!(pdf(&notes, "one").get_pages().len(), 3);
    assert_eq!(notes.markup("one").matches("page-break").count(), 2, "a page is printed with both breaks");
    notes.write("one.md", "::: {.remark}\na\n\n\\newpage\n\nb\n:::");
    notes.run(&["build"]).exits(0, &["warning", "one.md:4:1", "cannot be broken inside"]);
    assert_eq!(pdf(&notes, "one").get_pages().len(), 1);
}

#[test]
fn a_table_may_lack_its_head_or_its_rows() {
    let notes =
        built("| Head | alone |\n|---|---|\n\nAnd\n\n----  ----\nrows  12\nonly  345\n----  ----\n\n| | |\n|--|--|");
    notes.both_show("one", &["Head alone And rows 12 only 345"]);
    assert_eq!(notes.markup("one").matches("<thead>").count(), 1);
}

#[test]
fn eqref_gives_a_number_in_brackets_and_ref_gives_it_bare() {
    let notes =
        built("## Steps {#sec-a}\n\n$$a \\label{eq:a}$$\n\nBy \\eqref{eq:a}, (\\ref{eq:a}), @eq:a and \\ref{sec-a}.");
    notes.both_show("one", &["By (1.1), (1.1), Equation 1.1 and 1.1."]);
}
