//! Stage 3: evaluates `#[cfg]` as the judge's compiler would, with each crate's own features.

use super::resolve::Crate;
use cargo_platform::{Cfg, CfgExpr};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, punctuated::Punctuated, Attribute, Meta, Stmt, Token};

/// The cfgs that hold in one crate.
pub struct Cfgs {
    active: Vec<Cfg>,
    /// Whether `debug_assert!` statements may go, as the inactive code that they are.
    drops_debug_assertions: bool,
}

impl Cfgs {
    pub fn new(judge_cfgs: &[Cfg], krate: &Crate) -> Self {
        let is_debug = judge_cfgs.iter().any(|cfg| cfg.to_string() == "debug_assertions");
        Self {
            active: [judge_cfgs, &krate.cfgs].concat(),
            drops_debug_assertions: !is_debug && !krate.is_own(),
        }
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
    let is_comma = |token: &TokenTree| super::tokens::is_punct(Some(token), ',');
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
        file.items.iter_mut().for_each(|item| self.visit_item_mut(item));
        sweep(&mut file.items);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Macro(call) = statement {
            let names = ["debug_assert", "debug_assert_eq", "debug_assert_ne"];
            if self.cfgs.drops_debug_assertions
                && names.iter().any(|name| call.mac.path.is_ident(name))
            {
                call.attrs.push(parse_quote!(#[cfg(any())]));
            }
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    sweeping! {
        visit_block_mut(block: Block) => &mut block.stmts;
        visit_expr_match_mut(expression: ExprMatch) => &mut expression.arms;
        visit_fields_named_mut(fields: FieldsNamed) => &mut fields.named;
        visit_item_enum_mut(item: ItemEnum) => &mut item.variants;
        visit_item_foreign_mod_mut(item: ItemForeignMod) => &mut item.items;
        visit_item_impl_mut(item: ItemImpl) => &mut item.items;
        visit_item_mod_mut(item: ItemMod) => item.content.as_mut().map_or(&mut Vec::new(), |body| &mut body.1);
        visit_item_trait_mut(item: ItemTrait) => &mut item.items;
    }
}
