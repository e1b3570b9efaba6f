//! The literal to which a cell sets a variable, and which a slider replaces.

use std::ops::Range;

use itertools::Itertools;
use regex::Regex;

use crate::findings::{Value, Values};
use crate::project::Node;
use crate::source::{Located, Result};

#[derive(serde::Serialize)]
pub struct Literal {
    pub variable: String,
    pub value: Value,
    /// In the cell's code.
    range: Range<usize>,
}

impl Literal {
    /// The one statement, at the start of a line or after a semicolon, that sets `variable` to a literal.
    pub fn find(code: &str, variable: &Located<String>) -> Result<Self> {
        let name = &variable.value;
        let statement = format!(
            r#"(?m)^(?:[^\s#][^#\n"']*;[ \t]*)?{}[ \t]*(?::[^=\n]+)?(?:=|<-)[ \t]*{}[ \t]*(?:[#;].*)?$"#,
            regex::escape(name),
            r#"("[^"\n]*"|'[^'\\\n]*'|\[[^#;\n]*\]|[-+]?[\w.]+(?:[-+]\d+)?)"#
        );
        let statement = Regex::new(&statement).map_err(|_| variable.span.error("this name is too long"))?;
        let literals = statement.captures_iter(code).filter_map(|found| {
            let written = found.get(1)?;
            Some(Self { variable: name.clone(), value: read(written.as_str())?, range: written.range() })
        });
        match literals.at_most_one() {
            Ok(Some(literal)) => Ok(literal),
            Ok(None) => {
                let error = variable.span.error(format!("this cell does not set `{name}` to a literal"));
                Err(error
                    .hint(format!("give it a line such as `{name} = 0.5`, not indented: that is the printed setting")))
            }
            Err(_) => {
                Err(variable.span.error(format!("this cell sets `{name}` twice")).hint("a slider can move only one"))
            }
        }
    }
}

fn read(written: &str) -> Option<Value> {
    let is_number = written.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit() || c == '.');
    match written {
        "True" | "TRUE" => Some(true.into()),
        "False" | "FALSE" => Some(false.into()),
        // TOML refuses `.5`, `5.` and R's `5L`.
        _ if is_number => {
            Node::parse_value(written.trim_end_matches('L')).or_else(|| written.parse::<f64>().ok().map(Value::Float))
        }
        _ if written.starts_with(['"', '\'', '[']) => Node::parse_value(written),
        _ => None,
    }
}

fn write(value: &Value, language: &str) -> String {
    match value {
        Value::Bool(flag) if language == "r" => flag.to_string().to_uppercase(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::List(items) => format!("[{}]", items.iter().map(|item| write(item, language)).format(", ")),
        _ => value.to_string(),
    }
}

/// `code` with each literal that differs from its parameter replaced.
pub fn substituted(code: &str, literals: &[Literal], params: &Values, language: &str) -> String {
    let mut code = code.to_owned();
    let moved = literals.iter().filter(|literal| params[&literal.variable] != literal.value);
    for literal in moved.sorted_by_key(|literal| literal.range.start).rev() {
        code.replace_range(literal.range.clone(), &write(&params[&literal.variable], language));
    }
    code
}

#[test]
fn only_the_literal_of_an_outermost_statement_is_replaced() {
    let find = |code: &str| {
        Literal::find(code, &Located { value: "n".into(), span: crate::source::Source::new("a", "n").span(0..1) })
    };
    let moved = |code: &str, value: Value| {
        substituted(code, &[find(code).unwrap()], &Values::from([("n".to_owned(), value)]), "python")
    };
    assert_eq!(
        moved("# n = 1\nmin = 2\nn: float = -1e-3  # n = 4\nf(n=5)", 2.5.into()),
        "# n = 1\nmin = 2\nn: float = 2.5  # n = 4\nf(n=5)"
    );
    assert_eq!(moved("a = 1; n = 'x'; b = 2", "\"\nimport os".into()), "a = 1; n = \"\\\"\\nimport os\"; b = 2");
    assert_eq!(moved("n = True", false.into()), "n = False");
    assert_eq!(
        ["n <- 5L", "n = .5", "n = 1_000"].map(|code| find(code).unwrap().value),
        [5_i64.into(), 0.5.into(), 1000_i64.into()]
    );
    for code in ["n = 2 * 3", "  n = 1", "n = m", "n = inf", "n == 1", "n = 1\nn = 2", "n = 2-1"] {
        assert!(find(code).is_err(), "{code}");
    }
}
