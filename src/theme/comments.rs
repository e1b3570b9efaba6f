//! Leaves the comments of the built-in styles and scripts out of the pages, each of which carries them all.
//!
//! Only whole lines go, which is safe because no built-in file has a string of several lines.

pub fn without_comments(code: &str) -> String {
    let mut in_comment = false;
    let is_code = |line: &&str| {
        if !in_comment && !line.starts_with("/*") {
            return !line.is_empty() && !line.starts_with("//");
        }
        let after = line.split_once("*/").map(|(_, after)| after);
        in_comment = after.is_none();
        after.is_some_and(|code| !code.is_empty())
    };
    code.lines().map(str::trim).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_are_only_comment_go() {
        let code = "// a\n/**\n * b\n */\n* { c }\n\n  /** @type {D} */ (d).e();\n  /* f */\n  g(\"//\");\n";
        assert_eq!(without_comments(code), "* { c }\n/** @type {D} */ (d).e();\ng(\"//\");\n");
    }

    #[test]
    fn no_built_in_script_has_a_string_of_several_lines() {
        for (name, code) in crate::theme::BUILT_IN.iter().filter(|(name, _)| name.ends_with(".js")) {
            assert!(code.lines().all(|line| line.matches('`').count() % 2 == 0), "{name}");
        }
    }
}
