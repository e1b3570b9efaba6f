use crate::findings::{Column, MarkKind, Paint, Plot};
use crate::project::tests::Folder;
use crate::runner::tests::with_runner;

fn plot(keys: &str, data: &str) -> Result<Plot, String> {
    let folder = Folder::with(&format!("[run.a]\ndata = 'a.csv'\n[run.a.plots.p]\n{keys}"), &[("a.csv", data)]);
    let (plot, said) = with_runner(&folder, |_, printed| Some(printed.findings.get("a")?.plots["p"].clone()));
    plot.ok_or(said)
}

fn dates(cells: &str, keys: &str) -> Result<String, String> {
    let data: String = cells.split('|').zip(1..).map(|(cell, number)| format!("\"{cell}\",{number}\n")).collect();
    let plot = plot(&format!("x = 'day'\ny = 'n'\n{keys}"), &format!("day,n\n{data}"))?;
    Ok(plot.layers[0].x.texts().collect::<Vec<_>>().join("|"))
}

#[test]
fn dates_are_the_same_however_a_spreadsheet_saved_them() {
    let forms = [
        "2024-09-02|2024-09-13",
        "2024/9/2|NA|2024/09/13",
        "9/2/2024|9/13/2024",
        "9/2/24||9/13/24",
        "02/09/2024|13/09/2024",
        "02.09.2024|13.09.2024",
        "2-9-24|13-9-24",
        "2-Sep-24|13-SEP-24",
        "Sept 2, 2024|September 13th, 2024",
        "Monday, 2 September 2024|Fri 13 Sep. 2024",
        "2024. 09. 02.|2024. 09. 13.",
    ];
    for form in forms {
        assert_eq!(dates(form, "").as_deref(), Ok("2024-09-02|2024-09-13"), "{form}");
    }
    for form in ["9/13/2024 12:05 AM|9/13/24 1:05:00 pm", "13.09.2024 0:05|13.09.2024, 13:05:00"] {
        assert_eq!(dates(form, "").as_deref(), Ok("2024-09-13T00:05:00|2024-09-13T13:05:00"), "{form}");
    }
    assert_eq!(dates("Mar 2024|4/2024", "").as_deref(), Ok("2024-03-01|2024-04-01"));
    assert_eq!(dates("9:30|1:00 PM", "").as_deref(), Ok("09:30:00|13:00:00"));
    assert_eq!(dates("45537|45548.75", "dates = 'numbers'").as_deref(), Ok("2024-09-02 00:00:00|2024-09-13 18:00:00"));
    assert_eq!(dates("20240902|20240913", "dates = 'numbers'").as_deref(), Ok("2024-09-02|2024-09-13"));
    for names in ["Mar-24|Apr-24", "2010-11|2011-12|2012-13", "1-5|6-10", "May|June", "none|-|some"] {
        assert_eq!(dates(names, "").as_deref(), Ok(names));
    }
}

#[test]
fn dates_that_could_be_read_two_ways_name_the_key() {
    let refusal = dates("1/1/2024|1/2/2024", "").unwrap_err();
    assert!(
        refusal.contains("`1/2/2024` in row 2 is ambiguous") && refusal.contains("dates = \"day-month\""),
        "{refusal}"
    );
    assert_eq!(dates("1/1/2024|1/2/2024", "dates = 'day-month'").as_deref(), Ok("2024-01-01|2024-02-01"));
    assert_eq!(dates("1/1/2024|1/2/2024", "dates = 'month-day'").as_deref(), Ok("2024-01-01|2024-01-02"));
    let faults = [
        ("13/1/2024|1/13/2024", "", "`1/13/2024` in row 2 has the month first"),
        ("13/1/2024|14/1/2024", "dates = 'month-day'", "`13/1/2024` in row 1 is not a date in the order"),
        ("2024-02-28|2024-02-29|2024-02-30", "", "`2024-02-30` in row 3 is not a date"),
        ("1/1/2024", "dates = 'dmy'", "\"day-month\", \"month-day\" or"),
        ("45537|12", "dates = 'numbers'", "holds 12, which is not a date"),
    ];
    for (cells, keys, cause) in faults {
        let refusal = dates(cells, keys).unwrap_err();
        assert!(refusal.contains(cause) && refusal.contains("companion.toml:"), "{refusal}");
    }
}

#[test]
fn a_range_or_a_rule_may_be_written_in_the_dates_of_toml() {
    let ruled = plot("layers = [{ x = 'day', y = 'n' }, { mark = 'rule', x = 2024-01-05 }]", "day,n\n2024-01-09,1");
    assert_eq!(ruled.unwrap().layers[1].x.texts().collect::<Vec<_>>(), ["2024-01-05"]);
    let ranged =
        plot("x = { column = 'day', range = [2024-01-01, 2024-02-01T12:00:00] }\ny = 'n'", "day,n\n2024-01-09,1");
    assert_eq!(ranged.unwrap().x.range.unwrap().texts().collect::<Vec<_>>(), ["2024-01-01", "2024-02-01T12:00:00"]);
}

const LAB: &str = "site,dose,t,u\n$a$,1,0,5\nb,2,0,6\n$a$,1,1,7\nb,2,1,8\n";

#[test]
fn a_column_as_the_colour_makes_a_layer_for_each_of_its_values() {
    let named = plot("x = 't'\ny = 'u'\ncolor = 'site'", LAB).unwrap();
    assert_eq!(named.layers.iter().map(|it| it.label.as_deref().unwrap()).collect::<Vec<_>>(), [r"\$a\$", "b"]);
    let scaled = plot("layers = [{ x = 't', y = 'u', color = 'dose' }]", LAB).unwrap();
    assert_eq!((&scaled.layers[1].y, scaled.layers[1].color), (&Column::of([6.0, 8.0]), Some(Paint::Scaled(2.0))));
    assert_eq!(scaled.z.label, "dose");
    let fault = plot("layers = [{ x = 't', y = 'u', color = 'site' },\n{ x = 't', y = [1] }]", LAB).unwrap_err();
    assert!(fault.contains("companion.toml:7:12"), "{fault}");
}

#[test]
fn the_short_form_has_every_mark_that_counts_or_needs_a_grid() {
    let histogram = plot("mark = 'histogram'\nx = ['t', 'u']\nbins = 3\ndensity = true", LAB).unwrap();
    assert_eq!((histogram.layers[1].label.as_deref(), &*histogram.y.label), (Some("u"), "density"));
    assert_eq!(plot("mark = 'box'\ny = ['t', 'u']", LAB).unwrap().layers[1].x.texts().collect::<Vec<_>>(), ["u"; 4]);
    assert!(plot("mark = 'bars'\nx = 'site'\ny = 'u'\ncolor = 't'\nstack = true", LAB).unwrap().layers[1].stack);
    let surface = plot("mark = 'surface'\nx = 't'\ny = 'dose'\nz = 'u'", LAB).unwrap();
    assert_eq!((surface.layers[0].mark, &*surface.z.label), (MarkKind::Surface, "u"));
    assert!(plot("mark = 'heatmap'\nx = 't'\ny = 'site'\nz = { column = 'u', scale = 'log' }", LAB).is_ok());
    assert!(plot("mark = 'bars'\nx = 'site'\ny = 'u'", LAB).unwrap_err().contains("twice"));
}
