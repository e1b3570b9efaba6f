//! One chapter's code, run step by step in one kernel.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::collect::{Collector, describe};
use super::files::Opened;
use super::kernel::{Kernel, Launcher, Message};
use super::language::{self, Helper};
use super::widgets::Widgets;
use super::{Performed, Script, Step, Tolerance};
use crate::findings::{Findings, Value};
use crate::project::Project;
use crate::runner::read_findings;
use crate::source::{Error, Result};

pub struct Session<'a> {
    pub project: &'a Project,
    pub script: &'a Script,
    pub widgets: Widgets,
    kernel: Kernel,
    helper: Option<Helper>,
    figure_size: [Option<f64>; 2],
}

impl<'a> Session<'a> {
    /// `root` is absolute.
    pub fn start(
        project: &'a Project,
        root: &Path,
        script: &'a Script,
        launcher: &Launcher,
        has_stale_bytecode: bool,
    ) -> Result<Self> {
        let prepare = |command: &mut _, scratch: &Path| language::prepare(command, scratch, has_stale_bytecode);
        let kernel = Kernel::start(launcher, root.join(&script.chapter).parent().unwrap_or(root), prepare)
            .map_err(|error| launcher.lacks_package(&script.language).unwrap_or(error))?;
        let (helper, widgets) = (Helper::of(&script.language), Widgets::default());
        let mut session = Self { project, script, widgets, kernel, helper, figure_size: [None; 2] };
        if let Some(loading) = session.helper.as_ref().map(|helper| helper.loading.clone()) {
            session.quietly(&loading).map_err(|error| error.within("cannot set the kernel up"))?;
        }
        Ok(session)
    }

    /// Sends a message, and gathers what it shows outside any widget.
    pub fn request(&mut self, kind: &str, content: &Json) -> Result<Collector> {
        let (mut shown, mut reply) = (Collector::default(), Json::Null);
        let hear = |Message { kind, parent, content }: Message| match kind.as_str() {
            "execute_reply" => reply = content,
            "comm_open" | "comm_msg" => self.widgets.hear(&content),
            _ => self.widgets.capturing(&parent).unwrap_or(&mut shown).take(&kind, &content),
        };
        self.kernel.request(kind, content, self.project.cells.timeout, hear)?;
        // A kernel only passes the wish on to its client, and runs the rest of the cell.
        if reply["payload"].as_array().into_iter().flatten().any(|payload| payload["source"] == "ask_exit") {
            return Err(Error::new("this cell asks the kernel to quit"));
        }
        if reply["status"] == "error" && shown.exception.is_none() {
            shown.raise(&reply);
        }
        Ok(shown)
    }

    fn send_code(&mut self, code: &str, is_authors: bool) -> Result<Collector> {
        // IPython looks for a closing semicolon in the history.
        let content = json!({
            "code": code, "silent": !is_authors && self.script.language != "r", "store_history": is_authors,
            "user_expressions": {}, "allow_stdin": false, "stop_on_error": false,
        });
        self.request("execute_request", &content)
    }

    pub fn execute(&mut self, code: &str) -> Result<Collector> {
        self.send_code(code, true)
    }

    fn quietly(&mut self, code: &str) -> Result<()> {
        self.send_code(code, false)?.exception.map_or(Ok(()), |exception| Err(Error::new(describe(&exception))))
    }

    pub fn tell(&mut self, function: &str, arguments: &[&str]) -> Result<()> {
        let unknown = || Error::new("inline code, `export` and `sliders` work only in Python and R");
        let call = self.helper.as_ref().ok_or_else(unknown)?.call(function, arguments);
        self.quietly(&call)
    }

    pub fn ask(&mut self, function: &str, arguments: &[&str]) -> Result<Findings> {
        self.tell(function, arguments)?;
        read_findings(&crate::source::read_bytes(self.kernel.folder(), "answer.json")?, self.kernel.folder())
    }

    pub fn perform(&mut self, step: &Step) -> Result<Performed> {
        let performed = match &step.run {
            _ if step.is_inline => {
                self.ask("inline", &[&step.code]).map(|findings| Performed { findings, ..Performed::default() })
            }
            Some(run) if !run.controls.is_empty() => self.slide(step, run),
            _ => self.cell(step, &step.code).and_then(|performed| self.interact(step, performed)),
        };
        performed.map_err(|error| error.at(step.span()))
    }

    /// Runs a cell once, with `code` in place of its own.
    pub fn cell(&mut self, step: &Step, code: &str) -> Result<Performed> {
        if std::mem::replace(&mut self.figure_size, step.figure_size) != step.figure_size && self.helper.is_some() {
            let [width, height] = step.figure_size.map(|inches| inches.map(|it| it.to_string()).unwrap_or_default());
            self.tell("size", &[&width, &height])?;
        }
        let mut shown = self.execute(code)?;
        let exception = shown.exception.take();
        let mut performed = shown.finish();
        match (exception, &step.tolerance) {
            (None, _) | (_, Tolerance::Any) => {}
            (Some((name, _)), Tolerance::Saved(saved)) if name == *saved => {
                performed.warnings.push(format!("this cell raises {name}, as it did when the notebook was saved"));
            }
            (Some(exception), _) => return Err(self.raised(step, &exception)),
        }
        performed.findings = self.exports(step)?;
        Ok(performed)
    }

    pub fn exports(&mut self, step: &Step) -> Result<Findings> {
        let mut findings = Findings::default();
        for name in &step.exports {
            let found = self.ask("export", &[&name.value]);
            let found =
                found.map_err(|error| error.within(format_args!("cannot export `{}`", name.value)).at(&name.span))?;
            findings.values.extend(found.values);
            findings.tables.extend(found.tables);
        }
        Ok(findings)
    }

    /// The error for an exception that `step` has just raised, at the line that raised it if the kernel can tell.
    pub fn raised(&mut self, step: &Step, exception: &(String, String)) -> Error {
        const MOST_LINES: usize = 12;
        let place = self.ask("failure", &[]).unwrap_or_default().values;
        let line =
            place.get("line").and_then(Value::as_f64).and_then(|line| step.lines.get((line as usize).checked_sub(1)?));
        let description = describe(exception);
        let mut lines = description.lines().take(MOST_LINES).map(|line| &line[..line.floor_char_boundary(400)]);
        let error = line.unwrap_or(step.span()).error(lines.next().unwrap_or_default());
        let hint = match exception.0.as_str() {
            "StdinNotImplementedError" => "nobody is there to answer; set the value in the code",
            "ModuleNotFoundError" => "install it in the project's .venv, or in the active environment",
            _ => "to show the exception in the notes, give the cell `#| error: true`",
        };
        let calls = texts(place.get("calls"));
        lines.chain(calls).filter(|line| !line.trim().is_empty()).fold(error.hint(hint), Error::note)
    }

    /// Ends the author's code, and gives the folders that hold the kernel's packages.
    pub fn finish(&mut self) -> Result<Vec<PathBuf>> {
        if self.helper.is_none() {
            return Ok(Vec::new());
        }
        Ok(texts(self.ask("finish", &[])?.values.get("packages")).map(PathBuf::from).collect())
    }

    pub fn opened(&self) -> Opened {
        Opened::from_log(&std::fs::read(self.kernel.folder().join("opened")).unwrap_or_default())
    }
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = if let Some(Value::List(items)) = list { &items[..] } else { &[] };
    items.iter().filter_map(|item| if let Value::Text(text) = item { Some(text.as_str()) } else { None })
}
