//! A folder with files of scores whose right answers are known.

use std::fs;
use std::path::PathBuf;

use bronca_artifact::Artifact;
use bronca_findings::{FindingsError, Language, Report, ReportOptions, ScoredPosts, ScoresOptions};
use bronca_table::Table;

pub const READY: &str = "probability,aggressive,probability_hate,hate,probability_threat,threat,\
    probability_sexual,sexual,probability_vulgar,vulgar";

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read_with(
        &self,
        csv: &str,
        options: &ScoresOptions,
    ) -> Result<ScoredPosts, FindingsError> {
        fs::write(self.path("scores.csv"), csv).unwrap();
        ScoredPosts::read(&self.path("scores.csv"), options)
    }

    pub fn read(&self, csv: &str) -> ScoredPosts {
        self.read_with(csv, &ScoresOptions::default()).unwrap()
    }

    /// Writes the report, and returns its page with single spaces.
    pub fn report(&self, posts: &ScoredPosts, options: &ReportOptions) -> String {
        Report::new(posts, None, options).unwrap().write(&self.path("out")).unwrap();
        let page = fs::read_to_string(self.path("out/report.html")).unwrap();
        Vec::from_iter(page.split_whitespace()).join(" ")
    }

    pub fn table(&self, name: &str) -> Table {
        let artifact = Artifact::open(&self.path(&format!("out/{name}.parquet"))).unwrap();
        artifact.decode(|table| Ok(table.clone())).unwrap()
    }

    /// Each name of a table of accounts, with its attacks and its posts.
    pub fn accounts(&self, kind: &str) -> Vec<(String, i64, i64)> {
        let table = self.table(&format!("{kind}s"));
        let [attacks, posts] = ["attacks", "posts"].map(|name| table.column::<i64>(name).unwrap());
        let names = table.column::<String>(kind).unwrap().into_iter().enumerate();
        names.map(|(row, name)| (name, attacks[row], posts[row])).collect()
    }
}

pub fn english() -> ReportOptions {
    ReportOptions { language: Language::En, ..ReportOptions::default() }
}

pub fn section<'a>(page: &'a str, id: &str) -> Option<&'a str> {
    page.split_once(&format!("<section id=\"{id}\">"))?.1.split("</section>").next()
}

/// A word of its own for each number.
pub fn word(number: usize) -> String {
    let digits = number.to_string().into_bytes().into_iter();
    format!("zz{}", String::from_iter(digits.map(|digit| char::from(digit - b'0' + b'a'))))
}

/// Scores in the ready models' columns, with an author and a time.
#[derive(Default)]
pub struct Feed(Vec<String>);

impl Feed {
    pub fn add(&mut self, author: &str, time: &str, text: &str, [attack, threat]: [bool; 2]) {
        let score = |holds| if holds { "0.9,true" } else { "0.1,false" };
        let (id, no) = (self.0.len() + 1, score(false));
        let (attack, threat) = (score(attack), score(threat));
        self.0.push(format!("{id},\"{text}\",{attack},{no},{threat},{no},{no},{author},{time}\n"));
    }

    pub fn csv(&self) -> String {
        format!("id,text,{READY},screen_name,created_at\n{}", self.0.concat())
    }

    /// Each day from 1 to 20 May has 18 calm posts and 2 attacks. On the 12th, 30 more attacks on
    /// `@Candidata` speak of a debate, and 12 authors copy one on `@vecino_tres`, who also writes.
    /// One threat comes on the 15th.
    pub fn campaign() -> Self {
        let mut feed = Self::default();
        for day in 1..=20 {
            for place in 0..20 {
                let (time, word) =
                    (format!("2024-05-{day:02} 10:{place:02}"), word(20 * day + place));
                let (author, text) = match place {
                    0 | 1 => ("troll_uno", format!("@alcalde eres un idiota {word}")),
                    2 => ("vecino_tres", format!("buen día @candidata {word} #Feliz")),
                    _ => ("gente_dos", format!("hoy eres parte del parque {word}")),
                };
                feed.add(author, &time, &text, [place < 2, false]);
            }
        }
        for place in 0..30 {
            let text =
                format!("@Candidata idiota del debate {} #FueraYa #troll_uno", word(900 + place));
            feed.add(&format!("horda_{place}"), "2024-05-12 21:00", &text, [true, false]);
        }
        for place in 0..12 {
            let text = format!("@vecino_tres lárgate de esta colonia #Vete https://t.co/{place}");
            feed.add(&format!("copia_{place}"), "2024-05-12 22:00", &text, [true, false]);
        }
        feed.add("sombra_cuatro", "2024-05-15 03:07", "@nadie_mas sé dónde vives", [true, true]);
        feed
    }
}
