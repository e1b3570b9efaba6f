//! Which references cover a value, and what each of them says about it.

use std::collections::HashMap;

use super::{Expected, Reference, Wording};
use crate::findings::{Value, ValuePath};

/// A project's references, in the order of their files.
pub struct References {
    list: Vec<Reference>,
    /// The positions in the list of those for each run and path.
    positions: HashMap<(String, ValuePath), Vec<usize>>,
}

/// A reference, as it bears on its value or on a part of that.
pub struct Cover<'a> {
    pub reference: &'a Reference,
    /// What the reference expects of the part, if it gives a list and the part is in that.
    entry: Option<&'a Value>,
}

impl References {
    pub(super) fn new(list: Vec<Reference>) -> Self {
        let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, reference) in list.iter().enumerate() {
            positions.entry((reference.run.clone(), reference.path.clone())).or_default().push(position);
        }
        Self { list, positions }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Reference> {
        self.list.iter()
    }

    /// The references for this value, and for any list that it is in.
    pub fn covering<'a>(&'a self, run: &str, path: &ValuePath) -> impl Iterator<Item = Cover<'a>> + use<'a> {
        let positions = path.and_holders().filter_map(|holder| self.positions.get(&(run.to_owned(), holder)));
        let mut positions: Vec<usize> = positions.flatten().copied().collect();
        positions.sort_unstable();
        let cover = |position: usize| {
            let reference = &self.list[position];
            let steps = &path.steps[reference.path.steps.len()..];
            let entry = match &reference.expected {
                Expected::Exact(list) | Expected::Near { value: list, .. } if !steps.is_empty() => {
                    Some(list.part(steps)?)
                }
                _ => None,
            };
            Some(Cover { reference, entry })
        };
        positions.into_iter().filter_map(cover).collect::<Vec<_>>().into_iter()
    }
}

impl Cover<'_> {
    pub fn expected_in(&self, say: Wording) -> String {
        self.entry.map_or_else(|| self.reference.expected_in(say), Value::to_string)
    }

    /// The list's largest entry is named but not given, since it could be the answer to an exercise.
    pub fn tolerance_in(&self, say: Wording) -> String {
        let Reference { expected, path, .. } = self.reference;
        match (expected, self.entry) {
            (_, None) => self.reference.tolerance_in(say),
            (Expected::Near { each: false, .. }, Some(entry)) => {
                expected.tolerance_of(entry, Some(format!("{} {} {path}", say("of the largest entry"), say("of"))), say)
            }
            (_, Some(entry @ Value::List(_))) => expected.tolerance_of(entry, Some(say("of each entry")), say),
            (_, Some(entry)) => expected.tolerance_of(entry, None, say),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::tests::Folder;

    #[test]
    fn a_part_of_a_list_is_told_its_own_value_and_the_tolerance_that_it_was_held_to() {
        let references = "[[check]]\nrun = 'a'\nsource = 'S'\nrel = 1e-6
            expect.wide = [[100.0, 0.5], [{ none = true }]]
            expect.own = { value = [100.0, 0.5], each = true }
            expect.'own[1]' = { min = 0 }
            expect.pi = { printed = '3.14159265358979323846' }";
        let folder = Folder::with("references = 'r.toml'\n[run.a]\ncommand = ['x']", &[("r.toml", references)]);
        let project = folder.load().unwrap();
        let said = |path| {
            let covers = project.references.covering("a", &ValuePath::parse(path).unwrap());
            covers
                .map(|cover| format!("{}: {}", cover.expected_in(&str::to_owned), cover.tolerance_in(&str::to_owned)))
                .collect::<Vec<_>>()
        };
        assert_eq!(said("wide"), ["[[100.0, 0.5], [null]]: rel 1e-6 of the largest entry"]);
        assert_eq!(said("wide[0][1]"), ["0.5: rel 1e-6 of the largest entry of wide"]);
        assert_eq!(said("wide[1][0]"), ["null: exact"]);
        assert_eq!(said("own"), ["[100.0, 0.5]: rel 1e-6 of each entry"]);
        assert_eq!(said("own[1]"), ["0.5: rel 1e-6", "at least 0: within the bounds"]);
        // π × 2⁻⁵², since a float has no twentieth decimal.
        assert_eq!(said("pi"), ["3.14159265358979323846: ±6.976e-16"]);
        assert!(said("other").is_empty());
    }
}
