import csv
import os
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.preprocessing import clean_comment, clean_social
from helpers.preprocessing.accents import compose

both_cleaners = pytest.mark.parametrize("clean", [clean_comment, clean_social])


def nfd(text):
    return unicodedata.normalize("NFD", text)


def assert_cleans(clean, text, expected):
    assert clean(text) == expected
    assert clean(nfd(text)) == expected


@both_cleaners
@pytest.mark.parametrize(
    "text",
    [
        "Felipe III",
        "siglo XVIII, siglo xviii, Juan XXIII, año MCCCXXX",
        "el KKK, la AAA, el IEEE, la CCCP, CCOO y la www",
        "perro llave acción leer creíais",
        "tod@s l@s niñ@s",
        "TOD@S L@S NIÑ@S",
        "Gracias a tod@s.Mañana más",
        "hay 3 mar adentro",
        "100000 personas",
        "somos 1000000000, o 600000000, o 612.345.678, o 700 000 000",
        "hacia hacía año ano",
        "5amigos y 5 amigos",
        "bueno.es que no",
        "la nota fue 7.50 en el curso 2018-2019",
        "el #1 en C# es un p#to genio",
        "R&D &copy y far$a",
        "",
    ],
)
def test_ordinary_text_stays_as_it_is(clean, text):
    assert_cleans(clean, text, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mira https://example.org/a?b=1#c ahora", "Mira ahora"),
        ("en www.example.es o example.com/x/y o example.org", "en o o"),
        ("lee https://example.org/wiki/Mar_(agua) entero", "lee entero"),
        ("(https://t.co/abc), vale", "( ), vale"),
        ("@josé_99 @ana@luis no #DíaDelNiño #1-O", "no"),
        (
            "escribe a ana@correo.es o a ana.gil@mail.example.com",
            "escribe a ana@correo.es o a ana.gil@mail.example.com",
        ),
        ("noooo", "noooo"),
        ("nooooo", "nooo"),
        ("síííííí!!!!!!! 😂😂😂😂😂", "sííí!!! 😂😂😂"),
        ("  uno\n\n dos\t\xa0tres ", "uno dos tres"),
        ("https://example.org/solo", ""),
        ("2021", ""),
        (" 1.500,50  12 ", ""),
        ("+1", ""),
        ("@ana 100000", ""),
        ("...", "..."),
        ("NA", "NA"),
    ],
)
def test_comments(text, expected):
    assert_cleans(clean_comment, text, expected)


@pytest.mark.parametrize(
    ("hashtag", "words"),
    [
        ("#stopinmigración", "stop inmigración"),
        ("#DíaDelNiño", "Día Del Niño"),
        ("#AquíYAhora", "Aquí Y Ahora"),
        ("#VivaÁfrica", "Viva África"),
        ("#españaviva", "españa viva"),
        ("#Españaviva", "España viva"),
        ("#ESPAÑAVIVA", "ESPAÑA VIVA"),
        ("#PSOEcorrupto", "PSOE corrupto"),
        ("#PSOECorrupto", "PSOE Corrupto"),
        ("#niunamenos", "ni una menos"),
        ("#DíadelLibro", "Día del Libro"),
        ("#viva_la-vida", "viva la vida"),
        ("#8M", "8 M"),
        ("#24h", "24 h"),
        ("#Zxqwyrth", "Zxqwyrth"),
        ("hola#Adiós#YaEstá", "hola Adiós Ya Está"),
    ],
)
def test_hashtags_are_split_into_spanish_words(hashtag, words):
    assert_cleans(clean_social, hashtag, words)


@pytest.mark.parametrize(
    ("stretched", "word"),
    [
        ("perrooo", "perro"),
        ("perrrrro", "perro"),
        ("perooo", "pero"),
        ("parrrra", "para"),
        ("síííí", "sí"),
        ("aquíii", "aquí"),
        ("niñoooo", "niño"),
        ("acciónnn", "acción"),
        ("llaveee", "llave"),
        ("leeeer", "leer"),
        ("hoolaaaa", "hola"),
        ("Nooo", "No"),
        ("NOOO", "NO"),
        ("SIII", "SI"),
        ("GOOOOOL", "GOL"),
        ("tooodoooos", "todos"),
        ("niñ@sss", "niñ@s"),
        ("aaabbbcccdddeeefffggghhhiiijjjkkklllmmmnnn", "abcdefghijklmn"),
    ],
)
def test_stretched_words_are_shortened_and_marked(stretched, word):
    assert_cleans(clean_social, stretched, f"{word} <elongated>")


TAGGED = {
    "money": ["15 €", "15€", "€15", "1.500,50€", "1.000.000€", "15 euros", "3 millones de euros", "US$ 20", "12 000 €"],
    "percent": ["45 %", "45%", "45,5%", "10-15%", "45 por ciento"],
    "date": ["12 de octubre de 2019", "12/10/2019", "2019-10-12", "12 oct 2019", "1º de mayo", "3 mar 2019"],
    "time": ["20:30", "20:30h", "20:30 horas", "20h", "20.30h", "8 p. m.", "5am", "14h30"],
    "phone": ["612 34 56 78", "612345678", "91 123 45 67", "+34 612 34 56 78", "555-123-4567", "+52 55 1234 5678"],
    "url": ["https://t.co/abc123", "www.example.es", "example.com/x", "pic.twitter.com/abc", "[URL]", "<URL>", "<url>"],
    "email": ["ana@correo.es", "ana.gil+x@mail.example.com", "[EMAIL]"],
    "user": ["@josé_99", "@USUARIO", "@usuario", "[PERSON]", "USER", "@USER", "\u2066@ana\u2069"],
}


