"""Sends requests to the API, no faster than it allows. The token goes into one header, and nowhere else."""

import os
import re
import threading
import time
from collections.abc import Iterator
from typing import Any, Self
from urllib.parse import urlencode

import requests
from pydantic import BaseModel, ValidationError

from graphrec_loader.download import CONNECT_AND_READ_SECONDS, RETRY, describe_failure, retrying_session
from graphrec_loader.errors import DownloadError, InputError
from graphrec_loader.tmdb_api import HOW_TO_GET_A_TOKEN
from graphrec_loader.tmdb_api.answers import Configuration, Details, Found, SearchPage, Summary
from graphrec_loader.tmdb_api.kept import KeptAnswers

API = "https://api.themoviedb.org/3"
REQUESTS_A_SECOND = 35
"""TMDB puts its limit at about 40."""
PAUSES_WHEN_THROTTLED = (1, 2, 4, 8, 16, 32)
MOST_PAGES = 5
_ON_A_FAULT = RETRY.new(status_forcelist=(500, 502, 503, 504), respect_retry_after_header=False)
"""A 429 is left to `Client`, because it has to pause every thread."""


class BadAnswerError(DownloadError):
    """TMDB failed on one request, and may still answer others."""


class Client:
    """Safe to share between threads."""

    def __init__(self, token: str, kept: KeptAnswers | None = None) -> None:
        # The HTTP library would refuse any other text with an error that quotes it.
        if not re.fullmatch("[!-~]+", token):
            raise InputError(f"A TMDB token is ASCII text with no spaces. {HOW_TO_GET_A_TOKEN}")

        def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        self._base = (os.environ.get("GRAPHREC_TMDB_URL") or API).rstrip("/")
        self._session = retrying_session(_ON_A_FAULT)
        self._session.auth = authorise
        self._kept = kept
        self._turn = threading.Lock()
        self._next_turn = self._paused_until = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def images_address(self) -> str:
        """Where TMDB keeps its images. Asking also shows that the service is there and the token good."""
        configuration = self._ask(Configuration, f"{self._base}/configuration")
        if configuration is None:
            raise DownloadError("TMDB's API is not at the address that was asked. Check GRAPHREC_TMDB_URL.")
        return configuration.images.secure_base_url

    def details(self, tmdb_id: int | str) -> Details | None:
        return self._get(Details, f"movie/{tmdb_id}", append_to_response="credits,keywords")

    def find(self, imdb_id: str) -> list[Summary]:
        found = self._get(Found, f"find/tt{imdb_id.zfill(7)}", external_source="imdb_id")
        return found.movie_results if found else []

    def search(self, title: str, year: int | None) -> Iterator[Summary]:
        for number in range(1, MOST_PAGES + 1):
            page = self._get(SearchPage, "search/movie", query=title, year=year, page=number)
            yield from page.results if page else ()
            if not page or number >= page.total_pages:
                return

    def _get[Answer: BaseModel](self, shape: type[Answer], path: str, **query: Any) -> Answer | None:
        address = f"{self._base}/{path}?{urlencode({name: x for name, x in query.items() if x is not None})}"
        if self._kept and (text := self._kept.get(address)) is not None:
            return shape.model_validate_json(text) if text else None
        answer = self._ask(shape, address)
        if self._kept:
            self._kept.put(address, answer.model_dump_json() if answer else "")
        return answer

    def _ask[Answer: BaseModel](self, shape: type[Answer], address: str) -> Answer | None:
        """None if TMDB has no such thing. No error quotes an answer, which could echo the token."""
        response = self._send(address)
        if response.status_code == 401:
            raise DownloadError(f"TMDB refused the token. {HOW_TO_GET_A_TOKEN}")
        if response.status_code == 404:
            return None
        if not response.ok:
            raise BadAnswerError(f"TMDB answered with the status {response.status_code}.")
        try:
            return shape.model_validate_json(response.content)
        except ValidationError:
            raise BadAnswerError("TMDB's answer is not in the form that its API describes.") from None

    def _send(self, address: str) -> requests.Response:
        for pause in PAUSES_WHEN_THROTTLED:
            self._wait_for_a_turn()
            try:
                response = self._session.get(address, timeout=CONNECT_AND_READ_SECONDS)
            except requests.RequestException as error:
                raise DownloadError(f"Could not reach TMDB: {describe_failure(error)}.") from None
            if response.status_code != 429:
                return response
            asked_for = response.headers.get("Retry-After", "")
            until = time.monotonic() + (int(asked_for) if asked_for.isdecimal() else pause)
            if until > time.monotonic() + RETRY.retry_after_max:
                break
            self._paused_until = max(self._paused_until, until)
        raise DownloadError("TMDB says that it has had too many requests.")

    def _wait_for_a_turn(self) -> None:
        with self._turn:
            while (wait := max(self._next_turn, self._paused_until) - time.monotonic()) > 0:
                time.sleep(wait)
            self._next_turn = time.monotonic() + 1 / REQUESTS_A_SECOND
