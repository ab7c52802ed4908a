//! The conditions of `cfg`: where they stand, and whether they hold.

use super::tokens::{invocation, level, places, Kind, Place, Token};
use cargo_platform::Cfg;

/// The names that tell operating systems apart.
const SYSTEM: &str = "unix windows target_os target_family target_env target_vendor target_abi";

#[derive(Clone, Copy)]
pub struct Cfgs<'a> {
    pub active: &'a [Cfg],
    /// Whether what depends on the operating system is left for the judge to decide.
    pub leaves_system: bool,
}

impl Cfgs<'_> {
    /// `None` if that is left open, or depends on a macro's argument.
    pub fn holds(self, condition: &[Token]) -> Option<bool> {
        let condition = split(condition).next()?;
        match condition {
            [name, ..] if self.leaves_system && name.is_among(SYSTEM) => None,
            [constant] if constant.is_among("true false") => Some(constant.is("true")),
            [name, operand] if name.is("not") => self.holds(&operand.inner).map(|holds| !holds),
            [name, operands] if name.is_among("all any") => {
                let decisive = name.is("any");
                let values: Vec<_> = split(&operands.inner).map(|part| self.holds(part)).collect();
                match values.contains(&Some(decisive)) {
                    true => Some(decisive),
                    false => (!values.contains(&None)).then_some(!decisive),
                }
            }
            _ => Some(self.active.contains(&atom(condition)?)),
        }
    }
}

/// `name` or `name = "value"`.
pub fn atom(tokens: &[Token]) -> Option<Cfg> {
    tokens.iter().map(|token| token.text).collect::<String>().parse().ok()
}

/// The parts of a list with commas.
pub fn split<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty())
}

/// The conditions of the `cfg(...)`, `cfg_attr(...)`, `cfg!` or `cfg_select!` that starts here.
pub fn conditions<'a>(place: &Place<'a>) -> Vec<&'a [Token<'a>]> {
    // Outside a macro, only the start of an attribute will do: a function may be named `cfg`.
    let may_be_attribute = place.is_in_macro() || place.before.is_empty();
    match (place.rest, invocation(place.rest)) {
        (_, Some(("cfg", condition))) => vec![&condition.inner],
        (_, Some(("cfg_select", arms))) => {
            let arrows = level(&arms.inner).filter(|it| it.starts("= >"));
            let ends_arm = |token: &Token| token.is(",") || token.is_block();
            arrows.filter_map(|arrow| arrow.before.rsplit(ends_arm).next()).collect()
        }
        ([name, list, ..], _) if may_be_attribute && name.is_among("cfg cfg_attr") => {
            split(&list.inner).take(1).collect()
        }
        _ => Vec::new(),
    }
}

pub fn names_a_system(condition: &[Token]) -> bool {
    places(condition).iter().any(|place| place.is_among(SYSTEM))
}

/// Whether a macro's argument is a part of it, as in `#[cfg($condition)]`, and not just a value.
pub fn is_forwarded(condition: &[Token]) -> bool {
    places(condition).iter().any(|place| place.kind == Kind::Variable && !place.follows("="))
}
