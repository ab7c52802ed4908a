//! Where a function goes from each of its lines, and which variables those lines touch.
//! Lines are known by their index. Line 0 is the heading, where the function starts.

use super::Line;
use std::collections::HashMap;

pub struct Flow<'a> {
    lines: &'a [Line],
    /// The line that starts each block, by the block's name.
    blocks: HashMap<&'a str, usize>,
    /// The line that gives each local value, by a name like `%x`.
    values: HashMap<&'a str, usize>,
}

impl<'a> Flow<'a> {
    pub fn new(lines: &'a [Line]) -> Self {
        let by = |name: fn(&Line) -> Option<&str>| {
            let body = lines.iter().enumerate().skip(1);
            body.filter_map(|(index, line)| Some((name(line)?, index))).collect()
        };
        Self { lines, blocks: by(block_name), values: by(result) }
    }

    /// The lines that can run directly after line `index`, unless there is a panic.
    pub fn after(&self, index: usize) -> Vec<usize> {
        let ordinary = self.lines[index].shape.split("unwind label").next().unwrap_or_default();
        let targets = ordinary.split("label %").skip(1).flat_map(|it| it.split([' ', ',']).next());
        let goes_on = |next: &Line| index == 0 || block_name(next).is_none();
        let below = self.lines.get(index + 1).is_some_and(goes_on).then_some(index + 1);
        targets.filter_map(|name| self.blocks.get(name).copied()).chain(below).collect()
    }

    /// The line that makes room for the variable which the first pointer of `line` points into.
    /// `None` if it points out of this function's own variables.
    pub fn variable_of(&self, line: &Line) -> Option<usize> {
        self.variable_behind(pointers(line).next()?)
    }

    /// Whether `line` reads or writes any memory other than the compiler's own temporary values.
    pub fn touches_memory(&self, line: &Line) -> bool {
        let copies = line.callee().is_some_and(|symbol| symbol.starts_with("@llvm.mem"));
        let is_temporary = |pointer: &str| {
            let name = self.variable_behind(pointer).and_then(|index| result(&self.lines[index]));
            name.is_some_and(|it| it.trim_start_matches(['%', '_']).parse::<u32>().is_ok())
        };
        (copies || line.does(&["load", "store"])) && !pointers(line).all(is_temporary)
    }

    fn variable_behind(&self, pointer: &str) -> Option<usize> {
        let index = *self.values.get(pointer)?;
        match &self.lines[index] {
            field if field.does(&["getelementptr"]) => self.variable_of(field),
            line => line.does(&["alloca"]).then_some(index),
        }
    }
}

fn block_name(line: &Line) -> Option<&str> {
    line.shape.split_once(':').filter(|_| !line.shape.starts_with(' ')).map(|(name, _)| name)
}

fn result(line: &Line) -> Option<&str> {
    line.shape.split_once(" = ").map(|(name, _)| name.trim_start())
}

/// The local values that `line` uses as pointers, like `%x` in `ptr align 8 %x`.
fn pointers(line: &Line) -> impl Iterator<Item = &str> {
    let operands = line.shape.split("ptr ").skip(1).flat_map(|it| it.split([',', ')']).next());
    operands.filter_map(|it| it.rsplit(' ').next()).filter(|name| name.starts_with('%'))
}
