//! Changes to a style, which make hayagriva set it as its authors meant.

use hayagriva::citationberg::taxonomy::{NameVariable, Variable};
use hayagriva::citationberg::{
    CslMacro, IndependentStyle, LayoutRenderingElement as Element, Name, Names, NamesChild, SortKey, Text, TextTarget,
};

/// Written after an entry's label, such as "[1]".
pub const LABEL_END: char = '\u{2}';

/// hayagriva takes an entry's first variable for its label, and leaves behind any brackets around it.
pub fn mark_labels(csl: &mut IndependentStyle) {
    if let Some(list) = &mut csl.bibliography
        && list.second_field_align.take().is_some()
        && !list.layout.elements.is_empty()
    {
        list.layout.elements.insert(1, Element::Text(Text::with_target(TextTarget::Value { val: LABEL_END.into() })));
    }
}

pub fn add_locator(csl: &mut IndependentStyle, default: &IndependentStyle) {
    let name = borrow_macro("locator", default, csl);
    csl.citation.layout.elements.push(Element::Text(Text::with_target(TextTarget::Macro { name })));
}

/// hayagriva sorts a macro's text by the alphabet, but a variable's names by code point, which puts Özer after Zhu.
pub fn sort_authors_by_alphabet(csl: &mut IndependentStyle, default: &IndependentStyle) {
    let name = borrow_macro("surnames", default, csl);
    let sorts = csl.bibliography.iter_mut().map(|list| &mut list.sort).chain([&mut csl.citation.sort]);
    for key in sorts.flatten().flat_map(|sort| &mut sort.keys) {
        if let SortKey::Variable { variable: Variable::Name(NameVariable::Author), sort_direction } = *key {
            let name = name.clone();
            *key = SortKey::MacroName {
                name,
                names_min: None,
                names_use_first: None,
                names_use_last: None,
                sort_direction,
            };
        }
    }
}

/// Copies a macro of the default style to `csl`, and gives its name there.
fn borrow_macro(name: &str, default: &IndependentStyle, csl: &mut IndependentStyle) -> String {
    let own_name = format!("companion {name}");
    let found = default.macros.iter().filter(|found| found.name == name);
    csl.macros.extend(found.map(|found| CslMacro { name: own_name.clone(), ..found.clone() }));
    own_name
}

/// hayagriva prints no authors for a `<names>` that has a label but no `<name>`, and a substitute inside a `<choose>`
/// does not take on the form of the names that it replaces.
pub fn spell_out_names(csl: &mut IndependentStyle) {
    let macros = csl.macros.iter_mut().map(|found| &mut found.children);
    let list = csl.bibliography.iter_mut().map(|list| &mut list.layout.elements);
    for elements in macros.chain(list).chain([&mut csl.citation.layout.elements]) {
        spell_out(elements, None);
    }
}

fn spell_out(elements: &mut [Element], replaced: Option<&Names>) {
    for element in elements {
        match element {
            Element::Group(group) => spell_out(&mut group.children, replaced),
            Element::Choose(choice) => {
                let branches =
                    [&mut choice.if_].into_iter().chain(&mut choice.else_if).map(|branch| &mut branch.children);
                for elements in branches.chain(choice.otherwise.iter_mut().map(|branch| &mut branch.children)) {
                    spell_out(elements, replaced);
                }
            }
            Element::Names(names) => {
                if let Some(replaced) = replaced {
                    *names = replaced.from_names_substitute(names);
                }
                if names.name().is_none() {
                    names.children.insert(0, NamesChild::Name(Name::default()));
                }
                let outer = names.clone();
                for child in &mut names.children {
                    if let NamesChild::Substitute(substitute) = child {
                        spell_out(&mut substitute.children, Some(&outer));
                    }
                }
            }
            _ => {}
        }
    }
}
