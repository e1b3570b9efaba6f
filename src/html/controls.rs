//! The sliders, buttons and menus of a run.

use itertools::Itertools;
use serde_json::json;

use super::{Writer, attribute, inlines, text};
use crate::document::{Format, Materials, Shown, plain_text};
use crate::draw::Stills;
use crate::findings::{Value, Values};
use crate::project::{Control, ControlKind, Run, Stop};
use crate::source::Result;

/// More choices than this go into a menu.
const MOST_BUTTONS: usize = 5;

/// The `companion run` line for a setting, quoted for a POSIX shell.
pub fn command_line(run: &Run, params: &Values) -> String {
    let quote = |word: &String| {
        let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=.+/:,".contains(c));
        if is_plain { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let mut words = run.command_line();
    for (name, value) in params.iter().filter(|(name, value)| !value.same_as(&run.params[*name])) {
        match words.iter_mut().find(|word| word.starts_with(&format!("{name}="))) {
            Some(word) => *word = format!("{name}={value}"),
            None => words.extend(["--set".to_owned(), format!("{name}={value}")]),
        }
    }
    words.iter().map(quote).join(" ")
}

/// One panel for `controls`, if there are any, and for `player`.
pub fn controls(controls: &[Control], player: &str, materials: &Materials) -> Result<String> {
    let footer = if controls.is_empty() { String::new() } else { reset_line(materials) };
    let controls = controls.iter().map(|control| one(control, materials)).collect::<Result<String>>()?;
    Ok(format!("<form class=\"controls moving\" autocomplete=\"off\">\n{controls}{player}{footer}</form>\n"))
}

/// The script reveals it if the figure has a line to play.
pub fn player(materials: &Materials) -> String {
    let (play, step) = (text(materials.words.get("play")), attribute(materials.words.get("step")));
    format!(
        "<div class=\"player\" hidden><button type=\"button\" class=\"play\">{play}</button>\
         <input type=\"range\" aria-label=\"{step}\" min=\"0\"><output aria-hidden=\"true\"></output></div>\n"
    )
}

pub fn reset_line(materials: &Materials) -> String {
    let (reset, moved) = (text(materials.words.get("reset")), text(materials.words.get("moved")));
    format!(
        "<div class=\"reset-line moving\"><span class=\"moved\">{moved}</span>\
         <button type=\"button\" class=\"reset\">{reset}</button></div>"
    )
}

/// Text that may hold math, as HTML and as plain text for an attribute.
struct Caption {
    html: String,
    plain: String,
    /// For a stop whose value is not `plain`: the attribute that names it in the page's address.
    exact: String,
}

impl Caption {
    fn of(label: &str, control: &Control, materials: &Materials) -> Result<Self> {
        let (content, no_stills) = (materials.label(label, &control.label.span)?, Stills::new());
        let mut writer = Writer::new(materials, &no_stills, &[]);
        writer.inlines(&content);
        Ok(Self { html: writer.out, plain: attribute(&plain_text(&content, &[])).into_owned(), exact: String::new() })
    }

    fn of_stop(stop: &Stop, control: &Control, materials: &Materials) -> Result<Self> {
        let value = Shown::of(&stop.value, Format::Exact);
        let (exact, shown) = (attribute(&value.ascii()).into_owned(), value.marked(materials.project.decimal_mark));
        let Self { html, plain, .. } = match materials.label_of(control, stop) {
            Some(label) => Self::of(label, control, materials)?,
            None => {
                Self { html: inlines::shown(&shown), plain: attribute(&shown.unicode()).into(), exact: String::new() }
            }
        };
        Ok(Self { exact: if exact == plain { String::new() } else { format!(" data-exact=\"{exact}\"") }, html, plain })
    }
}

fn one(control: &Control, materials: &Materials) -> Result<String> {
    let Caption { html: label, plain: spoken, .. } = Caption::of(materials.name_of(control), control, materials)?;
    let stops =
        control.stops.iter().map(|stop| Caption::of_stop(stop, control, materials)).collect::<Result<Vec<_>>>()?;
    let (printed, count) = (control.printed, stops.len());
    let listed = |Caption { html, plain, exact }: &Caption| format!("<span data-text=\"{plain}\"{exact}>{html}</span>");
    let shown = || {
        format!("<output>{}</output><template>{}</template>", stops[printed].html, stops.iter().map(listed).join(""))
    };
    let flag = |name: &'static str, index: usize| if index == printed { name } else { "" };
    let shares_places = control.places() < count;
    let input = match control.kind {
        ControlKind::Slider => {
            format!(
                "<input type=\"range\" aria-label=\"{spoken}\" min=\"0\" max=\"{}\" value=\"{printed}\">{}",
                count - 1,
                shown()
            )
        }
        ControlKind::Seed => format!(
            "<button type=\"button\" class=\"again\">{}</button>{}",
            text(materials.words.get("draw_again")),
            shown()
        ),
        ControlKind::Toggle if count == 2 => {
            let on = usize::from(control.stops[1].value == Value::Bool(true));
            format!("<input type=\"checkbox\" aria-label=\"{spoken}\" value=\"{on}\"{}>", flag(" checked", on))
        }
        _ if count > MOST_BUTTONS => {
            let options = stops.iter().enumerate().map(|(index, stop)| {
                format!("<option value=\"{index}\"{}{}>{}</option>", stop.exact, flag(" selected", index), stop.plain)
            });
            format!("<select aria-label=\"{spoken}\">{}</select>", options.format(""))
        }
        _ => {
            let name = attribute(&control.name);
            let button = |(index, stop): (usize, &Caption)| {
                let Caption { html, plain, exact } = stop;
                // A project's older script lights the button whose value is the control's place.
                let value = if shares_places { String::new() } else { format!(" value=\"{index}\"") };
                format!(
                    "<label><input type=\"radio\" name=\"{name}\" aria-label=\"{plain}\"{value}{exact}{}><span>{html}</span></label>",
                    flag(" checked", index)
                )
            };
            format!(
                "<div class=\"choices\" role=\"radiogroup\" aria-label=\"{spoken}\">{}</div>",
                stops.iter().enumerate().map(button).format("")
            )
        }
    };
    // Presets are the first control, and one whose place is not its number moves that control too.
    let moves_of = |stop: &Stop| shares_places.then_some((0, stop.place)).into_iter().chain(stop.moves.clone());
    let moves = control.stops.iter().map(|stop| moves_of(stop).collect_vec()).collect_vec();
    let moves = if moves.iter().all(|moves| moves.is_empty()) {
        String::new()
    } else {
        format!(" data-moves=\"{}\"", json!(moves))
    };
    Ok(format!(
        "<div class=\"control\" data-name=\"{}\" data-stops=\"{}\" data-printed=\"{}\"{moves}><span class=\"name\">{label}</span>{input}</div>\n",
        attribute(&control.name),
        control.places(),
        control.stops[printed].place
    ))
}
