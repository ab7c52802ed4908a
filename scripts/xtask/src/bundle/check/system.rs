//! Warns of code that compiles on this machine but may not on the judge's operating system.

use crate::bundle::{load, program::Program};
use crate::source::cfg::Cfgs;
use crate::source::tokens::{self, Place};
use crate::source::Text;
use anyhow::Result;
use cargo_platform::Cfg;

/// Each module of `std::os`, and the cfg under which it exists.
const OS_MODULES: [(&str, &str); 5] = [
    ("unix", "unix"),
    ("fd", "unix"),
    ("linux", "target_os = \"linux\""),
    ("macos", "target_os = \"macos\""),
    ("windows", "windows"),
];

pub fn warnings(bundle: &Text, Program { crates, rustc, .. }: &Program) -> Result<Vec<String>> {
    let is_suspect = |place: &Place| place.starts("os :: _") || place.starts_extern_block();
    // Only the judge's own system can link a program as the judge does.
    let is_checked = rustc.toolchain.host == rustc.judge.target;
    if is_checked || !tokens::places(&tokens::parse(bundle)?).iter().any(is_suspect) {
        return Ok(Vec::new());
    }
    let seen_with = |active: &[Cfg]| -> Result<Text> {
        let cfgs = Cfgs { active, leaves_system: false };
        Ok(bundle.edited(load::evaluate_attributes(bundle, cfgs, &crates[0])?))
    };
    let text = seen_with(&rustc.judge_cfgs)?;
    // What one of these lacks was written for the judge's system on purpose: the first lacks
    // `cfg(unix)`, and the second `cfg(not(windows))`.
    let other_views = [seen_with(&[])?, seen_with(&["unix".parse()?, "windows".parse()?])?];
    let (judge, target) = (&rustc.judge.name, &rustc.judge.target);
    let problem = |place: &Place| {
        // With the judge's target installed, the compiler has already checked these paths.
        if rustc.stands_in() && place.starts("os :: _") {
            let named = tokens::places(&place.rest[2..3]);
            let (module, cfg) = OS_MODULES.iter().find(|(module, cfg)| {
                let exists = rustc.judge_cfgs.iter().any(|active| active.to_string() == *cfg);
                !exists && named.iter().any(|it| it.is(module))
            })?;
            return Some(format!("which has no `std::os::{module}`; put it under `#[cfg({cfg})]`"));
        }
        let origin = place.starts_extern_block().then(|| text.origin(place.range.start))?;
        let is_unconditional = other_views.iter().all(|view| view.holds(&origin));
        (crates[origin.file.krate].is_own() && is_unconditional)
            .then(|| "and this machine cannot check that these functions exist there".to_owned())
    };
    let tokens = tokens::parse(&text)?;
    let places = tokens::places(&tokens);
    let warnings = places.iter().filter_map(|place| {
        let (problem, origin) = (problem(place)?, text.origin(place.range.start));
        Some(format!("warning: {origin}: {judge} compiles for {target}, {problem}"))
    });
    Ok(warnings.collect())
}
