//! The pages of this repository.

use crate::project::repository;
use std::fs;
use walkdir::{DirEntry, WalkDir};

/// The name by which a link finds this heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let is_source = |it: &DirEntry| it.file_name() != "target" && it.file_name() != ".git";
    let entries = WalkDir::new(repository()).into_iter().filter_entry(is_source);
    let files = entries.map(|entry| entry.unwrap().into_path());
    let mut count = 0;
    for page in files.filter(|file| file.extension() == Some("md".as_ref())) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            if !heading.is_empty() {
                let text = fs::read_to_string(&target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor(it) == heading), "{page:?} links to {link}");
            }
            count += 1;
        }
    }
    assert!(count > 0);
}
