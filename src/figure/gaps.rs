//! The warning about values that have no place on their axis.

use crate::findings::{Column, MarkKind, Plot};

/// One warning for the whole plot, which names the first such value. `logs` tells for each panel whether x, y and z are
/// on a log scale.
pub fn unintended_gaps(plot: &Plot, logs: impl Iterator<Item = [bool; 3]>) -> Option<String> {
    let (mut count, mut first) = (0_usize, None);
    for (panel_index, (panel, [x, y, z])) in plot.each_panel().iter().zip(logs).enumerate() {
        for (layer_index, layer) in panel.layers.iter().enumerate() {
            let z = z && layer.mark != MarkKind::Contour;
            // Error bars run along whichever axis holds numbers.
            let spans = if layer.y.texts().next().is_some() { x } else { y };
            let columns = [("x", &layer.x, x), ("y", &layer.y, y), ("z", &layer.z, z)];
            let flat = columns.into_iter().filter_map(|(name, column, is_log)| Some((name, column.numbers()?, is_log)));
            let flat = flat.chain([("low", &layer.low[..], spans), ("high", &layer.high, spans)]);
            let rows = if let Column::Rows(rows) = &layer.z { &rows[..] } else { &[] };
            let rows = rows.iter().enumerate().map(|(row, series)| ("z", Some(row), &series[..], z));
            for (name, row, series, is_log) in
                flat.map(|(name, series, is_log)| (name, None, series, is_log)).chain(rows)
            {
                // A bar of no length is drawn rightly on any scale.
                let misfits =
                    misfits(series, is_log).filter(|&(_, value)| layer.mark != MarkKind::Bars || value != 0.0);
                for (index, value) in misfits {
                    count += 1;
                    first.get_or_insert_with(|| {
                        let panel =
                            if plot.panels.is_empty() { String::new() } else { format!("panels[{panel_index}].") };
                        let row = row.map(|row| format!("[{row}]")).unwrap_or_default();
                        let reason = if value.is_finite() { ", which a log scale cannot show" } else { "" };
                        format!("`{panel}layers[{layer_index}].{name}{row}[{index}]` is {value:?}{reason}")
                    });
                }
            }
        }
    }
    first.map(|first| match count {
        1 => format!("{first}; it is left as a gap"),
        _ => format!("{first}; it and {} more are left as gaps", count - 1),
    })
}

fn misfits(series: &[Option<f64>], is_log: bool) -> impl Iterator<Item = (usize, f64)> {
    let fits = move |value: f64| value.is_finite() && (!is_log || value > 0.0);
    series.iter().enumerate().filter_map(move |(index, value)| Some((index, value.filter(|&value| !fits(value))?)))
}
