"""Encodings, line ends, separators, furniture, missing values and checkboxes."""

import gzip

import pytest

from debias_clr import InputError
from debias_clr.sources import decoding, delimited
from debias_clr.sources.files import read_table

TEXT = "Patient’s œdema – 2½ cm, 37 °C, größer"


def rows_of(folder, content, columns=("stay_id", "text"), name="table.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / name, columns).fillna("").to_numpy().tolist()


@pytest.mark.parametrize("text", [TEXT, "98.6 °F", "µ", "plain"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_each_encoding_gives_the_same_text(tmp_path, encoding, text):
    content = f"stay_id\ttext\r\n1\t{text}\r\n2\tclear\r\n".encode(encoding)
    assert rows_of(tmp_path, content) == [["1", text], ["2", "clear"]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_the_first_unusual_character_may_come_late(tmp_path, monkeypatch, encoding, shift):
    monkeypatch.setattr(decoding, "BYTES_AT_ONCE", 256)
    last = "x" * (238 + shift) + TEXT * 20
    content = "stay_id;text\r\n" + "1;clear lungs.\r\n" * 160 + f"2;{last}\r\n"
    rows = rows_of(tmp_path, gzip.compress(content.encode(encoding)), name="table.csv.gz")
    assert rows == [["1", "clear lungs."]] * 160 + [["2", last]]


def test_a_file_that_breaks_off_or_changes_encoding_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BYTES_AT_ONCE", 256)
    start = ("stay_id,text\n" + "".join(f"{row},é\n" for row in range(900))).encode()
    with pytest.raises(InputError, match="Save it as UTF-8"):
        rows_of(tmp_path, start + "2,é.\n".encode("cp1252"))
    with pytest.raises(InputError, match="without its byte-order mark"):
        rows_of(tmp_path, "stay_id,text\n1,a\n".encode("utf-16-le"))
    with pytest.raises(InputError, match="It is damaged"):
        rows_of(tmp_path, gzip.compress(start)[:-20], name="table.csv.gz")


@pytest.mark.parametrize(
    "content",
    [
        'stay_id,text\r\n1,"a, b, c"\n2,d\r',
        'stay_id,text,"Two\nlines"\r\n1,"a, b, c",\r\n2,d,\r\n',
        "stay_id;text\n1;a, b, c\n2;d\n",
        "sep=;\nstay_id;text\n1;a, b, c\n2;d\n",
        "stay_id\ttext\n1\ta, b, c\n2\td",
        " stay_id | text\n---------+--------\n 1 | a, b, c\n 2 | d\n(2 rows)\n\n",
        "stay_id|text\n-------|----\n1|a, b, c\n2|d\n\n(2 rows affected)\n\n"
        "Completion time: 2021-03-14T09:00:00.1234567-05:00\n",
        'stay_id,text\n======= ====\n1,"a, b, c"\n2,d\n\n1,234 rows selected.\n',
        "stay_id;text\n1;a, b, c\n2;d\n(2 Zeilen betroffen);\n;\n",
    ],
)
def test_line_ends_separators_and_furniture(tmp_path, content):
    assert rows_of(tmp_path, content) == [["1", "a, b, c"], ["2", "d"]]


@pytest.mark.parametrize("size", range(90, 130, 7))
def test_a_long_file_is_cut_only_between_rows(tmp_path, monkeypatch, size):
    monkeypatch.setattr(decoding, "BYTES_AT_ONCE", 16)
    monkeypatch.setattr(delimited, "BYTES_IN_A_PART", size)
    content = "stay_id,text\r\n" + '1,"a\r\n""b"",\r\nc"\r\n2,a 5" mass\r\n"3","d\ne"\r\n' * 6
    assert (
        rows_of(tmp_path, content) == [["1", 'a\n"b",\nc'], ["2", 'a 5" mass'], ["3", "d\ne"]] * 6
    )


@pytest.mark.parametrize("separator", delimited.SEPARATORS)
@pytest.mark.parametrize("size", range(60, 90, 7))
def test_a_quote_after_a_space_opens_a_cell_too(tmp_path, monkeypatch, separator, size):
    monkeypatch.setattr(decoding, "BYTES_AT_ONCE", 16)
    monkeypatch.setattr(delimited, "BYTES_IN_A_PART", size)
    content = "stay_id,text\n" + '1, "é\n\n\nb"\n2,5 "\n' * 12
    read = rows_of(tmp_path, content.replace(",", separator))
    assert read == [["1", "é\n\n\nb"], ["2", '5 "']] * 12


def test_a_last_row_with_only_its_id_is_no_footer(tmp_path):
    assert rows_of(tmp_path, "stay_id,text\n1,a\nS2,\n") == [["1", "a"], ["S2", ""]]


@pytest.mark.parametrize("row", ["1,SECRET,b", "1,SECRET,b,c,d", '1,"SECRET'])
@pytest.mark.parametrize("above", [0, 500])
def test_a_broken_row_is_refused(tmp_path, row, above):
    with pytest.raises(InputError, match=r"more cells than the header") as error:
        rows_of(tmp_path, "stay_id,text\n" + "2,a\n" * above + f"{row}\n3,a\n")
    assert "SECRET" not in str(error.value)


@pytest.mark.parametrize("word", [".", "None", "NONE", "(null)", "Null", "n/A", "UNK", "NI", "MSK"])
def test_words_for_no_value(tmp_path, word):
    columns = ["stay_id", "discharged", "age", "gender"]
    content = f"{','.join(columns)}\n1,{word},{word},{word}\n"
    assert rows_of(tmp_path, content, columns) == [["1", "", "", ""]]


def test_such_a_word_is_kept_where_it_can_be_a_value(tmp_path):
    row = ["NP", "None", "MSK", "Na", "None seen."]
    columns = ["stay_id", "insurance", "site", "vital", "text"]
    assert rows_of(tmp_path, f"{','.join(columns)}\n{','.join(row)}\n", columns) == [row]


@pytest.mark.parametrize(
    ("header", "ticks", "races"),
    [
        ("race___1,race___2,race___unk", ("1", "1", "0"), ["1", "1;2"]),
        (
            "Race (choice=White),Race (choice=Asian),Race (choice=UNK)",
            ("Checked", "Checked", "Unchecked"),
            ["White", "White;Asian"],
        ),
        (
            "Race (choice=White),Race (choice=Asian),Race (choice=UNK)",
            ("White", "Asian", ""),
            ["White", "White;Asian"],
        ),
    ],
)
def test_checkboxes_become_one_column(tmp_path, header, ticks, races):
    one, two, no = ticks
    rows = [f"1,{one},{no},{no}", f"2,{one},{two},{no}", f"3,{no},{no},{no}", f"4,{no},{no},1"]
    read = rows_of(tmp_path, "\n".join([f"stay_id,{header}", *rows]), ["stay_id", "race"])
    assert [race for _, race in read] == [*races, "", ""]


def test_a_checkbox_is_ticked_or_not(tmp_path):
    with pytest.raises(InputError, match="`race`, data row 1: a checkbox must be 1 or 0"):
        rows_of(tmp_path, "stay_id,race___1\n1,7\n", ["stay_id", "race"])
