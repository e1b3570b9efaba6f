//! Follows docs/tutorial.md, where the words after a code block's language say what a reader does with it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::support::{NO_DOWNLOAD, Outcome, Scratch, assert_contains, binary};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

struct Reader {
    folder: PathBuf,
    /// What the last command printed.
    printed: String,
    preview: Option<Child>,
}

impl Reader {
    fn shell(&self, line: &str) -> Command {
        let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {line}")]).current_dir(&self.folder).env("PATH", path).envs([NO_DOWNLOAD]);
        shell
    }

    fn enter(&mut self, line: &str, status: i32) {
        if let Some(folder) = line.strip_prefix("cd ") {
            return self.folder.push(folder);
        }
        if line.contains("lecture.pdf") {
            std::fs::copy(self.folder.join("report/descent.pdf"), self.folder.join("lecture.pdf")).unwrap();
        }
        let Outcome { stdout, stderr, .. } = Outcome::from(self.shell(line).output().unwrap()).exits(status, &[]);
        assert!(!stderr.contains("warning"), "{line}: {stderr}");
        self.printed = stdout + &stderr;
    }

    fn start_preview(&mut self, line: &str) {
        let preview = self.shell(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let output = self.preview.insert(preview).stdout.take().unwrap();
        assert_contains(&BufReader::new(output).lines().next().unwrap().unwrap(), &["http://127.0.0.1:"]);
    }

    fn rewrite(&self, name: &str, change: impl FnOnce(String) -> String) {
        let path = self.folder.join(name);
        std::fs::write(&path, change(std::fs::read_to_string(&path).unwrap())).unwrap();
    }

    fn follow(&mut self, info: &str, block: &str) {
        let marked = |mark| block.lines().find_map(|line| line.strip_prefix(mark)).unwrap();
        match info.split([' ', '=']).collect::<Vec<_>>()[..] {
            ["sh"] => block.lines().for_each(|line| self.enter(line, 0)),
            // The tests' own environment stands in for the reader's.
            ["sh", "install"] => {
                let packages = block.split_once("pip install ").unwrap().1.trim().replace(' ', ", ");
                self.enter(&format!("python3 -c 'import {packages}'"), 0);
            }
            ["sh", "fails"] => self.enter(block, 1),
            ["sh", "background"] => self.start_preview(block),
            ["text"] => assert_contains(&self.printed, &block.lines().collect::<Vec<_>>()),
            [_, "create", name] => std::fs::write(self.folder.join(name), block).unwrap(),
            [_, "append", name] => self.rewrite(name, |text| format!("{text}\n{block}")),
            ["diff", "edit", name] => self.rewrite(name, |text| text.replace(marked('-'), marked('+'))),
            _ => panic!("a reader would not know what to do with a `{info}` block"),
        }
    }

    fn text_of(&self, pdf: &str) -> String {
        Outcome::from(self.shell(&format!("pdftotext {pdf} -")).output().unwrap()).succeeds().stdout
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if let Some(preview) = &mut self.preview {
            let _ = preview.kill();
            let _ = preview.wait();
        }
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let home = Scratch::with(&[("mes cours d'été/.keep", "")]);
    let mut reader = Reader { folder: home.path("mes cours d'été"), printed: String::new(), preview: None };
    let mut lines = TUTORIAL.lines();
    while let Some(opener) = lines.find(|line| line.starts_with("```")) {
        let info = opener.trim_start_matches('`');
        let block = lines.by_ref().take_while(|line| *line != &opener[..opener.len() - info.len()]);
        reader.follow(info, &block.map(|line| format!("{line}\n")).collect::<String>());
    }
    assert_contains(&reader.text_of("report/kepler.pdf"), &["1.500", "The Earth fixes"]);
    let for_students = reader.text_of("report/student/kepler.pdf");
    assert!(for_students.contains("How often") && !for_students.contains("The Earth fixes"));
    assert_contains(&reader.text_of("handout.pdf"), &["How big a step?", "third law"]);
}
