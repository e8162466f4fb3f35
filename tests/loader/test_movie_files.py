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


def test_a_spreadsheets_thousands_points_and_day_numbers_are_read(write):
    films = read_movies(write("id;year;runtime\na;34567;1.170\nb;1999;95\n"))[0]
    assert [(film["year"], film["runtime"]) for film in films] == [(1994, 1170), (1999, 95)]
    films = read_movies(write("id;runtime\na;1.170\nb;95.25\n"))[0]
    assert [film["runtime"] for film in films] == [1, 95]
