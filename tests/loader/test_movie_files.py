"""A service's catalogue, as people save it."""

import pytest

from graphrec_loader.errors import InputError
from graphrec_loader.formats.movies import read_movies

MAY_21_2084 = 3_609_705_600


def films_of(tmp_path, *rows):
    file = tmp_path / "catalogue.csv"
    file.write_text("\n".join(["id,title,runtime,availableUntil", *rows]))
    return read_movies(file)[0]


@pytest.mark.parametrize(
    "date", ["2084-05-21", "21/05/2084", "5/21/2084", "21.05.2084", "21 May 2084", "20840521", MAY_21_2084]
)
def test_a_future_date_is_read_in_any_usual_spelling(tmp_path, date):
    assert films_of(tmp_path, f"m1,Alien,117,{date}")[0]["availableUntil"] == MAY_21_2084


@pytest.mark.parametrize(("date", "cause"), [("2084", "not a date"), ("03/04/2084", "ambiguous")])
def test_an_unclear_date_is_refused(tmp_path, date, cause):
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        films_of(tmp_path, f"m1,Alien,117,{date}")


def test_a_row_of_totals_is_no_film(tmp_path):
    assert films_of(tmp_path, "m1,Alien,117,", "Total,,117,") == films_of(tmp_path, "m1,Alien,117,")
