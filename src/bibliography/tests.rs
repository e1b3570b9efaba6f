//! Where a test says so, its expected text is what `pandoc --citeproc` 2.17 gives with the style of that name.

use hayagriva::archive::{self, ArchivedStyle};
use hayagriva::citationberg::{self, StyleClass};
use itertools::Itertools;

use super::runs::plain_text;
use super::*;
use crate::math::Typesetter;

struct Printed {
    citations: Vec<String>,
    entries: Vec<String>,
    links: Vec<String>,
    /// Such as "Error 0.bib:2:5 unknown abbreviation `x`".
    faults: Vec<String>,
}

/// Each citation is keys such as `a;b, p. 3`. A leading `@` puts it in prose, and a leading `!` withholds it.
fn print(style: &str, language: &str, files: &[&str], citations: &[&str]) -> Printed {
    let chosen = ArchivedStyle::by_name(style).map(|style| match style.get() {
        citationberg::Style::Independent(style) => style,
        citationberg::Style::Dependent(_) => panic!("bundled styles are independent"),
    });
    assert_eq!(chosen.is_none(), style.is_empty(), "{style}");
    let (style, sink, mut database) = (Style::new(chosen, language, None), Diagnostics::default(), Database::default());
    files.iter().enumerate().for_each(|(number, text)| database.add(&Source::new(format!("{number}.bib"), text)));
    let mut keys = indexmap::IndexSet::new();
    let mut cite = |written: &str| {
        let (key, suffix) = written.split_at(written.find(',').unwrap_or(written.len()));
        let locator = style.locator(suffix).map(|(locator, _)| locator);
        Cite { work: keys.insert_full(key.to_owned()).0, without_names: false, locator, has_words: false }
    };
    let citation = |written: &&str| Citation {
        cites: written.trim_start_matches(['@', '!']).split(';').map(&mut cite).collect(),
        in_prose: written.starts_with('@'),
        withheld: written.starts_with('!'),
    };
    let citations = citations.iter().map(citation).collect_vec();
    let works = keys.iter().map(|key| Work::read(key, &database, &style, &Typesetter::default(), &sink)).collect_vec();
    let (texts, listed) =
        Catalogue::new(&works, &Catalogue::rank(&works, &citations, &style), &style, &sink).list(&citations);
    let text = |runs: &[Run]| plain_text(runs).replace('\u{a0}', " ");
    let url = |run: &Run| if let Some(Link::Url(url)) = &run.link { Some(url.clone()) } else { None };
    let fault = |(severity, error): (_, crate::source::Error)| {
        format!("{severity:?} {:?} {}", error.span().unwrap(), error.message())
    };
    Printed {
        citations: texts.iter().map(|runs| text(runs)).collect(),
        entries: listed
            .iter()
            .map(|entry| format!("{} {}", text(&entry.label), text(&entry.text)).trim().into())
            .collect(),
        links: listed.iter().flat_map(|entry| &entry.text).filter_map(url).dedup().collect(),
        faults: sink.entries().into_iter().map(fault).collect(),
    }
}

/// The entry `a` in the default style, which must have no fault.
fn entry(file: &str) -> String {
    let mut printed = print("", "en", &[file], &["a"]);
    assert_eq!(printed.faults, [""; 0]);
    printed.entries.remove(0)
}

fn books(works: &[(&str, &str, &str)]) -> String {
    let book = |(key, author, year): &(_, _, _)| {
        format!("@book{{{key}, author={{{author}}}, title={{T{key}}}, year={{{year}}}}}")
    };
    works.iter().map(book).join("\n")
}

