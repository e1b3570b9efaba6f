//! Named destinations. Where both documents use a name the lecture keeps it, since others may link to it.

use std::collections::{BTreeMap, BTreeSet};

use lopdf::{Dictionary, Object};

use super::Joint;
use super::objects::{self, TreeKey};

/// Where a link, a bookmark or an action says which place in this document it goes to.
fn target(entries: &mut Dictionary) -> Option<&mut Object> {
    let is_jump = entries.get(b"S").and_then(Object::as_name).is_ok_and(|action| action == b"GoTo");
    entries.get_mut(if is_jump { b"D" } else { b"Dest" }).ok()
}

impl Joint {
    pub(super) fn join_destinations(&mut self) {
        // PDF has two places for them: a tree with strings as keys, and an older dictionary with names.
        let [(mut names, mut tree, mut older), (_, notes_tree, notes_older)] = [&self.catalog, &self.notes_catalog]
            .map(|catalog| {
                let names = objects::dictionary(&self.document, catalog, b"Names");
                let tree: BTreeMap<Vec<u8>, Object> = objects::read_tree(&self.document, &names, b"Dests");
                (names, tree, objects::dictionary(&self.document, catalog, b"Dests"))
            });
        let mut taken: BTreeSet<Vec<u8>> = tree.keys().chain(older.as_hashmap().keys()).cloned().collect();
        // A link of the lecture that leads nowhere must not come to lead into the notes.
        for (_, object) in self.document.objects.range_mut(..self.first_of_notes) {
            objects::each_dictionary(object, &mut |entries| {
                taken.extend(target(entries).and_then(|name| Vec::read(name)))
            });
        }
        let renamings = objects::renamings(notes_tree.keys().chain(notes_older.as_hashmap().keys()), &taken);
        self.each_dictionary_of_notes(|entries| {
            target(entries).into_iter().for_each(|name| objects::rename(name, &renamings))
        });

        tree.extend(objects::renamed(notes_tree, &renamings));
        older.as_hashmap_mut().extend(objects::renamed(notes_older, &renamings));
        if !older.is_empty() {
            // Poppler does not look in the tree if there is a dictionary.
            for (name, place) in &tree {
                older.as_hashmap_mut().entry(name.clone()).or_insert_with(|| place.clone());
            }
            self.catalog.set("Dests", self.document.add_object(older));
        }
        if !tree.is_empty() {
            names.set("Dests", objects::add_tree(&mut self.document, tree));
            self.catalog.set("Names", names);
        }
    }
}
