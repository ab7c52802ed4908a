//! Part of stage 4: which names an item brings into its module.

use syn::{Item, UseTree};

/// The names that `item` may give to a module or a type.
pub fn bound_names(item: &Item) -> Vec<String> {
    let name = match item {
        Item::Use(item) => {
            return imports(&item.tree).into_iter().filter_map(|(_, name)| name).collect()
        }
        Item::ExternCrate(item) => item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias),
        Item::Mod(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return Vec::new(),
    };
    vec![name.to_string()]
}

/// Each path in `tree` and the name that it binds; none for a glob.
pub fn imports(tree: &UseTree) -> Vec<(Vec<String>, Option<String>)> {
    match tree {
        UseTree::Name(leaf) => vec![(vec![leaf.ident.to_string()], Some(leaf.ident.to_string()))],
        UseTree::Rename(leaf) => {
            vec![(vec![leaf.ident.to_string()], Some(leaf.rename.to_string()))]
        }
        UseTree::Glob(_) => vec![(Vec::new(), None)],
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(step) => {
            let head = step.ident.to_string();
            let extend = |(mut path, name): (Vec<String>, Option<String>)| {
                path.retain(|segment| segment != "self");
                path.insert(0, head.clone());
                (path, name.map(|name| if name == "self" { head.clone() } else { name }))
            };
            imports(&step.tree).into_iter().map(extend).collect()
        }
    }
}