#[test]
fn the_exports_of_common_tools_are_read() {
    // Crossref.
    assert_eq!(
        entry(
            " @article{a, title={ImageNet classification with <i>deep</i> convolutional neural networks}, volume={60}, \
             url={http://dx.doi.org/10.1145/3065386}, DOI={10.1145/3065386}, number={6}, journal={Comm. &amp; ACM}, \
             author={Krizhevsky, Alex and Sutskever, Ilya and Hinton, Geoffrey E.}, year={2017}, \
             month=May, pages={84–90} }"
        ),
        "Alex Krizhevsky, Ilya Sutskever and Geoffrey E. Hinton (2017). ImageNet classification with deep \
         convolutional neural networks. Comm. & ACM, 60(6), 84–90. doi:10.1145/3065386"
    );
    // DBLP.
    assert_eq!(
        entry(
            r#"@article{a,
              author = {Diederik P. Kingma and
                        Klaus{-}Robert M{\"{u}}ller and Fran{\c{c}}ois Mart{\'{\i}}n},
              title = {Adam: {A} Method {\unicode{8211}} {\&} More}, journal = {CoRR}, volume = {abs/1412.6980},
              year = {2014}, eprinttype = {arXiv}, eprint = {1412.6980}}"#
        ),
        "Diederik P. Kingma, Klaus-Robert Müller and François Martín (2014). Adam: A Method – & More. CoRR, \
         abs/1412.6980. arXiv:1412.6980"
    );
    // Google Scholar.
    assert_eq!(
        entry(r"@book{a, title={Why?}, author={Erd{\H{o}}s, P and {\O}re, O and others}, pages={1 - 9}, year={1959}}"),
        "P Erdős, O Øre et al. (1959). Why? 1–9."
    );
    // Zotero, and Better BibTeX.
    assert_eq!(
        entry(
            r"@online{a, title = {On {\textless}i{\textgreater}{{E}}. coli{\textless}/i{\textgreater} at 5\%},
              author = {family=Berg, given=Jan, prefix=van den, useprefix=true and {Barnes and Noble, Inc.}},
              date = {2020-02-03}, doi = {10.1/a\_b}, file = {C\:\\Users\\a.pdf:application/pdf}}"
        ),
        "Jan van den Berg and Barnes and Noble, Inc. (2020). On E. coli at 5%. doi:10.1/a_b"
    );
}

#[test]
fn a_fault_in_an_entry_that_is_not_cited_does_no_harm() {
    let good = "@book{a, author={A. Author}, title={T}, year=2000, abstract={costs $5 \\nonsense}, keywords=none}";
    for bad in [
        "@misc{b, month=June, journal=undefined}",
        "@misc{b, title={open {brace}",
        "@misc{b, title={closed}} too soon}, year=1}",
        "@misc{b, title=\"open}",
        "@misc{b title={no comma} year=1}",
        "@misc{two words, title={T}}",
        "@misc{b, title={1}}\n@misc{b, title={2}}",
        "@misc{b, crossref={b}}",
        "@string{x = x # x}\n@string{broken",
        "@comment{jabref-meta: {nested} groups}\n@preamble{ \"a\" # \"b\" }",
        "Write to a@example.org, 100% free.\n% @book{a, title={Old}}",
    ] {
        assert_eq!(entry(&format!("{bad}\n{good}\n{bad}")), "A. Author (2000). T.", "{bad}");
    }
}

#[test]
fn a_fault_in_a_cited_entry_is_located() {
    for (file, fault) in [
        ("@misc{a,\n title={T}\n year=1}", "Error 0.bib:2:11 cannot read this BibTeX: expected a comma"),
        ("@misc{a,\n title={T{}\n@misc{b,}", "Error 0.bib:2:8 cannot read this BibTeX: this is not closed by `}`"),
        ("@misc{a,\n journal=jmlr}", "Error 0.bib:2:10 unknown abbreviation `jmlr`"),
        ("@string{x=x}@misc{a, title=x}", "Error 0.bib:1:11 the abbreviation `x` is defined by itself"),
        ("@misc{a,\n title={An \\apj}}", "Error 0.bib:2:12 unknown command `\\apj` in this entry"),
        ("@misc{a, title={T},\n subtitle={\\apj}}", "Warning 0.bib:2:12 unknown command `\\apj` in this entry"),
        ("@misc{a, note={A \\par \\cite{b}}}", "Warning 0.bib:1:23 unknown command `\\cite` in this entry"),
        ("@misc{a, title={caf\u{fffd}}}", "Error 0.bib:1:20 this is not UTF-8 text"),
        ("@misc{a, title={\u{f0000}}}", "Error 0.bib:1:10 the character U+F0000 cannot be printed"),
        ("@misc{a, title={1}}\n@misc{a, title={2}}", "Warning 0.bib:2:7 another entry has the key `a`"),
        ("@misc{a, crossref={gone}}", "Warning 0.bib:1:10 no entry has the key `gone`"),
        ("@misc{a, author={A, B, C, D}}", "Warning 0.bib:1:10 `A, B, C, D` is taken for one name"),
    ] {
        assert_eq!(print("", "en", &[file], &["a"]).faults, [fault]);
    }
}

