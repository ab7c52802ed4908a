//! The rules for a macro's call that stands where items do. It stays or goes as a whole.
//!
//! What it generates has no mark of its own, so a use of that is reported as a use of its module.

use super::analysis::Analysis;
use super::analysis::Fact::{Needed, Said};
use super::outline::Kind;
use itertools::Itertools;

impl Analysis<'_> {
    pub fn add_call(&mut self, id: usize) {
        let (contents, parent) = (self.contents, self.contents.nodes[id].parent);
        // The root has no mark, and the members of an impl or a trait are not told apart.
        if parent == 0 || contents.nodes[parent].kind != Kind::Module {
            return self.keep_if([parent], id);
        }
        let (items, macros) = (contents.names_of(id), contents.macros_made_by(id));
        for &name in &items {
            self.rules.add([Needed(parent), Said(name)], Needed(id));
        }
        for &name in &macros {
            self.rules.add([Said(name)], Needed(id));
        }
        // A macro that it makes writes its impls where that one is called.
        if macros.is_empty() {
            self.add_generated_impls(id);
        }
        // Such a call most likely makes imports, whose uses the compiler does not report.
        let re_exports = contents.with_macros(id).any(|text| text.re_exports);
        if re_exports && !contents.with_macros(id).any(|text| text.words.contains("mod")) {
            self.keep_if([], id);
        } else if items.is_empty() && macros.is_empty() && !self.writes_an_impl(id) {
            self.keep_if([parent], id);
        }
    }

    /// The call stays if the owners of one of its impls do.
    fn add_generated_impls(&mut self, id: usize) {
        let contents = self.contents;
        let arguments = contents.of(id).references.iter().filter(|it| contents.is_argument(it));
        let given = arguments.filter_map(|it| contents.owner_behind(it.to)).unique().collect_vec();
        for header in contents.trait_impls(id) {
            let written = contents.owners(header, id);
            match &given[..] {
                [only] if header.has_variable => {
                    self.keep_if(written.into_iter().chain([*only]), id)
                }
                _ if written.is_empty() => self.keep_with_any(&given, id),
                _ => self.keep_if(written, id),
            }
        }
        if contents.calls_an_unknown_macro(id) {
            self.keep_with_any(&given, id);
        }
    }

    /// With no known owner, the impl is for something that a macro generates in the same module.
    fn keep_with_any(&mut self, owners: &[usize], id: usize) {
        owners.iter().for_each(|&owner| self.keep_if([owner], id));
        if owners.is_empty() {
            self.keep_if([self.contents.nodes[id].parent], id);
        }
    }
}
