mod posts;
mod samples;

/// Model-written, as a language's code and some everyday posts in it.
const POSTS: [(&str, [&str; 4]); 6] = [
    (
        "es",
        [
            "@ana ya llegué a la casa, al rato te marco https://example.org/a1",
            "no manches, qué frío hace hoy en la ciudad y yo sin chamarra",
            "cállate, nadie te preguntó nada y siempre estás molestando",
            "mañana vamos por unos tacos saliendo del trabajo, ¿quién se apunta?",
        ],
    ),
    (
        "en",
        [
            "just got home, I will call you back in a little while",
            "it is so cold outside today and I forgot my jacket again",
            "shut up, nobody asked you anything and you are always in the way",
            "we should get something to eat after work tomorrow, who is coming?",
        ],
    ),
    (
        "pt",
        [
            "acabei de chegar em casa, daqui a pouco eu ligo para você de novo",
            "está muito frio hoje na cidade e eu não trouxe o meu casaco",
            "cala a boca, ninguém te perguntou nada e você só atrapalha os outros",
            "amanhã vamos comer alguma coisa depois do trabalho, quem quer ir com a gente?",
        ],
    ),
    (
        "fr",
        [
            "je viens de rentrer à la maison, je te rappelle dans un petit moment",
            "il fait vraiment froid aujourd'hui et j'ai encore oublié mon manteau",
            "tais-toi, personne ne t'a rien demandé et tu déranges tout le monde",
            "demain on va manger quelque chose après le travail, qui veut venir avec nous ?",
        ],
    ),
    (
        "pl",
        [
            "właśnie wróciłem do domu, zadzwonię do ciebie za chwilę, jeśli jeszcze nie śpisz",
            "dzisiaj jest bardzo zimno w mieście, a ja znowu zapomniałem swojej kurtki",
            "zamknij się, nikt cię o nic nie pytał, a ty zawsze wszystkim przeszkadzasz",
            "jutro po pracy idziemy coś zjeść, kto chce się do nas przyłączyć wieczorem?",
        ],
    ),
    (
        "zh",
        [
            "我刚到家，过一会儿再给你打电话",
            "今天城里很冷，我又忘了带外套",
            "闭嘴，没有人问你",
            "明天下班以后我们去吃饭，谁想一起去？",
        ],
    ),
];
