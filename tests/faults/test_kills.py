"""A few of the kills that scripts/kills.py makes by the hundred."""

import random

import pytest

from tests.faults.killing import COMMAND, CTRL_C, SERVER, Trial


def test_nothing_is_lost_to_a_kill(scratch, tmp_path):
    blows = {"load movielens": COMMAND, "rate": SERVER, "communities": CTRL_C}
    trial, chance = Trial(scratch, tmp_path, blows), random.Random(1)
    trial.restart()
    for name, target in blows.items():
        assert trial.disturb(name, target, chance), f"{name} ended before the blow"


def test_ctrl_c_stays_an_interrupt_when_cleaning_up_fails(scratch):
    with pytest.raises(KeyboardInterrupt), scratch.session.database.session():
        try:
            raise KeyboardInterrupt
        finally:
            raise BufferError
