use bronca_search::from_microtc;

#[test]
fn the_first_of_an_array_is_taken_and_its_scores_skipped() {
    let best =
        r#"{"token_list": [-1, [2, 1], 5], "lc": false, "token_min_filter": -1, "_score": 0.7}"#;
    let recipe = from_microtc(&format!(r#"[{best}, {{"lc": true}}]"#)).unwrap();
    assert_eq!(recipe, from_microtc(best).unwrap());
    assert_eq!(recipe["normalize"]["lowercase"], false.into());
    assert_eq!(recipe["featurize"]["families"], vec!["words:1", "pairs:1", "characters:5"].into());
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let cases = [
        ("[]", "JSON object"),
        ("{", "line 1"),
        (r#"{"select_suff": true}"#, "select_suff"),
        (r#"{"token_list": [[4, 1]]}"#, "[4,1]"),
        (r#"{"token_list": [0]}"#, "characters:0"),
        (r#"{"weighting": "bm25"}"#, "bm25"),
        (r#"{"usr_option": "hide"}"#, "hide"),
    ];
    for (file, expected) in cases {
        let error = from_microtc(file).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
