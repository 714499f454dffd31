//! What only the networks' stages do.

use serde_json::json;

use crate::scratch::{Scratch, rnn, sample};

#[test]
fn the_stages_and_the_front_door_train_one_network_on_several_labels() {
    let scratch = Scratch::new();
    let line = |(row, (text, label)): (usize, &(String, bool))| {
        let long = (row % 4 != 0).then_some(if text.len() > 80 { 0.75 } else { 0.0 });
        format!("{}\n", json!({"text": text, "rude": u8::from(*label), "long": long}))
    };
    scratch.write("two.jsonl", sample(200).iter().enumerate().map(line).collect::<String>());
    let (recipe, columns) = (rnn(), "--label-column rude,long");

    scratch.run(&format!("ingest two.jsonl {columns} --out corpus.parquet"));
    for stage in [
        "normalize corpus.parquet --out normalized.parquet",
        "embed normalized.parquet --out vectors.parquet",
        "balance normalized.parquet --vectors vectors.parquet --out synthetic.parquet",
        "train-rnn normalized.parquet --vectors vectors.parquet --synthetic synthetic.parquet \
         --force --out staged",
    ] {
        scratch.run(&format!("{stage} {recipe}"));
    }
    scratch.run(&format!("bronca train corpus.parquet {recipe} --force --out whole"));

    let scores = scratch.scores("staged", "posts.jsonl");
    assert!(scores[0]["probability_rude"].is_f64() && scores[0]["long"].is_boolean());
    assert_eq!(scores, scratch.scores("whole", "posts.jsonl"));
}

#[test]
fn word_vectors_do_not_spell_out_a_name_from_one_post_and_its_retweets() {
    let scratch = Scratch::new();
    let post = "Zutanito Perengano debe dinero";
    scratch.write_posts("posts.jsonl", &[sample(200), vec![(post.into(), true)]].concat());
    scratch.write("more.txt", format!("RT @ana: {post}\nRT @luis: {post}\n"));
    scratch.run(&format!(
        "bronca train posts.jsonl {} --unlabelled more.txt --force --out model",
        rnn()
    ));
    let words: Vec<String> =
        scratch.artifact("model/member-1.vectors.parquet").column("word").unwrap();
    assert!(words.iter().any(|word| !word.starts_with(' ')));
    assert!(!words.iter().any(|word| word.contains("zutanit") || word.contains("perengan")));
}
