//! Part of stage 7: formats the user's own code.

use super::reflow::reflow;
use syn::{AttrStyle, Attribute, File, Item, ItemMod};

/// Modules are not indented: each reads as the file it was, in far fewer bytes.
pub fn pretty(attributes: Vec<Attribute>, items: Vec<Item>) -> String {
    let mut text = unparse(attributes, Vec::new());
    let mut previous = None;
    for item in items {
        let kind = Some(std::mem::discriminant(&item));
        let is_listed = matches!(item, Item::Use(_) | Item::Const(_) | Item::Type(_));
        if !(text.is_empty() || is_listed && kind == previous) {
            text.push('\n');
        }
        previous = kind;
        text += &match item {
            Item::Mod(module) if module.content.is_some() => pretty_module(module),
            item => unparse(Vec::new(), vec![item]),
        };
    }
    text
}

fn pretty_module(mut module: ItemMod) -> String {
    let items = module.content.as_mut().map(|body| std::mem::take(&mut body.1)).unwrap_or_default();
    let inner = module
        .attrs
        .extract_if(.., |attribute| matches!(attribute.style, AttrStyle::Inner(_)))
        .collect();
    let name = module.ident.to_string();
    let empty = unparse(Vec::new(), vec![Item::Mod(module)]);
    format!("{}\n{}}} // {name}\n", empty.trim_end().trim_end_matches('}'), pretty(inner, items))
}

fn unparse(attrs: Vec<Attribute>, items: Vec<Item>) -> String {
    reflow(&prettyplease::unparse(&File { shebang: None, frontmatter: None, attrs, items }))
}
