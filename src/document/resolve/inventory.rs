//! Takes stock of the values, runs and figures that a chapter uses.

use crate::document::tree::{Block, Chapter, Content, Figure, Inline, Inventory};
use crate::document::walk::{Node, walk};

pub fn take(chapter: &mut Chapter) -> Inventory {
    let mut inventory = Inventory::default();
    walk(chapter, |node, _| match node {
        Node::Inline(Inline::Picture(picture)) => inventory.picture_files.extend(picture.file.clone()),
        Node::Inline(Inline::Value(index)) => inventory.values.extend([*index]),
        Node::Inline(Inline::Math(math)) | Node::Block(Block::Equation { math, .. }) => {
            inventory.values.extend(&math.values)
        }
        Node::Block(Block::Heading(heading)) if heading.level == 2 => inventory.sections.push(heading.clone()),
        Node::Block(Block::Figure(figure)) => add_figure(&mut inventory, figure),
        _ => {}
    });
    let addresses = inventory.values.iter().flat_map(|&index| chapter.printed[index].origin.addresses());
    inventory.runs.extend(addresses.map(|address| address.run.clone()));
    inventory
}

fn add_figure(inventory: &mut Inventory, figure: &Figure) {
    match &figure.content {
        Content::Plot { view, readouts, .. } => {
            inventory.values.extend(readouts.iter().map(|(_, index)| index));
            inventory.runs.extend(view.plots.iter().map(|(run, _)| run.clone()));
            inventory.plots.push((view.clone(), figure.span.clone()));
        }
        Content::Picture(picture) => {
            inventory.picture_files.extend(picture.file.clone());
            if let Some((run, name)) = &picture.drawn_by {
                inventory.runs.insert(run.clone());
                inventory
                    .pictures
                    .push((format!("{run}-{name}.{}", picture.image.format.extension()), picture.image.clone()));
            }
        }
        Content::Table(table) => {
            inventory.live_tables.extend(table.live.clone().map(|view| (view, figure.span.clone())))
        }
        Content::Blocks(_) => {}
    }
}
