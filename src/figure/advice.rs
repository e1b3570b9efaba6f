//! What an author should know about a panel that can be drawn all the same.

use itertools::izip;

use super::chart::View;
use super::content::Content;
use super::dimension::{Dimension, Domain};
use super::marks::Mark;

/// Tells if a range leaves out all of the data. Rules and texts only annotate it.
pub fn out_of_range(panel: &Content, view: &View, blanks: &[bool]) -> Option<String> {
    let data = || panel.marks.iter().zip(blanks).filter(|(mark, _)| !matches!(mark, Mark::Rule(_) | Mark::Text(_)));
    if !data().all(|(_, is_blank)| *is_blank) {
        return None;
    }
    let places = data().flat_map(|(mark, _)| mark.rows()).map(|row| [row.x, row.y.or(row.low), row.z]);
    let rulers = [Some(view.x), Some(view.y), view.z.filter(|_| view.viewpoint.is_some())];
    let mut places = places.flat_map(|places| izip!(["x", "y", "z"], places, rulers, &panel.dimensions));
    places.find_map(|(name, place, ruler, axis)| {
        let (place, ruler, [from, to]) = (place?, ruler?, axis.range?.map(|end| axis.domain.text(end)));
        (ruler.share(place).is_some() && ruler.share_within(place).is_none()).then(|| {
            let place = axis.domain.text(place);
            format!(
                "none of the data is in the frame: `{name}.range` is from {from} to {to}, but there is {name} = {place}"
            )
        })
    })
}

/// A spreadsheet saves a date that has no format as a count of days, and some programs write it as 20240131.
pub fn dates_as_numbers(panel: &Content, view: &View) -> Option<String> {
    let label = panel.plot.x.label.to_lowercase();
    let is_named =
        label.split(|c: char| !c.is_alphabetic()).any(|word| ["date", "datum", "fecha", "timestamp"].contains(&word));
    let looks_so = [1e4..8e4, 1.5e7..2.2e7].iter().any(|usual| view.x.values().iter().all(|end| usual.contains(end)));
    (is_named && looks_so && panel.dimensions[0].domain == Domain::Numbers).then(|| {
        let way_out = "for a column of dates, set dates = \"numbers\" beside `x`; a script writes \"2024-01-31\"";
        format!("the x axis is called `{}`, but holds plain numbers; {way_out}", panel.plot.x.label)
    })
}

/// A script that read its numbers from a file may have left them as text.
pub fn numbers_as_names(panel: &Content) -> Option<String> {
    let are_numbers = |(_, axis): &(&str, &Dimension)| match &axis.domain {
        Domain::Categories { names, by_request: false } => names.iter().all(|name| name.trim().parse::<f64>().is_ok()),
        _ => false,
    };
    let (name, _) = ["x", "y"].into_iter().zip(&panel.dimensions).find(are_numbers)?;
    let way_out = "leave out the quotes, or give the axis the `scale` \"category\"";
    Some(format!("the numbers in `{name}` are text, so they are spaced evenly, as names; {way_out}"))
}
