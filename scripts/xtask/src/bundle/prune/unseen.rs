//! The rules for code that the compiler did not see, such as code for another operating system.
//! Nothing can confirm what it needs, so it keeps all that its words may name.
//!
//! Say that this is bundled on Linux, where rustc reports no uses inside the first `id`:
//!
//! ```text
//! #[cfg(windows)] fn id() -> u32 { Handle::new().number() }
//! #[cfg(unix)]    fn id() -> u32 { 0 }
//! fn main() { id(); }
//! ```
//!
//! 1. `main` is needed and says `id`, so the first `id` is needed too (`add_unseen_item`).
//! 2. Its words `Handle`, `new` and `number` are then *unseen* (`add_unseen_words`).
//! 3. Each item named `Handle` is *reached*. So are its methods `new` and `number`, but not a
//!    `number` of a type that nothing needs (`add_reach_by_name`).
//! 4. What is reached is needed, and all that it refers to is reached too (`add_reach`).
//! 5. An impl that a macro writes stays if it may be for `Handle` (`add_reach_of_impls`).
//!
//! The suspects of a wrong pruning are treated as the words of such code.

use super::analysis::Fact::{HandedOn, Needed, Reached, Said, Unseen, UnseenMember};
use super::analysis::{Analysis, Fact};
use super::outline::{module_of, Kind};
use super::references::Reference;
use std::collections::HashSet;

impl<'a> Analysis<'a> {
    /// An item under a `#[cfg]` that does not hold here.
    pub fn add_unseen_item(&mut self, id: usize) {
        let (contents, node) = (self.contents, &self.contents.nodes[id]);
        let has_no_name = node.name.is_empty();
        // It may take the place of an item that is used here.
        contents.names_of(id).into_iter().for_each(|it| self.rules.add([Said(it)], Needed(id)));
        if self.writes_an_impl(id) || contents.of(id).calls_a_macro && has_no_name {
            self.keep_if([], id);
        } else if has_no_name {
            self.keep_if([node.parent], id);
        }
        if contents.of(id).re_exports && has_no_name {
            self.add_unseen_re_export(id);
        }
    }

    /// It stays if needed code has a name that it offers. A glob may offer any name.
    fn add_unseen_re_export(&mut self, id: usize) {
        let content = self.contents.of(id);
        if content.has_glob {
            self.keep_if([], id);
        }
        content.imported.iter().for_each(|name| self.rules.add([Said(name)], Needed(id)));
    }

    pub fn add_unseen_code(&mut self, suspects: &'a HashSet<String>) {
        let (contents, nodes) = (self.contents, self.contents.nodes);
        if suspects.is_empty() && nodes.iter().all(|node| !node.hides_code) {
            return;
        }
        for word in suspects {
            self.rules.add([], Unseen(word));
            self.rules.add([], UnseenMember(word));
        }
        for (id, node) in nodes.iter().enumerate().skip(1) {
            if contents.hides_code(id) {
                self.add_unseen_words(Needed(id), id);
            } else if node.kind == Kind::Macro {
                self.add_unseen_words(Reached(id), id);
            }
            self.add_reach(id);
            self.add_reach_by_name(id);
            self.add_reach_of_impls(id);
        }
    }

    fn add_unseen_words(&mut self, condition: Fact<'a>, id: usize) {
        let content = self.contents.of(id);
        for word in content.words.intersection(&self.names) {
            self.rules.add([condition], Unseen(word));
            if content.modules.contains(word) || content.arguments.iter().any(|it| it.word == *word)
            {
                self.rules.add([condition], HandedOn(word));
            }
            if content.loose_members.contains(word) {
                self.rules.add([condition], UnseenMember(word));
            }
        }
    }

    /// Unseen code reaches what the items that it reaches refer to.
    fn add_reach(&mut self, id: usize) {
        let (contents, nodes) = (self.contents, self.contents.nodes);
        self.rules.add([Reached(id)], Needed(id));
        for reference in &contents.of(id).references {
            if nodes[id].kind == Kind::Import || nodes[reference.to].kind != Kind::Macro {
                self.rules.add([Reached(id)], Reached(reference.to));
            }
        }
        // Calling a method needs an import of its trait, which the call does not name.
        if nodes[nodes[id].parent].kind == Kind::Type {
            self.rules.add([Reached(id)], Reached(nodes[id].parent));
        }
    }

    /// It reaches the items that it names. It may also hand a type or a module to any other code,
    /// so their members are reached if needed code has their names.
    fn add_reach_by_name(&mut self, id: usize) {
        let (contents, nodes) = (self.contents, self.contents.nodes);
        let (node, module) = (&nodes[id], module_of(nodes, id));
        let is_import = node.kind == Kind::Import;
        let holders = match nodes[node.parent].kind {
            Kind::TraitImpl => return,
            Kind::InherentImpl => contents.owners_of_impl(node.parent),
            Kind::Type => vec![node.parent],
            _ => vec![module],
        };
        let imports_a_module = contents.of(id).references.iter().any(|it| it.names_module);
        let is_module = node.kind == Kind::Module || is_import && imports_a_module;
        // A private import cannot be used outside its module.
        let if_visible = || (is_import && !node.is_public).then_some(Needed(module)).into_iter();
        let if_held = || holders.iter().map(|&holder| Needed(holder));
        for name in [contents.names_of(id), contents.macros_made_by(id)].concat() {
            // A method cannot be used without its type.
            if nodes[node.parent].kind == Kind::InherentImpl && !holders.is_empty() {
                self.rules.add(if_held().chain([UnseenMember(name)]), Reached(id));
            } else if is_module {
                self.rules.add(if_visible().chain([Unseen(name)]), Needed(id));
                self.rules.add(if_visible().chain([HandedOn(name)]), Reached(id));
            } else {
                self.rules.add(if_visible().chain([Unseen(name)]), Reached(id));
            }
            self.rules.add(holders.iter().map(|&it| Reached(it)).chain([Said(name)]), Reached(id));
        }
        if is_import && node.is_public && node.name.is_empty() {
            self.rules.add([Reached(module)], Reached(id));
        }
    }

    /// Where the owners of an impl are only a guess, each type or trait that may be one keeps it.
    fn add_reach_of_impls(&mut self, id: usize) {
        let contents = self.contents;
        let references = &contents.of(id).references;
        let is_alias = |it: &&Reference| contents.nodes[it.to].kind == Kind::Alias;
        let may_be_any = match contents.nodes[id].kind {
            Kind::TraitImpl if references.iter().any(is_alias) => true,
            Kind::TraitImpl => return,
            // An impl elsewhere may be for an alias that it generates.
            Kind::Call if contents.with_macros(id).any(|it| it.words.contains("type")) => true,
            Kind::Call if contents.calls_an_unknown_macro(id) => true,
            _ if self.writes_an_impl(id) => false,
            _ => return,
        };
        let candidates =
            references.iter().filter(|it| may_be_any || contents.may_be_in_a_header(it, id));
        for owner in candidates.filter_map(|it| contents.owner_behind(it.to)) {
            self.rules.add([Reached(owner)], Needed(id));
        }
    }
}
