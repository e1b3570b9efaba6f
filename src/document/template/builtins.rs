//! The filters, tests and functions that an expression can call.

use Role::{Filter, Function, Test};
use Takes::{Absent, Anything, Entries, Number, Ordered, Text, ToRound};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Filter,
    Test,
    Function,
}

/// What a filter or a test does with the value before it, which decides how that value is vetted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Anything,
    /// Even a name that does not exist.
    Absent,
    Number,
    /// Numbers that it rounds for printing.
    ToRound,
    Text,
    /// A list or a map, whose entries it does not look into.
    Entries,
    /// A list whose entries it compares.
    Ordered,
}

pub struct Builtin {
    pub role: Role,
    pub name: &'static str,
    pub takes: Takes,
    /// Tera ignores an argument that it does not know, so they are listed here.
    pub arguments: &'static [&'static str],
}

const fn builtin(role: Role, name: &'static str, takes: Takes, arguments: &'static [&'static str]) -> Builtin {
    Builtin { role, name, takes, arguments }
}

pub static BUILTINS: &[Builtin] = &[
    builtin(Filter, "sig", ToRound, &["n"]),
    builtin(Filter, "fixed", ToRound, &["n"]),
    builtin(Filter, "sci", ToRound, &["n"]),
    builtin(Filter, "percent", ToRound, &["n"]),
    builtin(Filter, "abs", Number, &[]),
    builtin(Filter, "round", Number, &["precision", "method"]),
    builtin(Filter, "int", Number, &["base"]),
    builtin(Filter, "float", Number, &[]),
    builtin(Filter, "pluralize", Number, &["singular", "plural"]),
    builtin(Filter, "default", Absent, &["value", "boolean"]),
    builtin(Filter, "length", Entries, &[]),
    builtin(Filter, "first", Entries, &[]),
    builtin(Filter, "last", Entries, &[]),
    builtin(Filter, "nth", Entries, &["n"]),
    builtin(Filter, "reverse", Entries, &[]),
    builtin(Filter, "get", Entries, &["key", "default"]),
    builtin(Filter, "keys", Entries, &[]),
    builtin(Filter, "values", Entries, &[]),
    builtin(Filter, "pairs", Entries, &[]),
    builtin(Filter, "join", Entries, &["sep"]),
    builtin(Filter, "sort", Ordered, &["attribute"]),
    builtin(Filter, "group_by", Ordered, &["attribute"]),
    builtin(Filter, "unique", Ordered, &[]),
    builtin(Filter, "str", Text, &[]),
    builtin(Filter, "upper", Text, &[]),
    builtin(Filter, "lower", Text, &[]),
    builtin(Filter, "capitalize", Text, &[]),
    builtin(Filter, "title", Text, &[]),
    builtin(Filter, "trim", Text, &["pat"]),
    builtin(Filter, "trim_start", Text, &["pat"]),
    builtin(Filter, "trim_end", Text, &["pat"]),
    builtin(Filter, "replace", Text, &["from", "to"]),
    builtin(Filter, "truncate", Text, &["length", "end"]),
    builtin(Filter, "indent", Text, &["width", "indentation", "first", "blank"]),
    builtin(Filter, "split", Text, &["pat"]),
    builtin(Filter, "wordcount", Text, &[]),
    builtin(Filter, "safe", Text, &[]),
    builtin(Filter, "escape", Text, &[]),
    builtin(Filter, "escape_html", Text, &[]),
    builtin(Filter, "escape_xml", Text, &[]),
    builtin(Filter, "newlines_to_br", Text, &[]),
    builtin(Test, "defined", Absent, &[]),
    builtin(Test, "undefined", Absent, &[]),
    builtin(Test, "none", Anything, &[]),
    builtin(Test, "nan", Anything, &[]),
    builtin(Test, "number", Anything, &[]),
    builtin(Test, "integer", Anything, &[]),
    builtin(Test, "float", Anything, &[]),
    builtin(Test, "string", Anything, &[]),
    builtin(Test, "bool", Anything, &[]),
    builtin(Test, "array", Anything, &[]),
    builtin(Test, "map", Anything, &[]),
    builtin(Test, "iterable", Anything, &[]),
    builtin(Test, "containing", Anything, &["pat"]),
    builtin(Test, "odd", Number, &[]),
    builtin(Test, "even", Number, &[]),
    builtin(Test, "divisible_by", Number, &["divisor"]),
    builtin(Test, "starting_with", Text, &["pat"]),
    builtin(Test, "ending_with", Text, &["pat"]),
    builtin(Function, "range", Anything, &["start", "end", "step_by"]),
    builtin(Function, "throw", Anything, &["message"]),
];

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Filter => "filter",
            Test => "test",
            Function => "function",
        }
    }

    pub fn builtins(self) -> impl Iterator<Item = &'static Builtin> {
        BUILTINS.iter().filter(move |builtin| builtin.role == self)
    }
}
