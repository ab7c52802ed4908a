//! Finds the drops that a program can notice, which are *loud*, and the code that may notice them.
//! All other drops only free memory or a lock.

use crate::rustc::code::{Code, Definition, Flow, Kind, Line, CRATE};
use itertools::Itertools;
use std::collections::{HashMap, VecDeque};

const DESTRUCTOR: &str = " as core::ops::drop::Drop>::drop";
/// The function that drops a value and its fields. Its name depends on the compiler's version.
const GLUE: [&str; 2] = ["core::ptr::drop_in_place::<", "core::ptr::drop_glue::<"];

/// Who can notice the drop of a type.
#[derive(Clone, Copy)]
enum Audience {
    AnyCall,
    /// Also a plain read or write, if the program has `unsafe` and so may use a raw pointer.
    AnyAccess,
    /// Only the code that calls one of these methods of the types in the same modules.
    CallersOf(&'static str),
}

/// The loud types, by the starts of their paths.
const LOUD: [(&[&str], Audience); 5] = [
    (
        &["Main::", "std::io::buffered::", "std::sync::mpmc::Sender", "std::sync::mpmc::Receiver"],
        Audience::AnyCall,
    ),
    (&["Main::"], Audience::AnyAccess),
    (
        &["alloc::rc::", "alloc::sync::"],
        Audience::CallersOf("strong_count weak_count upgrade get_mut try_unwrap into_inner"),
    ),
    (&["core::cell::"], Audience::CallersOf("try_borrow try_borrow_mut try_borrow_unguarded")),
    (
        &["std::sync::poison::", "std::sync::mutex::", "std::sync::rwlock::"],
        Audience::CallersOf("try_lock try_read try_write"),
    ),
];

/// Symbols, each with the name of the type or the method that it leads to.
type Leads<'a> = HashMap<&'a str, &'a str>;

/// The loud drops of one audience.
pub struct Loudness<'a> {
    code: &'a Code,
    audience: Audience,
    drops: Leads<'a>,
    /// For [`Audience::CallersOf`], the code that leads to one of those methods.
    listeners: Leads<'a>,
}

/// One for each row of [`LOUD`].
pub fn loudnesses(code: &Code, has_unsafe: bool) -> Vec<Loudness<'_>> {
    let uses = Uses::new(code);
    let of_row = |&(paths, audience): &(&[&str], Audience)| {
        let mut listeners = Leads::new();
        let is_heard = match audience {
            Audience::AnyCall => true,
            Audience::AnyAccess => has_unsafe,
            Audience::CallersOf(methods) => {
                listeners = uses.listeners(paths, methods);
                !listeners.is_empty()
            }
        };
        let functions = uses.all.iter().filter(|_| is_heard);
        let destructors = functions.filter_map(|&(it, drop)| Some((it, type_of(drop, paths)?)));
        let mut drops = uses.leading_to(destructors.collect());
        drops.retain(|symbol, _| code.get(symbol).is_some_and(is_drop));
        Loudness { code, audience, drops, listeners }
    };
    LOUD.iter().map(of_row).collect()
}

impl<'a> Loudness<'a> {
    pub fn is_silent(&self) -> bool {
        self.drops.is_empty()
    }

    /// If `symbol` is a loud drop, the type whose `Drop` it reaches.
    pub fn loud_type(&self, symbol: &str) -> Option<&'a str> {
        self.drops.get(symbol).copied()
    }

    pub fn dropped_by(&self, line: &Line) -> Option<&'a str> {
        self.loud_type(line.callee()?)
    }

    /// Whether `line` may do something else if one of the drops comes before it.
    pub fn may_notice(&self, line: &Line, flow: &Flow) -> bool {
        let is_call_or_static = |symbol: &String| {
            let Some(used) = self.code.get(symbol) else { return false };
            !used.name.is_empty() && !used.name.starts_with("llvm.") && !is_drop(used)
        };
        let mut symbols = line.symbols.iter();
        line.calls_a_pointer()
            || match self.audience {
                Audience::AnyCall => symbols.any(is_call_or_static),
                Audience::AnyAccess => symbols.any(is_call_or_static) || flow.touches_memory(line),
                Audience::CallersOf(_) => symbols.any(|it| self.listeners.contains_key(&it[..])),
            }
    }
}

/// The code that a program can reach, and who uses each symbol of it.
struct Uses<'a> {
    code: &'a Code,
    all: Vec<(&'a str, &'a Definition)>,
    users: HashMap<&'a str, Vec<(&'a str, &'a Definition)>>,
}

