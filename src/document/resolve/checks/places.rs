//! Where in a chapter the values of a check are first shown.

use crate::document::printed::Address;
use crate::document::resolve::index::Index;
use crate::document::resolve::inventory;
use crate::document::tree::{Block, Chapter, Inventory, Label};
use crate::document::walk::walk_blocks;
use crate::project::Reference;

/// A block of the chapter, by the numbered figure, table, box or section that it is or stands in.
pub struct Place {
    pub id: String,
    /// Such as "Section 1.2".
    pub title: String,
    values: Vec<Address>,
    /// Those that it draws.
    runs: Vec<String>,
}

pub struct Places {
    pub chapter: String,
    in_order: Vec<Place>,
}

impl Places {
    /// Only a block that stands in no other is named, since every medium has those.
    pub fn of(chapter: &Chapter, index: &Index) -> Self {
        let (mut section, mut in_order) = (None, Vec::new());
        for block in &chapter.blocks {
            let place_of = |label: &Label| (label.id.clone(), label.title.clone());
            let own = match block {
                Block::Heading(heading) if heading.level == 2 || heading.label.title.is_some() => {
                    section = Some(place_of(&heading.label));
                    None
                }
                Block::Figure(figure) => figure.label.as_ref().map(place_of),
                Block::Environment(environment) => match &environment.solves {
                    Some(exercise) => index.find(exercise).map(|entry| (entry.id.clone(), entry.title.clone())),
                    None => environment.label.as_ref().map(place_of),
                },
                _ => None,
            };
            let place = own.filter(|(id, title)| title.is_some() && !id.is_empty()).or(section.clone());
            let Some((id, Some(title))) = place else { continue };
            let mut held = Inventory::default();
            walk_blocks(&mut vec![block.clone()], |node, place| {
                if !place.slides_only {
                    inventory::add(&mut held, node);
                }
            });
            let values = held.values.iter().flat_map(|&value| chapter.printed[value].origin.addresses());
            in_order.push(Place { id, title, values: values.cloned().collect(), runs: Vec::from_iter(held.runs) });
        }
        Self { chapter: chapter.name.clone(), in_order }
    }

    /// The first place that prints one of the values, or else the first that draws one of the runs.
    pub fn first_of(&self, references: &[&Reference]) -> Option<&Place> {
        let prints = |place: &&Place| place.values.iter().any(|at| references.iter().any(|it| at.overlaps(it)));
        let draws = |place: &&Place| references.iter().any(|reference| place.runs.contains(&reference.run));
        self.in_order.iter().find(prints).or_else(|| self.in_order.iter().find(draws))
    }
}
