use bronca_findings::{ReportOptions, ScoresOptions};

use crate::desk::{Desk, Feed, english, section, word};

#[test]
fn the_tables_count_what_the_file_holds() {
    let desk = Desk::new();
    desk.report(&desk.read(&Feed::campaign().csv()), &english());

    let share = desk.table("share");
    assert_eq!(
        share.column::<f64>("estimate").unwrap(),
        [83.0 / 443.0, 0.0, 1.0 / 443.0, 0.0, 0.0]
    );
    assert_eq!(share.column::<Option<f64>>("low").unwrap(), [None; 5]);
    let timeline = desk.table("timeline");
    let attacks = |day| match day {
        12 => 44,
        15 => 3,
        _ => 2,
    };
    assert_eq!(timeline.column::<i64>("attacks").unwrap(), Vec::from_iter((1..=20).map(attacks)));
    assert_eq!(
        timeline.column::<bool>("peak").unwrap(),
        Vec::from_iter((1..=20).map(|day| day == 12))
    );
    assert_eq!(desk.accounts("author")[0], ("troll_uno".into(), 40, 40));
    let targets = [
        ("@alcalde", 40, 40),
        ("@candidata", 30, 50),
        ("@vecino_tres", 12, 12),
        ("@nadie_mas", 1, 1),
    ];
    assert_eq!(desk.accounts("target"), targets.map(|(name, a, b)| (name.to_owned(), a, b)));
}

#[test]
fn the_page_opens_with_the_threats_and_tells_the_peak_the_words_and_the_copies() {
    let desk = Desk::new();
    let page = desk.report(&desk.read(&Feed::campaign().csv()), &english());
    assert_eq!(page.find("<section"), page.find("<section id=\"threats\""));
    assert!(page.contains("These shares are the model"));
    for (id, expected, absent) in [
        ("threats", &["sé dónde vives", "sombra_cuatro", "15 May 2024, 03:07"][..], "idiota"),
        ("when", &["12 May 2024", ">debate<", ">#FueraYa<", "@candidata <i>(30)<"], ">idiota<"),
        ("terms", &[">idiota<", ">#FueraYa<", ">#Vete<"], "colonia"),
        ("copies", &["12×", "lárgate de esta colonia", "12 authors"], "debate"),
        ("authors", &["troll_uno", "class=\"uncertain\""], "gente_dos"),
    ] {
        let section = section(&page, id).unwrap();
        expected.iter().for_each(|part| assert!(section.contains(part), "{id}: {part}"));
        assert!(!section.contains(absent), "{id}: {absent}");
    }
    let by_rate = section(&page, "authors").unwrap().split_once("By rate").unwrap().1;
    assert!(!by_rate.contains("horda_"), "one post of one is no rate to rank by");
}

#[test]
fn both_languages_are_whole_and_fetch_nothing() {
    let desk = Desk::new();
    let posts = desk.read(&Feed::campaign().csv());
    let pages = [ReportOptions::default(), english()].map(|options| desk.report(&posts, &options));
    assert!(pages[0].contains("lang=\"es\"") && pages[0].contains("Amenazas"));
    assert!(!pages[0].contains("Threats") && !pages[1].contains("Amenazas"));
    for page in pages {
        let body = page.split_once("</style>").unwrap().1;
        for stray in ["{", "NaN", "src=", "href=", "<script"] {
            assert!(!body.contains(stray), "{stray}");
        }
    }
}

#[test]
fn markup_stays_text() {
    let (desk, mut feed) = (Desk::new(), Feed::default());
    (0..2).for_each(|_| feed.add("<img>", "2024-05-01", "<script>x</script>", [true, true]));
    let options = ReportOptions { title: Some("<iframe>".into()), ..english() };
    let page = desk.report(&desk.read(&feed.csv()), &options);
    for tag in ["img", "script", "iframe"] {
        assert!(page.contains(&format!("&lt;{tag}")) && !page.contains(&format!("<{tag}")));
    }
}

#[test]
fn what_the_file_cannot_answer_is_left_out_even_of_an_earlier_report() {
    let desk = Desk::new();
    desk.report(&desk.read(&Feed::campaign().csv()), &english());
    let page =
        desk.report(&desk.read("id,text,probability,aggressive\n1,hola,0.1,false\n"), &english());
    for id in ["threats", "when", "targets", "authors", "terms", "copies"] {
        assert_eq!(section(&page, id), None);
    }
    assert_eq!(["timeline", "authors", "targets"].map(|name| desk.table(name).rows()), [0; 3]);
}

#[test]
fn a_target_is_an_account_that_someone_else_addresses() {
    let (desk, mut feed) = (Desk::new(), Feed::default());
    for text in [
        "RT @fuente: @Ana,idiota @ana",
        ".@ana.Vete con @luz.maria.",
        "@yo @USUARIO amig@s a@correo.example https://example.org/@canal @cort…",
    ] {
        feed.add("@Yo", "", text, [true, false]);
    }
    desk.report(&desk.read(&feed.csv()), &english());
    assert_eq!(desk.accounts("target"), [("@Ana".into(), 2, 2), ("@luz.maria".into(), 1, 1)]);
}

#[test]
fn stray_and_missing_dates_do_not_squeeze_the_timeline() {
    let (desk, mut feed) = (Desk::new(), Feed::campaign());
    feed.add("a", "2009-01-01 10:00", "antigua", [false; 2]);
    feed.add("a", "", "sin fecha", [false; 2]);
    let page = desk.report(&desk.read(&feed.csv()), &english());
    for part in ["Attacks per day", "1 post has no readable date", "1 post from long before"] {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(desk.table("timeline").column::<i64>("posts").unwrap().iter().sum::<i64>(), 444);
}

#[test]
fn the_period_follows_the_span_and_days_follow_the_zone() {
    let desk = Desk::new();
    let report = |times: &[&str], zone: Option<&str>| {
        let mut feed = Feed::default();
        times
            .iter()
            .enumerate()
            .for_each(|(at, time)| feed.add("a", time, &word(at), [true, false]));
        let time_zone = zone.map(|name| name.parse().unwrap());
        let posts = desk.read_with(&feed.csv(), &ScoresOptions { time_zone, ..Default::default() });
        posts.map(|posts| desk.report(&posts, &english()))
    };
    for (last, period) in [
        ("2024-01-01 11:00", "five minutes"),
        ("2024-01-03 11:00", "hour"),
        ("2024-08-03 11:00", "day"),
        ("2026-08-03 11:00", "week"),
        ("2034-08-03 11:00", "month"),
    ] {
        let page = report(&["2024-01-01 10:00", last], None).unwrap();
        assert!(page.contains(&format!("Attacks per {period}")), "{period}");
    }
    assert!(report(&["2024-01-01", "2024-01-02"], None).unwrap().contains("Attacks per day"));

    let (instants, mexico) =
        (["2024-06-03T02:00:00Z", "2024-06-20T12:00:00Z"], Some("America/Mexico_City"));
    assert!(report(&instants, None).unwrap().contains("From 3 Jun 2024"));
    assert!(report(&instants, mexico).unwrap().contains("From 2 Jun 2024"));
    assert!(report(&["2024-06-03 02:00"], mexico).is_err());
}
