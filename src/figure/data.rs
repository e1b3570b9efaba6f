//! What a plot holds, apart from its drawing: its numbers and its words.

use itertools::Itertools;

use crate::findings::{Layer, Mark, Plot, Series};

/// Every title, label and text.
pub fn texts(plot: &Plot) -> impl Iterator<Item = &str> {
    plot.each_panel().iter().flat_map(|panel| {
        let of_layers = panel.layers.iter().flat_map(|layer| layer.label.iter().chain(&layer.text));
        let all = panel.title.iter().chain([&panel.x.label, &panel.y.label, &panel.z.label]).chain(of_layers);
        all.map(String::as_str).filter(|text| !text.is_empty())
    })
}

const HEADS: [&str; 10] = ["panel", "layer", "mark", "label", "step", "x", "y", "low", "high", "z"];

/// A row for each point, at full precision. Gaps are empty cells, and columns that no layer uses are left out.
pub fn csv(plot: &Plot) -> String {
    let layers = || plot.each_panel().iter().flat_map(|panel| &panel.layers);
    let any = |uses: fn(&Layer) -> bool| layers().any(uses);
    let spans = any(|layer| !layer.low.is_empty());
    let (played, heights) = (any(|layer| layer.play), any(|layer| !layer.z.is_empty()));
    let is_used = [!plot.panels.is_empty(), true, true, true, played, true, true, spans, spans, heights];
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |cells: [&str; 10]| {
        let used = cells.into_iter().zip(is_used).filter_map(|(cell, is_used)| is_used.then_some(cell));
        writer.write_record(used).expect("writing to memory cannot fail");
    };
    write(HEADS);
    for (panel_number, panel) in (1..).zip(plot.each_panel()) {
        for (layer_number, layer) in (1..).zip(&panel.layers) {
            let [panel, number] = [panel_number, layer_number].map(|number: u32| number.to_string());
            let label = layer.label.as_ref().or(layer.text.as_ref()).map_or(String::new(), |it| as_text(it));
            for (index, values) in rows(layer).enumerate() {
                let step = if layer.play { layer.step(index).to_string() } else { String::new() };
                let [x, y, low, high, z] =
                    values.map(|value| value.map(|value| format!("{value:?}")).unwrap_or_default());
                write([&panel, &number, layer.mark.name(), &label, &step, &x, &y, &low, &high, &z]);
            }
        }
    }
    String::from_utf8(writer.into_inner().expect("writing to memory cannot fail")).expect("every cell is text")
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula, unless an apostrophe comes first.
fn as_text(label: &str) -> String {
    let is_number = label.parse::<f64>().is_ok_and(f64::is_finite);
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@']) && !is_number;
    if is_formula { format!("'{label}") } else { label.to_owned() }
}

/// x, y, low, high and z.
fn rows(layer: &Layer) -> Box<dyn Iterator<Item = [Option<f64>; 5]> + '_> {
    let at = |series: &Series, index: usize| series.get(index).copied().flatten();
    let Layer { x, y, low, high, z, .. } = layer;
    match layer.mark {
        Mark::Contour | Mark::Heatmap => {
            let nodes = y.iter().zip(z).cartesian_product(x.iter().enumerate());
            Box::new(nodes.map(move |((&y, row), (column, &x))| [x, y, None, None, at(row, column)]))
        }
        Mark::Rule => {
            let upright = x.iter().map(|&x| [x, None, None, None, None]);
            Box::new(upright.chain(y.iter().map(|&y| [None, y, None, None, None])))
        }
        _ => Box::new((0..x.len()).map(move |index| [x[index], at(y, index), at(low, index), at(high, index), None])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::Axis;

    #[test]
    fn csv_has_every_digit_and_only_the_columns_in_use() {
        let plot = Plot::default().layers([
            Layer::line([(0.1 + 0.2, Some(1e-300)), (2.0, None)]).label("a, \"b\"").played([0, 10]),
            Layer::horizontal_rule(4.0),
            Layer::heatmap(&[1.0, 2.0], &[5.0], |x, y| Some(x * y)),
        ]);
        let expected = [
            "layer,mark,label,step,x,y,z",
            r#"1,line,"a, ""b""",0,0.30000000000000004,1e-300,"#,
            r#"1,line,"a, ""b""",10,2.0,,"#,
            "2,rule,,,,4.0,",
            "3,heatmap,,,1.0,5.0,5.0",
            "3,heatmap,,,2.0,5.0,10.0",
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
