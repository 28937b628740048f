"""The loop of every online numeric learner: hear a form, speak its input, and learn from an error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyotlogic.learning.numeric.compiling import compiled, inlined
from pyotlogic.learning.numeric.contests import Contests
from pyotlogic.learning.numeric.evaluation import (
    MAXENT,
    Evaluation,
    Floats,
    Scratch,
    choose,
    draw,
    exponentiate,
    penalise,
)
from pyotlogic.learning.numeric.randomness import Stream, take_normals, uniform
from pyotlogic.learning.numeric.updates import Rule, decay, keep_assumed, update
from pyotlogic.learning.numeric.winners import Watch, look

RIP, RRIP, EIP = range(3)
MOST_REDRAWS = 1000


class Data(NamedTuple):
    """The observed forms, and how they are heard."""

    # Their running share of the tokens, and for each equal slice of 0 to 1 the first form that reaches into it.
    shares: Floats
    guide: NDArray[np.int64]
    in_order: bool
    parsing: int


@compiled
def learn(
    contests: Contests,
    data: Data,
    how: Evaluation,
    rule: Rule,
    values: Floats,
    stream: Stream,
    speech: Scratch,
    hearing: Scratch,
    watch: Watch,
    watching: bool,
    plasticity: float,
    trial: int,
    stop: int,
) -> tuple[int, bool]:
    """Run trials up to `stop`. Return the trial reached, and whether a new stage begins there.

    It returns early at a new stage, if watching, and after work that would take that many plain trials.
    """
    while trial < stop:
        parses = contests.index[len(watch.slack) + _hear(data, stream, trial)]
        tableau = contests.index[parses.tableau]
        trial += 1
        draw(contests, tableau, how, values, stream, speech)
        loser, by_chance = choose(contests, tableau, how, stream, speech)
        # RIP compares structures, and may by chance parse its own overt form otherwise than it built it.
        erred = contests.forms[tableau.slot + loser] != parses.form or (
            data.parsing == RIP and by_chance and parses.size > 1
        )
        if erred:
            source, winner = parses, 0
            if data.parsing == EIP or parses.size > 1:
                source, winner = tableau if data.parsing == EIP else parses, -1
                scratch = speech if data.parsing == RIP else hearing
                for _ in range(MOST_REDRAWS):
                    if data.parsing != RIP:
                        draw(contests, source, how, values, stream, scratch)
                    slot, _ = choose(contests, source, how, stream, scratch)
                    stop -= 1
                    if contests.forms[source.slot + slot] == parses.form:
                        winner = slot
                        break
            if winner >= 0:
                step = plasticity * (1 + rule.spreading * stream.normals[take_normals(stream, 1)])
                update(contests, how, rule, values, step, speech.noisy, (source, winner), (tableau, loser))
        if erred or rule.decay:
            decay(rule, values, plasticity)
            if len(rule.assumed):
                keep_assumed(how, rule, values)
            if watching:
                if look(contests, how, values, hearing, watch):
                    return trial, True
                stop -= len(watch.slack)
    return trial, False


@inlined
def _hear(data: Data, stream: Stream, trial: int) -> int:
    if data.in_order:
        return trial % len(data.shares)
    point = uniform(stream)
    form: int = data.guide[int(point * len(data.guide))]
    while data.shares[form] <= point:
        form += 1
    return form


@compiled
def predict(
    contests: Contests,
    tableau: int,
    how: Evaluation,
    values: Floats,
    stream: Stream,
    scratch: Scratch,
    draws: int,
    shares: Floats,
) -> None:
    """Add to `shares` how often the grammar says each form of a tableau: exactly for MaxEnt, else over `draws`."""
    contest = contests.index[tableau]
    for _ in range(draws):
        draw(contests, contest, how, values, stream, scratch)
        if how.mode == MAXENT:
            exponentiate(contest, scratch, penalise(contests, contest, scratch, -1))
            total = scratch.penalties[: contest.size].sum()
            for slot in range(contest.size):
                shares[contests.forms[contest.slot + slot]] += scratch.penalties[slot] / total
            return
        slot, _ = choose(contests, contest, how, stream, scratch)
        shares[contests.forms[contest.slot + slot]] += 1 / draws
