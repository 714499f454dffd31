use bronca_analyser::conllu::{ConlluError, relemmatize, write};

use crate::ANALYSER;

#[test]
fn relemmatizing_changes_only_lemma_and_upos() {
    let sentence = |[first, second, third]: [&str; 3]| {
        format!(
            "# text = Salió del\n\
             1\tSalió\t{first}\tx\tMood=Ind\t0\troot\t_\t_\n\
             2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n\
             2\tde\t{second}\t_\t_\t1\tcase\t_\t_\n\
             2.1\tnada\t_\t_\t_\t_\t_\t_\t_\t_\n\
             3\tella\t{third}\t_\t_\t1\tobl\t_\tSpaceAfter=No\n\n"
        )
    };
    let expected = sentence(["salir\tVERB", "de\tADP", "él\tPRON"]);
    let given = sentence(["_\t_", "wrong\tX", "_\t_"]);
    assert_eq!(relemmatize(&ANALYSER, &given).unwrap(), expected);
    assert_eq!(relemmatize(&ANALYSER, &given.replace('\n', "\r\n")).unwrap(), expected);
}

#[test]
fn a_short_line_is_named() {
    let error = relemmatize(&ANALYSER, "# text = hola\n1\thola\t_\n").unwrap_err();
    assert_eq!(error, ConlluError { line: 2, columns: 3 });
}

#[test]
fn a_post_gets_multiword_ranges_and_one_line_of_text() {
    let tokens = ["Dímelo", "ya"];
    let expected = "# sent_id = 7\n# text = Dímelo ya\n\
                    1-3\tDímelo\t_\t_\t_\t_\t_\t_\t_\t_\n\
                    1\tdi\tdecir\tVERB\t_\t_\t_\t_\t_\t_\n\
                    2\tme\tyo\tPRON\t_\t_\t_\t_\t_\t_\n\
                    3\tlo\tél\tPRON\t_\t_\t_\t_\t_\t_\n\
                    4\tya\tya\tADV\t_\t_\t_\t_\t_\t_\n\n";
    let mut written = String::new();
    write(&mut written, "7", "Dímelo\nya", &tokens, &ANALYSER.analyse(&tokens));
    assert_eq!(written, expected);
}