#[test]
fn files_made_to_explode_are_refused() {
    let doubling = (0..30).map(|n| format!("@string{{s{} = s{n} # s{n}}}\n", n + 1)).join("");
    let faults =
        print("", "en", &[&format!("@string{{s0 = {{12345678}}}}{doubling}@misc{{a, title=s30}}")], &["a"]).faults;
    assert!(faults[0].ends_with("a field cannot be longer than 1 MB"), "{faults:?}");
    let deep = format!("@misc{{a, title={}x{}}}", "{".repeat(9000), "}".repeat(9000));
    assert_eq!(print("", "en", &[&deep], &["a"]).faults, ["Error 0.bib:1:10 this is nested more than 100 deep"]);
}

#[test]
fn abbreviations_are_found_in_any_case_and_file() {
    let files = [
        "@string{j = {Old}} @string{j = J # { and New}}\n\
         @article(a, author=Who, title=\"A {\"}T\", journal=j, year=1999)",
        "@STRING{WHO = \"A. Author\"} @string{j = {Other}}",
    ];
    assert_eq!(print("", "en", &files, &["a"]).entries, ["A. Author (1999). A \"T. Old and New."]);
}

#[test]
fn a_field_may_quote_another_entry() {
    assert_eq!(entry("@misc{a, annote={\n@misc{b, year=1}\n}, author={A. Author}, year=2000}"), "A. Author (2000).");
}

#[test]
fn an_entry_keeps_its_own_year_link_and_names() {
    let parent = "@proceedings{P, title={Meeting}, date={2001-03}, editor={E. Editor}, publisher={Press}}";
    let child = |fields: &str| entry(&format!("@inproceedings{{a, title={{T}}, crossref={{p}}, {fields}}}\n{parent}"));
    assert_eq!(child("author={A. Author}, year=2000"), "A. Author (2000). T. Meeting, Press.");
    assert_eq!(child("author={}, subtitle={S}"), "E. Editor (2001). T: S. Meeting, Press.");
    let links = |fields: &str| print("", "en", &[&format!("@misc{{a, {fields}}}")], &["a"]).links;
    assert_eq!(links("doi={}, url={http://x.org/a--b~c%20d}"), ["http://x.org/a--b~c%20d"]);
    assert_eq!(links("doi={https://doi.org/10.1/a<b>#}"), ["https://doi.org/10.1/a%3Cb%3E%23"]);
    assert_eq!(links("url={javascript:alert(1)}"), [""; 0]);
}

#[test]
fn numbers_and_years_are_printed_as_typed() {
    for (fields, expected) in [
        ("year=2000, number={TR-2000-05}", "(2000). TR-2000-05."),
        ("year=2000, volume={01}, pages={012001--012009}", "(2000). 01, 012001–012009."),
        ("year={1984--1986}", "(1984–1986)."),
        ("date={1984/1986}", "(1984–1986)."),
        ("year={in press}", "(in press)."),
        ("year={ca. 1850}", "(ca. 1850)."),
        ("", "(n.d.)."),
    ] {
        assert_eq!(entry(&format!("@misc{{a, author={{A}}, {fields}}}")), format!("A {expected}"));
    }
}

