//! One problem as Competitive Companion sends it, and what follows from its address.

use super::{blueprint::Details, home::Sample};
use crate::print;
use itertools::Itertools;
use serde::{Deserialize, Deserializer};

/// A name that is made from words has no more bytes than this, before any number for a clash.
const LONGEST_NAME: usize = 24;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    #[serde(deserialize_with = "plain")]
    pub name: String,
    #[serde(deserialize_with = "plain")]
    pub url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    pub interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(alias = "pattern")]
    file_name: Option<String>,
    #[serde(rename = "type")]
    kind: String,
}

/// The problems of one click.
#[derive(Clone, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

fn plain<'de, D: Deserializer<'de>>(text: D) -> Result<String, D::Error> {
    Ok(print::plain(&String::deserialize(text)?).trim().to_owned())
}

impl Task {
    pub fn details<'a>(&'a self, judge: Option<&'a str>) -> Details<'a> {
        let whole = |limit: Option<f64>| limit.filter(|&it| it > 0.0).map(|it| it.ceil() as u32);
        Details {
            title: Some(&self.name),
            url: Some(&self.url),
            judge: judge.or(judge_at(&self.url)),
            time_limit_ms: whole(self.time_limit),
            memory_limit_mb: whole(self.memory_limit),
        }
    }

    /// The files that it reads and writes in place of stdin and stdout.
    pub fn named_files(&self) -> Vec<String> {
        let streams = [&self.input, &self.output].into_iter().flatten();
        let files = streams.filter(|stream| !stream.kind.starts_with("std"));
        files.map(|it| print::plain(it.file_name.as_deref().unwrap_or("a file"))).collect()
    }

    /// Whether it is the problem that has this title and this address.
    pub fn is(&self, title: &str, url: &str) -> bool {
        // A known judge shows one problem on several pages.
        let id = known_name(url, title).map(|name| (judge_at(url), name));
        let own_id = known_name(&self.url, &self.name).map(|name| (judge_at(&self.url), name));
        title == self.name && (url == self.url || id.is_some() && id == own_id)
    }

    /// It has only small ASCII letters, digits and hyphens. It starts with a letter, and it has a
    /// hyphen, so it is no word that Cargo or Windows reserves.
    pub fn short_name(&self) -> String {
        if let Some(name) = known_name(&self.url, &self.name) {
            return name;
        }
        let (host, path) = split(&self.url);
        let is_telling = |label: &&str| !["ac", "co", "com", "edu", "net", "org"].contains(label);
        let site = host.rsplit('.').skip(1).find(is_telling).map(slug).filter(|it| starts_well(it));
        let last_step = path.iter().rev().map(|step| slug(step)).find(|step| !step.is_empty());
        let title = Some(slug(&self.name)).filter(|title| !title.is_empty());
        let problem = title.or(last_step).unwrap_or("problem".to_owned());
        shortened(&format!("{:.12}-{problem}", site.as_deref().unwrap_or("p")))
    }
}

fn judge_at(url: &str) -> Option<&'static str> {
    let host = split(url).0.to_lowercase();
    let sites =
        [("atcoder.jp", "atcoder"), ("codeforces.com", "codeforces"), ("acmicpc.net", "baekjoon")];
    let is_at = |site: &str| host == site || host.ends_with(&format!(".{site}"));
    sites.into_iter().find(|(site, _)| is_at(site)).map(|(_, judge)| judge)
}

/// The name that people know a problem by, like `abc096-a`, `cf118-a` or `boj-1008`.
fn known_name(url: &str, title: &str) -> Option<String> {
    let path = split(url).1;
    // The problems of one click can share an address, so their letter comes from the title.
    let letter = slug(title.split(['.', ' ']).next()?);
    let name = match (judge_at(url)?, &path[..]) {
        ("atcoder", ["contests", _, "tasks", task]) => slug(task),
        ("atcoder", ["contests", contest, ..]) => format!("{}-{letter}", slug(contest)),
        ("baekjoon", ["problem", number]) => format!("boj-{}", slug(number)),
        ("codeforces", _) => {
            format!("cf{}-{letter}", path.iter().find(|it| it.parse::<u32>().is_ok())?)
        }
        _ => return None,
    };
    let is_usable = starts_well(&name) && name.contains('-') && !name.ends_with('-');
    (is_usable && name.len() <= LONGEST_NAME).then(|| slug(&name))
}

/// The host of `url`, and the steps of its path.
fn split(url: &str) -> (&str, Vec<&str>) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let mut steps = rest.split(['?', '#']).next().unwrap_or_default().split('/');
    let host = steps.next().and_then(|host| host.rsplit('@').next()?.split(':').next());
    (host.unwrap_or_default(), steps.filter(|step| !step.is_empty()).collect())
}

fn slug(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).join("-").to_lowercase()
}

fn starts_well(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn shortened(name: &str) -> String {
    name[..name.len().min(LONGEST_NAME)].trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_short_and_safe_whatever_the_title() {
        for (url, title, name, judge) in [
            (
                "https://atcoder.jp/contests/abc096/tasks/abc096_a",
                "A - 日",
                "abc096-a",
                Some("atcoder"),
            ),
            ("https://atcoder.jp/contests/x/tasks/build", "A - B", "atcoder-a-b", Some("atcoder")),
            (
                "https://m1.codeforces.com/contest/7/problems?x=1",
                "B2. Two",
                "cf7-b2",
                Some("codeforces"),
            ),
            ("https://www.acmicpc.net/problem/1008", "A/B", "boj-1008", Some("baekjoon")),
            ("https://www.luogu.com.cn/problem/P1001", "加法", "luogu-p1001", None),
            (
                "https://open.kattis.com/problems/x",
                "../A very, very long title",
                "kattis-a-very-very-long",
                None,
            ),
            ("https://atcoder.jp.example.org/", "문제", "example-problem", None),
            ("http://10.0.0.1:8080/", "", "p-problem", None),
        ] {
            let json = serde_json::json!({ "name": title, "url": url, "tests": [] });
            let task: Task = serde_json::from_value(json).unwrap();
            assert_eq!((task.short_name().as_str(), judge_at(url)), (name, judge));
        }
    }
}
