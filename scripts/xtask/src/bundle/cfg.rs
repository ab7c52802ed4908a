//! Stage 3: evaluates `#[cfg]` as the judge's compiler would, with each crate's own features.

use super::resolve::Crate;
use super::tokens::{attribute, is_punct, is_word, trees};
use cargo_platform::{Cfg, CfgExpr};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, punctuated::Punctuated, Attribute, Item, Meta, Token};

/// The cfgs that hold in one crate.
pub struct Cfgs {
    active: Vec<Cfg>,
}

impl Cfgs {
    pub fn new(judge_cfgs: &[Cfg], krate: &Crate) -> Self {
        Self { active: [judge_cfgs, &krate.cfgs].concat() }
    }

    /// `None` if `predicate` is not a plain one, as when it holds a macro's variable.
    pub fn holds(&self, predicate: &TokenStream) -> Option<bool> {
        let text = predicate.to_string().replace(['\n', '\t'], " ");
        Some(text.trim_end_matches([',', ' ']).parse::<CfgExpr>().ok()?.matches(&self.active))
    }

    pub fn evaluator(&self) -> impl VisitMut + '_ {
        Evaluator { cfgs: self, marks: 0 }
    }
}

/// Splits the arguments of `cfg_attr` into the predicate and the attributes.
pub fn split_cfg_attr(arguments: TokenStream) -> (TokenStream, TokenStream) {
    let mut tokens = arguments.into_iter();
    let is_comma = |token: &TokenTree| is_punct(Some(token), ',');
    (tokens.by_ref().take_while(|token| !is_comma(token)).collect(), tokens.collect())
}

/// Marks what is inactive with `#[cfg(any())]`, then sweeps it out of the list it is in. A mark
/// in a place that is not swept still tells the compiler the truth.
struct Evaluator<'a> {
    cfgs: &'a Cfgs,
    marks: usize,
}

impl Evaluator<'_> {
    /// Returns whether the owner of `attribute` is still active.
    fn evaluate(&self, attribute: Attribute, kept: &mut Vec<Attribute>) -> bool {
        if let Meta::List(list) = &attribute.meta {
            if let Some(holds) =
                list.path.is_ident("cfg").then(|| self.cfgs.holds(&list.tokens)).flatten()
            {
                return holds;
            }
            if list.path.is_ident("cfg_attr") {
                let (predicate, rest) = split_cfg_attr(list.tokens.clone());
                let metas = syn::parse::Parser::parse2(
                    Punctuated::<Meta, Token![,]>::parse_terminated,
                    rest,
                );
                match (self.cfgs.holds(&predicate), metas) {
                    (Some(false), _) => return true,
                    (Some(true), Ok(metas)) => {
                        let mut applied =
                            metas.into_iter().map(|meta| Attribute { meta, ..attribute.clone() });
                        return applied.all(|attribute| self.evaluate(attribute, kept));
                    }
                    _ => {}
                }
            }
        }
        kept.push(attribute);
        true
    }

    fn active_items(&mut self, items: Vec<Item>) -> Vec<Item> {
        let mut active = Vec::new();
        for mut item in items {
            let marks = self.marks;
            self.visit_item_mut(&mut item);
            if self.marks == marks || is_unmarked(&item) {
                match self.chosen_branch(&item) {
                    Some(branch) => active.extend(self.active_items(branch)),
                    None => active.push(item),
                }
            }
        }
        active
    }

    /// The items that a macro of the form `if #[cfg(a)] { ... } else { ... }` stands for.
    fn chosen_branch(&self, item: &Item) -> Option<Vec<Item>> {
        let Item::Macro(syn::ItemMacro { ident: None, mac, .. }) = item else { return None };
        let tokens = trees(mac.tokens.clone());
        let mut branches = Vec::new();
        for branch in tokens.split(|token| is_word(Some(token), "else")) {
            branches.push(match branch {
                [TokenTree::Group(body)] if !branches.is_empty() => (true, body),
                [keyword, _, _, TokenTree::Group(body)] if is_word(Some(keyword), "if") => {
                    let condition: syn::MetaList =
                        syn::parse2(attribute(&branch[1..])?.stream()).ok()?;
                    (
                        self.cfgs
                            .holds(&condition.tokens)
                            .filter(|_| condition.path.is_ident("cfg"))?,
                        body,
                    )
                }
                _ => return None,
            });
        }
        let chosen = branches.into_iter().find(|(holds, _)| *holds).map(|(_, body)| body.stream());
        Some(syn::parse2::<syn::File>(chosen.unwrap_or_default()).ok()?.items)
    }
}

fn is_unmarked(node: &impl ToTokens) -> bool {
    let start: TokenStream = node.to_token_stream().into_iter().take(2).collect();
    start.to_string().replace(' ', "") != "#[cfg(any())]"
}

fn sweep<T: ToTokens, List: Default + IntoIterator<Item = T> + FromIterator<T>>(list: &mut List) {
    *list = std::mem::take(list).into_iter().filter(is_unmarked).collect();
}

/// Visits a node, and sweeps the given list if that marked anything.
macro_rules! sweeping {
    ($($visit:ident($node:ident: $kind:ident) => $list:expr;)*) => {$(
        fn $visit(&mut self, $node: &mut syn::$kind) {
            let marks = self.marks;
            visit_mut::$visit(self, $node);
            if self.marks > marks {
                sweep($list);
            }
        }
    )*};
}

impl VisitMut for Evaluator<'_> {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        if !std::mem::take(attributes)
            .into_iter()
            .all(|attribute| self.evaluate(attribute, attributes))
        {
            *attributes = vec![parse_quote!(#[cfg(any())])];
            self.marks += 1;
        }
    }

    fn visit_file_mut(&mut self, file: &mut syn::File) {
        let marks = self.marks;
        self.visit_attributes_mut(&mut file.attrs);
        if self.marks > marks {
            (file.attrs, file.items) = (Vec::new(), Vec::new());
        }
        file.items = self.active_items(std::mem::take(&mut file.items));
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        self.visit_attributes_mut(&mut module.attrs);
        if let Some((_, items)) = &mut module.content {
            *items = self.active_items(std::mem::take(items));
        }
    }

    sweeping! {
        visit_block_mut(block: Block) => &mut block.stmts;
        visit_expr_match_mut(expression: ExprMatch) => &mut expression.arms;
        visit_fields_named_mut(fields: FieldsNamed) => &mut fields.named;
        visit_item_enum_mut(item: ItemEnum) => &mut item.variants;
        visit_item_foreign_mod_mut(item: ItemForeignMod) => &mut item.items;
        visit_item_impl_mut(item: ItemImpl) => &mut item.items;
        visit_item_trait_mut(item: ItemTrait) => &mut item.items;
    }
}
