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

    /// Whether it is the problem with this title, address and first sample, in any language.
    pub fn is(&self, title: &str, url: &str, first_input: Option<&str>) -> bool {
        // A known judge shows one problem on several pages.
        if let (Some(theirs), Some(own)) =
            (known_name(url, title), known_name(&self.url, &self.name))
        {
            // AtCoder's `arc070_d` is problem F, and so not problem D of that contest.
            let has_its_letter =
                judge_at(url) != Some("atcoder") || letter(title) == letter(&self.name);
            return judge_at(url) == judge_at(&self.url) && theirs == own && has_its_letter;
        }
        let has_its_sample =
            self.tests.first().is_some_and(|it| Some(&it.input[..]) == first_input);
        without_language(url) == without_language(&self.url)
            && (title == self.name || has_its_sample)
    }

    /// It has only small ASCII letters, digits and hyphens. It starts with a letter, and it has a
    /// hyphen, so it is no word that Cargo or Windows reserves.
    pub fn short_name(&self) -> String {
        let is_usable =
            |it: &String| starts_well(it) && it.contains('-') && it.len() <= LONGEST_NAME;
        if let Some(name) = known_name(&self.url, &self.name).filter(is_usable) {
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
    let sites = [
        ("atcoder.jp", "atcoder"),
        ("acmicpc.net", "baekjoon"),
        ("codeforces.com", "codeforces"),
        ("codeforces.ml", "codeforces"),
        ("codeforces.net", "codeforces"),
        ("codeforc.es", "codeforces"),
    ];
    let is_at = |site: &str| host == site || host.ends_with(&format!(".{site}"));
    sites.into_iter().find(|(site, _)| is_at(site)).map(|(_, judge)| judge)
}

/// The name that people know a problem by, like `abc096-a`, `cf118-a` or `boj-1008`.
fn known_name(url: &str, title: &str) -> Option<String> {
    let path = split(url).1;
    let number_in = |steps: &[&str]| steps.iter().find_map(|step| step.parse::<u32>().ok());
    let name = match (judge_at(url)?, &path[..]) {
        ("atcoder", ["contests", _, "tasks", task]) => task.to_string(),
        ("atcoder", ["contests", contest, ..]) => format!("{contest}-{}", letter(title)?),
        ("baekjoon", ["problem", number]) => format!("boj-{number}"),
        ("baekjoon", ["contest", "problem", contest, number]) => format!("boj{contest}-{number}"),
        // The numbers before `contest` are those of a course, a lesson and a step.
        ("codeforces", ["edu", rest @ ..]) => {
            format!(
                "cf{}-{}",
                number_in(rest.splitn(2, |it| *it == "contest").nth(1)?)?,
                letter(title)?
            )
        }
        ("codeforces", _) => format!("cf{}-{}", number_in(&path)?, letter(title)?),
        _ => return None,
    };
    Some(slug(&name))
}

/// The problems of one click can share an address, so their letter comes from the title.
fn letter(title: &str) -> Option<String> {
    title.split(['.', ' ']).next().map(slug).filter(|letter| !letter.is_empty())
}

/// The parts of `url`, but not one like `lang=en`.
fn without_language(url: &str) -> Vec<&str> {
    let is_language = |part: &str| {
        ["lang=", "language=", "locale=", "hl="].iter().any(|key| part.starts_with(key))
    };
    url.split(['?', '&']).filter(|part| !is_language(part)).collect()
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
            ("https://www.acmicpc.net/contest/problem/1201/3", "합", "boj1201-3", Some("baekjoon")),
            (
                "https://codeforc.es/gym/100524/problem/A",
                "A. One",
                "cf100524-a",
                Some("codeforces"),
            ),
            ("https://codeforces.ml/contest/7/problem/A", "A. One", "cf7-a", Some("codeforces")),
            (
                "https://codeforces.net/problemset/problem/7/A",
                "A. One",
                "cf7-a",
                Some("codeforces"),
            ),
            (
                "https://codeforces.com/edu/course/2/lesson/4/1/practice/contest/273169/problem/A",
                "A. One",
                "cf273169-a",
                Some("codeforces"),
            ),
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

    #[test]
    fn a_problem_is_known_again_in_any_language_and_no_other_is_taken_for_it() {
        let edu = "https://codeforces.com/edu/course/2/lesson/4/1/practice/contest";
        let (first, second) =
            (&format!("{edu}/273169/problem/A"), &format!("{edu}/273278/problem/A"));
        let (round, site) = ("https://atcoder.jp/contests/arc070", "https://example.org/1");
        for ([title, url, input], [old_title, old_url], is_it) in [
            (["A. Сумма", &format!("{first}?locale=ru"), "2"], ["A. Sum", first], true),
            (["A. Sum", second, "1"], ["A. Sum", first], false),
            (
                ["F - 日", &format!("{round}/tasks/arc070_d"), "1"],
                ["F - Day", &format!("{round}/tasks/arc070_d?lang=en")],
                true,
            ),
            (
                ["F - Day", &format!("{round}/tasks/arc070_d"), "1"],
                ["D - Need", &format!("{round}/tasks_print")],
                false,
            ),
            (["합", &format!("{site}?lang=ko"), "1"], ["Sum", site], true),
            (["Product", site, "2"], ["Sum", site], false),
        ] {
            let tests = serde_json::json!([{ "input": input, "output": "" }]);
            let json = serde_json::json!({ "name": title, "url": url, "tests": tests });
            let task: Task = serde_json::from_value(json).unwrap();
            assert_eq!(task.is(old_title, old_url, Some("1")), is_it, "{title} at {url}");
        }
    }
}
