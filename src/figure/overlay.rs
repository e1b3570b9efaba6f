//! Several plots on one set of axes.

use super::content::uses_z;
use crate::findings::{Axis, Plot, Scale};
use crate::source::{Error, Result};

/// Adds the layers of later plots to the first, panel by panel. They also supply the labels that it lacks.
pub fn overlay(plots: &[&Plot]) -> Result<Plot> {
    let Some((&first, later)) = plots.split_first() else { return Err(Error::new("there is no plot to draw")) };
    let mut merged = first.clone();
    let panels = if merged.panels.is_empty() { std::slice::from_mut(&mut merged) } else { &mut merged.panels[..] };
    for plot in later {
        let (own, other) = (panels.len(), plot.each_panel().len());
        if own != other {
            return Err(Error::new(format!(
                "cannot overlay plots with different numbers of panels: {own} and {other}"
            )));
        }
        panels.iter_mut().zip(plot.each_panel()).try_for_each(|(base, top)| add(base, top))?;
    }
    Ok(merged)
}

fn add(base: &mut Plot, top: &Plot) -> Result<()> {
    join("x", &mut base.x, &top.x)?;
    join("y", &mut base.y, &top.y)?;
    match (uses_z(base), uses_z(top)) {
        (true, true) => join("z", &mut base.z, &top.z)?,
        (false, true) => base.z = top.z.clone(),
        (_, false) => {}
    }
    base.title = base.title.take().or_else(|| top.title.clone());
    base.may_overflow |= top.may_overflow;
    base.layers.extend_from_slice(&top.layers);
    Ok(())
}

fn join(name: &str, base: &mut Axis, top: &Axis) -> Result<()> {
    if (base.scale == Scale::Log) != (top.scale == Scale::Log) {
        let [own, other] = [base.scale, top.scale].map(|scale| if scale == Scale::Log { "log" } else { "linear" });
        return Err(Error::new(format!(
            "cannot overlay a plot with a {other} {name} axis on one with a {own} {name} axis"
        )));
    }
    if base.label.is_empty() {
        base.label.clone_from(&top.label);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::Layer;

    #[test]
    fn the_first_plot_keeps_its_axes_and_gains_layers_and_missing_labels() {
        let (a, b) = (Layer::line([(0.0, 1.0)]), Layer::points([(2.0, 3.0)]));
        let first = Plot::new(Axis::linear("t").range(0.0, 1.0), Axis::log("")).layer(a.clone());
        let second = Plot::new(Axis::linear("time").range(0.0, 9.0), Axis::log("loss")).layer(b.clone());
        let expected = Plot::new(first.x.clone(), Axis::log("loss")).layers([a, b]);
        assert_eq!(overlay(&[&first, &second]).unwrap(), expected);
    }

    #[test]
    fn scales_and_panels_must_agree() {
        let (linear, log) = (Plot::default(), Plot::new(Axis::linear(""), Axis::log("")));
        assert!(overlay(&[&linear, &log]).unwrap_err().message().contains("a log y axis on one with a linear y axis"));
        let pair = Plot::side_by_side([linear.clone(), linear.clone()]);
        assert!(overlay(&[&pair, &linear]).unwrap_err().message().contains("panels: 2 and 1"));
    }
}