@pytest.mark.parametrize(("tag", "text"), [(tag, text) for tag, texts in TAGGED.items() for text in texts])
def test_one_tag_with_nothing_left_over(tag, text):
    assert_cleans(clean_social, text, f"<{tag}>")
    assert_cleans(clean_social, f"mira {text} ya", f"mira <{tag}> ya")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(https://t.co/abc), vale", "( <url> ), vale"),
        ("a las 20.30 salgo", "a las <time> salgo"),
        ("en 2019 $15", "en 2019 <money>"),
        ("gracias@Marta", "gracias <user>"),
        ("qué???", "qué ? <repeated>"),
        ("¡¡¡hola!!!", "¡ <repeated> hola ! <repeated>"),
        ("bueno... bueno…", "bueno . <repeated> bueno . <repeated>"),
        ("sal &amp; limón &amp;amp; &lt;3 &#241;", "sal & limón & <3 ñ"),
        ("no😡vale", "no cara cabreada vale"),
        ("❤️🇪🇸", "corazón rojo bandera españa"),
        ("👍🏽", "pulgar hacia arriba tono de piel medio"),
        ("😂😂😂", "cara llorando de risa <repeated>"),
        ("https://example.org/a😡", "<url> cara cabreada"),
    ],
)
def test_social_text(text, expected):
    assert_cleans(clean_social, text, expected)


def test_a_400_letter_hashtag_is_split():
    assert clean_social("#" + "vivaespaña" * 40) == " ".join(["viva españa"] * 40)


def test_long_rows_of_digits_and_hyphens():
    digits, hyphens = "1234567890" * 100, "-" * 10_000
    assert (clean_comment(digits), clean_social(digits)) == ("", digits)
    assert (clean_comment(hyphens), clean_social(hyphens)) == ("---", hyphens)


@both_cleaners
@pytest.mark.parametrize(
    "unit",
    ["1", "-", "a", "a@", "#", "#a", "1.", "111 ", " ", "😂", "a-", "a.", "www.", "&#9", "\u0301\u0323", "aaabbb"],
)
def test_huge_input_is_cleaned(clean, unit):
    """A pattern that is not linear shows here as a test that takes minutes."""
    assert isinstance(clean(unit * (100_000 // len(unit))), str)


FRAGMENTS = [*"aeíñRI019 .,:-+#@€%!¿&;<>(\n…😂\u200d\ufe0f\u0301\u0338İß", "ooo", "http://", "www.", " de mayo", "&#x"]
texts = st.text(st.characters()) | st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


@both_cleaners
@given(text=texts)
def test_any_text_cleans_to_one_tidy_line_in_either_unicode_form(clean, text):
    cleaned = clean(text)
    assert cleaned == " ".join(cleaned.split())
    assert cleaned == clean(nfd(text)) == clean(unicodedata.normalize("NFC", text))


@given(st.text("ao\u0301\u0303\u0323\u0327\u0f73😂", min_size=40))
def test_compose_is_nfc(text):
    piled = "a" + text.replace("a", "\u0300").replace("o", "\u0323")
    assert compose(piled) == unicodedata.normalize("NFC", piled)


@given(st.text("abeinosñáAEYÑ", min_size=1, max_size=30).filter(lambda word: "<" not in clean_social(word)))
def test_splitting_a_hashtag_only_adds_spaces(letters):
    assert clean_social("#" + letters).replace(" ", "") == letters


@given(st.integers(min_value=0))
def test_a_number_in_a_comment_keeps_its_digits(number):
    assert clean_comment(f"{number}00000 personas") == f"{number}00000 personas"


FIRST_USE = """
import sys

def refuse_network(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(f"used the network: {event}")

sys.addaudithook(refuse_network)

from helpers.preprocessing import clean_comment, clean_social

assert clean_comment("hola #mundo") == "hola"
assert not {"ekphrasis", "wordfreq", "emoji"} & set(sys.modules)
assert clean_social("#holamundo perrooo \\N{POUTING FACE}") == "hola mundo perro <elongated> cara cabreada"
assert not {"nltk", "ekphrasis.utils.nlp"} & set(sys.modules)
"""


def test_first_use_is_offline_silent_and_writes_nothing(tmp_path):
    environment = {**os.environ, "HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-W", "error", "-c", FIRST_USE]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []


def test_hardly_any_real_comment_is_dropped(corpora):
    with (corpora / "detoxis" / "train.csv").open(encoding="utf-8", newline="") as file:
        cleaned = [clean_comment(row["comment"]) for row in csv.DictReader(file)]
    assert cleaned.count("") < 10