impl<'a> Uses<'a> {
    fn new(code: &'a Code) -> Self {
        let all = code.reachable();
        let uses = all.iter().flat_map(|&user| user.1.symbols().map(move |it| (it, user)));
        Self { code, users: uses.into_group_map(), all }
    }

    fn users_of(&self, symbol: &str) -> &[(&'a str, &'a Definition)] {
        self.users.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// These symbols, and all that can lead to one of them, each with the nearest one.
    fn leading_to(&self, mut waiting: VecDeque<(&'a str, &'a str)>) -> Leads<'a> {
        let mut leads = Leads::new();
        while let Some((symbol, goal)) = waiting.pop_front() {
            if leads.contains_key(symbol) {
                continue;
            }
            leads.insert(symbol, goal);
            for &(user, definition) in self.users_of(symbol) {
                waiting.push_back((user, goal));
                if definition.kind == Kind::Data && self.code.get(symbol).is_some_and(is_drop) {
                    let objects = self.all.iter().filter(|it| self.may_drop_by(it.1, definition));
                    waiting.extend(objects.map(|&(object, _)| (object, goal)));
                }
            }
        }
        leads
    }

    /// The code that calls one of `methods`. It does not count if `std` does so for its own use.
    fn listeners(&self, paths: &[&str], methods: &'static str) -> Leads<'a> {
        let is_inside = |function: &Definition| {
            let path = function.name.trim_start_matches('<');
            let is_of_std =
                path.starts_with("std::") || paths.iter().any(|it| path.starts_with(it));
            is_of_std && !path.contains(&format!(" as {CRATE}::"))
        };
        let listed = self.all.iter().filter_map(|&(symbol, function)| {
            let path = function.name.strip_prefix('<')?;
            paths.iter().find(|it| path.starts_with(**it))?;
            let method = path.rsplit("::").next().filter(|it| methods.split(' ').contains(it))?;
            self.users_of(symbol).iter().any(|user| !is_inside(user.1)).then_some((symbol, method))
        });
        self.leading_to(listed.collect())
    }

    /// Whether `function` drops a trait object that may have this `table` of methods.
    fn may_drop_by(&self, function: &Definition, table: &Definition) -> bool {
        let has_method_of = |table: &Definition, name: &str| {
            // A closure's own code is its method of `Fn`, but `FnOnce` is always named.
            let name = if name.starts_with("core::ops::function::") { "::FnOnce" } else { name };
            table.symbols().flat_map(|it| self.code.get(it)).any(|it| it.name.contains(name))
        };
        // Such a trait leaves no trace in a table, so any table may be its.
        let has_no_methods = |name: &str| match name.split("::").next() {
            Some("core" | "alloc" | "std") => name.starts_with("core::marker::"),
            _ => !self.all.iter().any(|it| it.1.kind == Kind::Data && has_method_of(it.1, name)),
        };
        let objects = function.name.split("dyn ").skip(1);
        let words = objects.map(|it| it.split(|it: char| "<>()[], ".contains(it)));
        let mut traits = words.filter_map(|mut words| words.find(|word| word.contains("::")));
        is_drop(function) && traits.any(|name| has_method_of(table, name) || has_no_methods(name))
    }
}

pub fn is_glue(function: &Definition) -> bool {
    GLUE.iter().any(|start| function.name.starts_with(start))
}

fn is_drop(function: &Definition) -> bool {
    function.name.ends_with(DESTRUCTOR) || is_glue(function)
}

/// The name of a type whose path has one of these `starts`, if `function` is its `Drop`.
fn type_of<'a>(function: &'a Definition, starts: &[&str]) -> Option<&'a str> {
    let path = match function.name.strip_suffix(DESTRUCTOR) {
        Some(name) => name.strip_prefix('<')?,
        // A drop that a library lends cannot be looked into, so any type that it names counts.
        None if function.kind == Kind::External && is_glue(function) => {
            &function.name[starts.iter().find_map(|start| function.name.find(start))?..]
        }
        None => return None,
    };
    // A type that is declared in a method has a path like `<Main::Tree>::insert::Guard`.
    let (is_listed, path) = match path.strip_prefix('<').and_then(|it| it.split_once(">::")) {
        Some((owner, path)) => (starts.iter().any(|start| owner.contains(start)), path),
        None => (starts.iter().any(|start| path.starts_with(start)), path),
    };
    path.split(['<', '>']).next()?.rsplit("::").next().filter(|_| is_listed)
}
