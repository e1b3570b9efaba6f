//! What a plot holds, apart from its drawing: its numbers and its words.

use itertools::Itertools;
use serde_json::json;

use super::chart::View;
use super::content::{Content, contents};
use super::dimension::Domain;
use super::marks::{self, Mark, Row};
use super::path::units;
use crate::findings::{Paint, Plot};

/// Every title, label, text and category.
pub fn texts(plot: &Plot) -> impl Iterator<Item = &str> {
    plot.each_panel().iter().flat_map(|panel| {
        let of_layers = panel.layers.iter().flat_map(|layer| layer.label.iter().chain(&layer.text));
        let all = panel.title.iter().chain([&panel.x.label, &panel.y.label, &panel.z.label]).chain(of_layers);
        let columns = panel.layers.iter().flat_map(|layer| [&layer.x, &layer.y]);
        let names = columns.chain(&panel.x.ticks).chain(&panel.y.ticks).flat_map(|column| column.texts()).unique();
        all.map(String::as_str).chain(names).filter(|text| !text.is_empty())
    })
}

/// What a layer is called outside the legend.
pub fn series_name(panel: &Plot, index: usize) -> String {
    let layer = &panel.layers[index];
    let stated = [&layer.label, &layer.name, &layer.text].into_iter().flatten().find(|name| !name.is_empty()).cloned();
    let is_alone = panel.layers.len() == 1 && !panel.y.label.is_empty() && layer.z.is_empty();
    stated.unwrap_or_else(|| match layer.color {
        Some(Paint::Scaled(value)) if panel.z.label.is_empty() => value.to_string(),
        Some(Paint::Scaled(value)) => format!("{} = {value}", panel.z.label),
        _ if is_alone => panel.y.label.clone(),
        _ => format!("{} {}", marks::name(layer.mark), index + 1),
    })
}

const HEADS: [&str; 12] = ["panel", "layer", "mark", "label", "step", "x", "y", "low", "high", "z", "x_end", "note"];
/// From here on, `HEADS` are what differs between the rows of a layer.
const OF_ROW: usize = 4;

fn cells(row: Row, panel: &Content) -> [String; HEADS.len() - OF_ROW] {
    let [x, y, _] = panel.dimensions.each_ref().map(|axis| &axis.domain);
    let cell = |domain: &Domain, place: Option<f64>| match place.map(|place| domain.text(place)) {
        Some(name) if domain.categories().is_some() => as_text(&name),
        text => text.unwrap_or_default(),
    };
    let [low, high, z] = [row.low, row.high, row.z].map(|value| cell(&Domain::Numbers, value));
    let step = row.step.map(|step| step.to_string()).unwrap_or_default();
    [step, cell(x, row.x), cell(y, row.y), low, high, z, cell(x, row.x_end), row.note]
}

