use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn table(bytes: impl AsRef<[u8]>, dialect: &Dialect) -> String {
    match read("lab.csv", bytes.as_ref(), dialect, &mut Vec::new()) {
        Ok(findings) => serde_json::to_string(&findings.tables["data"]).unwrap(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let clean = r#"{"columns":["site","temp","n"],"rows":[["Zürich",-3.25,1200],["Bern",1234.5,null],["Chur",2.0,7]]}"#;
    let forms = [
        "site,temp,n\nZürich,-3.25,1200\nBern,1234.5,\nChur,2.0,7\n",
        "\u{feff}site,temp,n\r\nZürich,-3.25,1200\r\nBern,1234.5,NA\r\nChur,2,7",
        "site;temp;n\nZürich;-3,25;1.200\nBern;1.234,5;\nChur;2;7\n",
        "sep=;\nsite;temp;n\nZürich;−3,25;1 200\nBern;1234,5;#N/A\nChur;2;7\n",
        "site\ttemp\tn\rZürich\t-3.25\t1200\rBern\t1.2345E+03\rChur\t2\t7\r",
        "site,temp,n\nZürich,\"-3,25\",1200\nBern,\"1234,5\",\nChur,2,7\n",
        "\"site\",\"temp\",\"n\"\nZürich,-3.25,\"1,200\"\nBern,\"1,234.5\",-\nChur,2,7\n",
        "Lab 3;;;\n;;;\nsite;temp;n;\n;;;\nZürich;-3,25;1200;\n\nBern;1234,5;;\nChur;2;7;\n;;;\n",
        "Lab 3, Monday\n# a, b, c, d\n\nsite , temp , n\n---,---,---\n Zürich , -3.25 , 1200\nBern,1234.5,\nChur,2,7\n",
        "By,Ann,Lab 3\nOn,Monday,noon\n\nsite,temp,n\nZürich,-3.25,1200\nBern,1234.5,\nsite,temp,n\nChur,2,7\n",
        "site,temp,n\nZürich,-3.25,1200.0\nBern,1234.5,\nChur,2.0,7.0\n",
        ",site,temp,n\n,Zürich,-3.25,1200\n,Bern,1234.5,\n,Chur,2,7\n",
    ];
    for form in forms {
        assert_eq!(table(form, &Dialect::default()), clean, "{form:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{}", forms[4]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(table(utf16, &Dialect::default()), clean);
}

#[test]
fn what_is_ambiguous_names_the_key_that_settles_it() {
    let plain = Dialect::default;
    let cases: [(&[u8], &str, &str, Dialect, &str); 15] = [
        (b"n count\n1 100\n2 250\n", "1:1", "delimiter = ", Dialect { delimiter: Some(b' '), ..plain() }, "[[1,100],"),
        (b"a,b\nx,1\ny,2\n,3\n", "4:1", "keep_totals", Dialect { keep_totals: Some(false), ..plain() }, r#""y",2]]"#),
        (
            b"a,b\nx,1\nMean,1\nSD,0\n",
            "3:1",
            "keep_totals",
            Dialect { keep_totals: Some(false), ..plain() },
            r#"[["x",1]]"#,
        ),
        (b"a;b\n1;1,234\n", "2:3", "decimal = ", Dialect { decimal: Some(','), ..plain() }, "[[1,1.234]]"),
        (b"a;b\n1;1.234\n", "2:3", "decimal = ", Dialect { decimal: Some(','), ..plain() }, "[[1,1234]]"),
        (b"a\n1,5\n2,5\n", "2:1", "decimal = ", Dialect { decimal: Some(','), ..plain() }, "[[1.5],[2.5]]"),
        (b"1,2\n3,4\n", "1:1", "header_row = 1", Dialect { header_row: Some(1), ..plain() }, "[[3,4]]"),
        (b"by,Ann\na,b\n1,2\n", "2:1", "header_row = 2", Dialect { header_row: Some(2), ..plain() }, "[[1,2]]"),
        (b"a,b\ns,K\n1,2\n", "2:1", "skip_rows = [2]", Dialect { skip_rows: vec![2], ..plain() }, "[[1,2]]"),
        (b"a,b\nx,1\ny,2\n\nby Ann", "5:1", "skip_rows = [5]", Dialect { skip_rows: vec![5], ..plain() }, r#""y",2]]"#),
        (b"a,b\n1,2\n3,?\n", "3:3", "missing = [\"?\"]", Dialect { missing: vec!["?".into()], ..plain() }, "[3,null]"),
        (b"a,b\n07,2\n7b,3\n", "3:1", "text = [\"a\"]", Dialect { text: vec!["a".into()], ..plain() }, r#"["07",2]"#),
        (b"a,b\nx,2\nTotal,2\n", "3:1", "keep_totals", Dialect { keep_totals: Some(false), ..plain() }, r#"[["x",2]]"#),
        (b"a\n\xb5m\n", "2:1", "encoding = ", Dialect { encoding: Some("latin1".into()), ..plain() }, "µm"),
        (
            b"a,b\nx,1\ny,2\n\nc,d\nz,3\n",
            "5:3",
            "header_row = 5",
            Dialect { header_row: Some(5), ..plain() },
            "\"z\",3",
        ),
    ];
    for (bytes, place, key, dialect, rows) in cases {
        let refusal = table(bytes, &plain());
        assert!(refusal.contains(&format!("lab.csv:{place}")) && refusal.contains(key), "{refusal}");
        let settled = table(bytes, &dialect);
        assert!(settled.starts_with('{') && settled.contains(rows), "{settled}");
    }
}

#[test]
fn row_names_as_r_writes_them_are_a_column_with_no_head() {
    let written = "\"t\"\t\"y\"\n\"1\"\t0\t1.5\n\"2\"\t1\t2.5\n";
    assert_eq!(table(written, &Dialect::default()), r#"{"columns":["","t","y"],"rows":[[1,0,1.5],[2,1,2.5]]}"#);
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let cases = [
        ("", "holds no table"),
        ("a,a\n1,2\n", "two columns are named `a`"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "no column name above it"),
        ("a,b\n1,2\n3,\"x\n5,6\n", "never closed"),
        ("a;b\n1;2.5\n3;4,5\n", "line 2 has a decimal point"),
        ("PK\u{3}\u{4}", "save the sheet as CSV"),
    ];
    for (text, cause) in cases {
        let refusal = table(text, &Dialect::default());
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn each_column_of_numbers_is_summarised() {
    let values = read("a.csv", b"site,n,t\nx,1,0.5\ny,4,\n", &Dialect::default(), &mut Vec::new()).unwrap().values;
    let expected =
        r#"{"rows":2,"min":{"n":1,"t":0.5},"max":{"n":4,"t":0.5},"mean":{"n":2.5,"t":0.5},"sum":{"n":5,"t":0.5}}"#;
    assert_eq!(serde_json::to_string(&values).unwrap(), expected);
}

fn warnings(text: &str, dialect: &Dialect) -> String {
    let mut warnings = Vec::new();
    read("lab.csv", text.as_bytes(), dialect, &mut warnings).unwrap();
    warnings.iter().map(Error::as_warning).collect()
}

#[test]
fn a_first_row_that_is_like_the_rest_earns_a_warning_until_a_key_settles_it() {
    let named = Dialect { columns: vec!["name".into(), "mark".into()], ..Dialect::default() };
    let numbered = Dialect { header_row: Some(1), ..Dialect::default() };
    for text in ["a,71\nb,64\n", "a,NA\nb,64\n", "a,pass\nb,fail\nc,pass\n", "a,2024-01-05\nb,2024-02-11\n"] {
        let warning = warnings(text, &Dialect::default());
        assert!(["lab.csv:1:3", "columns = [", "header_row = 1"].iter().all(|it| warning.contains(it)), "{warning}");
        assert_eq!(warnings(text, &named) + &warnings(text, &numbered), "");
    }
    assert_eq!(table("a,71\nb,64\n", &named), r#"{"columns":["name","mark"],"rows":[["a",71],["b",64]]}"#);
    assert_eq!(table("1.5,2\n1.5,2\n", &named), r#"{"columns":["name","mark"],"rows":[[1.5,2],[1.5,2]]}"#);
    assert!(table("a,1\nb,2,3\n", &named).contains("lab.csv:2:1"));
    assert_eq!(warnings("site,Na,x1\na,1,2\n", &Dialect::default()), "");
}

#[test]
fn no_integer_loses_a_digit() {
    let plain = Dialect::default();
    // 25!, and 2^53 + 1 beside a fraction.
    for (long, other) in [("15511210043330985984000000", "1"), ("9007199254740993", "0.5")] {
        let text = format!("n\n{other}\n{long}\n");
        assert_eq!(table(&text, &plain), format!(r#"{{"columns":["n"],"rows":[["{other}"],["{long}"]]}}"#));
        assert!(warnings(&text, &plain).contains("lab.csv:3:1"));
        assert_eq!(warnings(&text, &Dialect { text: vec!["N".into()], ..Dialect::default() }), "");
    }
    let values = read("a.csv", b"n\n9007199254740993\n2\n", &plain, &mut Vec::new()).unwrap().values;
    assert_eq!(values["max"].to_string(), r#"{"n" = 9007199254740993}"#);
    assert_eq!(values["sum"].to_string(), r#"{"n" = 9007199254740995}"#);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_a_rectangle_or_an_error(text in "(a|é|1|234|[.,;\t\" #−e-]|\n|\n|\u{feff}|Total|sep=){0,30}") {
        match read("a.csv", text.as_bytes(), &Dialect::default(), &mut Vec::new()) {
            Ok(findings) => prop_assert!(crate::runner::validate::findings(&findings).is_ok()),
            Err(error) => prop_assert!(error.to_string().contains("a.csv")),
        }
    }
}
