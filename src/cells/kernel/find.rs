//! Which program runs a chapter's code.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::source::{Error, Result};

/// What Jupyter and Quarto write when the author has not chosen a kernel.
const DEFAULT_NAMES: [&str; 3] = ["python", "python3", "python2"];
const PYTHON_ARGUMENTS: [&str; 4] = ["-m", "ipykernel_launcher", "-f", "{connection_file}"];
const R_ARGUMENTS: [&str; 5] = ["--slave", "-e", "IRkernel::main()", "--args", "{connection_file}"];

#[derive(Serialize)]
pub struct Launcher {
    /// Absolute, with its links kept, since Python finds its environment by them.
    pub program: PathBuf,
    arguments: Vec<String>,
    env: BTreeMap<String, String>,
}

/// A `kernel.json`.
#[derive(Deserialize)]
struct Spec {
    argv: Vec<String>,
    #[serde(default)]
    language: String,
    #[serde(default)]
    env: BTreeMap<String, String>,
}

impl Launcher {
    /// The kernel `name` if it is installed; else the project's Python, or any kernel for `language`. `root` is absolute.
    pub fn find(root: &Path, language: &str, name: Option<&str>) -> Result<Self> {
        let environments = environments(root);
        let specs = || installed(&environments).filter(|(_, spec)| spec.language.eq_ignore_ascii_case(language));
        let named = name.filter(|name| !DEFAULT_NAMES.contains(name)).and_then(|name| {
            specs().find(|(folder, _)| folder.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)))
        });
        let folders = environments.iter().map(|environment| environment.join("bin"));
        let path = env::join_paths(folders.chain(env::split_paths(&env::var_os("PATH").unwrap_or_default()))).ok();
        let launcher = |program: &str, arguments: Vec<String>, env| {
            Some(Self { program: which::which_in(program, path.as_ref(), root).ok()?, arguments, env })
        };
        let of_spec = |(folder, spec): (PathBuf, Spec)| {
            let mut words = spec.argv.iter().map(|word| word.replace("{resource_dir}", &folder.to_string_lossy()));
            launcher(&words.next()?, words.collect(), spec.env)
        };
        let plain = |program, words: &[&str]| {
            launcher(program, words.iter().map(|&word| word.into()).collect(), BTreeMap::new())
        };
        let found = named.and_then(of_spec).or_else(|| match language {
            "python" => plain("python3", &PYTHON_ARGUMENTS).or_else(|| plain("python", &PYTHON_ARGUMENTS)),
            "r" => specs().find_map(of_spec).or_else(|| plain("R", &R_ARGUMENTS)),
            _ => specs().find_map(of_spec),
        });
        found.ok_or_else(|| missing(language, "python3 -m venv .venv && .venv/bin/python"))
    }

    pub fn command(&self, connection: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(self.arguments.iter().map(|word| word.replace("{connection_file}", &connection.to_string_lossy())));
        // A cell's `!pip` or `!python` means the kernel's own.
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = self.program.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(folders).unwrap_or(path)).envs(&self.env);
        command
    }

    /// If the kernel did not start for lack of its package, an error that says so. The interpreter is asked.
    pub fn lacks_package(&self, language: &str) -> Option<Error> {
        let probe = match language {
            "python" => ["-c", "import ipykernel"],
            "r" => ["-e", "library(IRkernel)"],
            _ => return None,
        };
        let mut command = Command::new(&self.program);
        command.args(probe);
        let limits = crate::process::Limits { timeout: super::STARTING_TIME, max_output: 1 << 20 };
        let has_failed = !crate::process::run(command, Vec::new(), limits).ok()?.status.success();
        let python = match environment_of(&self.program).is_some() {
            true => self.program.display().to_string(),
            // A system's own Python usually refuses pip.
            false => "python3 -m venv .venv && .venv/bin/python".into(),
        };
        has_failed.then(|| missing(language, &python).note(format!("{} was tried", self.program.display())))
    }
}

fn missing(language: &str, python: &str) -> Error {
    let hint = match language {
        "python" => format!("install it: {python} -m pip install ipykernel"),
        "r" => "install it: Rscript -e 'install.packages(\"IRkernel\")', or apt install r-cran-irkernel".into(),
        "julia" => "install it: julia -e 'using Pkg; Pkg.add(\"IJulia\")'".into(),
        _ => "install one, so that `jupyter kernelspec list` shows it; or give the cell `#| eval: false`".into(),
    };
    Error::new(format!("there is no Jupyter kernel for {language}")).hint(hint)
}

/// The project's own, then the active ones, then the one that this program is installed in.
fn environments(root: &Path) -> Vec<PathBuf> {
    let own = [".venv", "venv"].map(|name| root.join(name)).into_iter();
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let all = own.chain(active).chain(host_environment());
    all.filter(|folder| folder.is_absolute() && folder.join("bin").is_dir()).collect()
}

/// The virtual or conda environment whose `bin` holds `program`.
fn environment_of(program: &Path) -> Option<&Path> {
    program
        .ancestors()
        .nth(2)
        .filter(|prefix| ["pyvenv.cfg", "conda-meta"].iter().any(|mark| prefix.join(mark).exists()))
}

/// Where pip put this program, if ipykernel is there too. The bare environment that pipx makes must not hide PATH.
fn host_environment() -> Option<PathBuf> {
    let program = env::current_exe().ok()?.canonicalize().ok()?;
    let prefix = environment_of(&program)?;
    let mut libraries = prefix.join("lib").read_dir().ok()?.flatten();
    libraries.any(|python| python.path().join("site-packages/ipykernel").is_dir()).then(|| prefix.to_owned())
}

/// Each kernel's folder and description, in the order in which Jupyter looks for them.
fn installed(environments: &[PathBuf]) -> impl Iterator<Item = (PathBuf, Spec)> + use<> {
    let listed = env::var_os("JUPYTER_PATH").map(|path| env::split_paths(&path).collect_vec()).unwrap_or_default();
    let home = env::home_dir().unwrap_or_default();
    let data = env::var_os("XDG_DATA_HOME").map_or(home.join(".local/share"), PathBuf::from);
    let user = env::var_os("JUPYTER_DATA_DIR").map_or(data.join("jupyter"), PathBuf::from);
    let shared = |prefix: &Path| prefix.join("share/jupyter");
    let folders = listed.into_iter().chain(environments.iter().map(|prefix| shared(prefix)).collect_vec());
    let folders =
        folders.chain([user, home.join("Library/Jupyter"), shared("/usr/local".as_ref()), shared("/usr".as_ref())]);
    let kernels = folders.flat_map(|folder| {
        folder.join("kernels").read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).sorted()
    });
    kernels.filter_map(|folder| {
        let spec = serde_json::from_slice(&std::fs::read(folder.join("kernel.json")).ok()?).ok()?;
        Some((folder, spec))
    })
}