/// A row for each point, at full precision, with faint layers last. Gaps are empty cells, and columns that no layer
/// uses are left out.
pub fn csv(plot: &Plot) -> String {
    let panels = contents(plot, &[]).unwrap_or_default();
    let layers = panels
        .iter()
        .zip(1_u32..)
        .flat_map(|(panel, number)| (0..panel.marks.len()).map(move |at| (panel, number, at)));
    let layers = layers.sorted_by_key(|(panel, _, index)| panel.plot.layers[*index].faint).collect_vec();
    let mut is_used = HEADS.map(|head| ["layer", "mark", "label", "x", "y"].contains(&head));
    is_used[0] = !plot.panels.is_empty();
    for Row { step, low, high, z, x_end, note, .. } in panels.iter().flat_map(|it| &it.marks).flat_map(|it| it.rows()) {
        let spans = low.or(high).is_some();
        let uses = [step.is_some(), true, true, spans, spans, z.is_some(), x_end.is_some(), !note.is_empty()];
        is_used[OF_ROW..].iter_mut().zip(uses).for_each(|(is_used, uses)| *is_used |= uses);
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: &mut dyn Iterator<Item = &str>| {
        let used = cells.zip(is_used).filter_map(|(cell, is_used)| is_used.then_some(cell));
        writer.write_record(used).expect("writing to memory cannot fail");
    };
    write(&mut HEADS.into_iter());
    for (panel, number, index) in layers {
        let (mark, name) = (marks::name(panel.plot.layers[index].mark), as_text(&series_name(panel.plot, index)));
        let of_layer = [number.to_string(), (index + 1).to_string(), mark, name];
        for row in panel.marks[index].rows() {
            write(&mut of_layer.iter().chain(&cells(row, panel)).map(String::as_str));
        }
    }
    String::from_utf8(writer.into_inner().expect("writing to memory cannot fail")).expect("every cell is text")
}

/// What a page needs to make the CSV of a frame from its drawing, as it cannot hold the numbers of them all.
///
/// `frame` is left, top, right and bottom in the SVG's units. `x` and `y` have the `ends` of each axis, as logarithms
/// if it `holds` those, and as seconds since 1970 for dates. A layer that cannot be traced and has
/// few rows has them, from `step` to `note`.
pub fn guide(panel: &Content, view: &View) -> String {
    let axis = |side: usize| {
        let (domain, ruler) = (&panel.dimensions[side].domain, view.ruler(side));
        let holds = if ruler.is_log { "logarithms" } else { domain.holds() };
        let names = domain.categories().map(|names| names.iter().map(|name| as_text(name)).collect_vec());
        json!({ "ends": ruler.ends(), "holds": holds, "names": names })
    };
    let layer = |(index, mark): (usize, &Mark)| {
        let layer = &panel.plot.layers[index];
        let has_rows = match mark {
            Mark::Bars(_) | Mark::Histogram(_) | Mark::Box(_) | Mark::Rule(_) => true,
            Mark::Points(_) => !layer.low.is_empty(),
            _ => false,
        };
        let rows = has_rows.then(|| mark.rows().map(|row| cells(row, panel)).collect_vec());
        // A text that moves only annotates the data, and would make every frame's guide differ.
        let label = layer.text.is_none().then(|| as_text(&series_name(panel.plot, index)));
        json!({ "mark": marks::name(layer.mark), "label": label, "faint": layer.faint, "rows": rows })
    };
    let frame = [view.frame.left, view.frame.top, view.frame.right, view.frame.bottom].map(units);
    let layers = panel.marks.iter().enumerate().map(layer).collect_vec();
    json!({ "frame": view.viewpoint.is_none().then_some(frame), "x": axis(0), "y": axis(1), "layers": layers })
        .to_string()
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula, unless an apostrophe comes first.
fn as_text(label: &str) -> String {
    let is_number = label.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@']) && !is_number;
    if is_formula { format!("'{label}") } else { label.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::{Axis, Layer};

    #[test]
    fn csv_has_every_digit_and_only_the_columns_in_use() {
        let plot = Plot::default().layers([
            Layer::line([(1.0, 1.0)]).name("contours").faint(),
            Layer::line([(0.1 + 0.2, Some(1e-300)), (2.0, None)]).label("a, \"b\"").played([0, 10]),
            Layer::horizontal_rule(4.0),
            Layer::heatmap(&[1.0, 2.0], &[5.0], |x, y| Some(x * y)),
        ]);
        let expected = [
            "layer,mark,label,step,x,y,z,note",
            r#"2,line,"a, ""b""",0,0.30000000000000004,1e-300,,thinned: 2 points for 10 steps"#,
            r#"2,line,"a, ""b""",10,2.0,,,thinned: 2 points for 10 steps"#,
            "3,rule,rule 3,,,4.0,,",
            "4,heatmap,heatmap 4,,1.0,5.0,5.0,",
            "4,heatmap,heatmap 4,,2.0,5.0,10.0,",
            "1,line,contours,,1.0,1.0,,",
        ];
        assert_eq!(csv(&plot).lines().collect_vec(), expected);
    }

    #[test]
    fn no_label_is_a_formula_to_a_spreadsheet() {
        let labels = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=A1", "-0.5", "a=b"];
        let written = csv(&Plot::default().layers(labels.map(|label| Layer::horizontal_rule(0.0).label(label))));
        let cells = written.lines().skip(1).map(|row| row.split(',').nth(2).unwrap()).collect_vec();
        assert_eq!(cells, ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "'\t=A1", "-0.5", "a=b"]);
    }

    #[test]
    fn texts_come_from_every_panel_and_layer() {
        let first = Plot::new(Axis::linear("x"), Axis::linear("")).title("t").layer(Layer::text((0.0, 0.0), "here"));
        let second = Plot::default().color_scale(Axis::log("z")).layer(Layer::vertical_rule(0.0).label("rule"));
        assert_eq!(texts(&Plot::side_by_side([first, second])).collect_vec(), ["t", "x", "here", "z", "rule"]);
    }
}
