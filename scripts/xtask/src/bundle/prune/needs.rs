//! Works out which nodes the program needs. These are the rules for the items that the compiler
//! reports uses of. `calls` and `unseen` have the rest.

use super::analysis::{Analysis, Fact};
use super::contents::Contents;
use super::outline::{module_of, Kind};
use super::suspects::Suspects;

pub struct Needs {
    pub is_needed: Vec<bool>,
    /// Whether code that the compiler did not see holds the node, or may lead to it.
    pub is_in_doubt: Vec<bool>,
}

pub fn needs(contents: &Contents, suspects: &Suspects) -> Needs {
    let mut analysis = Analysis::new(contents);
    let ids = 0..contents.nodes.len();
    analysis.keep_if([], 0);
    for id in ids.clone().skip(1) {
        analysis.add_rules(id);
        let is_call = contents.nodes[id].kind == Kind::Call;
        if suspects.keeps_all_impls && (is_call || analysis.writes_an_impl(id)) {
            analysis.keep_if([], id);
        }
        if suspects.keeps_all_impls {
            analysis.rules.add([Fact::Needed(id)], Fact::Object(id));
        }
    }
    analysis.add_unseen_code(&suspects.words);

    let facts = analysis.rules.solve();
    let is_needed = Vec::from_iter(ids.clone().map(|id| facts.contains(&Fact::Needed(id))));
    let is_in_doubt =
        |id: usize| facts.contains(&Fact::Reached(id)) || is_needed[id] && contents.hides_code(id);
    Needs { is_in_doubt: ids.map(is_in_doubt).collect(), is_needed }
}

impl Analysis<'_> {
    fn add_rules(&mut self, id: usize) {
        let (contents, node) = (self.contents, &self.contents.nodes[id]);
        self.keep_if([id], node.parent);
        for reference in &contents.of(id).references {
            self.keep_if([id], reference.to);
        }
        self.add_words(id);
        self.add_trait_objects(id);
        let is_main = node.name == "main" && module_of(contents.nodes, id) == 0;
        if is_main || node.kind != Kind::Macro && contents.with_macros(id).any(|it| it.acts_unnamed)
        {
            self.keep_if([], id);
        }
        match node.kind {
            Kind::Macro => {}
            Kind::TraitImpl => self.add_trait_impl(id),
            Kind::Unseen => self.add_unseen_item(id),
            Kind::Call => {
                self.add_call(id);
                self.keep_traits_whole(id);
            }
            _ => self.keep_traits_whole(id),
        }
    }

    /// A call through `dyn` takes a method by its place in a table. So no method of that trait may
    /// go, even if the program never makes such an object.
    fn add_trait_objects(&mut self, id: usize) {
        let contents = self.contents;
        let node = &contents.nodes[id];
        let paths = Vec::from_iter(contents.with_macros(id).flat_map(|text| &text.object_traits));
        for reference in &contents.of(id).references {
            if paths.iter().any(|path| path.contains(&reference.at)) {
                self.rules.add([Fact::Needed(id)], Fact::Object(reference.to));
            }
            if node.kind == Kind::Type {
                self.rules.add([Fact::Object(id)], Fact::Object(reference.to));
            }
        }
        // A method with `where Self: Sized` is not in the table.
        if contents.nodes[node.parent].kind == Kind::Type
            && !contents.of(id).words.contains("Sized")
        {
            self.rules.add([Fact::Object(node.parent)], Fact::Needed(id));
        }
    }

    /// It stays if its owners do. A member stays and goes together with the trait's member.
    fn add_trait_impl(&mut self, id: usize) {
        let (contents, nodes) = (self.contents, self.contents.nodes);
        self.keep_if(contents.owners_of_impl(id), id);
        let declared = contents.trait_of_impl(id).map_or(&[][..], |it| &nodes[it].children);
        for &member in &nodes[id].children {
            let namesake = declared.iter().find(|&&other| nodes[other].name == nodes[member].name);
            match namesake {
                Some(&namesake) => {
                    self.keep_if([id, namesake], member);
                    self.keep_if([member], namesake);
                }
                None => self.keep_if([id], member),
            }
            // A macro may write any of the members.
            if matches!(nodes[member].kind, Kind::Call | Kind::Unseen) {
                declared.iter().for_each(|&other| self.keep_if([id], other));
            }
        }
    }

    /// An impl in a body or in a macro cannot lose members, so its trait keeps all of its own.
    fn keep_traits_whole(&mut self, id: usize) {
        let contents = self.contents;
        for reference in &contents.of(id).references {
            let target = &contents.nodes[reference.to];
            if target.kind == Kind::Type && contents.may_be_in_a_header(reference, id) {
                target.children.iter().for_each(|&member| self.keep_if([id], member));
            }
        }
    }
}
