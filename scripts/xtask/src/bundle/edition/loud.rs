//! Finds the drops that can show in a program's output. They are *loud*: they reach a `Drop` that
//! is written in the bundle, or that of a `BufWriter`. All others only free memory or a lock.

use crate::rustc::code::{Code, Definition, Kind, CRATE};
use itertools::Itertools;
use std::collections::HashMap;

const DESTRUCTOR: &str = " as core::ops::drop::Drop>::drop";
/// The function that drops a value and its fields. Its name depends on the compiler's version.
const GLUE: [&str; 2] = ["core::ptr::drop_in_place", "core::ptr::drop_glue"];

pub fn is_drop(function: &Definition) -> bool {
    function.name.ends_with(DESTRUCTOR) || GLUE.iter().any(|it| function.name.starts_with(it))
}

/// For the symbol of each loud drop, the type whose `Drop` it reaches.
pub fn loud_drops(code: &Code) -> HashMap<&str, &str> {
    let all = code.reachable();
    let uses = all.iter().flat_map(|&(user, it)| it.symbols().map(move |used| (&used[..], user)));
    let users = uses.into_group_map();
    let mut waiting =
        Vec::from_iter(all.iter().filter_map(|&(it, drop)| Some((it, loud_type(drop)?))));
    let mut reaching = HashMap::new();
    while let Some((symbol, loud)) = waiting.pop() {
        if reaching.contains_key(symbol) {
            continue;
        }
        reaching.insert(symbol, loud);
        let Some(definition) = code.get(symbol) else { continue };
        for &user in users.get(symbol).into_iter().flatten() {
            waiting.push((user, loud));
            // A drop in a table of methods may be what any trait object calls.
            if is_drop(definition) && code.get(user).is_some_and(|it| it.kind == Kind::Data) {
                let objects = all.iter().filter(|(_, it)| drops_a_trait_object(it));
                waiting.extend(objects.map(|&(symbol, _)| (symbol, loud)));
            }
        }
    }
    reaching.retain(|symbol, _| code.get(symbol).is_some_and(is_drop));
    reaching
}

fn loud_type(function: &Definition) -> Option<&str> {
    let name = function.name.strip_suffix(DESTRUCTOR)?.strip_prefix('<')?;
    let path = name.split('<').next()?;
    (path.starts_with(&format!("{CRATE}::")) || path.ends_with("::BufWriter")).then_some(name)
}

/// An error is left out, because each `io::Result` may hold one.
fn drops_a_trait_object(function: &Definition) -> bool {
    let mut traits = function.name.split("dyn ").skip(1);
    is_drop(function) && traits.any(|name| !name.starts_with("core::error::Error"))
}
