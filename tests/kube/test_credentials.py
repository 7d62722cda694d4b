import pytest

from chartgen.kube import credentials
from chartgen.kube.credentials import credential_spans, is_credential_name


def words(text, form="{}"):
    return [form.format(word) for word in text.split()]


def test_only_the_names_of_credentials_are_taken_for_them():
    names = [
        *words("DB_PASSWORD passwd passphrase db.pass requirepass MYSQL_PWD hfToken --apikey"),
        *words("api access account encryption license master private secret signing", "{}_key"),
        *words("api app client cookie jwt session shared signing", "{}Secret"),
        *words("MY_SECRET appsecret token- casino_password renew_token myproxy_pass"),
    ]
    others = [
        *words("pass bypass pwd passwordFile key sort_key secret mySecret secretKey aSecretKey"),
        *words("existing checksum inject no use ask allow enable disable a_skip", "{}Password"),
        *words("bos eos pad unk sep cls mask stop start end max new per a_first", "{}_token"),
        *words("proxy first single two a_multi", "{}_pass"),
        *words("PULL TLS CERT", "{}_SECRET"),
    ]
    assert list(filter(is_credential_name, names + others)) == names


def test_only_a_value_that_is_no_keyword_reference_path_or_address_can_be_a_credential():
    harmless = [
        *words("TRUE false yes no on off None null nil empty required optional str string 123 ***"),
        *words("a$(B)c a${b}c a{{b}}c $A_1 $a_b <a> (a) {a} {} %s /a/b ./a ~/.a/B a/b.pem"),
        *words("a.key a.crt a.json a.txt a.yml a.yaml s3://a vault:a arn:a os.environ/A"),
        *("", " true\n", "a\n${b}"),
    ]
    possible = words("1234 hunter2 $aB1 /Ab3 a.pem2 %ss truely")
    assert list(filter(credentials.can_be_credential, harmless + possible)) == possible


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("run --token abc1 --api-key=abc2 --user abc3", ["abc1", "abc2"]),
        ("--token --other", []),
        ("token = abc1; token: abc2, x token:abc3 token == abc4", ["abc1", "abc2"]),
        ("""{"token":"a\\"b c", 'token': 'd e', "token" = abc1}""", ['a\\"b c', "d e", "abc1}"]),
        ("?token=a&b;c,d&user=e token=f,", ["a&b;c,d", "f"]),
        ("token=\ntoken=abc1", ["abc1"]),
        ("token=token token=get(a) token=a[0] token=a.b token=a.b) token=ab)", []),
        ("token=$a1B token=`a`", []),
        ("token='a.b' token=true", ["a.b"]),
        ("db://user:p@ss@host db://:abc1@host db://user@host db://a:${B}@host", ["p@ss", "abc1"]),
        ("Bearer abcdef1= Bearer abcdefg1== Bearer authentication", ["abcdefg1=="]),
    ],
)
def test_the_evident_credentials_of_a_text_are_found(text, expected):
    assert [text[start:end] for start, end in credential_spans(text)] == expected


def test_all_of_a_credential_field_is_the_credential_but_for_outer_spaces():
    assert credential_spans(" a b\n", "password") == [(1, 4)]
    assert credential_spans("db://a:bc@d", "password") == [(7, 9)]


def test_a_span_has_the_name_to_which_it_is_assigned():
    spans = [(6, 8), (19, 21), (6, 7)]
    names = [credentials.assigned_name("token=ab --api-key cd", span) for span in spans]
    assert names == ["token", "--api-key", ""]


def test_caution_takes_in_the_doubtful_names_and_texts():
    names = words("a_pass PASSWx passphrases secrets tokens credentials oauth api-keys apikeys")
    assert list(filter(credentials.may_name_a_secret, [*names, "key", "pass"])) == names
    texts = [*words("a://b:@c PASSWx= pwd= secret= tokens= key= sig="), "--token abc1"]
    assert list(filter(credentials.may_hold_credential, [*texts, "a://b@c", "key"])) == texts


def test_a_text_is_named_after_its_key_variable_or_flag():
    tree = {
        "env": [{"name": "A", "value": "b"}, {"name": 1, "value": "c"}],
        "args": ["d", "-e", "--f", "g", "--h=i", "j", "--k"],
    }
    assert [" ".join(pair) for pair in credentials.named_texts(tree)] == [
        *("key env", "key name", "name A", "key value", "A b", "key name", "key value", "value c"),
        *("key args", "args d", "args -e", "args --f", "--f g", "args --h=i", "args j", "args --k"),
    ]


def test_only_the_login_is_taken_from_a_url():
    text = "a://b:c@d@e/f@g h@i j://k l@m"
    assert credentials.without_url_logins(text) == "a://e/f@g h@i j://k l@m"