#[test]
fn names_are_sorted_by_the_alphabet_of_the_language() {
    let file = books(&[("z", "Zhu, A", "2000"), ("o", r#"\"Ozer, A"#, "2000"), ("v", "Ann van Dam", "2000")]);
    let order = |style, language| {
        let place = |entry: &String| ["Özer", "Dam", "Zhu"].into_iter().find(|name| entry.contains(name)).unwrap();
        print(style, language, &[&file], &["z", "o", "v"]).entries.iter().map(place).join(" ")
    };
    assert_eq!(order("", "en"), "Özer Dam Zhu");
    assert_eq!(order("", "sv"), "Dam Zhu Özer");
}

#[test]
fn every_set_of_works_that_would_be_cited_alike_gets_letters() {
    let names = ["A", "B", "C", "D", "E"];
    let keys = names.map(|name| [format!("{name}2"), format!("{name}1")]).concat();
    let file = books(&keys.iter().map(|key| (key.as_str(), &key[..1], "2015")).collect_vec());
    let printed = print("", "en", &[&file], &keys.iter().map(String::as_str).collect_vec());
    assert_eq!(printed.citations, names.map(|name| [format!("({name}, 2015b)"), format!("({name}, 2015a)")]).concat());
    assert_eq!(printed.entries[9], "E (2015b). TE2.");
}

#[test]
fn the_default_style_speaks_the_language() {
    let file = "@book{a, author={A and B}, title={T}}";
    assert_eq!(print("", "fr", &[file], &["@a"]).citations, ["A et B (s. d.)"]);
    assert_eq!(print("", "de-CH", &[file], &["a"]).citations, ["(A und B, o. J.)"]);
}

#[test]
fn each_language_gets_its_own_locales() {
    for locale in archive::locales() {
        let tag = locale.lang.clone().unwrap().0;
        assert!(style::locales_for(&tag).contains(&locale), "{tag}");
    }
}

fn five_books() -> String {
    let smith = "Smith, John";
    books(&[
        ("z", "Zhu, D.E.", "2015"),
        ("s1", smith, "2010"),
        ("s2", smith, "2012"),
        ("a", "Amari, Shun-ichi", "2016"),
        ("b", "Ba, J", "2015"),
    ])
}

/// As Pandoc gives them.
#[test]
fn numbers_are_sorted_and_joined_into_ranges() {
    let cited = ["z", "s1;s2;a", "b;z;s2;s1", "z;s1, pp. 3-5;s2"];
    let printed = print("springer-lecture-notes-in-computer-science", "en", &[&five_books()], &cited[..3]);
    assert_eq!(printed.citations, ["[1]", "[2–4]", "[1–3, 5]"]);
    assert_eq!(printed.entries[0], "1. Zhu, D.E.: Tz. (2015).");
    assert_eq!(print("ieee", "en", &[&five_books()], &cited).citations[3], "[1], [2, pp. 3–5], [3]");
}

#[test]
fn prose_names_the_authors_and_no_page_is_lost() {
    assert_eq!(print("ieee", "en", &[&five_books()], &["@z, p. 33"]).citations, ["Zhu [1, p. 33]"]);
    assert_eq!(print("nature", "en", &[&five_books()], &["z, 33;a"]).citations, ["1, p. 33; 2"]);
    let printed = print("springer-lecture-notes-in-computer-science", "en", &[&five_books()], &["z, p. 33;a"]);
    assert_eq!(printed.citations, ["[1, p. 33; 2]"]);
}

/// As Pandoc gives them.
#[test]
fn years_are_merged_and_titles_recased() {
    let printed = print("apa", "en", &[&five_books()], &["z;s2;s1;a", "@s1, p. 33"]);
    assert_eq!(printed.citations, ["(Amari, 2016; Smith, 2010, 2012; Zhu, 2015)", "Smith (2010, p. 33)"]);
    assert_eq!(printed.entries[0], "Amari, S. (2016). Ta.");
    let edited = print("chicago-author-date", "en", &["@book{a, editor={Zhu, D.}, title={T}, year=2015}"], &["a"]);
    let bare = print("chicago-author-date", "en", &["@book{a, editor={Zhu, D}, title={T}, year=2015}"], &["a"]);
    assert_eq!(bare.entries, edited.entries);
    assert_eq!((&*edited.citations[0], &*edited.entries[0]), ("(Zhu 2015)", "Zhu, D., ed. 2015. T."));
    let file = "@article{a, author={Author, A}, title={A Note on {Bayes} and {de novo} Design: The End}, \
        journal={J}, year=2000}";
    let entry = |style| print(style, "en", &[file], &["a"]).entries.remove(0);
    assert_eq!(entry("apa"), "Author, A. (2000). A note on Bayes and de novo design: The end. J.");
    assert_eq!(entry("chicago-author-date"), "Author, A. 2000. “A Note on Bayes and de novo Design: The End.” J.");
}

#[test]
fn what_students_do_not_get_is_numbered_last() {
    for style in ["ieee", "association-for-computing-machinery"] {
        let student = print(style, "en", &[&five_books()], &["z", "b;s1"]);
        let full = print(style, "en", &[&five_books()], &["!a;s1", "z", "!s2", "b;s1"]);
        assert_eq!([&full.citations[1], &full.citations[3]], [&student.citations[0], &student.citations[1]]);
        assert_eq!((&full.entries[..3], full.entries.len()), (&student.entries[..], 5));
    }
}

#[test]
fn every_bundled_style_cites_and_lists_each_work() {
    for style in ArchivedStyle::all() {
        if let citationberg::Style::Independent(csl) = style.get()
            && csl.settings.class == StyleClass::InText
            && csl.bibliography.is_some()
        {
            let name = style.names()[0];
            let printed = print(name, "en", &[&five_books()], &["z", "s1", "s2", "a;b"]);
            assert!(printed.citations.iter().all_unique(), "{name}: {:?}", printed.citations);
            assert_eq!(printed.entries.len(), 5, "{name}");
            assert!(printed.entries.iter().any(|entry| entry.to_lowercase().contains("amari")), "{name}");
            assert!(!printed.entries.concat().contains(inserts::is_reserved), "{name}: {:?}", printed.entries);
        }
    }
}
